/*
 * wire.h
 *		Messages to the client.
 */
#ifndef HIVE_SEND_WIRE_H
#define HIVE_SEND_WIRE_H

#include "compat.h"

/* What "before" holds goes first in the message, and is taken from it.  It may be NULL. */
extern void wire_send(char type, StringInfo before, const char *bytes, size_t length);

/* A message for each row, which comes after its length as a native int32. */
extern void wire_send_rows(char type, StringInfo before, const char *rows, const char *end);

#endif
