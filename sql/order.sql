-- Sorts and windows: their plans, and the cases that random queries don't reach.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
SET hive_fdw.vectorize = on;
SET search_path = file, twins;
CALL make('v', 'id int, k int, f float8, n numeric, t text', $$
    SELECT g, hashint4(g) % 40, hashint4(-g) / 7.0, round(hashint4(g + 1) / 999.0, 2), 'w' || hashint4(g + 2) % 100
    FROM generate_series(1, 20000) g$$);
CALL make('wide', 'id int, k int, t text', $$
    SELECT g, g % 2, repeat('x', 20000 + hashint4(g) % 9000) || hashint4(g) FROM generate_series(1, 300) g$$);
CALL make('none', 'id int, t text', 'SELECT 1, NULL WHERE false');

-- What stands above a window runs in the workers, also if PostgreSQL's node computes the window.
BEGIN;
CALL t.use_workers(2);
EXPLAIN (COSTS OFF) SELECT max(f) FROM (SELECT f, rank() OVER (PARTITION BY k ORDER BY f DESC NULLS LAST) FROM v) _ WHERE rank < 3;
SELECT t.plan('SELECT max(s) FROM (SELECT stddev(id) OVER (PARTITION BY k) AS s FROM v) _', 'Node Type');
EXPLAIN (COSTS OFF) SELECT * FROM v ORDER BY t, id DESC LIMIT 5 OFFSET 2;
EXPLAIN (COSTS OFF) SELECT DISTINCT ON (k) k, f FROM v ORDER BY k, id;
EXPLAIN (COSTS OFF, VERBOSE) SELECT lag(f) OVER (PARTITION BY k ORDER BY id), count(*) OVER (PARTITION BY k) FROM v;
-- HiveQL's ranks are ours too.
SELECT t.plan('SELECT * FROM (SELECT hiveql.dense_rank() OVER (PARTITION BY k ORDER BY f) AS r FROM v) _ WHERE r <= 4', 'Top N');
-- Other tables, and the setting, leave it to PostgreSQL.
SELECT t.plan('SELECT rank() OVER (ORDER BY f) FROM heap.v ORDER BY id', 'Custom Plan Provider') IS NULL;
SET LOCAL hive_fdw.vectorize = off;
SELECT t.plan('SELECT rank() OVER (ORDER BY f) FROM v ORDER BY id', 'Custom Plan Provider');
ROLLBACK;
-- With no workers, rows are numbered in the file's order.
SELECT count(*) FROM (SELECT id, row_number() OVER () FROM v) _ WHERE id = row_number;

-- Runs are merged in several passes, a partition exceeds the memory, and there are too many groups to sift.
SET work_mem = '64kB';
SELECT twins.check($$
    SELECT row_number() OVER (), id FROM (SELECT id FROM wide ORDER BY t, id) _;
    SELECT id, md5(lead(t, 90) OVER w), md5(first_value(t) OVER w), md5(min(t) OVER w) FROM wide WINDOW w AS (PARTITION BY k ORDER BY id);
    SELECT id, md5(max(t) OVER (ORDER BY id ROWS 40 PRECEDING)), count(*) OVER () FROM wide;
    SELECT row_number() OVER (), id FROM (SELECT id, t FROM wide ORDER BY t DESC, id LIMIT 70) _;
    SELECT id, sum(f) OVER w, avg(n) OVER w, cume_dist() OVER w FROM v WINDOW w AS (ORDER BY t, id);
    SELECT id, min(id) OVER (ORDER BY id ROWS 4200 PRECEDING) FROM v WHERE id < 4500;
    SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY id % 9000, t > 'w' ORDER BY f) FROM v) _ WHERE row_number = 1;
    SELECT row_number() OVER (), t FROM (SELECT t FROM v ORDER BY t LIMIT 15000) _$$, 'HiveSort|HiveWindow');
SELECT t.plan('SELECT sum(id) OVER () FROM v', 'Bytes Spilled')::int > 0;
RESET work_mem;

SELECT twins.check($$
    SELECT id, rank() OVER (PARTITION BY t ORDER BY id) FROM none; SELECT * FROM (SELECT * FROM none ORDER BY id) _;
    SELECT * FROM (SELECT * FROM v ORDER BY f LIMIT ALL OFFSET 19998) _; SELECT * FROM (SELECT * FROM v ORDER BY f LIMIT 0) _;
    SELECT id FROM (SELECT id, rank() OVER (ORDER BY f) FROM v) _ WHERE rank <= (SELECT 3);
    SELECT id FROM (SELECT id, rank() OVER (ORDER BY f) FROM v) _ WHERE rank < 1;
    SELECT id FROM (SELECT id, count(*) OVER (PARTITION BY k ORDER BY f) FROM v) _ WHERE count <= 2;
    SELECT DISTINCT rank() OVER (PARTITION BY k ORDER BY t) FROM v WHERE id < 200;
    SELECT k, rank() OVER (PARTITION BY k % 2 ORDER BY sum(n)) FROM v GROUP BY k;
    SELECT row_number() OVER (), * FROM (SELECT t, count(*) FROM v GROUP BY t ORDER BY 2, 1) _;
    SELECT * FROM (SELECT t, count(*) FROM v GROUP BY t ORDER BY t LIMIT 3) _;
    SELECT * FROM (SELECT a.id, b.t FROM v a JOIN v b ON a.k = b.id ORDER BY b.t, a.f LIMIT 5) _;
    SELECT sum(r * id) FROM (SELECT id, rank() OVER (ORDER BY f) FROM v UNION ALL SELECT id, rank() OVER (PARTITION BY k ORDER BY f) FROM v) _(id, r);
    SELECT count(*) FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY f) FROM v) a JOIN heap.v b ON b.id = a.rank AND a.k < b.k;
    SELECT * FROM (SELECT generate_series(1, k) FROM v ORDER BY f LIMIT 50) _$$, 'HiveSort|HiveWindow');

-- Rescans, with a limit that changes.
SELECT twins.check($$
    SELECT i, id FROM generate_series(0, 3) i, LATERAL (SELECT id FROM v WHERE k = i ORDER BY f LIMIT i) _;
    SELECT i, (SELECT max(s) FROM (SELECT sum(n) OVER (PARTITION BY t ORDER BY id) AS s FROM v WHERE k > i) _) FROM generate_series(0, 2) i$$,
    'HiveSort|HiveWindow');
BEGIN;
SET LOCAL enable_material = off;
SELECT twins.check($$
    SELECT i, sum(id * r) FROM (VALUES (1), (2)) i(i) LEFT JOIN (SELECT id, rank() OVER (ORDER BY f) r FROM v) _ ON id % 3 <> i GROUP BY i$$,
    'HiveWindow');
ROLLBACK;
SET plan_cache_mode = force_generic_plan;
PREPARE first(bigint) AS SELECT id, $1 FROM v ORDER BY f LIMIT $1;
EXECUTE first(1);
EXECUTE first(2);
EXECUTE first(-1);
RESET plan_cache_mode;
BEGIN;
DECLARE backwards SCROLL CURSOR FOR SELECT id FROM v ORDER BY f;
FETCH 2 FROM backwards;
FETCH PRIOR FROM backwards;
COMMIT;

-- The errors are PostgreSQL's, and none comes from a row that it would skip.
SELECT twins.check($$
    SELECT lag(1 / (id - 20000)) OVER (ORDER BY id) FROM v; SELECT lag(id, 1, 1 / (id - 2)) OVER (ORDER BY id) FROM v;
    SELECT * FROM (SELECT row_number() OVER w, sum(1 / (id - 9)) OVER w FROM v WINDOW w AS (ORDER BY id)) _ WHERE row_number < 3;
    SELECT sum(1 / k) FILTER (WHERE k <> 0) OVER (PARTITION BY t) FROM v;
    SELECT sum(1 / k) OVER (PARTITION BY t) FROM v; SELECT ntile(0) OVER (ORDER BY id) FROM v;
    SELECT sum(id) OVER (ORDER BY id ROWS -1 PRECEDING) FROM v; SELECT sum(abs(f) * 1e299) OVER (ORDER BY id) FROM v$$, 'HiveSort|HiveWindow');
BEGIN;
CREATE ROLE regress_order_reader;
GRANT USAGE ON SCHEMA file TO regress_order_reader;
GRANT SELECT ON v TO regress_order_reader;
REVOKE EXECUTE ON FUNCTION dense_rank() FROM PUBLIC;
SET LOCAL ROLE regress_order_reader;
SELECT dense_rank() OVER (ORDER BY f) FROM v;
ROLLBACK;

-- Writes keep the order, whether or not the keys are written, and with or without the leader.
CREATE FUNCTION twins.written(columns text, keys text, options text DEFAULT '') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    query text := format('SELECT %s FROM v ORDER BY %s', columns, keys);
    place text := 'twins/' || md5(query || options || current_setting('parallel_leader_participation'));
    got int[];
    expected int[];
BEGIN
    CALL t.define('copy', 'id int, t text', place, $o$format 'csv'$o$ || options);
    EXECUTE 'INSERT INTO copy ' || query;
    PERFORM hive.export(query, t.path(place || '.export'), '{"format": "csv"}');
    CALL t.define('export', 'id int, t text', place || '.export', $o$format 'csv'$o$);
    EXECUTE format('SELECT array_agg(id) FROM (SELECT id FROM heap.v ORDER BY %s) _', keys) INTO expected;
    SELECT array_agg(id ORDER BY t COLLATE "C", line) INTO got FROM (SELECT *, row_number() OVER () FROM copy) _(id, t, line);
    RETURN format('%s %s', expected = ARRAY(SELECT id FROM (SELECT id, row_number() OVER () FROM export) _ ORDER BY row_number),
                  got = ARRAY(SELECT id FROM unnest(expected) WITH ORDINALITY _(id) JOIN heap.v USING (id) ORDER BY t COLLATE "C", ordinality));
END $$;
SET work_mem = '64kB';
SET max_parallel_workers_per_gather = 2;
SET min_parallel_table_scan_size = 0;
SET parallel_setup_cost = 0;
BEGIN; SELECT written('id, t', 't DESC, id DESC'); ROLLBACK;
BEGIN; SELECT written('id, t', 'f, id'); ROLLBACK;
BEGIN; SELECT written('id, t', 'n, id', $$, partitioned_by 't'$$); ROLLBACK;
SET parallel_leader_participation = off;
BEGIN; SELECT written('id, t', 't DESC, id DESC'); ROLLBACK;
SET max_parallel_workers = 0;
BEGIN; SELECT written('id, t', 't, id DESC'); ROLLBACK;
CALL twins.drop();
