-- HiveQL's queries: what real Hive can't be asked, the errors, and the plans.  hql/query_*.hql has the rest.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql

CREATE FUNCTION rows_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    lines text;
BEGIN
    EXECUTE format('SELECT array_to_string(ARRAY(SELECT (q.*)::text FROM (%s) q), '' '')',
                   hive.translate(query)) INTO lines;
    RETURN replace(lines, t.path(), '$DIR');
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
CREATE FUNCTION nodes(query text) RETURNS text LANGUAGE sql AS $$
    SELECT t.plan(query, 'Node Type', false) || ' / ' || t.plan(query, 'Custom Plan Provider', false)
$$;

CALL t.put('query/a', E'2,b\n,\n1,B\n2,10\n3,b\n');
CALL t.put('query/b', E'2,x\n1,y\n,z\n5,v\n');
CALL t.define('a', 'i int, s text', 'query/a', $$format 'csv'$$);
CALL t.define('b', 'i int, v text', 'query/b', $$format 'csv'$$);

-- What Hive has only with its optimizer, or only in later versions.
SELECT rows_of(query) FROM (VALUES
    ('SELECT * FROM a JOIN b USING (i) ORDER BY s'),
    ('SELECT i, a.i, b.* FROM a FULL JOIN b USING (i) ORDER BY i DESC LIMIT 2'),
    ('SELECT s FROM a ORDER BY i DESC, s'),
    ('SELECT i FROM a GROUP BY i ORDER BY count(*) DESC, -i'),
    ('SELECT DISTINCT a.i + 1 FROM a ORDER BY i + 1 DESC'),
    ('SELECT DISTINCT count(*) FROM a GROUP BY i'),
    ('SELECT i FROM a INTERSECT SELECT i FROM b'),
    ('SELECT i FROM a EXCEPT ALL SELECT cast(i AS double) FROM b'),
    ('SELECT map(i, 1) FROM a EXCEPT SELECT map(i, 1) FROM b'),
    ('SELECT s, (SELECT max(v) FROM b WHERE b.i = a.i) FROM a WHERE i > (SELECT min(i) FROM b) ORDER BY 1, 2'),
    ('SELECT i IN (SELECT i FROM b), NOT EXISTS (SELECT 1 FROM b WHERE i = a.i) FROM a'),
    ('SELECT s FROM a WHERE (i, ''x'') IN (SELECT * FROM b)'),
    ('SELECT i + 1 FROM a GROUP BY i + 1 HAVING count(*) NOT IN (SELECT i FROM b WHERE i > 1)'),
    ('SELECT count(*) FROM a HAVING EXISTS (SELECT 1 FROM b)'),
    ('SELECT scratch.a.s, e, v FROM a LATERAL VIEW explode(array(i, 5)) x AS e JOIN b ON e = b.i WHERE a.i = 1'),
    ('SELECT i, n FROM b LATERAL VIEW OUTER generate_series(4, i) x AS n'),
    ('SELECT generate_series(min(i), max(i)) FROM a'),
    ('SELECT i, s, grouping__id FROM a WHERE i = 3 GROUP BY i, s, 7 GROUPING SETS (i, i, (i, 7))'),
    ('SELECT * FROM (VALUES (1, ''a''), (2.5, NULL)) v (n, w) WHERE n > 1'),
    ('SELECT count(DISTINCT i, s) OVER (ORDER BY i) FROM a'),
    ('SELECT s FROM a GROUP BY s HAVING EXISTS (SELECT 1 FROM b WHERE b.i = min(a.i)) ORDER BY s'),
    ('SELECT count(*) FROM a FULL JOIN b ON a.i + floor(rand()) = b.i'),
    ('SELECT s, max(i) i, rank() OVER (ORDER BY i) FROM a GROUP BY s ORDER BY s'),
    ('FROM UNIQUEJOIN a (a.i) SELECT *'),
    ('FROM UNIQUEJOIN PRESERVE a (1), PRESERVE b (b.i), b c (c.i) SELECT *'),
    ('FROM UNIQUEJOIN a (a.i), b (b.i, b.v) SELECT *')) q (query);

-- NOT IN is a join, and gives what PostgreSQL's own gives.
SELECT count(*), count(*) FILTER (WHERE t.outcome(hive.translate(query)) <> t.outcome(query))
FROM unnest('{true, false, b.i > 0, b.i = a.i, b.i > a.i, b.v > a.s, b.v > a.s AND b.i > 0}'::text[]) condition,
     unnest('{"", NOT}'::text[]) negation,
     format('SELECT * FROM a WHERE i %s IN (SELECT i FROM b WHERE %s)', negation,
            replace(replace(condition, 'b.v', 'length(b.v)'), 'a.s', 'length(a.s) - 1')) query;

-- So are subqueries that aggregate what belongs to one outer row.
SELECT rows_of(query), t.outcome(hive.translate(query)) = t.outcome(query),
       t.plan(hive.translate(query), 'Parent Relationship', false) !~ 'SubPlan' AS is_join
FROM (VALUES
    ('SELECT s, (SELECT count(*) FROM b WHERE b.i = a.i) FROM a ORDER BY 2, i NULLS FIRST, s'),
    ('SELECT s FROM a x WHERE s = (SELECT max(s) FROM a WHERE x.i + 0 = i AND s < ''a'') ORDER BY i'),
    ('SELECT s FROM a x WHERE i IN (SELECT count(*) FROM a WHERE i = x.i GROUP BY length(s) > 0) ORDER BY s'),
    ('SELECT i FROM b WHERE NOT EXISTS (SELECT DISTINCT s FROM a WHERE a.i = b.i) ORDER BY v'),
    ('SELECT i FROM b WHERE 0 IN (SELECT count(*) FROM a WHERE a.i = b.i) ORDER BY v'),
    ('SELECT (SELECT count(*) + b.i FROM a WHERE a.i = b.i) FROM b ORDER BY v')) q (query);

-- Relations that were made in SQL.
CREATE TYPE place AS (city text, zip int);
CALL t.collation('by_letter', 'und');
CREATE TABLE "People" ("Name" text COLLATE by_letter, gone int, "Ab" int, ab int, "Home" place);
ALTER TABLE "People" DROP gone;
INSERT INTO "People" VALUES ('ann', 1, 2, '(Oslo,1)'), ('Bob', 3, 4, NULL);
CREATE VIEW people AS TABLE "People";
CALL t.put('query/marks', E'a\x031\x02b\x032\n');
CALL t.define('marks', $$m json OPTIONS (hive_type 'map<string,int>')$$, 'query/marks');
CREATE VIEW passed AS SELECT * FROM marks;
SELECT rows_of(query) FROM (VALUES
    ('SELECT name, Ab, ab, AB, home.city FROM people ORDER BY name'),
    ('SELECT * FROM people WHERE name < ''a'''),
    ('SELECT m[''b''] + 1 FROM passed')) q (query);

-- Errors.
SELECT rows_of(query) FROM (VALUES
    ('SELECT nope FROM a'),
    ('SELECT a.nope FROM a'),
    ('SELECT c.* FROM a'),
    ('SELECT *'),
    ('SELECT i FROM a, b'),
    ('SELECT i FROM (SELECT * FROM a, b) q'),
    ('SELECT 1 FROM a, a'),
    ('SELECT v FROM a LEFT SEMI JOIN b ON a.i = b.i'),
    ('SELECT 1 FROM a JOIN b USING (s)'),
    ('SELECT s FROM a GROUP BY i'),
    ('SELECT i FROM a GROUP BY 1'),
    ('SELECT i FROM a WHERE count(*) > 1'),
    ('SELECT sum(count(*)) FROM a'),
    ('SELECT grouping__id FROM a GROUP BY i'),
    ('SELECT grouping(s) FROM a GROUP BY i WITH CUBE'),
    ('SELECT i FROM a GROUP BY i GROUPING SETS (s)'),
    ('SELECT DISTINCT i FROM a ORDER BY s'),
    ('SELECT i FROM a ORDER BY 2'),
    ('SELECT i FROM a WHERE rank() OVER () = 1'),
    ('SELECT rank() OVER w FROM a'),
    ('SELECT rank() OVER w FROM a WINDOW w AS (w)'),
    ('SELECT sum(i) OVER (ORDER BY i, s RANGE 1 PRECEDING) FROM a'),
    ('SELECT i, explode(array(1)) FROM a'),
    ('SELECT 1 FROM a LATERAL VIEW explode(array(1)) x AS p, q'),
    ('SELECT 1 FROM a LATERAL VIEW upper(s) x AS p'),
    ('SELECT i FROM a UNION ALL SELECT * FROM b'),
    ('SELECT 1 FROM a WHERE i IN (SELECT * FROM b)'),
    ('WITH r AS (SELECT * FROM r) SELECT * FROM r'),
    ('WITH r AS (SELECT 1), r AS (SELECT 2) SELECT * FROM r'),
    ('SELECT * FROM a TABLESAMPLE (BUCKET 1 OUT OF 2)'),
    ('SELECT * FROM people TABLESAMPLE (1 PERCENT)'),
    ('SELECT input__file__name FROM people')) q (query);
SELECT rows_of('WITH w0 AS (SELECT 1 x), ' ||
               string_agg(format('w%s AS (SELECT * FROM w%2$s UNION ALL SELECT * FROM w%2$s)', n, n - 1), ', ') ||
               ' SELECT * FROM w60')
FROM generate_series(1, 60) n;
SELECT hive._file_name(a.tableoid) FROM a, b;

-- Strict mode.
CALL t.put('query/days/day=1/f', E'1\n2\n');
CALL t.put('query/days/day=2/f', E'3\n4\n');
CALL t.define('days', 'day int, n int', 'query/days', $$partitioned_by 'day'$$);
BEGIN;
CALL hive.exec('SET hive.mapred.mode=strict');
SELECT rows_of(query) FROM (VALUES
    ('SELECT * FROM days'),
    ('SELECT * FROM (SELECT * FROM days UNION ALL SELECT * FROM days) q WHERE day = 1'),
    ('SELECT i FROM a ORDER BY i'),
    ('SELECT i FROM a ORDER BY i DESC LIMIT 1'),
    ('SELECT count(*) FROM a, b'),
    ('SELECT count(*) FROM a, b WHERE a.i = b.i')) q (query);
ROLLBACK;

-- Virtual columns and samples read only the files that they need.
SELECT rows_of(query), t.plan(hive.translate(query), 'Files Read') FROM (VALUES
    ('SELECT *, input__file__name, block__offset__inside__file FROM days WHERE day = 2'),
    ('SELECT n FROM days WHERE input__file__name LIKE ''%=1/f'''),
    ('SELECT n FROM days TABLESAMPLE (50 PERCENT)'),
    ('SELECT sum(n) FROM days TABLESAMPLE (1B)'),
    ('SELECT sum(n) FROM days TABLESAMPLE (100 PERCENT)')) q (query);
CALL t.define('buckets', 'n int', 'query/buckets', $$clustered_by 'n', buckets '4'$$);
CALL t.define('murmured', 'n int', 'query/murmured', $$clustered_by 'n', buckets '4', bucketing_version '2'$$);
INSERT INTO buckets SELECT generate_series(0, 11);
INSERT INTO murmured SELECT generate_series(0, 11);
SELECT rows_of(query), t.plan(hive.translate(query), 'Files Read')
FROM unnest('{2 OUT OF 4, 2 OUT OF 2 ON n, 7 OUT OF 8, 1 OUT OF 3, 1 OUT OF 4 ON n + 1}'::text[]) sample,
     format('SELECT n FROM buckets TABLESAMPLE (BUCKET %s)', sample) query;
SELECT rows_of('SELECT n FROM murmured TABLESAMPLE (BUCKET 2 OUT OF 4)'),
       rows_of('SELECT n FROM murmured WHERE input__file__name LIKE ''%/000001_0''');
CREATE ROLE regress_query;
GRANT SELECT (i) ON a, b TO regress_query;
SET ROLE regress_query;
SELECT rows_of('SELECT input__file__name FROM a'), rows_of('SELECT e FROM a LATERAL VIEW explode(array(i)) x AS e JOIN b ON e = b.i ORDER BY e');
RESET ROLE;
DROP OWNED BY regress_query;
DROP ROLE regress_query;

-- On tables that are not tiny, a query has the nodes of its twin in SQL, and gives its rows.
CALL t.dump('query/big', $$SELECT n, n % 100, 'w' || n % 7 || ' x' FROM generate_series(1, 20000) n$$);
CALL t.define('big', 'n int, k bigint, w text', 'query/big', $$format 'csv'$$);
CALL t.use_workers(2);
SET hive_fdw.vectorize = require;
SELECT CASE WHEN nodes(hive.translate(query)) = nodes(twin) THEN 'same plan'
            ELSE nodes(hive.translate(query)) || E'\n' || nodes(twin) END,
       t.outcome(hive.translate(query)) = t.outcome(twin)
FROM (VALUES
    ('SELECT k, sum(n) FROM big WHERE n > 5 GROUP BY k', NULL),
    ('SELECT DISTINCT k, w FROM big', NULL),
    ('SELECT w, count(*) c FROM big GROUP BY w ORDER BY w LIMIT 3', NULL),
    ('SELECT n, max(k) m FROM big GROUP BY n ORDER BY m DESC, n LIMIT 3', NULL),
    ('SELECT n, w FROM big ORDER BY w DESC, n LIMIT 3', NULL),
    ('SELECT x.w, count(*) FROM big x JOIN big y ON x.k = y.n GROUP BY x.w', NULL),
    ('SELECT count(*) FROM big WHERE n IN (SELECT k FROM big)', NULL),
    ('SELECT k, count(*) FROM (SELECT k FROM big UNION ALL SELECT k FROM big) q GROUP BY k', NULL),
    ('SELECT k, w, count(*) FROM big GROUP BY ROLLUP (k, w)', NULL),
    ('SELECT max(r) FROM (SELECT rank() OVER (PARTITION BY k ORDER BY n) r FROM big) q', NULL),
    ('SELECT count(*) FROM big x LEFT SEMI JOIN big y ON x.n = y.k',
     'SELECT count(*) FROM big x WHERE EXISTS (SELECT FROM big y WHERE x.n = y.k)'),
    ('SELECT e, count(*) FROM big LATERAL VIEW explode(split(w, '' '')) x AS e GROUP BY e',
     'SELECT e, count(*) FROM (SELECT string_to_table(w, '' '') e FROM big) q GROUP BY e')
    ) q (query, other), coalesce(other, query) twin;
SELECT t.plan(hive.translate(query), 'Join Type', false), nodes(hive.translate(query)) !~ 'Nested Loop'
FROM (VALUES
    ('SELECT count(*) FROM big x JOIN big y ON x.w = y.n'),
    ('SELECT count(*) FROM big x FULL JOIN big y ON x.k <=> y.n'),
    ('SELECT count(*) FROM big x, big y WHERE x.k <=> y.n'),
    ('SELECT count(*) FROM big x WHERE n IN (SELECT k FROM big y WHERE y.w = x.w)'),
    ('SELECT count(*) FROM big x WHERE n NOT IN (SELECT k FROM big)')) q (query);
SELECT nodes(hive.translate(query)), rows_of(query) FROM (VALUES
    ('SELECT count(e) FROM big LATERAL VIEW OUTER explode(split(w, '' '')) x AS e'),
    ('SELECT count(*), max(block__offset__inside__file) FROM big GROUP BY input__file__name')) q (query);
RESET hive_fdw.vectorize;

-- A key that rand() spreads is computed once for each row, not for each pair.
SELECT rows_of(query), t.plan(hive.translate(query), 'Outer Key', false) <> ''
FROM (VALUES ('SELECT count(*), count(y.n) FROM big x LEFT JOIN big y ON if(x.k = 0, -rand() - 1, x.k) = y.n')) q (query);

-- A sorted subquery gives collect_list its order, however the groups are found.
SET enable_hashagg = off;
SELECT rows_of('SELECT count(*) FROM (SELECT collect_list(n) l FROM (SELECT * FROM big SORT BY n) q GROUP BY k) q
                WHERE l = sort_array(l)');

SET client_min_messages = error;
DROP SCHEMA scratch CASCADE;
