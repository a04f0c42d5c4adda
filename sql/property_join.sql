-- Joins stay on batches, and give a heap table's answers.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
SELECT setseed(0.42);

-- Each key has nulls, values that the other side lacks, and equal values that are spelt differently.
CREATE FUNCTION twins.keys(k int) RETURNS TABLE (i int, t text, c text, n numeric, f float8, u uuid, d date)
LANGUAGE sql AS $$
SELECT k, repeat('ké', k % 20) || k, 'c' || k, CASE WHEN k % 9 = 0 THEN k * 1e30 ELSE round(k / 4.0, 2 + k % 3) END,
       CASE k WHEN 0 THEN '-0' WHEN 1 THEN 'NaN' ELSE k / 2.0::float8 END, md5(k::text)::uuid, DATE '2024-01-01' + k
$$;
CALL twins.make('big', 'id int, v int, i bigint, t text, c char(9), n numeric, f float8, u uuid, d date', $$
    SELECT id, id % 7, keys.* FROM (SELECT id, nullif((random() * 300)::int, 13) AS k FROM generate_series(1, 5000) id) x,
                                   twins.keys(k) keys$$);
CALL twins.make('once', 'w int, label text, i smallint, t varchar, c char(5), n numeric, f real, u uuid, d date', $$
    SELECT k % 5, nullif('label ' || k % 11, 'label 3'), i, t, c, trim_scale(n), abs(f), u, d
    FROM (SELECT nullif(k, 40) AS k FROM generate_series(0, 200, 1) k WHERE k % 6 <> 5) x, twins.keys(k)$$);
CALL twins.make('often', 'w int, label text, i int, t text, c char(5), n numeric, f float8, u uuid, d date', $$
    SELECT id % 5, 'label ' || id % 11, keys.*
    FROM (SELECT id, nullif((random() ^ 2 * 150)::int, 7) AS k FROM generate_series(1, 300) id) x, twins.keys(k) keys$$);

CREATE FUNCTION twins.joins(tables text, conditions text, workers int[] DEFAULT '{0}',
                            pattern text DEFAULT 'HiveJoin')
RETURNS SETOF text LANGUAGE sql AS $$
    SELECT twins.compare(ARRAY(SELECT format(shape, name, condition)
        FROM twins.list(tables) name, twins.list(conditions) condition, twins.list('
        SELECT label, count(*), sum(id * w), max(b.t), min(s.n)::float8 FROM big b JOIN %s s ON %s GROUP BY 1;
        SELECT label, v, count(*), count(s.u), sum(id), max(s.t) FROM big b LEFT JOIN %s s ON %s GROUP BY 1, 2;
        SELECT count(*), sum(id), min(b.t) FROM big b LEFT JOIN %s s ON %s WHERE coalesce(w, 2) > v;
        SELECT v, count(*), sum(id) FROM big b WHERE EXISTS (SELECT FROM %s s WHERE %s) GROUP BY 1;
        SELECT v, count(*), max(b.d) FROM big b WHERE NOT EXISTS (SELECT FROM %s s WHERE %s) GROUP BY 1;
        SELECT label, count(*), count(b.t), sum(id), max(s.t) FROM big b RIGHT JOIN %s s ON %s GROUP BY 1;
        SELECT label, v, count(*), count(s.u), sum(id), max(b.t) FROM big b FULL JOIN %s s ON %s GROUP BY 1, 2;
        SELECT w, label, s.t FROM %s s WHERE EXISTS (SELECT FROM big b WHERE %s);
        SELECT w, label, s.n FROM %s s WHERE NOT EXISTS (SELECT FROM big b WHERE %s)') shape),
        pattern, workers)
$$;
SELECT twins.joins('once; often', 'b.i = s.i; b.i = s.i AND v > w; b.t = s.t AND v = w', '{0,2}');
SELECT twins.joins('once; often', 'b.t = s.t; b.c = s.c; b.n = s.n; b.f = s.f; b.u = s.u; b.d = s.d; b.i + 1 = s.i * 2');

-- A null may match a null, but not a zero.
SELECT twins.compare(ARRAY(SELECT format(shape, condition) FROM twins.list('
    b.i IS NOT DISTINCT FROM s.i; b.t IS NOT DISTINCT FROM s.t AND v > w; b.c IS NOT DISTINCT FROM s.c;
    s.n IS NOT DISTINCT FROM b.n; b.f IS NOT DISTINCT FROM s.f; (b.d = s.d OR s.d IS NULL AND b.d IS NULL);
    (b.t IS NULL AND s.t IS NULL AND v = 1 OR b.t = s.t)') condition, twins.list('
    SELECT label, count(*), sum(id) FROM big b LEFT JOIN once s ON %s WHERE id < 1000 GROUP BY 1;
    SELECT w, s.t FROM once s WHERE NOT EXISTS (SELECT FROM big b WHERE id < 1000 AND %s)') shape), 'HiveJoin');
SELECT t.plan('SELECT FROM file.big b JOIN file.once s ON ' || condition, 'Join Method')
FROM twins.list('b.t IS NOT DISTINCT FROM s.t; b.t = s.t OR b.t IS NULL AND s.t IS NULL;
                 b.t = s.t OR b.t IS NULL AND s.c IS NULL') condition;

-- An equality that can't be hashed is left to a merge join.
SELECT t.plan('SELECT FROM file.big b JOIN file.big c ON b.d = c.d::timestamp', 'Merge Cond', false) IS NOT NULL;

-- A side may be empty, a heap table, a grouping or a join; and there may be several.
SELECT twins.joins('(SELECT * FROM once WHERE w > 9); heap.once', 'b.i = s.i');
SELECT twins.check($$
    SELECT n, count(*) FROM big JOIN (SELECT i, count(*) FROM often GROUP BY 1) s (i, k) USING (i) WHERE k > 3 GROUP BY 1;
    SELECT a.label, c.label, count(*), sum(id) FROM big b JOIN once a ON a.i = b.i LEFT JOIN often c ON c.i = b.v + a.w GROUP BY 1, 2;
    SELECT count(*), sum(id + a.w) FROM big b LEFT JOIN (once a JOIN often c ON a.w = c.i + 60) ON a.t = b.t;
    SELECT word, count(*) FROM (SELECT string_to_table(label, ' ') AS word FROM big JOIN once USING (i)) x GROUP BY 1;
    SELECT count(*) FROM big b JOIN once s ON b.i = s.i WHERE 100 / (b.i - s.i + 1 - (b.i > 250)::int) > w$$, 'HiveJoin');

-- With no key every pair is tried.  Rows may leave the join, for a sort or a limit too.
SELECT twins.check($$
    SELECT count(*) FROM once a, often b;
    SELECT label, count(*), sum(id) FROM big b JOIN once s ON b.i BETWEEN s.i AND s.i + w GROUP BY 1;
    SELECT a.i, count(b.t) FROM once a LEFT JOIN often b ON a.i * 2 < b.i GROUP BY 1;
    SELECT i, t FROM once a WHERE NOT EXISTS (SELECT FROM often b WHERE b.i > a.i + a.w);
    SELECT * FROM big JOIN once USING (i) WHERE v = 2;
    SELECT id, label FROM big LEFT JOIN often s USING (t) ORDER BY id DESC, label LIMIT 20;
    SELECT count(*) FROM (SELECT FROM big JOIN often USING (i) LIMIT 1500) x;
    SELECT id, one, twice FROM big LEFT JOIN (SELECT i, 1 AS one, coalesce(a.w, b.w) AS twice
        FROM once a FULL JOIN often b USING (i)) s USING (i) WHERE id < 99;
    SELECT count(*), sum(id) FROM (SELECT id FROM big JOIN once USING (i) UNION ALL SELECT id FROM big RIGHT JOIN often USING (t)) x$$,
    'HiveJoin');

-- Conditions that bound the rows from both ends spare most pairs.
SELECT twins.compare(ARRAY(SELECT format(shape, condition) FROM twins.list('
    b.i BETWEEN s.i AND s.i + w; b.f >= s.f AND s.f + w > b.f; s.n <= b.n AND b.n <= s.n + 0.25 * w;
    b.d < s.d + w AND b.d + v > s.d AND w <> 2') condition, twins.list('
    SELECT count(*), sum(id * w), count(s.t) FROM big b LEFT JOIN often s ON %s;
    SELECT count(*), sum(id * w), count(b.t) FROM big b RIGHT JOIN once s ON %s AND id < 99;
    SELECT count(*), sum(id) FROM big b WHERE EXISTS (SELECT FROM once s WHERE %s);
    SELECT w, s.t FROM often s WHERE NOT EXISTS (SELECT FROM big b WHERE %s AND id %% 50 = w)') shape), 'HiveJoin', '{0}');

-- The keys of the inner side filter the input of an aggregate, unless that would change its groups.
CREATE TABLE twins.grouped AS SELECT twins.list($$
    SELECT i, k, label FROM (SELECT i, sum(id) k FROM big GROUP BY i) g JOIN once USING (i) WHERE w = 1 AND label < 'label 2';
    SELECT k, label FROM (SELECT v, count(DISTINCT id) k, t FROM big GROUP BY t, v) g JOIN once s ON g.t = s.t AND v = w;
    SELECT w, s.c FROM once s WHERE w = 3 AND NOT EXISTS (SELECT FROM (SELECT n, id, max(v) m FROM big GROUP BY 1, 2) g WHERE g.n = s.n AND m > 5);
    SELECT i, k, label FROM (SELECT i, v, sum(id) k FROM big GROUP BY i, v) g LEFT JOIN once USING (i);
    SELECT k, label FROM (SELECT i, count(*) k FROM big GROUP BY i) g JOIN once s ON k = s.i AND w = 1;
    SELECT i, k, label FROM (SELECT i, sum(id) k FROM big GROUP BY ROLLUP (i, v)) g JOIN once USING (i) WHERE w = 1$$) AS query;
SELECT twins.compare(array_agg(query), 'HiveJoin') FROM twins.grouped;
SET search_path = file;
SELECT array_agg(t.plan(query, 'Filters Before Grouping', false)) FROM twins.grouped;
RESET search_path;

-- A rescan builds the table again only if its parameter has changed.
SELECT twins.check($$
    SELECT g, (SELECT sum(id) FROM big JOIN once USING (i) WHERE w = g) FROM generate_series(0, 5) g;
    SELECT g, (SELECT sum(id) FROM big JOIN often USING (i) WHERE v = g) FROM generate_series(0, 5) g;
    SELECT g, (SELECT sum(id) FROM big b LEFT JOIN once s ON b.i + g = s.i WHERE s.i IS NULL) FROM generate_series(0, 2) g$$,
    workers => '{0}');

-- An inner side that doesn't fit is partitioned, and a key that doesn't is taken a table at a time.
CALL twins.make('wide', 'i int, w int, pad text', $$SELECT g, g % 100, repeat('x', 500) FROM generate_series(0, 399) g$$);
CALL twins.make('huge', 'id int, i int', $$SELECT g, g % 500 FROM generate_series(1, 60000) g$$);
CALL twins.make('skewed', 'id int, k bigint, pad text', $$
    SELECT g, CASE WHEN g % 3 = 0 THEN 7 WHEN g % 3 = 1 THEN nullif(g % 2, 0) * g ELSE g / 9 END, repeat('y', 300) || g
    FROM generate_series(1, 4500) g$$);
CALL twins.make('spread', 'id int, k int, pad text', $$
    SELECT g, CASE WHEN g % 1000 = 0 THEN 7 ELSE nullif(g % 5000, 9) END, repeat('z', 400) || g FROM generate_series(1, 6000) g$$);
CALL twins.make('bulky', 'i int, pad text', $$SELECT g, repeat(md5(g::text), 700) FROM generate_series(1, 500) g$$);
SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
SELECT twins.compare(ARRAY(SELECT format(shape, a, b, condition)
    FROM (VALUES ('skewed', 'spread'), ('spread', 'skewed')) sides (a, b),
         twins.list('a.k = b.k; a.k = b.k AND (a.id + length(b.pad) + b.id) % 4 = 0 AND a.pad <> b.pad') condition, twins.list('
    SELECT count(*), sum(a.id::bigint * b.id), max(a.pad), min(b.pad) FROM %s a JOIN %s b ON %s;
    SELECT count(*), sum(a.id), sum(b.id), max(a.pad), min(b.pad) FROM %s a LEFT JOIN %s b ON %s;
    SELECT count(*), sum(a.id), sum(b.id), max(a.pad), min(b.pad) FROM %s a FULL JOIN %s b ON %s;
    SELECT count(*), sum(id), max(pad) FROM %s a WHERE EXISTS (SELECT FROM %s b WHERE %s);
    SELECT count(*), sum(id), max(pad) FROM %s a WHERE NOT EXISTS (SELECT FROM %s b WHERE %s)') shape), 'HiveJoin');
SELECT twins.check($$
    SELECT count(*), sum(id), max(pad) FROM huge JOIN once USING (i) JOIN wide USING (i);
    SELECT count(*), sum(a.id), max(c.pad) FROM huge a JOIN huge b USING (id) JOIN spread c ON c.k = b.id FULL JOIN wide d ON d.i = c.id;
    SELECT count(*), sum(a.id), sum(b.v) FROM big a JOIN big b ON (a.t, a.n, a.f, a.u, a.c, a.id) = (b.t, b.n, b.f, b.u, b.c, b.id + 1);
    SELECT count(*), sum(length(a.pad) + length(b.pad)) FROM bulky a FULL JOIN bulky b ON a.i = b.i + 9;
    SELECT count(*), sum(a.id), sum(b.i) FROM huge a FULL JOIN huge b ON a.id - 30000 = 20000 - b.id * 3;
    SELECT count(*), sum(a.id), sum(b.i) FROM huge a JOIN huge b ON (a.id - 30000) * 300000000000000 = (29990 - b.id) * 300000000000000;
    SELECT count(*), sum(n) FROM (SELECT id, count(*) n FROM huge GROUP BY id) g JOIN spread s ON g.id = s.id * 9 WHERE pad > g.id::text;
    SELECT count(*), max(a.pad), max(b.pad) FROM wide a LEFT JOIN wide b ON a.i BETWEEN b.i * 2 AND b.i * 2 + b.w;
    SELECT count(*), max(a.pad), max(b.pad) FROM wide a LEFT JOIN wide b ON a.i + 390 < b.i;
    SELECT g, (SELECT max(pad) || sum(id) FROM huge JOIN wide x USING (i) WHERE x.w < g) FROM unnest('{1,100,2}'::int[]) g$$,
    'HiveJoin');

-- Under a LIMIT the outer rows are taken in instalments: here until they end, since few pass.
SELECT twins.check($$
    SELECT a.id, b.i FROM huge a JOIN huge b USING (id) WHERE (a.i + b.id) % 9000 < 3 LIMIT 50;
    SELECT count(*) FROM (SELECT a.pad, b.pad FROM skewed a LEFT JOIN spread b USING (k) LIMIT 20) x$$, 'HiveJoin');
SET search_path = file;
SELECT t.plan('SELECT max(pad) FROM huge JOIN wide USING (i)', 'Join Method');
SELECT t.plan('SELECT max(pad) FROM huge JOIN wide USING (i) WHERE w < 2', 'Join Method');
SELECT t.plan('SELECT max(label) FROM big JOIN once USING (t)', 'Join Method');
SELECT t.plan('SELECT count(*) FROM big b JOIN once s ON b.n BETWEEN s.n AND s.n + 1', 'Join Method');

-- A Gather is run again, and may get no workers.
SET min_parallel_table_scan_size = 0;
SET parallel_setup_cost = 0;
SET enable_material = off;
PREPARE again AS
SELECT g, n FROM generate_series(1, 3) g LEFT JOIN (
    SELECT count(a.pad) + count(b.pad) AS n FROM skewed a JOIN spread b USING (k) RIGHT JOIN once s ON s.i = a.id) x ON random() < 2;
SELECT t.plan('EXECUTE again', 'Node Type', false);
EXECUTE again;
SET max_parallel_workers = 0;
EXECUTE again;
SELECT count(a.pad) + count(b.pad) FROM heap.skewed a JOIN heap.spread b USING (k) RIGHT JOIN heap.once s ON s.i = a.id;
RESET max_parallel_workers;
RESET enable_material;
RESET parallel_setup_cost;
RESET min_parallel_table_scan_size;
RESET work_mem;

-- Subplans and whole rows fall back.
RESET hive_fdw.vectorize;
SELECT twins.check($$
    SELECT count(*), sum(id) FROM big b JOIN once s ON b.i = s.i AND b.v > (SELECT count(*) FROM heap.often o WHERE o.i = s.i + b.v) AND id < 300;
    SELECT id, s FROM big LEFT JOIN often s USING (t) WHERE id < 50$$, 'HiveJoin');

-- A side with effects is read once.
CREATE SEQUENCE twins.calls;
SELECT count(*) FROM huge JOIN (SELECT i FROM wide WHERE nextval('twins.calls') > 0) s USING (i);
SELECT currval('twins.calls');
SELECT format('sh -c "echo ran >> %s; cat"', t.path('join_runs')) AS command \gset
SELECT count(*) FROM huge h JOIN hive.transform(
    'SELECT w / 99 FROM wide', :'command') s (i int) ON h.id + 0 = s.i;
SELECT rtrim(pg_read_file(t.path('join_runs')), E'\n');
SELECT t.plan('SELECT count(*) FROM big b JOIN once s ON b.i = factorial(s.w)::int AND b.t::name < s.label::name', 'Fallback');

-- Without statistics a join is taken to refer to the smaller table's key, and the big one is not sorted.
SELECT t.plan('SELECT label, count(*) FROM big JOIN once USING (i) GROUP BY 1', 'Custom Plan Provider', false);
SELECT rows[1]::int BETWEEN 4000 AND 6000 AS keeps_the_rows
FROM string_to_array(t.plan('SELECT FROM big LEFT JOIN wide USING (i)', 'Plan Rows', false), ', ') AS rows;

RESET ALL;
CALL twins.drop();
