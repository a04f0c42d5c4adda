-- The aggregates that keep every value, and grouping sets, give the answers of a heap table.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
CALL t.collation('twins.english', 'en');

-- One value of "hot" has nine rows in ten.
CREATE FUNCTION twins.draw(id int, salt int, bound int) RETURNS int LANGUAGE sql IMMUTABLE
    RETURN (hashint8(id * 100::int8 + salt) & 2147483647) % bound;
SET search_path = twins;
CALL make('v', 'id int, few int, many int, hot int, l int8, f float8, odd float8, r float4, p numeric(9, 2), n numeric,
    t text, c char(3), d date, b bool, u uuid', $$
    SELECT g, nullif(draw(g, 0, 4), 3), draw(g, 1, 1500), CASE WHEN draw(g, 2, 10) = 0 THEN draw(g, 3, 300) ELSE 0 END,
           nullif(draw(g, 4, 9) - 4, 2) * 2000000000000000000, nullif(draw(g, 5, 100000) - 30000, 7) / 8.0,
           ('{NULL,NaN,Infinity,-Infinity,1e308,-1e308,5e-324,1.5}'::float8[])[1 + draw(g, 6, 8)], draw(g, 7, 50) / 7.0,
           CASE draw(g, 8, 20) WHEN 0 THEN NULL WHEN 1 THEN 'NaN' ELSE (draw(g, 9, 4000) - 2000) / 4.0 END,
           ('{NULL,1e25,-2.5,0.125,7}'::numeric[])[1 + draw(g, 10, 5)],
           (ARRAY[NULL, '', 'a', 'B', 'é', 'a long text, 1', 'a long text, 2', repeat('x', 300)])[1 + draw(g, 11, 8)],
           (ARRAY[NULL, 'a', E'a\x01', 'ab'])[1 + draw(g, 12, 4)], date '1999-12-01' + nullif(draw(g, 13, 90), 9),
           nullif(draw(g, 14, 3), 2) = 1, md5(draw(g, 15, 5)::text)::uuid
    FROM generate_series(1, 6000) g$$);
CALL make('big', 'hot int, f float8, i int', $$
    SELECT CASE WHEN draw(g, 0, 10) = 0 THEN draw(g, 1, 3000) ELSE 0 END, 1e6 / (draw(g, 2, 1000000) - 9000.5), draw(g, 3, 3)
    FROM generate_series(1, 90000) g$$);

CREATE FUNCTION each(calls text, shapes text) RETURNS text[] LANGUAGE sql
    RETURN ARRAY(SELECT format(shape, call) FROM list(calls) call, list(shapes) shape);
\set shapes 'SELECT %s FROM v; SELECT %s FROM v WHERE id < 0; SELECT few, %s FROM v GROUP BY 1; SELECT many, hot, %s FROM v GROUP BY 1, 2'
CREATE TABLE calls AS SELECT $$percentile_cont(0.5) WITHIN GROUP (ORDER BY f), percentile_cont(0.9) WITHIN GROUP (ORDER BY f DESC), count(f);
    percentile_cont('{0.9,0,0.333,1,0.333}'::float8[]) WITHIN GROUP (ORDER BY odd), percentile_cont(0.25) WITHIN GROUP (ORDER BY p) FILTER (WHERE b);
    percentile_disc(0.5) WITHIN GROUP (ORDER BY l), percentile_disc('{0,0.3,1}'::float8[]) WITHIN GROUP (ORDER BY p),
        percentile_disc(0.1) WITHIN GROUP (ORDER BY d DESC), percentile_disc(0.7) WITHIN GROUP (ORDER BY r);
    percentile_disc('{.9,.1,.8,.2,.7,.3,.6,.4,.5,.95,.05,.85,.15,.75,.25,.65,.35,.55,.45,.01}'::float8[]) WITHIN GROUP (ORDER BY id);
    mode() WITHIN GROUP (ORDER BY t), mode() WITHIN GROUP (ORDER BY odd), mode() WITHIN GROUP (ORDER BY n) FILTER (WHERE b),
        mode() WITHIN GROUP (ORDER BY c), count(DISTINCT t), count(*);
    md5(string_agg(t, ', ' ORDER BY id DESC)), string_agg(DISTINCT left(t, 20), '/'), length(string_agg(t, '') FILTER (WHERE b));
    array_agg(n ORDER BY t COLLATE english NULLS FIRST, odd DESC, id), array_agg(u ORDER BY p DESC NULLS LAST, id) FILTER (WHERE NOT b);
    array_agg(DISTINCT c), array_agg(DISTINCT d ORDER BY d DESC), cardinality(array_agg(l)), array_agg(id ORDER BY c, n, id);
    count(DISTINCT (t, few)), count(DISTINCT CASE WHEN b THEN (n, c) END) FILTER (WHERE id > 9), round(corr(f, id) FILTER (WHERE b)::numeric, 6);
    hiveql.percentile(l / 1000, 0.3), hiveql.percentile(many, '{0,0.5,1}'::float8[]), hiveql.percentile_approx(r, 0.4),
        hiveql.percentile_approx(f, '{0.001,0.5,0.99}'::float8[]);
    hiveql.collect_list(t ORDER BY id), hiveql.collect_set(d ORDER BY d), cardinality(hiveql.collect_set(u)), cardinality(hiveql.collect_list(n));
    round(hiveql.corr(f, id)::numeric, 6), round(hiveql.covar_samp(f, r)::numeric, 3), round(hiveql.regr_slope(f, id)::numeric, 6)$$ AS calls;
SET hive_fdw.vectorize = on;
SELECT compare(each(calls, :'shapes')) FROM calls;
SET work_mem = '64kB';
SELECT compare(each(calls, 'SELECT many, %s FROM v GROUP BY 1; SELECT hot, %s FROM v GROUP BY 1'), workers => '{0,3}') FROM calls;

-- Groups that memory can't hold are stashed, and searched in passes.
SELECT compare(each($$percentile_cont('{0.5,0,0.001,1}'::float8[]) WITHIN GROUP (ORDER BY f), hiveql.percentile(i, 0.66);
    hiveql.percentile_approx(i, 0.5), percentile_disc(0.999) WITHIN GROUP (ORDER BY hot)$$,
    'SELECT %s FROM big; SELECT hot, %s FROM big GROUP BY 1; SELECT i, %s FROM big GROUP BY ROLLUP (1)'));
RESET work_mem;

-- In one process and in memory, rows keep their order; and a small histogram is the one that Hive makes.
SELECT twins.check($$SELECT few, array_agg(id), hiveql.collect_set(t), hiveql.percentile_approx(f, 0.3, 20) FROM v GROUP BY 1$$, workers => '{0}');

-- These are left to PostgreSQL's node.
SELECT twins.check($$SELECT percentile_cont(1.5) WITHIN GROUP (ORDER BY f) FROM v; SELECT hiveql.percentile_approx(f, 1) FROM v;
    SELECT percentile_cont('{0.5,NULL}'::float8[]) WITHIN GROUP (ORDER BY f) FROM v; SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY n) FROM v;
    SELECT few, percentile_cont(few / 4.0) WITHIN GROUP (ORDER BY f) FROM v GROUP BY 1; SELECT mode() WITHIN GROUP (ORDER BY t DESC) FROM v;
    SELECT string_agg(c, t ORDER BY id) FROM v; SELECT array_agg(id ORDER BY u, id) FROM v;
    SELECT array_agg(id) FROM (SELECT * FROM v ORDER BY f, id) sorted$$, '^(?!.*HiveAggregate)');

-- Grouping sets.
\set sets 'SELECT few, t, %s FROM v GROUP BY ROLLUP (few, t); SELECT few, c, grouping(c, few), %s FROM v WHERE id < 0 GROUP BY GROUPING SETS ((), (few), (), (c)); SELECT many, round(n, 1), odd, grouping(many), %s FROM v GROUP BY many, CUBE (2, odd) HAVING grouping(odd) = 1 OR count(*) > 1'
SELECT compare(each($$count(*), sum(p), min(t), sum(few); count(DISTINCT hot), count(DISTINCT few); count(DISTINCT t), avg(id);
    percentile_cont(0.5) WITHIN GROUP (ORDER BY f), mode() WITHIN GROUP (ORDER BY d), array_agg(id ORDER BY id); 1$$, :'sets'))
FROM unnest('{64kB,4MB}'::text[]) memory WHERE set_config('work_mem', memory, true) = memory;
SELECT twins.check($$SELECT few, few + 1, few + 2, grouping(few + 1), sum(few + 1) FROM v GROUP BY CUBE (few, few + 1);
    SELECT id, many, count(*) FROM v GROUP BY GROUPING SETS (id, many) ORDER BY 3 DESC, 1, 2 LIMIT 5;
    SELECT few, grouping(few), rank() OVER (ORDER BY few) FROM v GROUP BY ROLLUP (few) HAVING few IS NULL OR few > 0;
    SELECT few, grouping(few) FROM v GROUP BY few; SELECT few, b FROM v GROUP BY DISTINCT ROLLUP (few, b), ROLLUP (few);
    SELECT x, y.* FROM generate_series(1, 3) x, LATERAL (SELECT b, count(*), percentile_disc(0.5) WITHIN GROUP (ORDER BY id)
        FROM v WHERE few < x GROUP BY ROLLUP (b)) y$$);
SELECT twins.check($$SELECT one, few, count(*) FROM (SELECT 1 AS one, few FROM v) _ GROUP BY ROLLUP (one, few);
    SELECT x, y, count(*) FROM (SELECT few AS x, few AS y FROM v) _ GROUP BY CUBE (x, y);
    SELECT count(*) FROM v GROUP BY GROUPING SETS ((), ())$$, '');
CALL twins.drop();
