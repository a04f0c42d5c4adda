/*
 * http.c
 *		Drives the requests of a process, on libcurl's multi interface.
 *
 * libcurl's sockets are in one epoll set, for which the process waits together with its latch.  A
 * time-out counts only the time spent waiting here, so an idle cursor's requests never expire.
 */
#include "storage/http_transfer.h"

#include <sys/epoll.h>
#include <sys/socket.h>

#include "common/pg_prng.h"
#include "storage/fd.h"
#include "storage/latch.h"
#include "utils/memutils.h"
#include "utils/wait_event.h"

#include "waits.h"

#define MAX_IDLE_CONNECTIONS 128
#define MAX_EVENTS 128

/* Milliseconds.  The pause before an attempt doubles each time. */
#define FIRST_PAUSE 50
#define LONGEST_PAUSE 2000
#define LONGEST_WAIT 250

/* A long reply wakes the process when this much has come, or else after LONGEST_WAIT. */
#define WAKING_BYTES (128 * 1024)

/* Each is long, so fewer are borne than other failures. */
#define MAX_TIME_OUTS 3

static CURLM *multi;
static int sockets = -1;
static int64 timer = -1; /* when libcurl wants to be called */
static dlist_head running = DLIST_STATIC_INIT(running);
static int running_count;

/* An attempt has ended since the owners last had a look. */
static bool has_news;

static int
watch_socket(CURL *handle, curl_socket_t socket, int what, void *unused, void *unused_too)
{
	struct epoll_event event = {.events = (what & CURL_POLL_IN ? EPOLLIN : 0) |
										  (what & CURL_POLL_OUT ? EPOLLOUT : 0),
								.data.fd = socket};
	char *transfer = NULL;

	if (what == CURL_POLL_REMOVE)
	{
		epoll_ctl(sockets, EPOLL_CTL_DEL, socket, NULL);
		return 0;
	}
	if (epoll_ctl(sockets, EPOLL_CTL_ADD, socket, &event) != 0)
		epoll_ctl(sockets, EPOLL_CTL_MOD, socket, &event);
	curl_easy_getinfo(handle, CURLINFO_PRIVATE, &transfer);
	if (transfer != NULL)
		((HttpTransfer *) transfer)->socket = socket;
	return 0;
}

static int
set_timer(CURLM *unused, long milliseconds, void *unused_too)
{
	timer = milliseconds < 0 ? -1 : transfer_clock() + milliseconds;
	return 0;
}

static void
start_library(void)
{
	if (sockets < 0 && (sockets = epoll_create1(EPOLL_CLOEXEC)) >= 0)
		ReserveExternalFD();
	if (sockets < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK ||
		(multi = curl_multi_init()) == NULL)
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_RESOURCES),
				errmsg("could not start libcurl: %m"));
	curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
	curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_timer);
	curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long) MAX_IDLE_CONNECTIONS);
}

static void
stop_attempt(HttpTransfer *transfer)
{
	if (transfer->handle != NULL)
		curl_multi_remove_handle(multi, transfer->handle);
	transfer_drop_handle(transfer);
}

static void
stop(HttpRequest *request)
{
	stop_attempt(request->transfer);
	if (request->is_running)
	{
		dlist_delete(&request->transfer->link);
		running_count--;
	}
	request->is_running = false;
}

static void
abandon(void *request)
{
	stop(request);
	transfer_drop_reply(((HttpRequest *) request)->transfer);
}

void
http_abandon_all(void)
{
	while (running_count > 0)
		abandon(dlist_head_element(HttpTransfer, link, &running)->request);
}

HttpRequest *
http_create(const HttpProtocol *protocol, const Storage *storage, const char *path,
			const char *verb)
{
	const Store *store = store_of(storage, path);
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw request", ALLOCSET_START_SMALL_SIZES);
	HttpRequest *request = MemoryContextAlloc(memory, sizeof(HttpRequest));
	HttpTransfer *transfer = MemoryContextAlloc(memory, sizeof(HttpTransfer));

	if (multi == NULL)
		start_library();
	*request = (HttpRequest){.protocol = protocol,
							 .storage = *storage,
							 .store = store,
							 .memory = memory,
							 .verb = verb,
							 .transfer = transfer};
	*transfer = (HttpTransfer){.request = request, .cleanup = {.func = abandon, .arg = request}};
	MemoryContextRegisterResetCallback(memory, &transfer->cleanup);
	return request;
}

void
http_act_as(HttpRequest *request, const Storage *storage, const char *path)
{
	request->storage = *storage;
	request->store = store_of(storage, path);
}

static void
schedule(HttpRequest *request, int64 pause)
{
	if (!request->is_running)
	{
		dlist_push_tail(&running, &request->transfer->link);
		running_count++;
	}
	request->is_running = true;
	request->is_misfit = false;
	request->status = 0;
	request->failure = NULL;
	request->reply = NULL;
	request->transfer->starts_at = pause > 0 ? transfer_clock() + pause : 0;
}

void
http_send(HttpRequest *request, const HttpQuestion *question)
{
	Assert(!request->is_running);
	request->question = *question;
	if (question->text != NULL)
		request->question.length = (int64) strlen(question->text);
	request->attempts = 1;
	request->hop = request->transfer->time_outs = 0;
	request->was_repeated = false;
	schedule(request, 0);
}

bool
http_retry(HttpRequest *request)
{
	int64 pause = Min((int64) FIRST_PAUSE << Min(request->attempts - 1, 16), LONGEST_PAUSE);

	if (request->attempts > request->store->server->retries || request->question.is_hasty ||
		request->transfer->time_outs >= MAX_TIME_OUTS)
		return false;
	request->attempts++;
	request->was_repeated = true;
	schedule(request, (int64) pg_prng_uint64_range(&pg_global_prng_state, pause / 2, pause));
	return true;
}

void
http_resume(HttpRequest *request)
{
	HttpTransfer *transfer = request->transfer;

	if (!transfer->is_paused)
		return;
	transfer->is_paused = false;

	/* That fails if the range is whole and more bytes follow.  Any attempt after it would resume. */
	if (curl_easy_pause(transfer->handle, CURLPAUSE_CONT) != CURLE_OK)
	{
		stop(request);
		if (request->question.range->next < request->question.range->end)
			schedule(request, 0);
	}
}

bool
http_has_room(const Store *store)
{
	return running_count < store->server->connections;
}

static bool
may_pass(CURLcode result, int status)
{
	switch (result)
	{
		case CURLE_OK:
			return status == 408 || status == 429 ||
				   (status >= 500 && status != 501 && status != 505);
		case CURLE_PEER_FAILED_VERIFICATION:
		case CURLE_SSL_CACERT_BADFILE:
		case CURLE_URL_MALFORMAT:
		case CURLE_AUTH_ERROR:
		case CURLE_OUT_OF_MEMORY:
			return false;
		default:
			return true;
	}
}

/* Of an attempt that was to bring a range. */
static HttpVerdict
judge_range(HttpRequest *request, CURLcode result, long status, HttpVerdict usual)
{
	HttpTransfer *transfer = request->transfer;
	const HttpRange *range = request->question.range;

	if (status / 100 == 2 && !transfer->is_admitted && (transfer->has_body || result == CURLE_OK))
	{
		request->is_misfit = true;
		http_discard(request, "the reply is not the part of the file that was asked for");
		return HTTP_FINAL;
	}
	if (!transfer->is_admitted || range->next == range->end)
		return transfer->is_admitted ? HTTP_FINAL : usual;

	/* A reply that says no length, and then that it is whole, was never the file. */
	if (result == CURLE_OK && *http_header(request, "Transfer-Encoding") != '\0' && status != 206)
	{
		http_discard(request, "the reply is shorter than the file");
		return HTTP_FINAL;
	}
	if (range->next == transfer->first_byte)
		return HTTP_RETRY;
	request->attempts = 1;
	request->hop = transfer->time_outs = 0;
	return HTTP_FOLLOW;
}

static void
end_attempt(HttpTransfer *transfer, CURLcode result)
{
	HttpRequest *request = transfer->request;
	MemoryContext caller = MemoryContextSwitchTo(request->memory);
	long status = 0;

	if (transfer->handle != NULL)
		curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
	stop(request);
	has_news = true;
	transfer->time_outs += result == CURLE_OPERATION_TIMEDOUT;
	request->was_repeated |= transfer->times_sent > 1 + request->negotiates;
	request->status = result == CURLE_OK ? (int) status : 0;
	if (result != CURLE_OK)
		request->failure = transfer->refusal  ? transfer->refusal
						   : *transfer->error ? transfer->error
											  : curl_easy_strerror(result);

	HttpVerdict verdict =
		!transfer->refusal && may_pass(result, (int) status) ? HTTP_RETRY : HTTP_FINAL;

	if (request->question.range != NULL)
		verdict = judge_range(request, result, status, verdict);
	verdict = request->protocol->judge(request, verdict);
	if (verdict == HTTP_FOLLOW)
		schedule(request, 0);
	else if (verdict == HTTP_RETRY)
		http_retry(request);
	MemoryContextSwitchTo(caller);
}

static void
start_attempt(HttpTransfer *transfer)
{
	MemoryContext caller = MemoryContextSwitchTo(transfer->request->memory);
	bool has_host = transfer_prepare(transfer);

	MemoryContextSwitchTo(caller);
	if (!has_host)
		end_attempt(transfer, CURLE_COULDNT_RESOLVE_HOST);
	else if (curl_multi_add_handle(multi, transfer->handle) != CURLM_OK)
		end_attempt(transfer, CURLE_OUT_OF_MEMORY);
}

/* Starts the attempts that are due, and ends those that stand still.  Returns how long to wait. */
static int64
attend(int64 waited)
{
	int64 now = transfer_clock();
	int64 wait = LONGEST_WAIT;
	dlist_mutable_iter each;

	dlist_foreach_modify(each, &running)
	{
		HttpTransfer *transfer = dlist_container(HttpTransfer, link, each.cur);
		const HttpRequest *request = transfer->request;
		int timeout = request->question.is_hasty ? HASTY_TIMEOUT : request->store->server->timeout;

		transfer->idle = transfer->has_moved || transfer->is_paused ? 0 : transfer->idle + waited;
		transfer->has_moved = false;
		if (transfer->handle == NULL && transfer->starts_at <= now)
			start_attempt(transfer);
		else if (transfer->handle == NULL)
			wait = Min(wait, transfer->starts_at - now);
		else if (transfer->idle >= timeout)
		{
			snprintf(transfer->error, CURL_ERROR_SIZE, "Nothing came for %d ms", timeout);
			end_attempt(transfer, CURLE_OPERATION_TIMEDOUT);
		}
	}
	return timer < 0 ? wait : Min(wait, timer - transfer_clock());
}

/* Returns whether there was anything to do. */
static bool
serve(void)
{
	struct epoll_event events[MAX_EVENTS];
	int count = epoll_wait(sockets, events, MAX_EVENTS, 0);
	bool is_due = timer >= 0 && timer <= transfer_clock();
	int unused;

	for (int i = 0; i < count; i++)
		curl_multi_socket_action(
			multi, events[i].data.fd,
			(events[i].events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0) |
				(events[i].events & (EPOLLOUT | EPOLLERR) ? CURL_CSELECT_OUT : 0),
			&unused);

	/* libcurl's clock is finer than ours, and it doesn't say again what it has said. */
	if (is_due)
	{
		long next;

		curl_multi_socket_action(multi, CURL_SOCKET_TIMEOUT, 0, &unused);
		curl_multi_timeout(multi, &next);
		set_timer(multi, next, NULL);
	}
	for (CURLMsg *message; (message = curl_multi_info_read(multi, &unused)) != NULL;)
	{
		char *transfer;

		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
		end_attempt((HttpTransfer *) transfer, message->data.result);
	}
	return count > 0 || is_due;
}

/*
 * A DataNode sends a few kilobytes at a time, and to be woken for each costs more than to parse them.
 * The mark is raised only during a wait, so libcurl never has a socket that would hide a short reply.
 */
static void
set_low_water(int bytes)
{
	dlist_iter each;

	dlist_foreach(each, &running)
	{
		const HttpTransfer *transfer = dlist_container(HttpTransfer, link, each.cur);
		const HttpRange *range = transfer->request->question.range;

		if (transfer->handle != NULL && transfer->is_admitted && !transfer->is_paused &&
			range->end - range->next >= (int64) 2 * WAKING_BYTES)
			setsockopt(transfer->socket, SOL_SOCKET, SO_RCVLOWAT, &bytes, sizeof(bytes));
	}
}

void
http_drive(bool waits)
{
	CHECK_FOR_INTERRUPTS();
	has_news = false;

	int64 wait = attend(0);

	if (serve() || !waits || has_news || wait <= 0)
		return;

	int64 before = transfer_clock();

	set_low_water(WAKING_BYTES);
	if (WaitLatchOrSocket(MyLatch,
						  WL_LATCH_SET | WL_SOCKET_READABLE | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
						  sockets, (long) wait, wait_event(WAIT_STORE)) &
		WL_LATCH_SET)
		ResetLatch(MyLatch);
	set_low_water(1);

	int64 waited = transfer_clock() - before;

	serve();
	attend(waited);
}

/* One request brings all the pages of a listing, so each tree takes the place of the one before. */
static const Element *
parse_reply(HttpRequest *request, const char *body, size_t length)
{
	HttpTransfer *transfer = request->transfer;

	if (transfer->reply_memory == NULL)
		transfer->reply_memory =
			AllocSetContextCreate(request->memory, "hive_fdw reply", ALLOCSET_START_SMALL_SIZES);
	MemoryContextReset(transfer->reply_memory);

	MemoryContext caller = MemoryContextSwitchTo(transfer->reply_memory);
	const Element *reply = request->protocol->parse(body, length);

	MemoryContextSwitchTo(caller);
	return reply;
}

/* Parses the reply of a request that has ended.  Returns false if it was started again. */
static bool
digest(HttpRequest *request)
{
	const char *expects = request->question.expects;
	size_t length;
	const char *body = http_body(request, &length);

	request->reply = request->status > 0 && length > 0 ? parse_reply(request, body, length) : NULL;

	/* S3 may fail after it has said 200, and a proxy may put a page of its own in any reply's place. */
	if (!http_succeeded(request) ||
		(expects ? document_find(request->reply, expects) != NULL
				 : length == 0 || (request->reply != NULL &&
								   !document_find(request->reply, request->protocol->error_code))))
		return true;
	if (http_retry(request))
		return false;
	http_discard(request,
				 request->reply && document_find(request->reply, request->protocol->error_code)
					 ? "the reply of success holds an error"
					 : "its reply is not valid");
	return true;
}

void
http_finish(HttpRequest *request)
{
	while (request->is_running || !digest(request))
		http_drive(true);
}

HttpRequest *
http_call(const HttpProtocol *protocol, const Storage *storage, const char *verb,
		  const HttpQuestion *question)
{
	HttpRequest *request = http_create(protocol, storage, question->path, verb);

	http_send(request, question);

	/* Its context may live on, and a write must not go on behind the back of an abort. */
	PG_TRY();
	{
		http_finish(request);
	}
	PG_FINALLY();
	{
		stop(request);
	}
	PG_END_TRY();
	return request;
}

/* Returns whether the request goes on.  If not, it is freed. */
static bool
take_step(HttpRequest *request, HttpStep step)
{
	MemoryContext caller = MemoryContextSwitchTo(request->memory);

	step(request);
	MemoryContextSwitchTo(caller);
	if (request->is_running)
		return true;
	http_free(request);
	return false;
}

static void
run_all(const HttpRequest *model, const char *path, List *items, HttpStep step)
{
	int most = store_of(&model->storage, path)->server->connections;
	List *requests = NIL;

	for (int next = 0; next < list_length(items) || requests != NIL;)
	{
		bool may_wait = true;
		ListCell *cell;

		while (next < list_length(items) && list_length(requests) < most)
		{
			HttpRequest *request = http_create(model->protocol, &model->storage, path, model->verb);

			CHECK_FOR_INTERRUPTS();
			request->item = list_nth(items, next++);
			if (take_step(request, step))
				requests = lappend(requests, request);
		}

		/* A step may wait for requests of its own, while others of these end. */
		foreach(cell, requests)
		{
			HttpRequest *request = lfirst(cell);

			if (request->is_running)
				continue;
			may_wait = false;
			if (digest(request) && !take_step(request, step))
				requests = foreach_delete_current(requests, cell);
		}
		http_drive(may_wait && requests != NIL);
	}
}

void
http_run_all(const HttpProtocol *protocol, const Storage *storage, const char *path,
			 const char *verb, List *items, HttpStep step)
{
	HttpRequest model = {.protocol = protocol, .storage = *storage, .verb = verb};
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "hive_fdw requests", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);

	PG_TRY();
	{
		run_all(&model, path, items, step);
	}
	PG_FINALLY();
	{
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(memory);
	}
	PG_END_TRY();
}

static bool
has_part(CURLU *url, CURLUPart part)
{
	char *value = NULL;
	bool has = curl_url_get(url, part, &value, 0) == CURLUE_OK;

	curl_free(value);
	return has;
}

bool
http_is_bare_url(const char *text)
{
	CURLU *url = curl_url();
	bool is_bare = url != NULL && curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK &&
				   !has_part(url, CURLUPART_USER) && !has_part(url, CURLUPART_PASSWORD);

	curl_url_cleanup(url);
	return is_bare;
}
