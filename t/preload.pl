# With the library preloaded everything works as it does without, and databases that lack it are unharmed.
use strict;
use warnings;

use Harness;
use Test::More;
use Warehouse;

my $data = sql('SHOW data_directory');
sql("ALTER SYSTEM SET shared_preload_libraries = 'hive_fdw'");
stop_cluster($data);
start_cluster($data, $ENV{PGPORT});

is(sql('SHOW hive_fdw.vectorize'), 'on', 'a new session has the library');
is(sql('CREATE SCHEMA plain', 'CREATE TABLE plain.t AS SELECT generate_series(1, 4) n',
		'ALTER TABLE plain.t RENAME TO u', 'SELECT sum(n) FROM plain.u', 'SET client_min_messages = error',
		'DROP SCHEMA plain CASCADE'),
	10, 'a database works without the extension');

set_up();
make_warehouse();
{
	local $ENV{PGOPTIONS} = join ' ', map { "-c $_" } qw(parallel_setup_cost=0 parallel_tuple_cost=0
	  min_parallel_table_scan_size=0 parallel_leader_participation=off hive_fdw.split_size=64);
	like(sql('EXPLAIN ANALYZE SELECT count(*) FROM bucketed'), qr/Workers Launched: [1-9]/, 'workers start');
	check_warehouse('in parallel, it');
}
check_writes('it');

done_testing();
