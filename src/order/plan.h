/*
 * plan.h
 *		Offers our sorts and windows to the planner, for queries that read one of our tables.
 *
 * They take the place of PostgreSQL's paths that sort all their input, which are never faster.
 * Paths that find their input in order, or partly so, stay.
 */
#ifndef HIVE_ORDER_PLAN_H
#define HIVE_ORDER_PLAN_H

extern void order_init(void);

#endif
