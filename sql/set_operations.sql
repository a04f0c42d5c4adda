-- UNION, INTERSECT and EXCEPT over our tables are grouped by our node, with a heap table's answers.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
CALL twins.make('v', 'id int, i int, l int8, t text, p numeric(6, 2)', $$
    SELECT g, nullif(g * 7 % 900, 5), g * 11 % 1300, nullif(left(md5((g % 700)::text), g % 3), ''), g % 17 / 4.0 FROM generate_series(1, 5000) g$$);

\set a 'SELECT i, t FROM v WHERE id % 2 = 0'
\set b 'SELECT i, t FROM v WHERE id > 3000'
\set c '(SELECT DISTINCT l::int, t FROM v ORDER BY 1, 2 LIMIT 900)'
SELECT twins.compare(ARRAY(SELECT concat_ws(' ', :'a', one, :'b', other, :'c')
    FROM twins.list('UNION; UNION ALL; INTERSECT; EXCEPT') one, twins.list('UNION; EXCEPT') other), 'HiveAggregate');
SET work_mem = '64kB';
SELECT twins.check($$SELECT * FROM (SELECT id, p FROM v INTERSECT SELECT id + 17, p FROM v ORDER BY 2 DESC, 1 LIMIT 7 OFFSET 2) top;
    SELECT i FROM v UNION SELECT l FROM v UNION SELECT NULL; SELECT t FROM v EXCEPT VALUES ('a'), (NULL);
    SELECT i FROM v EXCEPT (SELECT i FROM v WHERE id < 500 INTERSECT ALL SELECT i FROM v WHERE id > 4500);
    SELECT count(*), sum(i) FROM (SELECT i FROM v EXCEPT SELECT max(id) FROM v GROUP BY l % 99 HAVING min(id) > 0 UNION SELECT -1) u WHERE i < 800;
    WITH w AS MATERIALIZED (SELECT i FROM v WHERE id < 99) SELECT i FROM v WHERE id < 200 EXCEPT TABLE w LIMIT (SELECT 999);
    SELECT x, ARRAY(SELECT i FROM v WHERE i < x INTERSECT SELECT id FROM v WHERE id < 2 * x - 4 ORDER BY 1) FROM generate_series(3, 6) x;
    SELECT * FROM generate_series(1, 3) x, LATERAL (SELECT i FROM v WHERE id < x UNION SELECT x) u$$, 'HiveAggregate');

-- These stay as they are.
SELECT twins.check($$SELECT i FROM v EXCEPT ALL SELECT id FROM v; SELECT i FROM v INTERSECT SELECT l FROM v; SELECT FROM v UNION SELECT FROM v;
    SELECT i FROM v EXCEPT ALL SELECT id FROM v UNION SELECT 1; SELECT i::money FROM v UNION SELECT id::money FROM v;
    WITH RECURSIVE r(n) AS (SELECT i FROM v WHERE id < 3 UNION SELECT n / 2 FROM r) TABLE r$$, '^(?!.*HiveAggregate)');
CALL twins.drop();
