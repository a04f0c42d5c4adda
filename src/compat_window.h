/*
 * compat_window.h
 *		Where the planner of each version of PostgreSQL keeps a window's run condition.
 */
#ifndef HIVE_COMPAT_WINDOW_H
#define HIVE_COMPAT_WINDOW_H

#include "compat.h"

#if PG_VERSION_NUM >= 170000
#define compat_run_condition(window_path) ((window_path)->runCondition)
#else
#define compat_run_condition(window_path) ((window_path)->winclause->runCondition)
#endif

#endif
