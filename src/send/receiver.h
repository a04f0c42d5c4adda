/*
 * receiver.h
 *		A receiver of a query's rows that stands before another.
 */
#ifndef HIVE_SEND_RECEIVER_H
#define HIVE_SEND_RECEIVER_H

#include "compat.h"

#include "tcop/dest.h"

typedef struct Proxy
{
	DestReceiver receiver;
	DestReceiver *original;
} Proxy;

static inline void
proxy_start_up(DestReceiver *proxy, int operation, TupleDesc descriptor)
{
	DestReceiver *original = ((Proxy *) proxy)->original;

	original->rStartup(original, operation, descriptor);
}

static inline void
proxy_shut_down(DestReceiver *proxy)
{
	DestReceiver *original = ((Proxy *) proxy)->original;

	original->rShutdown(original);
}

/* The original is still started and shut down. */
static inline Proxy
proxy_for(DestReceiver *original, bool (*receive)(TupleTableSlot *, DestReceiver *))
{
	return (Proxy){{receive, proxy_start_up, proxy_shut_down, NULL, original->mydest}, original};
}

#endif
