/*
 * transaction.c
 *		The commit protocol, which docs/transactions.md describes.
 *
 * All that may fail is done before the commit record is written, and changes nothing that a reader
 * can see.  After it, the manifest is run, here or by whoever finds it.
 */
#include "commit/transaction.h"

#include "access/xact.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "commit/attempt.h"
#include "commit/catalog.h"
#include "commit/ddl.h"
#include "commit/managed.h"
#include "commit/manifest.h"
#include "commit/plan.h"
#include "commit/proof.h"
#include "commit/trash.h"
#include "table/lock.h"
#include "table/publication.h"
#include "table/view.h"

/* The CommitPlans, from just before the commit, in TopTransactionContext. */
static List *plans;
static JobId job;

/* A FATAL error, such as for a lost client, leads to the abort callback even after that. */
static bool has_committed;

/* What is restored may be a link that leads nowhere from the trash, or a file that we may not open. */
static void
sync_new_files(Overlay *overlay)
{
	List *paths = NIL;
	ListCell *cell;

	foreach(cell, pending_edits())
	{
		const Edit *edit = lfirst(cell);

		if (edit->kind == EDIT_ADD && !edit->is_restored && path_is_local(edit->source) &&
			*overlay_fate(overlay, edit->source)->path != '\0')
			paths = lappend(paths, (void *) edit->source);
	}
	storage_sync_all(storage_for_role(), paths);
}

static int
compare_claims(const ListCell *left, const ListCell *right)
{
	return path_compare(((Claim *) lfirst(left))->path, ((Claim *) lfirst(right))->path);
}

/* A reader may wait for LOCK_PUBLISH while it scans, so the scans are waited for first. */
static void
lock_claims(void)
{
	List *claims = list_copy(area_claims());
	const char *last = "";
	ListCell *cell;

	list_sort(claims, compare_claims);
	foreach(cell, claims)
		if (((Claim *) lfirst(cell))->removes)
			lock_path(LOCK_SCAN, ((Claim *) lfirst(cell))->path, true);
	foreach(cell, claims)
	{
		Claim *claim = lfirst(cell);

		if (strcmp(claim->path, last) == 0)
			continue;
		lock_path(LOCK_PUBLISH, claim->path, true);
		view_recover_along(&claim->storage, claim->path);
		last = claim->path;
	}
}

static StorageOutput *
write_text(Storage *storage, const Area *area, const char *name, const char *text)
{
	StorageOutput *output = storage_create(storage, path_join(area->path, name));

	storage_write(output, text, strlen(text));
	return output;
}

/* The other areas get an empty manifest: the proof says where the whole one is. */
static void
store_manifests(const CommitPlan *plan, bool is_shared)
{
	Part *part = plan->home->part;
	List *outputs = NIL;
	ListCell *cell;

	foreach(cell, part->areas)
	{
		const Area *area = lfirst(cell);
		const char *text = area == plan->home ? plan->manifest : manifest_start()->data;

		outputs = lappend(outputs, write_text(&part->storage, area, AREA_PREPARED, text));
		if (is_shared)
			outputs = lappend(outputs, write_text(&part->storage, area, AREA_SHARED, ""));
	}
	storage_finish_all(outputs);
	foreach(cell, path_is_local(part->root) ? part->areas : NIL)
	{
		const Area *area = lfirst(cell);
		const char *top = area->made ? path_parent(area->made) : area->root;
		const char *path = path_join(area->path, AREA_PREPARED);

		for (storage_sync(&part->storage, path); strcmp(path, top) != 0;
			 storage_sync(&part->storage, path))
			path = path_parent(path);
	}
}

/* It has a table's name if there is just one. */
static void
begin_job(void)
{
	Job *shown = palloc0(sizeof(Job));
	Oid table = InvalidOid;
	int count = 0;
	ListCell *cell;

	foreach(cell, area_list())
	{
		const Area *area = lfirst(cell);

		if (OidIsValid(area->table) && area->table != table)
		{
			table = area->table;
			count++;
		}
	}

	const char *name = count == 1 ? get_rel_name(table) : NULL;

	job_begin(shown, TopTransactionContext, "commit", name ? table : InvalidOid, name ? name : "",
			  JOB_SYNCING);
	job = shown->id;
}

static void
expect_files(List *made)
{
	int64 files = 0;
	int64 bytes = 0;
	ListCell *cell;

	foreach(cell, made)
	{
		files += ((CommitPlan *) lfirst(cell))->files;
		bytes += ((CommitPlan *) lfirst(cell))->bytes;
	}
	job_expect(job, files, bytes);
}

static void
prepare(void)
{
	/* DROP EXTENSION has left nothing to prove a commit with; its tables' files still go. */
	bool has_proof = pending_edits() != NIL || OidIsValid(catalog_relation("commits"));
	List *moves = managed_moves();
	Overlay *overlay = overlay_of_all();

	if (area_list() == NIL)
		return;
	begin_job();
	if (has_proof)
	{
		trash_expire(false);
		proof_tidy();
	}
	sync_new_files(overlay);
	job_set_phase(job, JOB_WAITING);
	lock_claims();
	job_set_phase(job, JOB_PUBLISHING);

	List *made = NIL;
	List *added = NIL;
	ListCell *cell;

	foreach(cell, area_parts())
	{
		Part *part = lfirst(cell);

		/* The role may have changed since the Part was begun. */
		part->storage.conceals = storage_for_role()->conceals;
		made = lappend(made, plan_commit(part, overlay, moves));
		added = list_concat(added, ((CommitPlan *) llast(made))->added);
	}
	expect_files(made);
	foreach(cell, has_proof ? made : NIL)
	{
		const CommitPlan *plan = lfirst(cell);

		store_manifests(plan, list_length(made) > 1);
		proof_insert(plan->home->part->id, plan->home->path, plan->manifest);
	}

	/* No file may move before the commit is on disk. */
	ForceSyncCommit();
	publication_begin(added);
	plans = made;
}

static void
before_commit(void)
{
	if (area_list() == NIL && pending_pins() == NIL)
		return;

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	/* Long values in the extension's tables need one. */
	PushActiveSnapshot(GetTransactionSnapshot());
	prepare();
	PopActiveSnapshot();
	MemoryContextSwitchTo(caller);
}

static void
run_manifest(const void *argument)
{
	const CommitPlan *plan = argument;

	manifest_run(&plan->home->part->storage, plan->manifest, false, job);
}

static void
after_commit(void)
{
	ListCell *cell;

	foreach(cell, plans)
	{
		ErrorData *error = attempt(run_manifest, lfirst(cell));

		if (error != NULL)
			ereport(WARNING, errcode(error->sqlerrcode),
					errmsg("the transaction has committed, but its files are not all in place"),
					errdetail_internal("%s.", error->message),
					errhint("The next statement that uses one of its tables will finish the work, "
							"or fail while the cause remains."));
	}
}

static void
end_transaction(void)
{
	plans = NIL;
	has_committed = false;
	area_end_transaction();
	publication_end();
	pending_forget(InvalidSubTransactionId);
	ddl_forget(InvalidSubTransactionId);
	view_end_transaction();
}

static void
on_transaction(XactEvent event, void *unused)
{
	switch (event)
	{
		case XACT_EVENT_PRE_COMMIT:
			before_commit();
			break;
		case XACT_EVENT_PRE_PREPARE:
			if (area_list() != NIL || pending_pins() != NIL)
				ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("cannot PREPARE a transaction that has changed files of hive_fdw"));
			break;
		case XACT_EVENT_COMMIT:
			has_committed = true;
			after_commit();
			end_transaction();
			break;
		case XACT_EVENT_ABORT:
			if (!has_committed)
				area_roll_back(InvalidSubTransactionId);
			end_transaction();
			break;
		case XACT_EVENT_PREPARE:
		case XACT_EVENT_PARALLEL_COMMIT:
		case XACT_EVENT_PARALLEL_ABORT:
			end_transaction();
			break;
		case XACT_EVENT_PARALLEL_PRE_COMMIT:
			break;
	}
}

static void
on_subtransaction(SubXactEvent event, SubTransactionId id, SubTransactionId parent, void *unused)
{
	if (event != SUBXACT_EVENT_ABORT_SUB)
		return;
	pending_forget(id);
	ddl_forget(id);
	area_roll_back(id);
}

void
transaction_install_callbacks(void)
{
	RegisterXactCallback(on_transaction, NULL);
	RegisterSubXactCallback(on_subtransaction, NULL);
}
