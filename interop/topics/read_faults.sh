# shellcheck shell=bash
# Whatever befalls the requests of a scan, it ends in the right answer or a clear error.

need_hdfs
need_s3
tree=$files/tree
mkdir -p "$tree"/{days/day=1,days/day=2,big,moving}
seq 1 50000 >"$tree/days/day=1/a"
seq 50001 100000 | gzip -1 >"$tree/days/day=1/b.gz"
seq 100001 100010 >"$tree/days/day=2/a"
seq 1000001 2500000 >"$tree/big/a"
seq 3000001 4500000 >"$files/same_size"
seq 1 10 >"$files/smaller"

days='SELECT count(*), sum(n) FROM days;'
right='100010|5001050055'
in_splits='SET parallel_setup_cost = 0; SET min_parallel_table_scan_size = 0; SET hive_fdw.split_size = 40000;'

# given ACTION PATTERN [FIELD...]: that fault alone, for ever.
given() {
	steer "$proxy" reset
	fault "$proxy" "$1" "$2" times=-1 "${@:3}"
}

# survives ACTION PATTERN [FIELD...]: every such request meets the fault once.
survives() {
	given "$@" alternates=yes
	gives "$right"$'\n'"$right" "$days $in_splits $days"
	steer "$proxy" log | grep "^[0-9]* $1 " >/dev/null
}

# gives_up ERROR ACTION PATTERN [FIELD...]
gives_up() {
	given "${@:2}"
	fails "$1" 'TABLE hasty'
}

tries_thrice() {
	gives_up 'HTTP status 503.*|tried 3 times' status "$first_of_day_2" value=503
	test "$(steer "$proxy" log | grep -c ' status ')" = 3
}

# A time-out of the statement ends each wait, and leaves the session whole and no socket open.
can_cancel() {
	local descriptors="SELECT count(*) AS open FROM pg_ls_dir('/proc/self/fd') \\gset" said
	given "$@"
	said=$(sql -At --set ON_ERROR_STOP=0 2>&1 <<-SQL
		SET statement_timeout = 250;
		$days $days $descriptors
		\\set before :open
		$days $days $days $days $days $days $descriptors
		RESET statement_timeout;
		\\! curl -sS --noproxy '*' -X POST http://127.0.0.1:$proxy/_proxy/reset
		SELECT count(*), :open <= :before + 4 FROM days;
	SQL
	)
	diff <(echo '100010|t') <(grep -v 'due to statement timeout' <<<"$said")
	test "$(grep -c 'due to statement timeout' <<<"$said")" = 8
}

# put FILE: as the only file of the table "moving".
put() {
	if [[ $kind == hdfs ]]; then
		hdfs_request PUT "$root/moving/a" 'CREATE&overwrite=true' -T "$1"
	else
		s3_request PUT "$PGDATABASE/moving/a" -T "$1"
	fi
}

remove() {
	if [[ $kind == hdfs ]]; then
		hdfs_request DELETE "$root/moving/a" DELETE >/dev/null
	else
		s3_request DELETE "$PGDATABASE/moving/a"
	fi
}

# meanwhile COMMAND...: runs it between two requests for one file, and prints what the scan says.
meanwhile() {
	local flag=$private/fetched
	put "$tree/big/a"
	given short 'moving/a.*(datanode|bytes=0-)'
	rm -f "$flag"
	mkfifo "$flag"
	{
		echo "BEGIN; DECLARE rows CURSOR FOR TABLE moving; MOVE rows;"
		echo "\\! echo >$flag"
		read -r <"$flag"
		"$@" >&2
		steer "$proxy" reset
		printf '%s\n' 'MOVE ALL rows;' '\echo :ROW_COUNT'
	} | sql --set ON_ERROR_STOP=0 2>&1
}

# says PATTERN COMMAND...
says() {
	local said
	said=$("${@:2}")
	grep -qE "$1" <<<"$said" || diff <(echo "$1") <(echo "$said")
}

# page REMAINING NAME...: of a listing, as Hadoop 3 gives it.
page() {
	local name statuses=''
	for name in "${@:2}"; do
		statuses+=${statuses:+,}"{\"pathSuffix\":\"$name\",\"type\":\"DIRECTORY\",\"length\":0,\"fileId\":1,\"modificationTime\":1}"
	done
	echo "{\"DirectoryListing\":{\"partialListing\":{\"FileStatuses\":{\"FileStatus\":[$statuses]}},\"remainingEntries\":$1}}"
}

# Hadoop 2.7 has no pages, so the proxy speaks for it. The other directories get its own refusal.
pages_in_hdfs() {
	given body 'days\?op=LISTSTATUS_BATCH&user' "value=$(page 1 day=1)"
	fault "$proxy" body 'startAfter=day%3D1' times=-1 "value=$1"
	fault "$proxy" body 'LISTSTATUS_BATCH' times=-1 "value=$(page 0)"
	"${@:2}"
}

s3_page() {
	echo "<ListBucketResult><IsTruncated>$1</IsTruncated><NextContinuationToken>next</NextContinuationToken>$2</ListBucketResult>"
}

# The first page is empty.
pages_in_s3() {
	given "$1" 'continuation-token=next' "value=$2"
	fault "$proxy" body 'days%2F$' times=-1 "value=$(s3_page true '')"
	"${@:3}"
}

# MinIO lists nothing below an object, so the proxy speaks for a store that does.
has_twin() {
	local object
	s3_request PUT "$PGDATABASE/twin/a" --data-binary 5
	object=$(s3_request GET "?list-type=2&prefix=$PGDATABASE%2Ftwin%2F" | grep -o '<Contents>.*</Contents>')
	s3_request PUT "$PGDATABASE/twin" --data-binary ''
	sql --command "CREATE FOREIGN TABLE twin (n int) SERVER s3 OPTIONS (location '$root/twin')"
	given body 'twin%2F$' "value=$(s3_page false "$object")"
	gives 5 'TABLE twin'
	given status 'twin%2F$' value=403
	gives f "SELECT is_directory FROM hive.stat('$root/twin', 's3')"
}

stands_by() {
	local standby
	standby=$(start_proxy "$hdfs_port")
	steer "$proxy" reset
	fault "$standby" "$@" times=-1
	gives "$right" "BEGIN;
		ALTER SERVER hdfs OPTIONS (SET endpoint 'http://127.0.0.1:$standby,http://127.0.0.1:$proxy');
		$days"
	test "$(steer "$standby" log | wc -l)" -lt 8
}

for kind in hdfs s3; do
	root=$(store_root $kind)
	port=${kind}_port
	proxy=$(start_proxy "${!port}")
	upload $kind "$tree"
	create_store $kind $kind "$proxy"
	create_store ${kind}_hasty $kind "$proxy" "retries '2'"
	export PGOPTIONS="-c search_path=$kind"
	sql <<-SQL
		CREATE SCHEMA $kind;
		CREATE FOREIGN TABLE days (n int, day int) SERVER $kind OPTIONS (location '$root/days', partitioned_by 'day');
		CREATE FOREIGN TABLE hasty (n int) SERVER ${kind}_hasty OPTIONS (location '$root/days');
		CREATE FOREIGN TABLE moving (n int) SERVER $kind OPTIONS (location '$root/moving');
	SQL
	data='datanode|bytes=' listing='LISTSTATUS|list-type' first_of_day_2='day(=|%3D)2/a'
	impatient="BEGIN; ALTER SERVER $kind OPTIONS (timeout '300ms', retries '50');"

	check "$kind: connections are dropped" survives drop .
	check "$kind: replies are lost" survives lose .
	check "$kind: requests get 500" survives status . value=500
	check "$kind: and 503" survives status . value=503
	check "$kind: replies are cut short" survives short .
	check "$kind: replies are slow" survives slow "$first_of_day_2"
	check "$kind: a listing has an error inside a 200" survives error "$listing"
	check "$kind: or a web page" survives body "$listing" 'value=<html>Welcome</html>'
	check "$kind: a file has an error inside a 200" survives error "$data"

	check "$kind: retries are bounded" tries_thrice
	check "$kind: a store that is down" gives_up '08006.*could not list' drop .
	check "$kind: one that never gives a file" gives_up '08006.*could not read' drop "$data"
	check "$kind: or gives other bytes for it" gives_up 'not the part of the file' body "$data" value=7
	check "$kind: a listing that stays invalid" gives_up 'reply is not valid' body "$listing" 'value={'
	check "$kind: a 404 from something else" gives_up 'could not list.*404' status "$listing" value=404
	check "$kind: a reply without end" gives_up 'too large' flood 'BATCH|list-type'
	check "$kind: also in a file's place" gives_up 'not the part of the file' flood "$data"

	steer "$proxy" reset
	fault "$proxy" stall "day(=|%3D)1/a.*($data)" times=2
	check "$kind: a reply that stalls is resumed" gives "$right" "$impatient $days"
	given hold "$first_of_day_2"
	check "$kind: one that never comes times out" fails 'Nothing came for 300 ms' "$impatient $days"
	check "$kind: and so does a handshake" fails '08006.*[Tt]ime' "BEGIN;
		ALTER SERVER $kind OPTIONS (SET endpoint 'https://127.0.0.1:$proxy', connect_timeout '100ms'); $days"
	check "$kind: a listing can be cancelled" can_cancel hold "$listing"
	check "$kind: and a read" can_cancel stall "$data"
	check "$kind: and the pause before a retry" can_cancel status . value=503

	check "$kind: a file is replaced between two reads" says 'was removed or replaced' meanwhile put "$files/same_size"
	check "$kind: by a smaller one" says 'was removed or replaced' meanwhile put "$files/smaller"
	check "$kind: or removed" says 'was removed or replaced' meanwhile remove
	if [[ $kind == hdfs ]]; then
		check "hdfs: what is appended meanwhile is left out" \
			says '^1499999$' meanwhile hdfs_request POST "$root/moving/a" APPEND -T "$files/smaller"
		check "hdfs: a listing has pages" pages_in_hdfs "$(page 0 day=2)" \
			gives $'day=1\nday=2' "SELECT substring(path, 'day=.') FROM hive.ls('$hdfs_name$root/days') ORDER BY 1"
		check "hdfs: which must advance" pages_in_hdfs "$(page 1 day=1)" fails 'do not advance' "$days"
		check "hdfs: and stay inside" pages_in_hdfs "$(page 0 ..)" fails 'not valid' "$days"
		check "hdfs: the first NameNode stands by" \
			stands_by status . 'value=403 {"RemoteException":{"exception":"StandbyException"}}'
		check "hdfs: or is down" stands_by drop .
	else
		check "s3: a listing goes on after an empty page" pages_in_s3 body \
			"$(s3_page false "<CommonPrefixes><Prefix>$PGDATABASE/days/day=2/</Prefix></CommonPrefixes>")" \
			gives '10|1000055' "$days"
		check "s3: its pages must advance" pages_in_s3 body "$(s3_page true '')" fails 'do not advance' "$days"
		check "s3: and stay inside" pages_in_s3 body \
			"$(s3_page false '<CommonPrefixes><Prefix>other/</Prefix></CommonPrefixes>')" fails 'outside' "$days"
		check "s3: and all come" pages_in_s3 status 404 fails 'could not list' "$days"
		check "s3: a location may be an empty object too" has_twin
	fi
	steer "$proxy" reset
done
unset PGOPTIONS
