-- Tables of many files and partitions, which are listed in part and changed in bulk.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/changes.sql

-- 100 partitions, of which 7 is spelt in three ways and 8 in an odd one.
CALL t.run('mkdir -p many/keys && cd many/keys && for k in $(seq 1 100) 07 +7; do mkdir k=$k; echo 1 > k=$k/a; done && mv k=8 K=008');
CALL t.define('keys', 'n int, k int', 'many/keys', $$partitioned_by 'k'$$);

-- A directory is indexed only if it has been at rest for a moment.
CREATE PROCEDURE rest() LANGUAGE sql AS 'SELECT pg_sleep(0.05)';
CREATE FUNCTION rows_at(VARIADIC wanted bigint[]) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg((SELECT count(*) FROM keys WHERE k = w)::text, ' ') FROM unnest(wanted) w
$$;
CALL rest();
SELECT rows_at(1, 2, 3, 7, 8, 101, NULL, 4294967303);
SELECT t.plan('SELECT (SELECT sum(n) FROM keys WHERE k = w) FROM generate_series(11, 20) w', 'Partitions Read');

-- The index follows the transaction's edits, their rollback, and what others do.
BEGIN;
INSERT INTO keys VALUES (1, 101);
CALL rest();
INSERT INTO keys VALUES (1, 8), (1, 102);
SELECT rows_at(1, 2, 3, 7, 8, 101, 102);
SAVEPOINT before;
SELECT hive.add_partition('keys', '{"k": 8}'), hive.add_partition('keys', '{"k": 102}'),
       hive.add_partition('keys', '{"k": 103}'), hive.drop_partition('keys', '{"k": 7}', purge => true);
SELECT hive.insert('keys', 'VALUES (5, 8)', overwrite => true);
SELECT hive.write(t.path('many/keys/k=0104/a'), '1');
SELECT rows_at(7, 8, 104), hive.add_partition('keys', '{"k": 104}');
ROLLBACK TO before;
INSERT INTO keys VALUES (1, 105);
SELECT rows_at(7, 8, 104, 105), hive.add_partition('keys', '{"k": 103}');
CALL t.run('mkdir many/keys/k=0106 && echo 1 > many/keys/k=0106/a');
SELECT rows_at(106);
CALL rest();
SELECT rows_at(106), hive.drop_partition('keys', '{"k": 7}', purge => true);
COMMIT;
SELECT count(*), count(DISTINCT k), tree('many/keys/K=008') FROM keys;
CALL t.run('mkdir many/keys/k=x && echo 1 > many/keys/k=x/a');
CALL rest();
SELECT t.error('SELECT rows_at(1, 2, 3)');
CALL t.run('rm -r many/keys/k=x');

-- Under a LIMIT the files are listed in three steps, and each is read once, also on a rescan.
CALL t.run('mkdir many/flat && cd many/flat && seq 1 8300 | awk ''{ f = sprintf("%04d", $1); print > f; close(f) }''');
CALL t.define('flat', 'n int', 'many/flat');
SELECT wanted, count(*), count(DISTINCT n), max(n)
FROM unnest('{1, 256, 257, 8192, 8193, 9000}'::int[]) wanted,
     t.outcome(format('SELECT n FROM flat LIMIT %s', wanted)) result,
     LATERAL (SELECT substring(line FROM '\d+')::int AS n FROM unnest(result) line) lines
GROUP BY wanted ORDER BY wanted;
SELECT string_agg((SELECT n FROM flat WHERE n + 0 >= w LIMIT 1)::text, ' ')
FROM unnest('{300, 5, 8250, 256, 9000, 257}'::int[]) w;
CALL t.run('mkdir many/parts && cd many/parts && for k in $(seq 100 399); do mkdir k=$k; echo 1 > k=$k/a; done');
CALL t.define('parts', 'n int, k int', 'many/parts', $$partitioned_by 'k'$$);
SELECT t.plan('SELECT * FROM parts LIMIT 1', 'Partitions Read'), t.plan('SELECT * FROM parts LIMIT 299', 'Partitions Read');

-- A new file takes the first free name; after a long run of copies, the one past its end.
CALL t.run('mkdir many/copies && cd many/copies && touch 000000_0 $(seq -f 000000_0_copy_%g 1 1000) && rm *_copy_9');
CALL t.define('copies', 'n int', 'many/copies');
INSERT INTO copies VALUES (1);
BEGIN;
INSERT INTO copies VALUES (2);
INSERT INTO copies VALUES (3);
COMMIT;
SELECT substring(file FROM '[^/]*$') FROM hive.files('copies') WHERE bytes > 0 ORDER BY 1;

-- The files of a subtransaction that aborts late in a long transaction are never seen.
CREATE FOREIGN TABLE log (n int) SERVER hive;
DO $$
BEGIN
    FOR i IN 1..300 LOOP
        BEGIN
            INSERT INTO log VALUES (i);
            ASSERT i % 50 = 1;
        EXCEPTION WHEN assert_failure THEN
        END;
    END LOOP;
END $$;
SELECT rows_of('log'), tree('changes/changes.db/log');
SELECT count(*) FROM hive.health('log') WHERE problem <> 'small files';

-- The matches of a glob in many directories go in one change, with a few locks.
BEGIN;
SELECT count(*) FROM hive.rm(t.path('many/parts/*/a'));
SELECT count(*) < 100 FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid();
COMMIT;
SELECT count(*) FROM parts;
SELECT hive.restore(id) FROM hive.trash WHERE location LIKE t.path('many/parts%');
SELECT count(*) FROM parts;
SELECT t.error($$SELECT hive.cp(t.path('many/parts/*/a'), t.path('many/all') || '/')$$);
CALL t.run('mkdir many/named && cd many/named && for k in $(seq 10 29); do mkdir -p d$k/s$k; echo $k > d$k/s$k/f; done');
SELECT hive.mv(t.path('many/named/*/*'), t.path('many/all') || '/');
SELECT left(tree('many/all'), 17), left(tree('many/named'), 14);
CREATE FOREIGN TABLE loaded (n int, k int) SERVER hive OPTIONS (partitioned_by 'k');
BEGIN;
SELECT hive.load('loaded', t.path('many/parts'), move => true);
SELECT count(*) < 100 FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid();
COMMIT;
SELECT (SELECT count(DISTINCT k) FROM loaded), (SELECT count(*) FROM parts);

-- A statement of many clauses is one change, in which a later clause sees the earlier ones.
CREATE FUNCTION hiveql(statement text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT t.error(format('DO LANGUAGE hiveql %L', replace(statement, '$DIR', t.path())))
$$;
CREATE FUNCTION partitions_of(name regclass) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(partition || ':' || files, ' ' ORDER BY partition) FROM hive.partitions(name)
$$;
SELECT hiveql($$CREATE EXTERNAL TABLE outside (n int) PARTITIONED BY (k int) LOCATION '$DIR/many/outside';
    ALTER TABLE outside ADD IF NOT EXISTS PARTITION (k = 1) PARTITION (k = 2) LOCATION '$DIR/many/all/s10'
        PARTITION (k = 2) LOCATION '$DIR/many/all/s11' PARTITION (k = 1) PARTITION (k = 3) PARTITION (k = 4)$$);
SELECT partitions_of('outside');
SELECT hiveql($$ALTER TABLE outside ADD PARTITION (k = 5) LOCATION '$DIR/many/all/s12'
                PARTITION (k = 5) LOCATION '$DIR/many/all/s13'$$);
SELECT hiveql('ALTER TABLE outside DROP PARTITION (k = 1), PARTITION (k < 3), PARTITION (k = 9), PARTITION (k = 4)');
SELECT partitions_of('outside');
SELECT hiveql('MSCK REPAIR TABLE outside');
SELECT partitions_of('outside');
SELECT hiveql('CREATE TABLE inside (n int) PARTITIONED BY (k int); ALTER TABLE inside ADD PARTITION (k = 1) PARTITION (k = 1)');

DROP SCHEMA changes CASCADE;
