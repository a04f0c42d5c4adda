-- Aggregates and grouping give PostgreSQL's answers, on our own nodes.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
CALL t.collation('twins.english', 'en');
CALL t.collation('twins.blind', 'en-u-ks-level1', deterministic => false);
CREATE TYPE twins.mood AS ENUM ('sad', 'fine', 'glad');
SET hive_fdw.split_size = '64kB';

-- "late" and "t" need wider keys only after the first batches.
CALL twins.make('v', 'id int, k int, s int2, i int, l int8, r float4, f float8, n numeric, p numeric(25, 2), b bool, t text,
    c char(3), d date, m timestamp, z timestamptz, late int, j jsonb, span interval, u uuid, a int[], e twins.mood, o int4range', $$
    SELECT g, g % 7, nullif(g % 201 - 100, 3), CASE WHEN g % 7 > 0 THEN g * 7919 % 1000 * 2000000 END, 9223372036854775807 - g % 50,
           g % 16 / 4.0, nullif(g % 33, 5) / 8.0 - 1, round(g % 97 / 7.0, g % 97 % 5), g % 5 * 10 ^ (g % 3 * 10)::numeric,
           CASE WHEN g % 7 > 1 THEN g % 7 = 2 OR g % 14 = 3 END,
           nullif(repeat((ARRAY['a', 'B', 'é', 'b'])[g % 4 + 1], g % (1 + g / 70)), 'aaaa'), chr(97 + g % 3), date '2020-01-01' + g % 50,
           timestamp '2020-01-01' + g % 60 * interval '1.5 s', to_timestamp(g % 40), CASE WHEN g < 2500 OR g % 2 = 0 THEN g % 3 END,
           jsonb_build_object('x', g % 4), nullif(g % 5, 0) * interval '7 hours', md5((g % 6)::text)::uuid, ARRAY[g % 2, g % 3],
           (enum_range(NULL::twins.mood))[g % 4], int4range(g % 5, 10 + g % 3)
    FROM generate_series(1, 3000) g$$);
CALL twins.make('w', 'label text, k int8, weight numeric', $$SELECT 'k' || g % 3, g, g * 1.5 FROM generate_series(0, 9) g$$);

-- Every aggregate of every type: alone, in groups, of no rows, and of one.
CREATE FUNCTION twins.each(calls text, columns text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT twins.compare(ARRAY(
        SELECT format(shape, (SELECT string_agg(format(call, name), ', ') FROM twins.list(calls) call, twins.list(columns) name))
        FROM twins.list('SELECT %s FROM v; SELECT k, %s FROM v GROUP BY k; SELECT %s FROM v WHERE id < 0;
                         SELECT %s FROM v WHERE id < 0 GROUP BY k; SELECT %s FROM v WHERE id = 8') shape))
$$;
SELECT twins.each('count(%s); sum(%s); avg(%s); min(%s); max(%s)', 's; i; l; r; f; n; p');
SELECT twins.each('var_pop(%s); var_samp(%s); variance(%s); stddev_pop(%s); stddev_samp(%s); stddev(%s)', 's; i; l; n; p');
SELECT twins.each('var_pop(%s)::real; var_samp(%s)::real; variance(%s)::real; stddev_pop(%s)::real; stddev_samp(%s)::real; stddev(%s)::real', 'r; f');
SELECT twins.each('corr(%s)::real; covar_pop(%s)::real; covar_samp(%s)::real; regr_avgx(%s)::real; regr_avgy(%s)::real; regr_r2(%s)::real;
    regr_intercept(%s)::real; regr_slope(%s)::real; regr_sxx(%s)::real; regr_sxy(%s)::real; regr_syy(%s)::real', 'f, s; i, r');
SELECT twins.check('SELECT k, corr(f, s), regr_slope(s, f), sum(f) FROM v GROUP BY k;
    SELECT k, corr(f, s)::real, count(DISTINCT t) FROM v GROUP BY k', workers => '{0}');
SELECT twins.each('min(%s); max(%s); count(%s)', 't; t COLLATE english; c; d; m; z; a; e; span');
SELECT twins.each('bool_and(%s); bool_or(%s); every(%s); count(*) FILTER (WHERE %s); sum(n) FILTER (WHERE %s)', 'b; i > 5');
SELECT twins.each('bit_and(%s); bit_or(%s); bit_xor(%s)', 's; i; l');
SELECT twins.each('count(DISTINCT %s)', 'i; f; n; t; c; j; span; u; a; t COLLATE blind');
SELECT twins.each('count(*); sum(%s); sum(DISTINCT %s); avg(DISTINCT %s) FILTER (WHERE b); max(DISTINCT %s)', 's; n');
SELECT twins.each($$count(%s)$$, $$'x'; NULL; 1; DISTINCT 1$$);

-- These look like min and max in the catalog, but only the stock node may call their functions.
SELECT twins.check('SELECT range_intersect_agg(o) FROM v; SELECT range_intersect_agg(multirange(o)) FROM v;
    SELECT k, range_intersect_agg(o), avg(span) FROM v GROUP BY k', 'HiveScan');

-- Special values and overflow, in each pair of values.
CALL twins.make('odd', 'k int, f float8, n numeric', $$
    WITH edge AS (SELECT * FROM unnest('{0,-0,NaN,Infinity,-Infinity,1.5,NULL,1e150}'::float8[],
        '{0.000,999999999999999999,NaN,Infinity,-Infinity,0.000000000000000001,NULL,1e40}'::numeric[]) WITH ORDINALITY AS _(f, n, place))
    SELECT x.place * 10 + y.place, unnest(ARRAY[x.f, y.f]), unnest(ARRAY[x.n, y.n]) FROM edge x, edge y$$);
SELECT twins.check($$
    SELECT k, sum(f), avg(f), min(f), max(f), var_pop(f), stddev(f) FROM odd GROUP BY k;
    SELECT k, covar_pop(f, k), regr_sxy(k, f), regr_syy(k, f), regr_avgx(k, f) FROM odd GROUP BY k;
    SELECT k, sum(n), avg(n), min(n), max(n), var_pop(n), stddev(n) FROM odd GROUP BY k;
    SELECT sum(1e308::float8 + f) FROM v; SELECT sum(3e38::real + r) FROM v; SELECT variance(f * 1e200) FROM v;
    SELECT variance(999999999999999999::numeric - k), sum(CASE WHEN b THEN 999999999999999999 ELSE 1e-18 END) FROM v$$);

-- Keys of every kind, and many at once.
SELECT twins.compare(ARRAY(SELECT format(shape, key)
    FROM twins.list('s; l; r; n; p; b; t; c; d; z; late; j; span; u; a; e; o; late, t; t, late, n, b; k, s, t, c, d, j, u, late, p, f') key,
         twins.list('SELECT %1$s, count(*), min(t), sum(n) FROM v GROUP BY %1$s; SELECT DISTINCT %s FROM v') shape));

-- Equal keys that look different make one group, which looks like its first row.
CALL twins.make('alike', 'f float8, n numeric, c bpchar, t text COLLATE twins.blind, span interval, j jsonb', $$VALUES
    ('-0'::float8, 1.50, 'a  ', 'É', interval '1 day', jsonb '1.0'), (0, 1.5, 'a', 'e', '24 hours', '1'),
    ('NaN', 1.000000000000000000000, ' ', 'x', '1 mon', '2'), ('-NaN', 1, '', 'X', '30 days', '2.00'),
    (1, 100000000000000000000.0, 'b', NULL, NULL, NULL), (NULL, 1e20, NULL, '', '0', 'null')$$);
SELECT t.without_rows(twins.compare(ARRAY(SELECT format('SELECT %1$s, count(*), count(DISTINCT %1$s) FILTER (WHERE true) > 0 FROM alike GROUP BY 1', key)
    FROM twins.list('f; n; c; t; span; j') key), workers => '{0}'));
SELECT t.without_rows(twins.compare(ARRAY(SELECT format('SELECT %1$s, count(*) FROM alike GROUP BY 1', key) FROM twins.list('f; n; c; t; span; j') key)));

-- HAVING, constants as keys, and groups of groups.
SELECT twins.check($$
    SELECT k FROM v GROUP BY k HAVING sum(s) > -100 AND avg(s) < 0; SELECT count(*) FROM v HAVING min(id) > 1;
    SELECT k + 1, sum(k + 1), max(t) || '!' FROM v GROUP BY k + 1 HAVING count(DISTINCT t) > 3 OR k + 1 = 2;
    SELECT count(*) FROM v GROUP BY 1 + 1; SELECT 'x', count(*) FROM v WHERE id < 0 GROUP BY 1;
    SELECT k, count(*) FROM v WHERE k = 3 GROUP BY k; SELECT k, k, count(*) FROM v GROUP BY 1, 2; SELECT DISTINCT k, k, 5 FROM v;
    SELECT DISTINCT count(*) FROM v GROUP BY t; SELECT k, sum(id) FROM v GROUP BY k HAVING sum(id) > (SELECT sum(id) / 7 FROM v)$$);
SELECT twins.check($$
    SELECT max(total), count(*) FROM (SELECT t, sum(n) AS total FROM v GROUP BY t) x;
    SELECT size, count(*) FROM (SELECT count(*) AS size FROM v GROUP BY t, k) x WHERE size > 1 GROUP BY 1;
    SELECT count(*) FROM (SELECT DISTINCT t, late FROM v) x; SELECT count(*) FROM v WHERE (SELECT false);
    SELECT k, count(*), sum(n), min(t) FROM (SELECT k, n, t FROM v UNION ALL SELECT k, weight, label FROM w WHERE k > 2) x GROUP BY k$$,
    'HiveAggregate');

-- Several layouts.  Where the branches' types differ, PostgreSQL plans the union apart.
SELECT twins.check('SELECT t, sum(n) FROM (SELECT t, n FROM v UNION ALL SELECT label, weight FROM w
                                           UNION ALL SELECT c::text, k::numeric FROM v) x GROUP BY t');
SELECT twins.check('SELECT t, sum(n) FROM (SELECT t, n FROM v UNION ALL SELECT c, k FROM v) x GROUP BY t');
CALL t.use_workers(2);
SELECT t.plan('SELECT sum(n) FROM (SELECT n FROM file.v UNION ALL SELECT k FROM file.v) x', 'Node Type', false) ~ '^Gather, Custom Scan';
RESET max_parallel_workers_per_gather;
RESET min_parallel_table_scan_size;
RESET parallel_setup_cost;
RESET parallel_tuple_cost;

-- Top N.
SELECT twins.compare(ARRAY(SELECT format('SELECT * FROM (SELECT s, %s AS x FROM v GROUP BY s ORDER BY %s) top', call, ending)
    FROM twins.list('count(*); sum(p) FILTER (WHERE s > -95); max(f) FILTER (WHERE s < 90); min(t)') call,
         twins.list('x, s LIMIT 5; x DESC, s LIMIT 3 OFFSET 12; x NULLS FIRST, s LIMIT 20; s DESC LIMIT 2;
                     x DESC NULLS LAST FETCH FIRST 2 ROWS WITH TIES') ending));
SELECT twins.check($$
    SELECT DISTINCT n FROM v ORDER BY n DESC LIMIT 4; SELECT count(*) FROM v GROUP BY id % 11 ORDER BY id % 11 LIMIT 3;
    SELECT 1 AS one, k, count(*) FROM v GROUP BY 1, 2 ORDER BY 1, 2 LIMIT 2; SELECT DISTINCT 1 AS one, k FROM v ORDER BY 1, 2 LIMIT 2;
    SELECT s FROM v GROUP BY s HAVING min(id) > 50 ORDER BY min(id) LIMIT 3; SELECT k FROM v GROUP BY k ORDER BY -sum(id) LIMIT 2;
    SELECT s, count(*) OVER () FROM v GROUP BY s ORDER BY s LIMIT 2; SELECT DISTINCT count(*) FROM v GROUP BY s ORDER BY 1 LIMIT 2$$,
    'HiveAggregate');

-- Sort keys that the planner knows to be redundant, and those that nothing above reads.
SELECT twins.check($$
    SELECT count(*) FROM v WHERE k = 3 GROUP BY k, b ORDER BY k, b LIMIT 1; SELECT DISTINCT k, k AS again FROM v ORDER BY 2 LIMIT 2;
    SELECT c FROM (SELECT k, count(*) AS c FROM v WHERE k = 3 GROUP BY k ORDER BY k LIMIT 1) x;
    SELECT count(*) FROM (SELECT s FROM v GROUP BY s ORDER BY sum(id) LIMIT 4) x;
    SELECT k FROM v GROUP BY current_date, k ORDER BY current_date, k LIMIT 2; SELECT (SELECT 1), k FROM v GROUP BY 1, 2 ORDER BY 1, 2 LIMIT 2;
    SELECT x, k FROM (SELECT 1 AS x, k FROM v UNION ALL SELECT 2, k FROM v) u GROUP BY 1, 2 ORDER BY 1 DESC, 2 LIMIT 2;
    SELECT x, count(*) FROM v LEFT JOIN (SELECT 1 AS x, k FROM w WHERE k > 3) w USING (k) GROUP BY 1 ORDER BY 1 LIMIT 1;
    SELECT k, unnest(ARRAY[min(s), max(s)]) FROM v GROUP BY k ORDER BY 1, 2 LIMIT 3; SELECT FROM v GROUP BY k ORDER BY k LIMIT 3;
    SELECT k FROM v GROUP BY k ORDER BY k LIMIT 0; SELECT k FROM v GROUP BY k ORDER BY k LIMIT (SELECT 2)$$, 'HiveAggregate');
SELECT t.plan('SELECT s FROM file.v GROUP BY s ORDER BY count(*) LIMIT 3 OFFSET 2', 'Top N');

-- Rescans, joins, and the stock nodes.
SELECT twins.check($$
    SELECT k, (SELECT count(DISTINCT t) FROM v WHERE v.k = w.k) FROM w; SELECT k, (SELECT sum(s * w.k) FROM v) FROM w;
    SELECT w.k, x.* FROM w, LATERAL (SELECT late, count(*) FROM v GROUP BY 1 HAVING count(*) > w.k * 100 ORDER BY 2, 1 LIMIT 2) x;
    SELECT label, sum(s * weight) FROM v JOIN w USING (k) GROUP BY 1; SELECT label, max(t) FROM v RIGHT JOIN heap.w USING (k) GROUP BY 1;
    SELECT id FROM v JOIN (SELECT k, max(i) AS i FROM v GROUP BY k) best USING (k, i);
    SELECT k, rank() OVER (ORDER BY sum(id)) FROM v GROUP BY k; SELECT k, generate_series(1, count(*) / 200) FROM v GROUP BY k;
    SELECT sum(x.k) FROM (SELECT k FROM v UNION ALL SELECT k FROM heap.w) x$$, 'HiveAggregate');
SELECT twins.check('SELECT k, b, grouping(k), sum(n) FROM v GROUP BY CUBE (k, b); SELECT DISTINCT ON (k) k, id FROM v ORDER BY k, id', 'HiveScan');

-- Partitions of PostgreSQL's own, common table expressions, and barriers.
CREATE TABLE file.whole (LIKE heap.w) PARTITION BY RANGE (k);
CALL t.define('file.part', 'label text, k int8, weight numeric', 'twins/w.csv', $$format 'csv'$$);
ALTER TABLE file.whole ATTACH PARTITION file.part FOR VALUES FROM (0) TO (10);
CREATE TABLE file.rest PARTITION OF file.whole DEFAULT;
INSERT INTO file.rest VALUES ('k1', 20, 0.5);
CREATE TABLE heap.whole AS TABLE file.whole;
CREATE VIEW heap.guarded WITH (security_barrier) AS SELECT k, s FROM heap.v WHERE k > 0;
CREATE VIEW file.guarded WITH (security_barrier) AS SELECT k, s FROM file.v WHERE k > 0;
SET enable_partitionwise_aggregate = on;
SELECT twins.check($$
    SELECT label, sum(weight) FROM whole GROUP BY 1; SELECT k, count(*) FROM whole GROUP BY 1;
    SELECT x, (SELECT sum(weight) FROM whole WHERE k = x) FROM unnest('{1,20,NULL,2,30}'::int8[]) x;
    SELECT count(*) FROM whole WHERE k = (SELECT 3); SELECT sum(s) FROM guarded WHERE 6 / k > 1;
    WITH sums AS MATERIALIZED (SELECT k, sum(id) AS s FROM v GROUP BY k) SELECT * FROM sums WHERE s = (SELECT max(s) FROM sums);
    WITH RECURSIVE up(x) AS (SELECT 1::int8 UNION SELECT c FROM up, LATERAL (SELECT count(*) FROM v WHERE id <= x * 2) _(c)) SELECT * FROM up$$,
    'HiveAggregate');
RESET enable_partitionwise_aggregate;

-- A column that depends on a primary key need not be a key.
ALTER TABLE heap.w ADD PRIMARY KEY (k);
SELECT twins.check('SELECT w.k, label, weight, count(DISTINCT t) FROM v JOIN heap.w USING (k) GROUP BY w.k', 'HiveAggregate');

-- Expressions without kernels, and subplans.
SET hive_fdw.vectorize = on;
SELECT twins.check($$
    SELECT quote_ident(t), count(v.*), sum((SELECT v.k + 1)), count((k, t)) FROM v GROUP BY 1 HAVING md5(max(t)) > '4';
    SELECT k FROM v GROUP BY k HAVING EXISTS (SELECT FROM heap.w WHERE weight * 1000 < sum(v.id) - 640000);
    SELECT k IN (SELECT k FROM heap.w WHERE k > 3), count(*) FILTER (WHERE s IN (SELECT k FROM heap.w)) FROM v GROUP BY 1$$, 'HiveAggregate');

-- A volatile output is computed for each row, even if nothing reads it.
CREATE SEQUENCE twins.calls;
SELECT count(*) FROM (SELECT nextval('twins.calls') FROM file.v) x;
SELECT count(*) FROM (SELECT k, nextval('twins.calls') FROM file.v OFFSET 0) x WHERE k = 1;
SELECT nextval('twins.calls');
SELECT bool_and(a = b) FROM (SELECT nextval('twins.calls') AS a, currval('twins.calls') AS b FROM file.v) x;
CALL twins.drop();
