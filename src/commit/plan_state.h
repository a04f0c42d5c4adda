/*
 * plan_state.h
 *		What the parts of the planning share.  Private to this folder.
 *
 *		plan.c			the order of the steps, and those for the areas
 *		plan_edits.c	the files and directories that statements add and remove
 *		plan_tables.c	the directories of managed tables
 */
#ifndef HIVE_COMMIT_PLAN_STATE_H
#define HIVE_COMMIT_PLAN_STATE_H

#include "commit/managed.h"
#include "commit/manifest.h"
#include "commit/plan.h"
#include "table/atlas.h"

typedef struct Planner
{
	Part *part;
	Storage *storage;
	bool is_local;
	bool renames; /* see StorageTraits */
	Atlas *atlas;
	Overlay *overlay;
	List *edits; /* of the Part, that have an effect */
	List *moves; /* its TableMoves */
	const Area *home;

	StringInfo manifest;
	int passed; /* its length at the last STEP_PASS */
	List *added;
	int64 files; /* see CommitPlan */
	int64 bytes;
	HTAB *directories; /* that get files or must exist */
	HTAB *names;	   /* the paths in them that files get */
	HTAB *parked;	   /* sources that make way for a new file, and where they wait */
	HTAB *checked;	   /* remote directories that may be changed */
	List *unsynced;
	int spare_count;
} Planner;

/* After plan_syncs, the steps so far come before any later one, also through a power cut. */
extern void plan_will_sync(Planner *planner, const char *directory);
extern void plan_syncs(Planner *planner);

/* Keeps the steps so far from being run again, in a remote store. */
extern void plan_pass(Planner *planner);

/* Raises an error unless what is or may be at a path can be moved to the area, or from it. */
extern void plan_require_movable(Planner *planner, const char *path, const char *staging);

/* In this order.  The first only looks. */
extern void plan_load_edits(Planner *planner);
extern void plan_removals(Planner *planner);
extern void plan_additions(Planner *planner);

/* In a store that renames, after the edits, which each directory takes along. */
extern void plan_renames(Planner *planner);

/* In one that doesn't, each file goes to its last place at once: before, between and after those. */
extern void plan_markers_out(Planner *planner);
extern void plan_tables_by_file(Planner *planner);
extern void plan_markers_in(Planner *planner);

/* The TableMove that takes a path along a file at a time, or NULL. */
extern const TableMove *plan_carrier(const Planner *planner, const char *path);

/* Where a path is in the end, by that; NULL if its table is deleted. */
extern const char *plan_relocate(const Planner *planner, const char *path);

#endif
