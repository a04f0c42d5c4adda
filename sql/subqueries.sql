-- Subqueries that become joins, against the same on heap tables.
\set ECHO none
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/twins.sql
\set ECHO all
SET hive_fdw.vectorize = on;

CALL twins.make('a', 'id int, k int, big bigint, name varchar(8), x numeric', $$
    SELECT i, nullif(i % 23, 7), i % 5, 'n' || nullif(i % 11, 3), (i * 37 % 101) / 4.0
    FROM generate_series(1, 120) i$$);
CALL twins.make('b', 'k int, j smallint, name text, y numeric(8,2), z int, f float8', $$
    SELECT nullif(i % 19 + 6, 9), i % 4, 'n' || nullif(i % 13, 5), nullif(i * 53 % 97, 0) / 4.0,
           CASE WHEN i % 19 + 6 = 24 THEN 0 ELSE i % 7 + 1 END, i / 8.0
    FROM generate_series(1, 300) i$$);
CREATE TABLE twins.few AS SELECT * FROM heap.a WHERE id < 30;

-- Compares the answers, and tells the queries whose plan has a subplan if it should not, or the reverse.
CREATE FUNCTION twins.try(queries text, joins bool) RETURNS SETOF text LANGUAGE plpgsql
SET search_path = file, twins AS $$
BEGIN
    RETURN QUERY SELECT twins.check(queries, '');
    RETURN QUERY SELECT 'PLAN ' || query FROM twins.list(queries) query
        WHERE (coalesce(t.plan(query, 'Parent Relationship', false), '') ~ 'SubPlan') = joins;
END $$;

-- Aggregates: keys that are null, missing, several, or of two types; in WHERE, the select list and aggregates.
SELECT twins.try($$
    SELECT id FROM a WHERE x < (SELECT 0.8 * avg(y) FROM b WHERE b.k = a.k);
    SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k), (SELECT count(y) + 1 FROM b WHERE a.k = b.k) FROM a;
    SELECT id FROM a WHERE (SELECT count(DISTINCT j) FROM b WHERE b.k = a.k AND y > 20) = 0;
    SELECT id FROM a WHERE (SELECT max(y) FROM b WHERE b.k = a.k AND b.j = a.big) IS NULL;
    SELECT id, (SELECT coalesce(sum(y * z), -1) FROM b WHERE b.name = a.name AND name LIKE 'n1%') FROM a;
    SELECT id, (SELECT min(name) FILTER (WHERE j IN (1, 2)) FROM b WHERE b.k = a.k AND b.k = a.id) FROM a;
    SELECT id, (SELECT 100 / sum(z) FROM b WHERE b.k = a.k) FROM a;
    SELECT id, (SELECT 100 / count(*) FROM b WHERE b.k = a.k) FROM a;
    SELECT id, CASE WHEN k > 9 THEN (SELECT 100 / count(*) FROM b WHERE b.k = a.k) END FROM a;
    SELECT big, sum((SELECT sum(f) FROM b WHERE b.k = a.k)) FROM a GROUP BY big;
    SELECT DISTINCT (SELECT max(z) FROM b WHERE b.k = a.k) FROM a;
    SELECT id, rank() OVER (ORDER BY (SELECT sum(y) FROM b WHERE b.k = a.k)) FROM a;
    SELECT id FROM few WHERE x > (SELECT avg(y) FROM b WHERE b.k = few.k) OR id = 7;
    SELECT id, j FROM a FULL JOIN (SELECT * FROM b WHERE f < 2) b USING (k)
        WHERE (SELECT count(*) FROM b c WHERE c.k = b.k AND c.j = a.big) < 4;
    SELECT k, (SELECT count(*) FROM b WHERE b.j = u.k) FROM (a FULL JOIN few USING (k)) u(k);
    SELECT a.id FROM a, few WHERE a.id = few.id AND a.x >= (
        SELECT min(y) FROM b JOIN a c USING (k) WHERE b.k = a.k AND c.big = few.big);
    SELECT id FROM a WHERE k IN (SELECT k FROM b WHERE y = (SELECT max(y) FROM b c WHERE c.j = b.j));
    WITH c AS MATERIALIZED (SELECT * FROM few)
        SELECT id, (SELECT count(*) FROM b, c WHERE c.k = b.k AND b.j = a.big) FROM a
$$, true);

-- EXISTS where the planner makes no join of it, and correlated IN.
SELECT twins.try($$
    SELECT id FROM a WHERE id < 9 OR EXISTS (SELECT FROM b WHERE b.k = a.k AND y > 22);
    SELECT id, NOT EXISTS (SELECT 1 / 0 FROM b WHERE b.name = a.name AND b.j = a.big) FROM a;
    SELECT id FROM a WHERE big IN (SELECT j FROM b WHERE b.k = a.k AND y < a.x);
    SELECT id FROM a WHERE (big, name) IN (SELECT j, name FROM b WHERE b.k = a.k);
    SELECT id FROM a WHERE x < ANY (SELECT y FROM b WHERE b.k = a.k AND j = 0)
$$, true);

-- NOT IN, with nulls on either side and with no rows.
SELECT twins.try($$
    SELECT id FROM a WHERE k NOT IN (SELECT k FROM b);
    SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE k > 10);
    SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE k > 100);
    SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE k IS NULL);
    SELECT id FROM a WHERE name NOT IN (SELECT min(name) FROM b GROUP BY k ORDER BY max(y)) AND id > 3;
    SELECT id FROM few WHERE big + 1 NOT IN (SELECT j FROM b UNION SELECT 5);
    SELECT id FROM a WHERE k NOT IN (SELECT z FROM b WHERE j NOT IN (SELECT big FROM a WHERE id < 3))
$$, true);

-- IN and NOT IN as values, with nulls on either side and with no rows.
SELECT twins.try($$
    SELECT id, k IN (SELECT k FROM b), k NOT IN (SELECT k FROM b WHERE k > 10) FROM a;
    SELECT id, k IN (SELECT k FROM b WHERE k > 100), k IN (SELECT k FROM b WHERE k IS NULL) FROM a;
    SELECT id FROM a WHERE id < 9 OR name NOT IN (SELECT name FROM b WHERE name > 'n4');
    SELECT id FROM few WHERE (big IN (SELECT j FROM b UNION SELECT NULL)) IS UNKNOWN;
    SELECT big, count(*) FILTER (WHERE x IN (SELECT max(y) FROM b GROUP BY k)) FROM a GROUP BY big;
    SELECT id, j, b.k IN (SELECT k FROM a WHERE k > 8) FROM a LEFT JOIN b ON b.k = a.id AND f < 3
$$, true);

-- A look-up reads the table once, and fails only for a key that has two rows and is asked for.
SELECT twins.check($$
    SELECT y, (SELECT name FROM a WHERE a.id = b.k), (SELECT x * 2 FROM a WHERE a.id = b.j) FROM b;
    SELECT count(*) FROM b WHERE (SELECT big FROM a WHERE id = b.z AND k > 2) = j;
    SELECT id, (SELECT y FROM b WHERE b.k = a.k) FROM a;
    SELECT id, CASE WHEN k < 6 THEN (SELECT y FROM b WHERE b.k = a.k) END FROM a;
    SELECT j, sum((SELECT x FROM a WHERE a.id = b.k)) FROM b GROUP BY j
$$, 'HiveJoin');

-- The first row in some order.
SELECT twins.try($$
    SELECT id, (SELECT name FROM b WHERE b.k = a.k ORDER BY f DESC LIMIT 1) FROM a;
    SELECT id, (SELECT y FROM b WHERE b.k = a.k AND j > 1 ORDER BY y DESC LIMIT 1) FROM a;
    SELECT id, (SELECT coalesce(y, -1) FROM b WHERE b.name = a.name AND b.j = a.big
                ORDER BY y NULLS FIRST, f FETCH FIRST ROW ONLY) FROM a;
    SELECT id, (SELECT 5 FROM b WHERE b.k = a.k ORDER BY k, z LIMIT 1) FROM a;
    SELECT big, sum((SELECT f FROM b WHERE b.k = a.k ORDER BY name USING ~>~, f LIMIT 1)) FROM a GROUP BY big;
    SELECT id FROM a WHERE x > (SELECT y FROM b WHERE b.z = a.big ORDER BY f LIMIT 1)
$$, true);

-- These stay: a group that nobody asks for would fail, or they are of another shape.
SELECT twins.try($$
    SELECT id, (SELECT sum(100 / z) FROM b WHERE b.k = a.k) FROM a;
    SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k AND 100 / z > 20) FROM a;
    SELECT id, (SELECT count(*) FROM b WHERE b.k < a.k) FROM a;
    SELECT id, (SELECT sum(y * a.x) FROM b WHERE b.k = a.k) FROM a;
    SELECT id, (SELECT sum(y) FROM b WHERE b.k = a.k HAVING count(*) > 15) FROM a;
    SELECT id, (SELECT regr_count(f, z) FROM b WHERE b.k = a.k) FROM a;
    SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k) FROM a GROUP BY k;
    SELECT id, CASE WHEN id < 0 THEN k IN (SELECT 100 / z FROM b) END FROM a;
    SELECT id, (SELECT 100 / z FROM b WHERE b.k = a.k ORDER BY f LIMIT 1) FROM a;
    SELECT id, (SELECT f FROM b WHERE b.k = a.k ORDER BY abs(y - a.x), f LIMIT 1) FROM a;
    SELECT id, (SELECT f FROM b WHERE b.k = a.k ORDER BY f OFFSET 1 LIMIT 1) FROM a;
    SELECT id, (SELECT f FROM b WHERE b.k = a.k ORDER BY f LIMIT 2) FROM a;
    SELECT id, (SELECT f FROM b WHERE b.k = a.k ORDER BY j FETCH FIRST ROW WITH TIES) FROM a;
    SELECT y, (SELECT x > 9 FROM a WHERE a.id = b.k), (SELECT x FROM a WHERE a.id = b.j LIMIT 1) FROM b;
    SELECT id FROM a WHERE (k, big) NOT IN (SELECT k, j FROM b);
    SELECT id FROM a WHERE big NOT IN (SELECT j FROM b WHERE b.k = a.k AND y > 22);
    SELECT id FROM heap.a WHERE x < (SELECT avg(y) FROM heap.b WHERE b.k = a.k)
$$, false);

-- Seeded mixtures of those, two to a query.
\getenv seed HIVE_TEST_SEED
\if :{?seed} \else \set seed 1 \endif
SELECT setseed(hashtext(:'seed') / 2147483648.0);
CREATE FUNCTION twins.any_of(VARIADIC texts text[]) RETURNS text LANGUAGE sql
    RETURN texts[1 + floor(random() * cardinality(texts))];
CREATE FUNCTION twins.any_condition() RETURNS text LANGUAGE sql RETURN format(
    twins.any_of('a.x < (SELECT %3$s FROM b WHERE %1$s AND %2$s)', '(SELECT %3$s FROM b WHERE %2$s AND %1$s) IS NULL',
                 '(SELECT %3$s FROM b WHERE %1$s AND %2$s) IN (0, 1, 6)', 'EXISTS (SELECT FROM b WHERE %1$s AND %2$s)',
                 'a.big IN (SELECT j FROM b WHERE %1$s AND %2$s)', 'a.k NOT IN (SELECT k FROM b WHERE %2$s)',
                 'a.name NOT IN (SELECT name FROM b WHERE %2$s)', '(a.k IN (SELECT k FROM b WHERE %2$s)) IS NULL'),
    twins.any_of('b.k = a.k', 'a.name = b.name', 'b.j = a.big AND b.k = a.k', 'b.z = a.id', 'b.y = a.x'),
    twins.any_of('true', 'y > 23', 'y > 99', 'k > 12 AND name > ''n3''', 'k IS NULL', 'j = 1 AND z < 3'),
    twins.any_of('count(*)', 'count(k)', 'avg(y)', 'max(z)', 'sum(f) / 9', 'count(DISTINCT j) + min(j)'));
SELECT t.without_rows(twins.compare(array_agg(format(
    'SELECT a.id FROM %s WHERE %s %s %s',
    twins.any_of('a', 'few a', 'few LEFT JOIN a ON a.id = few.k * 7', 'a JOIN few USING (id)'),
    twins.any_condition(), twins.any_of('AND', 'AND', 'OR', 'AND NOT'), twins.any_condition())), ''))
FROM generate_series(1, 40);

-- The statement that loads the library is no exception.
\c
EXPLAIN (COSTS OFF) SELECT id FROM file.a WHERE x < (SELECT avg(y) FROM file.b WHERE b.k = a.k);
\c
PREPARE first AS SELECT count(*) FROM file.a WHERE x < (SELECT avg(y) FROM file.b WHERE b.k = a.k);
EXECUTE first;
SELECT t.plan('EXECUTE first', 'Parent Relationship', false) ~ 'SubPlan' AS has_subplan;
\c
COPY (SELECT count(*) FROM file.a WHERE x < (SELECT avg(y) FROM file.b WHERE b.k = a.k)) TO STDOUT;
\c
DO $$ BEGIN IF (SELECT count(*) FROM file.a) > 0 THEN RAISE NOTICE 'an expression'; END IF; END $$;
\c
DO $$ DECLARE n int; BEGIN
    SELECT count(*) INTO n FROM file.a WHERE x < (SELECT avg(y) FROM file.b WHERE b.k = a.k);
    RAISE NOTICE '%', n;
END $$;
\c
DO $$ DECLARE n int := 0; BEGIN
    n := (SELECT count(*) FROM file.a WHERE x < (SELECT avg(y) FROM file.b WHERE b.k = a.k AND z >= n));
    RAISE NOTICE '%', n;
END $$;
\c
PREPARE first(int) AS SELECT count(*) FROM file.a WHERE x < (SELECT avg(y) + $1 FROM file.b WHERE b.k = a.k);
EXECUTE first(0);

CALL twins.drop();
