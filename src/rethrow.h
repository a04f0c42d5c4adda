/*
 * rethrow.h
 *		Catching an error, and raising it again.
 */
#ifndef HIVE_RETHROW_H
#define HIVE_RETHROW_H

#include "compat.h"

/* Does the work in a subtransaction.  If that fails, it is rolled back and its error returned. */
extern ErrorData *rethrow_attempt(void (*work)(void *), void *argument);

/* For an error that CopyErrorData has copied.  Use it in place of ReThrowError. */
extern NO_RETURN void rethrow_error(ErrorData *error);

#endif
