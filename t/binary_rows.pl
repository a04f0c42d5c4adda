# A driver may ask for columns in binary format, which psql cannot.  So this speaks the protocol.
use strict;
use warnings;

use Harness;
use IO::Socket::UNIX;
use Test::More;

set_up();
my $columns = 'id int, b bool, s int2, l int8, r real, f float8, n numeric, d date, t time,
  ts timestamp, tz timestamptz, x text, c char(4), v varchar(9), u uuid, y bytea, a int[], j jsonb';
sql(
	"CREATE TABLE heap ($columns)",
	q{INSERT INTO heap
	  SELECT id, id % 2 = 0, id - 1500, id * -3e15, 1.0 / id, id / -7.0, round(id / 3.0, id % 25),
	         DATE '1990-01-01' + id * 3, TIME '00:00' + id * INTERVAL '20.5 s',
	         TIMESTAMP '1999-12-01' + id * INTERVAL '1.001 h',
	         TIMESTAMPTZ '1999-12-01' + id * INTERVAL '1.001 h',
	         repeat(U&'\00E9', id % 40), 'ab', id, md5(id::text)::uuid, int4send(id), ARRAY[id, NULL],
	         to_jsonb(id)
	  FROM generate_series(1, 3000) AS id},
	q{INSERT INTO heap (id, s, r, f, n, d, ts) VALUES
	  (0, -32768, 'NaN', '-0', 'NaN', 'infinity', '-infinity'), (-1, NULL, '-inf', 'inf', 1e40, NULL, NULL)},
	"CREATE FOREIGN TABLE file ($columns) SERVER hive OPTIONS (location '$files/rows', format 'csv')",
	'INSERT INTO file TABLE heap');

my $server = IO::Socket::UNIX->new("$ENV{PGHOST}/.s.PGSQL.$ENV{PGPORT}") or die $!;

# Sends each type and body, and returns the bodies of the answers by their types.
sub exchange
{
	my %answers;
	print $server $_->[0], pack('N', 4 + length $_->[1]), $_->[1] for @_;
	until ($answers{Z})
	{
		read($server, my $head, 5) == 5 or die 'the server has gone';
		my ($type, $length) = unpack 'a N', $head;
		read $server, my $body, $length - 4;
		die $body if $type eq 'E';
		push @{ $answers{$type} }, $body;
	}
	return \%answers;
}

sub fetch
{
	my ($table, @formats) = @_;
	return exchange(
		[ P => pack('Z* Z* n', '', "TABLE $table", 0) ],
		[ B => pack('Z* Z* n n n/n*', '', '', 0, 0, @formats) ],
		[ E => pack('Z* N', '', 0) ], [ S => '' ]);
}

exchange([ '', pack('n n (Z*)*', 3, 0, user => $ENV{PGUSER}, database => $ENV{PGDATABASE}, '') ]);
exchange([ Q => "SET client_min_messages = debug1; SET seq_page_cost = 1000; SET jit = off\0" ]);

for (
	[ 'the leader', 'SET max_parallel_workers_per_gather = 0' ],
	[ 'all processes', "SET max_parallel_workers_per_gather = 2; SET parallel_setup_cost = 0;
	   SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0; SET hive_fdw.split_size = '16kB'" ])
{
	my ($who, $settings) = @$_;
	exchange([ Q => "$settings\0" ]);
	for my $formats ([1], [ map { $_ % 2 } 1 .. 18 ])
	{
		my ($ours, $own) = map { fetch($_, @$formats) } 'file', 'heap';
		like("@{ $ours->{N} }", qr/printed on batches by $who\0/, "$who, formats @$formats");
		is_deeply([ @{ $ours->{C} }, sort @{ $ours->{D} } ], [ "SELECT 3002\0", sort @{ $own->{D} } ],
			'the same bytes');
	}
}

done_testing();
