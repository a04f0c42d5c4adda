/*
 * explain.c
 *		What EXPLAIN shows of the scan node.
 */
#include "scan/node_state.h"

#include "nodes/makefuncs.h"

#include "settings.h"

static void
explain_counter(const char *label, pg_atomic_uint64 *counter, ExplainState *explain)
{
	ExplainPropertyUInteger(label, NULL, pg_atomic_read_u64(counter), explain);
}

static void
explain_conditions(HiveScan *scan, const char *label, List *conditions, List *ancestors,
				   ExplainState *explain)
{
	if (conditions != NIL)
		ExplainPropertyText(
			label,
			linitial(vector_deparse(scan->vectors, list_make1(make_ands_explicit(conditions)),
									ancestors, explain)),
			explain);
}

void
scan_explain(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	HiveScan *scan = (HiveScan *) node;

	explain_conditions(scan, "Partition Filter", ((CustomScan *) node->ss.ps.plan)->custom_exprs,
					   ancestors, explain);
	explain_conditions(scan, "Bucket Filter", scan->lister.pruner.bucket_conditions, ancestors,
					   explain);
	vector_explain_fallbacks(
		vector_deparse(scan->vectors, scan->vectors->fallbacks, ancestors, explain), explain);
	if (!explain->analyze)
		return;

	/* A compressed file that was not read to its end is counted only now. */
	share_stop(scan);
	if (scan->table->key_count > 0)
	{
		ExplainPropertyInteger("Partitions Read", NULL, scan->partitions_read, explain);
		ExplainPropertyInteger("Partitions Pruned", NULL, scan->partitions_pruned, explain);
	}
	explain_counter("Files Read", &scan->counters.files, explain);
	ExplainPropertyInteger("Files Pruned", NULL, scan->files_pruned, explain);
	explain_counter("Bytes Read", &scan->counters.bytes, explain);
	if (scan->lookups > 0)
	{
		ExplainPropertyInteger("Index Lookups", NULL, scan->lookups, explain);
		ExplainPropertyInteger("Bytes Spilled", NULL, scan->index_bytes, explain);
	}
	ExplainPropertyInteger("Bad Rows", NULL, share_flaws(scan)->bad_rows, explain);
	ExplainPropertyText("Instruction Set", simd_find(settings.simd)->name, explain);
}
