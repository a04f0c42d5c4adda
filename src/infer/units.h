/*
 * units.h
 *		Tells a row of units or types, which some programs write under the header, from data.
 */
#ifndef HIVE_INFER_UNITS_H
#define HIVE_INFER_UNITS_H

#include "infer/grid.h"

/* Are most of its values such as "kg", "(m/s)", "%", "°C" or "yyyy-mm-dd"? */
extern bool units_fill(const Row *row);

/* Is "-" all that it has?  That marks a number without a unit, as well as one that is missing. */
extern bool units_are_dashes(const Row *row);

#endif
