# shellcheck shell=bash disable=SC2154 # interop/cluster sets the variables
# A metastore that is away, slow or wrong gives a clear error.

mkdir "$files/t"
echo 7 >"$files/t/part"
false_port=$(start_listener false_metastore.py "$files/t")
closed_port=$(free_port)
sql <<-SQL
	CREATE SERVER away FOREIGN DATA WRAPPER hive_fdw OPTIONS (metastore 'thrift://127.0.0.1:$closed_port');
	CREATE SERVER liar FOREIGN DATA WRAPPER hive_fdw
	  OPTIONS (metastore 'thrift://127.0.0.1:$closed_port, thrift://127.0.0.1:$false_port', timeout '2s');
	CREATE TABLE kept ();
SQL

# import_fails PATTERN DATABASE
import_fails() {
	fails "$1" "IMPORT FOREIGN SCHEMA $2 FROM SERVER liar INTO public"
}

check "no metastore" fails '08001.*could not connect' 'IMPORT FOREIGN SCHEMA a FROM SERVER away INTO public'
check "a malformed address" fails 'invalid value for option "metastore"' \
	"ALTER SERVER away OPTIONS (SET metastore 'thrift://a:9083/b')"
check "no answer" import_fails '08006.*timed out' silent
check "a cancel while it waits" fails 57014 \
	"SET statement_timeout = 100; IMPORT FOREIGN SCHEMA silent FROM SERVER liar INTO public"
check "another protocol" import_fails 'does not start as a Thrift reply' http
check "a reply that is cut short" import_fails '08006.*closed the connection' cut
check "a list of two billion" import_fails '54000.*longer than 128 MB' huge
check "a negative size" import_fails 'negative size' negative
check "endless nesting" import_fails 'more than 32 levels' deep
check "a field of another type" import_fails 'not of the type' mistyped
check "a NUL in a name" import_fails 22021 nul
check "an exception" import_fails 'could not list the tables: the database is away' refusing
check "the second address, and a metastore without get_table_req" gives 7 \
	'BEGIN; IMPORT FOREIGN SCHEMA old FROM SERVER liar INTO public; SELECT n FROM t; ROLLBACK'
check "a name stays a name" gives '{"n\" int); drop table kept; --":7}' \
	'BEGIN; IMPORT FOREIGN SCHEMA quoting FROM SERVER liar INTO public; SELECT to_json(t) FROM t; TABLE kept; ROLLBACK'
check "a type that is none skips its table" gives t \
	"SET client_min_messages = error; IMPORT FOREIGN SCHEMA typing FROM SERVER liar INTO public;
	 SELECT to_regclass('t') IS NULL; TABLE kept"
check "a refresh drops a table whose column has got too long a name" gives 't|dropped' \
	"BEGIN; SET client_min_messages = error; IMPORT FOREIGN SCHEMA old FROM SERVER liar INTO public;
	 ALTER FOREIGN TABLE t OPTIONS (SET imported_from '{\"database\": \"wordy\", \"table\": \"t\"}');
	 SELECT table_name, change FROM hive.refresh('public')"
check "a refresh by a superuser names no path for an owner who may not" fails '42501.*a local path' \
	"BEGIN; IMPORT FOREIGN SCHEMA old FROM SERVER liar INTO public;
	 ALTER FOREIGN TABLE t OPTIONS (SET location '$files/other');
	 CREATE ROLE plain; ALTER FOREIGN TABLE t OWNER TO plain; SELECT hive.refresh('public')"
