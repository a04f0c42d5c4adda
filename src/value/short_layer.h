/*
 * short_layer.h
 *		Builds a ShortLayer for one instruction set.
 *
 * Each short_*.c includes this after defining SIMD_TARGET and LANES, and then defines the two
 * primitives that short_lanes.h declares.
 */
#ifndef HIVE_VALUE_SHORT_LAYER_H
#define HIVE_VALUE_SHORT_LAYER_H

#include "value/short_parse.h"
#include "value/short_print.h"

#define SHORT_LAYER(name, available) \
	{ \
		name, available, parse, parse_reals, print_reals \
	}

#endif
