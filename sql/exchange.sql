-- Groups come out whole and once, however they are spilled and shared among processes.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
CALL twins.make('v', 'id int, k int, skewed int, t text, n numeric, f float8, u uuid', $$
    SELECT g, g * 7919 % 9001, CASE WHEN g % 10 = 0 THEN g END, repeat('x', g % 5 * 9) || g % 3001,
           CASE WHEN g % 100 = 0 THEN 1e25 ELSE 0 END + g % 4000 * 0.25, g % 64 / 4.0, md5((g % 5000)::text)::uuid
    FROM generate_series(1, 20000) g$$);
CALL twins.make('huge', 'id int, t text', $$SELECT g, repeat(chr(97 + g % 9), 30000 * (g % 9)) || g % 2 FROM generate_series(1, 60) g$$);
CALL twins.make('many', 'id int, t text', $$SELECT g, repeat(md5((g % 50000)::text), 4) FROM generate_series(1, 60000) g$$);
CREATE AGGREGATE twins.total(numeric) (sfunc = numeric_add, stype = numeric, parallel = safe);

SELECT $$SELECT k, count(*), sum(n), avg(f), min(t), max(n), stddev(id), var_pop(f)::real FROM v GROUP BY k;
    SELECT skewed, count(*), count(DISTINCT t), sum(DISTINCT k) FROM v GROUP BY 1; SELECT DISTINCT t, n, u FROM v;
    SELECT count(DISTINCT u), count(DISTINCT n), sum(id) FROM v; SELECT t, sum(id) FROM v GROUP BY t ORDER BY 2 DESC, 1 LIMIT 7$$ AS own,
    $$SELECT k % 500, percentile_disc(0.5) WITHIN GROUP (ORDER BY id), string_agg(t, k::text ORDER BY id) FROM v GROUP BY 1;
    SELECT skewed, total(n) FROM v GROUP BY 1 HAVING total(n) > 900; SELECT n, u, jsonb_agg(DISTINCT k) FROM v GROUP BY 1, 2$$ AS stock \gset

-- In memory, and then with very little of it.
SELECT twins.check(:'own', workers => '{0,1,4}');
SELECT twins.check(:'stock', 'HiveExchange.*\[\]', '{3}');
SET work_mem = '64kB';
SELECT twins.check(:'own', workers => '{0,3}');
SELECT twins.check(:'stock', 'HiveExchange.*\[\]', '{2}');

-- Without the leader, and without the workers that were planned.
SET parallel_leader_participation = off;
SELECT twins.check(:'own' || '; ' || :'stock', 'Hive(Aggregate|Exchange)', '{2}');
SET max_parallel_workers = 0;
SELECT twins.check(:'own' || '; ' || :'stock', 'Hive(Aggregate|Exchange)', '{2}');
RESET parallel_leader_participation;
RESET max_parallel_workers;

-- Values bigger than a block, and more groups than the buffers hold.
SELECT twins.check($$SELECT md5(t), count(*) FROM huge GROUP BY t; SELECT id % 7, md5(max(t)), count(DISTINCT t) FROM huge GROUP BY 1;
    SELECT count(*), sum(x), max(t) FROM (SELECT t, sum(id) AS x FROM many GROUP BY t HAVING count(*) > 1) x$$, 'HiveAggregate');
SELECT twins.check($$SELECT id % 7, md5(string_agg(t, id::text ORDER BY id)) FROM huge GROUP BY 1$$, 'HiveExchange', '{2}');

-- These did take the paths that they were meant to.
CREATE FUNCTION twins.counters(query text) RETURNS text LANGUAGE sql RETURN format('workers %s, flushed %s, passed %s, spilled %s',
    coalesce(t.plan(query, 'Workers Planned', false), '0'), t.plan(query, 'Table Flushes') <> '0',
    t.plan(query, 'Rows Passed Through') <> '0', t.plan(query, 'Bytes Spilled') <> '0');
CALL t.use_workers(0);
SELECT twins.counters('SELECT t FROM file.many GROUP BY t');
SELECT twins.counters('SELECT f FROM file.v GROUP BY f');
CALL t.use_workers(2);
SELECT twins.counters('SELECT t FROM file.many GROUP BY t');
SELECT twins.counters('SELECT f FROM file.v GROUP BY f');
SELECT twins.counters('SELECT id, jsonb_agg(t ORDER BY t) FROM file.many GROUP BY id');

-- A reader that stops early, and a Gather that is run again, to its end or not.
SELECT count(*) FROM (SELECT t, count(*) FROM file.many GROUP BY t LIMIT 5) x;
SET enable_material = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_memoize = off;
SELECT $$SELECT * FROM (VALUES (1), (2), (3)) a(x) LEFT JOIN (SELECT k, count(DISTINCT t) FROM v GROUP BY k) b ON k < x$$ AS again \gset
SELECT t.plan(replace(:'again', 'FROM v', 'FROM file.v'), 'Node Type', false);
SELECT twins.check(:'again' || $$;
    SELECT * FROM (VALUES (1), (2), (3)) a(x) LEFT JOIN (SELECT k, total(n) FROM v GROUP BY k) b ON k < x;
    SELECT * FROM (VALUES (1), (2), (3)) a(x) LEFT JOIN (SELECT sum(id) AS s FROM v) b ON s > x;
    SELECT * FROM (VALUES (1), (2), (3)) a(x) WHERE EXISTS (SELECT FROM (SELECT count(*) AS c FROM v GROUP BY k) b WHERE c >= x)$$,
    'Hive(Aggregate|Exchange)', '{2}');
RESET enable_material;
RESET enable_hashjoin;
RESET enable_mergejoin;

-- Several exchanges in one plan.
SELECT twins.check($$
    SELECT c, count(*) FROM (SELECT k, count(*) AS c FROM v GROUP BY k UNION ALL SELECT skewed, count(DISTINCT t) FROM v GROUP BY 1) x GROUP BY c;
    SELECT count(*), sum(a.s) FROM (SELECT k, sum(id) AS s FROM v GROUP BY k) a JOIN (SELECT DISTINCT skewed AS k FROM v) b USING (k);
    SELECT sum(id) FROM v UNION ALL SELECT count(*) FROM huge UNION ALL SELECT count(DISTINCT k) FROM v$$, 'HiveAggregate', '{3}');

-- Beneath a parallel hash join that spills, and a merge join that stops early.
SET enable_mergejoin = off;
SELECT $$SELECT count(*), sum(a.id) FROM many a JOIN (SELECT t, max(id) AS id FROM many GROUP BY t) b USING (t, id);
    SELECT k, c FROM (SELECT k, count(DISTINCT t) AS c FROM v GROUP BY k) a JOIN huge ON k = huge.id$$ AS joins \gset
SELECT twins.check(:'joins', 'HiveAggregate', '{3}');
RESET enable_mergejoin;
SET enable_hashjoin = off;
SELECT twins.check(:'joins', 'HiveAggregate', '{3}');
RESET enable_hashjoin;

-- A cursor reads a little at a time, and backwards.
BEGIN;
DECLARE groups SCROLL CURSOR FOR SELECT count(*) FROM file.many GROUP BY id;
MOVE 40000 IN groups;
FETCH BACKWARD 2 FROM groups;
MOVE ALL IN groups;
\echo :ROW_COUNT
COMMIT;
CALL twins.drop();
