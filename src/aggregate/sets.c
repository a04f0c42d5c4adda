/*
 * sets.c
 *		GROUPING SETS, ROLLUP and CUBE.  By now the planner has expanded them to lists of references.
 */
#include "aggregate/sets.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

/* The keys as the input has them, and as the target list has them. */
typedef struct Spellings
{
	List *below;
	List *above;
} Spellings;

bool
sets_are_plannable(const PlannerInfo *root)
{
	List *seen = NIL;
	ListCell *cell;

	if (root->parse->groupingSets == NIL)
		return true;
	foreach(cell, get_sortgrouplist_exprs(compat_group_clause(root), root->processed_tlist))
	{
		if (!contain_var_clause(lfirst(cell)) || IsA(lfirst(cell), PlaceHolderVar) ||
			list_member(seen, lfirst(cell)))
			return false;
		seen = lappend(seen, lfirst(cell));
	}
	return seen != NIL;
}

List *
sets_describe(const PlannerInfo *root)
{
	List *references = NIL;
	ListCell *cell;

	if (root->parse->groupingSets == NIL)
		return NIL;
	foreach(cell, compat_group_clause(root))
		references =
			lappend_int(references, (int) lfirst_node(SortGroupClause, cell)->tleSortGroupRef);
	return lcons(references, copyObject(root->parse->groupingSets));
}

static Node *
respell(Node *node, Spellings *spellings)
{
	ListCell *below;
	ListCell *above;

	if (node == NULL)
		return NULL;
	forboth(below, spellings->below, above, spellings->above)
		if (equal(node, lfirst(below)))
			return copyObject(lfirst(above));
	return expression_tree_mutator(node, respell, spellings);
}

/* From PostgreSQL 18 on, the columns in a key that may be null are marked so above the grouping. */
void
sets_respell_keys(const PlannerInfo *root, List *columns, CustomScan *plan)
{
	Spellings spellings = {0};
	ListCell *clause;
	ListCell *column;

	forboth(clause, compat_group_clause(root), column, columns)
	{
		TargetEntry *entry = list_nth(plan->custom_scan_tlist, lfirst_int(column) - 1);

		spellings.below = lappend(spellings.below, entry->expr);
		entry->expr =
			(Expr *) copyObject(get_sortgroupclause_expr(lfirst(clause), root->processed_tlist));
		spellings.above = lappend(spellings.above, entry->expr);
	}
	plan->custom_exprs = (List *) respell((Node *) plan->custom_exprs, &spellings);
}

List *
sets_left_out(List *description)
{
	List *sets = NIL;
	ListCell *set;
	ListCell *key;

	for_each_from(set, description, 1)
	{
		Bitmapset *left_out = NULL;

		foreach(key, (List *) linitial(description))
			if (!list_member_int(lfirst(set), lfirst_int(key)))
				left_out = bms_add_member(left_out, foreach_current_index(key));
		sets = lappend(sets, left_out);
	}
	return sets;
}

const int32 *
sets_grouping_values(List *description, const GroupingFunc *call)
{
	int32 *values = description ? palloc0(list_length(description) * sizeof(int32)) : NULL;
	ListCell *key;

	for (int set = 0; set < list_length(description) - 1; set++)
		foreach(key, call->refs)
			values[set] = values[set] << 1 |
						  !list_member_int(list_nth(description, set + 1), lfirst_int(key));
	return values;
}
