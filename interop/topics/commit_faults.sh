# shellcheck shell=bash disable=SC2154 # interop/cluster sets the variables
# A commit to HDFS or S3 is whole or absent, whichever of its requests fails, and whoever reads.

need_hdfs
need_s3
own=$private/server/tmp/commit_faults

# One transaction takes every table from a version to the next. The partition "same" gets the bytes
# that it had, so that no store can tell its new file from the old.
advance="
	BEGIN;
	UPDATE version SET v = v + 1;
	SELECT hive.insert('days', \$\$SELECT 0, 'same' UNION ALL SELECT v, 'new' FROM version\$\$, true) \\gset
	INSERT INTO log TABLE version;
	INSERT INTO near TABLE version;
	ALTER TABLE odd RENAME TO spare;
	ALTER TABLE even RENAME TO odd;
	ALTER TABLE spare RENAME TO even;
	COMMIT;"
is_whole="
	SELECT (SELECT array_agg(n ORDER BY n) FROM days) = ARRAY[0, v]
	   AND (SELECT array_agg(n ORDER BY n) FROM log) = ARRAY(SELECT generate_series(1, v))
	   AND (SELECT array_agg(n ORDER BY n) FROM near) = ARRAY(SELECT generate_series(1, v))
	   AND ARRAY(TABLE odd) = ARRAY[v % 2] AND ARRAY(TABLE even) = ARRAY[1 - v % 2]
	FROM version;"

# set_up STORE UPSTREAM_PORT: a schema and a server of that name, behind the proxy on $port.
set_up() {
	port=$(start_proxy "$2")
	create_store "$1" "$1" "$port" "retries '0'"
	export PGOPTIONS="-c search_path=$1"
	sql <<-SQL
		CREATE SCHEMA $1;
		CREATE TABLE version AS SELECT 1 AS v;
		CREATE FOREIGN TABLE days (n int, k text) SERVER $1 OPTIONS (location '$(store_root "$1")/days', partitioned_by 'k');
		CREATE FOREIGN TABLE log (n int) SERVER $1 OPTIONS (location '$(store_root "$1")/log');
		CREATE FOREIGN TABLE near (n int) SERVER hive OPTIONS (location '$own/$1');
		CREATE FOREIGN TABLE odd (n int) SERVER $1;
		CREATE FOREIGN TABLE even (n int) SERVER $1;
		INSERT INTO days VALUES (0, 'same'), (1, 'new');
		INSERT INTO log VALUES (1);
		INSERT INTO near VALUES (1);
		INSERT INTO odd VALUES (1);
		INSERT INTO even VALUES (0);
	SQL
}

# The requests that change something.
changing='^(PUT|POST|DELETE)'

# count_hits ACTION
count_hits() {
	steer "$port" log | grep -c "^[0-9]*.$1" || true
}

leftovers="FROM hive.health('days') WHERE problem ~ 'commit|staging'"

# The store dies at one request after another, until that comes too late. STRIDE=1 tries them all.
sweep() {
	local step said before failures=0 warnings=0
	for ((step = 0; ; step += stride)); do
		before=$(sql -Atc 'TABLE version')
		fault "$port" die "$changing" "skip=$step"
		if said=$(sql <<<"$advance" 2>&1); then
			((++before))
			[[ $said != *WARNING* ]] || ((++warnings))
		else
			((++failures))
		fi
		(($(count_hits die) > 0)) || break
		steer "$port" reset
		gives "$before"$'\nt' "TABLE version; $is_whole" || die "after request $step: $said"
	done
	steer "$port" reset
	((failures > 0 && warnings > 0)) || die "$failures failures, $warnings warnings"
}
stride=${STRIDE:-6}

# survives ACTION PATTERN [FIELD...]: every request of a commit that matches fails at its first attempt.
survives() {
	local before said
	before=$(sql -Atc 'TABLE version')
	fault "$port" "$1" "$2" times=-1 alternates=1 "${@:3}"
	said=$(sql <<<"$advance" 2>&1) || true
	(($(count_hits "$1") >= 5)) || die "too few requests match: $said"
	steer "$port" reset
	[[ -z $said ]] || die "$said"
	gives "$((before + 1))"$'\nt' "TABLE version; $is_whole"
}

# gives_up ERROR ACTION PATTERN [FIELD...]: the fault lasts, and nothing is committed.
gives_up() {
	local before
	before=$(sql -Atc 'TABLE version')
	fault "$port" "$2" "$3" times=-1 "${@:4}"
	fails "$1" "$advance"
	steer "$port" reset
	gives "$before"$'\nt' "TABLE version; $is_whole"
}

await_held() {
	local tries=0
	until (($(count_hits hold) > 0)); do
		((++tries < 3000)) || die "no request was held"
		sleep 0.02
	done
}

restart() {
	as_server pg_ctl restart --silent --mode immediate -D "$private/server/data" \
		>>"$server_log" 2>&1 </dev/null
}

terminate() {
	gives t "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'victim'"
}

# kill_at HOW PATTERN COMMITS FINDING [SQL]: while the first request that matches is under way.
kill_at() {
	local before
	before=$(sql -Atc 'TABLE version')
	fault "$port" hold "$2"
	PGAPPNAME=victim sql <<<"${5:-$advance}" &>/dev/null &
	await_held
	"$1"
	steer "$port" reset
	wait $! || true
	if [[ -n $4 ]]; then
		gives "$4"$'\n'"$4" "SELECT DISTINCT problem $leftovers; SELECT DISTINCT problem $leftovers"
		sql <<<"SELECT command $leftovers \\gexec" >/dev/null
		gives 0 "SELECT count(*) $leftovers"
	fi
	gives "$((before + $3))"$'\nt' "TABLE version; $is_whole"
}

# An upload that hangs.
cancelled() {
	fault "$port" hold '^PUT.*stage-[^?]*/0'
	fails 57014 'SET statement_timeout = 300; INSERT INTO log VALUES (0)'
	steer "$port" reset
	gives t "$is_whole"
}

# reader_waits [other]: the old files are gone, and the new ones held up.
reader_waits() {
	local writer
	fault "$port" hold "$publishing"
	sql <<<"$advance" &
	writer=$!
	await_held
	gives 'commit|publishing|t|t' 'SELECT operation, phase, files_done < files_total, bytes_done < bytes_total FROM hive.jobs'
	"$@" fails 57014 'SET statement_timeout = 300; TABLE days'
	"$@" gives "$(sql -Atc 'SELECT 2, v FROM version')" 'SELECT count(*), max(n) FROM days' &
	sleep 0.2
	steer "$port" release
	wait $!
	wait "$writer"
	steer "$port" reset
}

# wrong_credentials STORE OPTION
wrong_credentials() {
	fails '42501|28000|28P01' "BEGIN; ALTER USER MAPPING FOR PUBLIC SERVER $1 OPTIONS (SET $2 'wrong');
		INSERT INTO log VALUES (0); COMMIT"
	gives t "$is_whole"
}

# HDFS says "false" to a rename that it has not made.
refused_in_200() {
	local before
	before=$(sql -Atc 'TABLE version')
	fault "$port" body "$publishing" 'value={"boolean":false}'
	[[ $(sql <<<"$advance" 2>&1) == *'files are not all in place'* ]]
	steer "$port" reset
	gives "$((before + 1))"$'\nt' "TABLE version; $is_whole"
}

# A file of several parts, each of whose requests is done twice.
big_file() {
	sql --command "CREATE FOREIGN TABLE big (s text) SERVER s3"
	fault "$port" lose 'uploadId' times=-1 alternates=1
	sql --command "INSERT INTO big SELECT repeat(md5(i::text), 30000) FROM generate_series(1, 45) i"
	(($(count_hits lose) >= 3))
	steer "$port" reset
	gives '45|45' 'SELECT count(*), count(DISTINCT left(s, 32)) FROM big WHERE length(s) = 960000'
}

# The completion meets a conflict, so the parts are sent again, under another id.
big_file_in_conflict() {
	fault "$port" status '^POST .*uploadId' 'value=409 <Error><Code>ConditionalRequestConflict</Code></Error>'
	sql --command "INSERT INTO big SELECT repeat(md5(i::text), 30000) FROM generate_series(46, 90) i"
	(($(steer "$port" log | grep -oP 'POST .*\KuploadId=\S*' | sort -u | wc -l) == 2))
	steer "$port" reset
	[[ -z $(s3_uploads) ]]
	gives '90|90' 'SELECT count(*), count(DISTINCT left(s, 32)) FROM big WHERE length(s) = 960000'
}

# A second server shares the files, and none of the locks.
other() {
	PGPORT=5451 "$@"
}

start_other() {
	as_server initdb -D "$private/server/other" --username "$PGUSER" --auth trust --encoding UTF8 \
		--locale C.UTF-8 --no-sync >/dev/null
	as_server pg_ctl start --silent -D "$private/server/other" -p "$bindir/postgres" \
		-l "$private/server/other.log" -o "$server_options -p 5451" </dev/null
	other sql --dbname postgres --command "CREATE DATABASE $PGDATABASE"
	other sql --command 'CREATE EXTENSION hive_fdw'
}

# share STORE
share() {
	other create_store "$1" "$1"
	other sql <<-SQL
		CREATE SCHEMA $1;
		CREATE FOREIGN TABLE days (n int, k text) SERVER $1 OPTIONS (location '$(store_root "$1")/days', partitioned_by 'k');
		CREATE FOREIGN TABLE log (n int) SERVER $1 OPTIONS (location '$(store_root "$1")/log');
		CREATE FOREIGN TABLE near (n int) SERVER hive OPTIONS (location '$own/$1');
	SQL
}

# other_notices TABLE: its statement has started, and lists after the commit.
other_notices() {
	echo "$advance" >"$files/advance.sql"
	other fails 40001 "BEGIN; DECLARE late CURSOR FOR TABLE $1;
		\\! psql -Xq -p $PGPORT -d $PGDATABASE -f $files/advance.sql
		FETCH ALL late;"
}

# Both choose the same name for their file, and the slower takes another.
both_append() {
	local before
	before=$(sql -Atc 'SELECT count(*) FROM log')
	fault "$port" hold "$changing.*publishing"
	sql --command 'INSERT INTO log VALUES (-1)' &
	await_held
	other sql --command 'INSERT INTO log VALUES (-1)'
	steer "$port" release
	wait $!
	steer "$port" reset
	gives $((before + 2)) 'SELECT count(*) FROM log'
}

# A killed process loses nothing that it wrote, and without fsync the server restarts at once.
sql --output /dev/null --command 'ALTER SYSTEM SET fsync = off' --command 'SELECT pg_reload_conf()'
start_other
for store in hdfs s3; do
	if [[ $store == hdfs ]]; then
		set_up hdfs "$hdfs_port"
		publishes='RENAME|datanode'
		publishing='RENAME.*destination=[^&]*days(/|%2F)k(=|%3D)new'
	else
		set_up s3 "$s3_port"
		publishes=' copy|^POST|stage-.*/0'
		publishing='^PUT [^ ]*days/k%3Dnew/0.* copy'
	fi
	check "$store: the store dies in a commit" sweep
	check "$store: it stays at 500" gives_up 'ERROR.*could not write' status '^PUT.*/manifest' value=500
	check "$store: PostgreSQL dies before the commit record" \
		kill_at restart '^PUT.*/manifest' 0 'ownerless staging area'
	check "$store: and while it publishes" kill_at restart "$publishing" 1 'unfinished commit'
	check "$store: a backend is ended before the commit record" kill_at terminate '^PUT.*/manifest' 0 ''
	check "$store: and while it publishes" kill_at terminate "$publishing" 1 ''
	check "$store: a write is cancelled" cancelled
	sql --command "ALTER SERVER $store OPTIONS (SET retries '4')"
	check "$store: replies are lost after the store has acted" survives lose "$changing"
	check "$store: connections are dropped" survives drop "$changing"
	check "$store: requests get 503" survives status "$publishes" value=503
	check "$store: and 500" survives status "$publishes" value=500
	check "$store: replies are slow" survives slow "$publishes"
	if [[ $store == s3 ]]; then
		check "s3: errors come inside a 200" survives error ' copy|^POST'
		check "s3: replies are cut short" survives short ' copy|^POST'
		check "s3: replies to an upload of several parts are lost" big_file
		check "s3: its completion meets a conflict" big_file_in_conflict
		check "s3: PostgreSQL dies in one" kill_at restart 'partNumber=2' 0 '' "
			CREATE FOREIGN TABLE fat (s text) SERVER s3 OPTIONS (location '$(store_root s3)/log');
			INSERT INTO fat SELECT repeat('x', 1000000) FROM generate_series(1, 70)"
		check "s3: the key is wrong" wrong_credentials s3 secret_key
	else
		check "hdfs: a refusal comes inside a 200" refused_in_200
		check "hdfs: replies are cut short" survives short 'op=(DELETE|MKDIRS)'
		check "hdfs: the user is wrong" wrong_credentials hdfs user
	fi
	check "$store: a reader waits for a commit" reader_waits
	share $store
	check "$store: so does another server" reader_waits other
	check "$store: and notices one that came during its statement" other_notices days
	check "$store: also on local files" other_notices near
	check "$store: two servers append at once" both_append
done
unset PGOPTIONS
sql --output /dev/null --command 'ALTER SYSTEM RESET fsync' --command 'SELECT pg_reload_conf()'
as_server pg_ctl stop --silent --mode immediate -D "$private/server/other"
check "HDFS has no staging left" test -z "$(hdfs_paths | grep stage-)"
check "S3 has no staging left" test -z "$(s3_keys | grep stage-)"
check "nor any upload" test -z "$(s3_uploads)"
