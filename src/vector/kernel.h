/*
 * kernel.h
 *		Vector twins of PostgreSQL's functions and operators.
 *
 * The kernel of a strict function sees only rows at which no argument is null.  It computes the
 * common cases, and rejects the rest: at those rows the function itself is called, so each odd
 * result and each error is PostgreSQL's own.  To add one, write its loop and give it a row in its
 * file's table.
 */
#ifndef HIVE_VECTOR_KERNEL_H
#define HIVE_VECTOR_KERNEL_H

#include "vector/expr.h"

#include "pgtime.h"
#include "utils/fmgroids.h"

#define KERNEL_MAX_ARGS 16

typedef struct KernelCall
{
	const VectorExpr *expr;
	int variant; /* from the table */
	Oid collation;

	/* Set for each batch. */
	const Column *args[KERNEL_MAX_ARGS];
	Column *result;
	Selection rows;
	Arena *arena;

	void *state; /* from kernel_prepared */

	/* The rest is private. */
	uint64 generation;
	const pg_tz *zone; /* the session's, which may change between two fetches */
	Arena state_arena;
	int reject_count;
	RowList rejects;
} KernelCall;

typedef struct Kernel
{
	Oid function; /* InvalidOid ends a table */
	void (*run)(KernelCall *call);
	int variant;

	/* May be NULL.  False if the kernel can't serve this collation or these arguments. */
	bool (*accepts)(Oid collation, List *args);
} Kernel;

/* A row of a table, for a kernel that serves any call. */
#define KERNEL(function, run, variant) \
	{ \
		function, run, variant, NULL \
	}

extern const Kernel compare_kernels[];
extern const Kernel compare_datum_kernels[];
extern const Kernel like_kernels[];
extern const Kernel arithmetic_kernels[];
extern const Kernel decimal_kernels[];
extern const Kernel cast_kernels[];
extern const Kernel text_kernels[];
extern const Kernel text_edit_kernels[];
extern const Kernel regex_kernels[];
extern const Kernel date_kernels[];
extern const Kernel date_format_kernels[];
extern const Kernel interval_kernels[];
extern const Kernel nested_kernels[];
extern const Kernel delegated_kernels[];

static inline void
kernel_reject(KernelCall *call, size_t row)
{
	call->rejects[call->reject_count++] = row;
}

extern void kernel_reject_all(KernelCall *call);

static inline void
kernel_set_null(const KernelCall *call, size_t row)
{
	call->result->nulls[row] = call->result->has_nulls = true;
}

/*
 * What "prepare" makes of an argument that is the same at every row, such as a pattern.  It runs in
 * a memory context that lasts until the parameters change.  With an "arg" of -1 it gets no text. If
 * the argument varies or "prepare" returns NULL, this rejects every row and returns NULL.
 */
extern void *kernel_prepared(KernelCall *call, int arg,
							 void *(*prepare)(KernelCall *call, const char *text));

/* Defines a kernel that runs another once that is prepared. */
#define PREPARED_KERNEL(name, arg, prepare, kernel) \
	static void name(KernelCall *call) \
	{ \
		if (kernel_prepared(call, arg, prepare) != NULL) \
			kernel(call); \
	}

/* For Kernel.accepts: under this collation, are texts equal only if their bytes are? */
extern bool kernel_bytes_decide(Oid collation, List *args);

/* Runs a step for each row; one that returns false rejects its row. */
typedef bool (*KernelStep)(const KernelCall *call, size_t row, Value *result, int32 *size);

static ALWAYS_INLINE void
kernel_each(KernelCall *call, KernelStep step)
{
	Column *result = call->result;
	const Selection rows = call->rows;

	foreach_row(row, rows)
		if (UNLIKELY(!step(call, row, &result->values[row], &result->sizes[row])))
			kernel_reject(call, row);
}

/* Defines a kernel by its step. */
#define DEFINE_KERNEL(name) \
	static ALWAYS_INLINE bool name##_step(const KernelCall *call, size_t row, Value *result, \
										  int32 *size); \
	static void name(KernelCall *call) \
	{ \
		kernel_each(call, name##_step); \
	} \
	static ALWAYS_INLINE bool name##_step(const KernelCall *call, size_t row, Value *result, \
										  int32 *size)

/* Within a step: its arguments. */
#define ARG(n) (call->args[n]->values[row])
#define ARG_SIZE(n) (call->args[n]->sizes[row])

/* Is it a function in C with that symbol?  The OIDs of ours vary. */
extern bool kernel_has_symbol(Oid function, const char *symbol);

#endif
