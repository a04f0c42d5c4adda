/*
 * wire.c
 *		Puts messages in the server's buffer for the client, and widens that for a big result.
 */
#include "send/wire.h"

/* Nothing here looks into a connection, and those libraries' headers may not be installed. */
#undef ENABLE_GSS
#undef USE_OPENSSL
#include "libpq/libpq.h"

/*
 * The buffer has 8 kB, and sending so little at a time takes a tenth of the server's time.  It grows
 * for good to hold messages that may not block.  So those in this stretch of a session's bytes are such.
 */
#define WIDENING_START ((uint64) 1024 * 1024)
#define WIDENING_END (WIDENING_START + 65536)

static uint64 sent;

static inline void
put_message(char type, const char *bytes, size_t length)
{
	sent += 1 + sizeof(int32) + length;
	if (UNLIKELY(sent <= WIDENING_END) && sent - length > WIDENING_START)
		pq_putmessage_noblock(type, bytes, length);
	else
		(void) pq_putmessage(type, bytes, length);
}

void
wire_send(char type, StringInfo before, const char *bytes, size_t length)
{
	if (LIKELY(before == NULL || before->len == 0))
	{
		put_message(type, bytes, length);
		return;
	}
	appendBinaryStringInfo(before, bytes, (int) length);
	put_message(type, before->data, before->len);
	resetStringInfo(before);
}

void
wire_send_rows(char type, StringInfo before, const char *rows, const char *end)
{
	for (int32 length; rows < end; rows += length)
	{
		memcpy(&length, rows, sizeof(length));
		rows += sizeof(length);
		wire_send(type, before, rows, length);
	}
}
