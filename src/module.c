/*
 * module.c
 *		What the server calls first: the settings, the wrapper's callbacks, the plan nodes.
 */
#include "compat.h"

#include "utils/guc.h"

#include "aggregate/plan.h"
#include "aggregate/stage.h"
#include "cluster/cluster.h"
#include "commit/commit.h"
#include "format/lines.h"
#include "format/tokenizer.h"
#include "hiveql/session/state.h"
#include "hiveql/transform/transform.h"
#include "infer/infer.h"
#include "join/index.h"
#include "join/node.h"
#include "join/plan.h"
#include "metastore/import.h"
#include "rewrite/rewrite.h"
#include "order/plan.h"
#include "scan/analyze.h"
#include "scan/node.h"
#include "scan/plan.h"
#include "scan/statistics.h"
#include "send/send.h"
#include "settings.h"
#include "write/write.h"

PG_MODULE_MAGIC;

#define MEGABYTE (1024 * 1024)

Settings settings;

static bool
check_simd(char **name, void **extra, GucSource source)
{
	StringInfoData names;

	if (simd_find(*name) != NULL)
		return true;
	initStringInfo(&names);
	for (const SimdLayer *const *layer = simd_layers; *layer != NULL; layer++)
		if ((*layer)->available())
			appendStringInfo(&names, ", %s", (*layer)->name);
	GUC_check_errhint("Available values on this CPU: auto%s.", names.data);
	return false;
}

static void
define_settings(void)
{
	static const struct config_enum_entry vectorize_values[] = {
		{"on", VECTORIZE_ON, false},		   {"off", VECTORIZE_OFF, false},
		{"require", VECTORIZE_REQUIRE, false}, {"true", VECTORIZE_ON, true},
		{"false", VECTORIZE_OFF, true},		   {NULL, 0, false},
	};

	DefineCustomIntVariable("hive_fdw.max_row_size", "Sets the size of the longest row of a file.",
							NULL, &settings.max_row_size, 64 * MEGABYTE, 1, 255 * MEGABYTE,
							PGC_USERSET, GUC_UNIT_BYTE, NULL, NULL, NULL);
	DefineCustomIntVariable("hive_fdw.split_size",
							"Sets the most bytes of a plain file that a process claims at a time.",
							NULL, &settings.split_size, LINES_CHUNK, 1, INT_MAX, PGC_USERSET,
							GUC_UNIT_BYTE, NULL, NULL, NULL);
	DefineCustomStringVariable("hive_fdw.simd", "Selects the instruction set of the tokenizer.",
							   NULL, &settings.simd, "auto", PGC_USERSET, 0, check_simd, NULL,
							   NULL);
	DefineCustomStringVariable("hive_fdw.default_server",
							   "Sets the server of new tables, and of paths that name no store.",
							   NULL, &settings.default_server, "hive", PGC_USERSET, GUC_IS_NAME,
							   NULL, NULL, NULL);
	DefineCustomBoolVariable("hive_fdw.strict_partitions",
							 "Refuses a query that has no condition on a partition key.", NULL,
							 &settings.strict_partitions, false, PGC_USERSET, 0, NULL, NULL, NULL);
	DefineCustomEnumVariable("hive_fdw.vectorize", "Runs filters and aggregates on batches.",
							 "\"require\" makes it an error if any part cannot.",
							 &settings.vectorize, VECTORIZE_ON, vectorize_values, PGC_USERSET, 0,
							 NULL, NULL, NULL);
}

void
_PG_init(void)
{
	define_settings();
	RegisterCustomScanMethods(&scan_methods);
	RegisterCustomScanMethods(&stage_aggregate_methods);
	RegisterCustomScanMethods(&stage_exchange_methods);
	RegisterCustomScanMethods(&join_methods);
	lookup_index_ops = &join_index_ops;
	statistics_install_hook();
	join_install_planner_hook();
	aggregate_install_planner_hook();
	aggregate_install_jit_hook();
	commit_init();
	rewrite_install_hooks();
	write_init();
	send_init();
	transform_init();
	order_init(); /* after the script node has taken the windows that stand for it */
	state_init();
	cluster_init();
	MarkGUCPrefixReserved("hive_fdw");
}

static bool
is_parallel_safe(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *entry)
{
	return true;
}

SQL_FUNCTION(hive_handler);

Datum
hive_handler(PG_FUNCTION_ARGS)
{
	FdwRoutine *routine = makeNode(FdwRoutine);

	routine->GetForeignRelSize = scan_estimate_size;
	routine->GetForeignPaths = scan_add_paths;
	routine->IsForeignScanParallelSafe = is_parallel_safe;
	routine->AnalyzeForeignTable = scan_analyze;
	infer_add_callbacks(routine);
	metastore_add_callbacks(routine);
	commit_add_callbacks(routine);
	write_add_callbacks(routine);
	PG_RETURN_POINTER(routine);
}
