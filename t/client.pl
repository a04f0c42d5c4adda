# The program hiveql: options, scripts, errors, signals, streaming and the shell.
use strict;
use warnings;

use Client;
use Harness;
use Test::More;

set_up_client();

like((hiveql('--help'))[1], qr/--hivevar/, '--help');
like((hiveql('--version'))[1], qr/^hiveql \(hive_fdw\) \d/, '--version');
is((hiveql(@$_))[0], 2, "bad usage: @$_")
  for [ '--nonsense' ], [ '-e', '', '-f', 'x' ], [ '--hivevar', 'x' ], [ 'stray' ],
  [ '--connect', 'dbname=missing', '-e', '' ];
refuses([ '--connect', 'template1', '-e', 'SELECT 1' ], qr/CREATE EXTENSION/, 'no extension');
refuses([ '-f', 'missing.hql' ], qr/could not open "missing.hql": No such file/, 'no script');

like(join('|', hiveql('-e', 'SELECT 1, NULL; SET a=b')),
	qr/^0\|1\tNULL\n\|OK\nTime taken: [\d.]+ seconds, Fetched: 1 row\(s\)\n$/, 'only rows are output');
sql('CREATE TABLE deferred (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
refuses('INSERT INTO deferred VALUES (1), (1)', qr/duplicate key/, 'a commit that fails');
prints([ '-v', '-e', "-- first\nSELECT 1;; SELECT ''" ], "SELECT 1\n1\nSELECT ''\n\n", '-v');
prints([ qw(--hivevar a=1 -d b=2 --define c=x=y -hiveconf d=4 -e), q{SELECT ${a}, ${hivevar:b}, '${c}', ${hiveconf:d}, ${system:d}} ],
	"1\t2\tx=y\t4\t4\n", 'variables');
prints([ qw(--hiveconf hive.cli.print.header=true -e), 'SELECT 1 AS a' ], "a\n1\n", 'the server gets settings');
prints(q{SET a=1; RESET; SELECT '${hiveconf:a}', ${hiveconf:hive.cli.print.header}}, "\${hiveconf:a}\tfalse\n",
	'RESET, and a default');
{
	local $ENV{GREETING} = 'hello';
	prints(q{SELECT '${env:GREETING}', '${env:PGDATA}'; SET env:GREETING},
		"hello\t\${env:PGDATA}\nenv:GREETING=hello\n", 'the environment is the client\'s');
}
prints('CREATE DATABASE shop', '', 'a database');
prints([ qw(--database shop -e), 'SELECT current_database()' ], "shop\n", '--database');
refuses([ '--database', 'shop`; SELECT `1', '-e', '' ], qr/does not exist/, 'which stays a name');

write_file('.hiverc', 'SET hivevar:from=rc;');
write_file('first.hql', 'SET hivevar:from=first');
prints(q{SELECT '${from}'}, "rc\n", '~/.hiverc');
prints([ qw(-i first.hql -e), q{SELECT '${from}'} ], "first\n", '-i');
unlink '.hiverc';

write_file('inner.hql', "SELECT 2;\r\nSELECT 3");
write_file('endless.hql', 'SOURCE endless.hql;');
prints('SELECT 1; SOURCE inner.hql; !echo a  "b"; SELECT 4; QUIT; SELECT 5', "1\n2\n3\na \"b\"\n4\n",
	'SOURCE, ! and QUIT');
refuses('SOURCE endless.hql', qr/more than 64 levels/, 'a script that runs itself');
refuses('!false', qr/exit code 1/, 'a program that fails');
refuses('!no-such-program', qr/could not run/, 'or is missing');

write_file('slip.hql', "SET hivevar:long=1 + 2 + 3;\n\nSELECT 1; SELECT\n\t'\xE4\xB8\xAD', \${long}, nobody;\nSELECT 2;");
like(join('|', hiveql(qw(-S -f slip.hql))),
	qr/^1\|1\n\|FAILED: .*nobody.*\nFILE: slip.hql\nLINE 4:  '\xE4\xB8\xAD', \$\{long\}, nobody;\n {24}\^\n/,
	'the first error stops a script, with a caret in the text as written');
refuses("SELECT \xE2\x80\x98a\xE2\x80\x99", qr/curly quote.*\nLINE 1: .*\n {15}\^\nHINT: /, 'curly quotes');
refuses('SELECT ' . '1, ' x 500 . '?' . ', 1' x 500, qr/LINE 1: \.\.\.[1, ]{72}\?[1, ]{71}\.\.\.\n {83}\^\n/,
	'a long line is cut');
prints("SELECT 1, -- caf\xE9\n/* \xFF */ 2", "1\t2\n", 'a comment need not be UTF-8');
refuses("SELECT 'caf\xE9'", qr/invalid byte sequence/, 'but a string must');
write_file('nul.hql', "SELECT 1\0 + 1");
refuses([qw(-f nul.hql)], qr/byte 0x00/, 'a NUL does not cut a statement');
is_deeply([ (hiveql('-e', 'SET hive.cli.errors.ignore=true; SELECT nobody; SELECT 2'))[ 0, 1 ] ],
	[ 0, "2\n" ], 'hive.cli.errors.ignore');
like((run('sh', '-c', 'hiveql -S -e "SELECT 1" > /dev/full; echo $?'))[1], qr/No space left.*\n1$/s,
	'output that cannot be written');

my $child = start(qw(hiveql -S));
print { $child->{input} } "SELECT 'a;\nb'; SELECT\n";
is(await($child, qr/b\n/), "a;\nb\n", 'standard input runs as it comes');
print { $child->{input} } "2;\nSELECT ?;\n";
like(join('|', finish($child)), qr/^1\|2\n\|.*LINE 4: SELECT \?/s, 'and its lines are counted');

put('lines/1', join '', map { $_ % 7 ? "$_\001a\tb\\$_\n" : "\\N\001\n" } 1 .. 5000);
prints("CREATE EXTERNAL TABLE joined (n int, s string) LOCATION '$files/lines'", '', 'a table');
for my $workers (0, 2)
{
	local $ENV{PGOPTIONS} = "-c client_min_messages=debug1 -c seq_page_cost=1000 -c parallel_setup_cost=0"
	  . " -c parallel_tuple_cost=1000 -c max_parallel_workers_per_gather=$workers";
	my ($status, $rows, $errors) = hiveql('-e', 'SELECT n, s, CAST(s AS binary) FROM joined');
	is($rows, join('', map { $_ % 7 ? "$_\ta\tb\\$_\ta\tb\\$_\n" : "NULL\t\t\n" } 1 .. 5000),
		"the server makes the lines of a big result, with $workers workers");
	like($errors, qr/printed on batches.*Fetched: 5000 row/s, 'which are counted');
}

sql('CREATE TABLE numbers AS SELECT generate_series(1, 50000) AS n',
	'ALTER TABLE numbers SET (parallel_workers = 2)',
	q{CREATE FUNCTION stall(n int) RETURNS int LANGUAGE sql AS 'SELECT n FROM pg_sleep((n / 50000) * 600)'},
	q{CREATE FUNCTION process(n int) RETURNS int PARALLEL SAFE STABLE COST 10000 LANGUAGE plpgsql
	  AS 'BEGIN RETURN pg_backend_pid(); END'});
prints('CREATE TABLE files AS SELECT 50000 AS n', '', 'a table of files');
for (['INT', 130], ['TERM', -15])
{
	my ($signal, $status) = @$_;
	$child = start(qw(hiveql -S -e), 'SELECT stall(n) FROM numbers; SELECT "after"');
	ok(await($child, qr/^40000$/m), 'rows come before the query ends');
	kill $signal, $child->{id};
	my @ended = finish($child);
	is($ended[0], $status, "SIG$signal ends the client");
	unlike($ended[1], qr/after/, 'and the script');
	wait_until_true("NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'hiveql')");
}
{
	local $ENV{PGOPTIONS} = '-c parallel_leader_participation=off';
	my (undef, $printed) = hiveql(qw(-S -e), 'SELECT pg_backend_pid(); SELECT process(n) FROM numbers');
	my ($leader, @workers) = split /\n/, $printed;
	is(scalar(grep { $_ != $leader } @workers), 50000, 'workers compute the rows');
}

# script(1) gives it a terminal.
local $ENV{TERM} = 'xterm';
$child = start('script', '-qec', 'exec hiveql', '/dev/null');

sub type
{
	my ($keys, $pattern, $name) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;
	print { $child->{input} } $keys;
	ok(await($child, $pattern), $name);
}

type('', qr/hive> /, 'a prompt');
type("SELECT 6 *\r", qr/    > /, 'another within a statement');
type("7;\r", qr/^42\r$ .* hive>[ ]/msx, 'a statement of two lines');
type("\e[A\e[D0\r", qr/^420\r$ .* hive>[ ]/msx, 'history and editing');
type("SELECT ?;\r", qr/FAILED.*hive> /s, 'an error leaves the shell running');
type("SELECT 'open\r", qr/    > /, 'an open quote');
type("\cC", qr/hive> /, 'Ctrl-C drops it');
type("SELECT stall(n) FROM files;\r", qr/\[[# ]{20}\] +\d+% .* MB +\w+ .*files\e\[K/, 'a slow statement shows its progress');
type("\cC", qr/\r\e\[KFAILED: canceling statement.*hive> /s, 'Ctrl-C cancels a statement');
type("SET hive.cli.print.current.db=true; USE shop;\r", qr/hive \(shop\)> /, 'the database in the prompt');
print { $child->{input} } "\cD";
await($child, qr/\n/);
is((finish($child))[0], 0, 'Ctrl-D leaves');
like(read_file('.hiveql_history'), qr/stall/, 'the history is kept');
is((stat '.hiveql_history')[2] & 077, 0, 'in private');

done_testing();
