-- Subqueries that run for each row, and soon look their rows up in an index; against heap tables.
\set ECHO none
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/twins.sql
\set ECHO all
SET hive_fdw.vectorize = on;

CREATE TYPE twins.mood AS ENUM ('low', 'fair', 'high');
CREATE DOMAIN twins.digit AS int CHECK (VALUE < 10);
CALL twins.make('a', 'id int, k int, big bigint, name varchar(40), x numeric, mood twins.mood, code char(3)', $$
    SELECT i, nullif(i % 23, 7), i % 5, repeat('n', i % 2 * 30) || nullif(i % 11, 3), (i * 37 % 101) / 4.0,
           (enum_range(NULL::twins.mood))[i % 4], i % 6
    FROM generate_series(1, 60) i$$);
CALL twins.make('b', 'n int, k int, j smallint, name text, y numeric(8,2), z int, f float8, mood twins.mood, code char(5), d twins.digit', $$
    SELECT i, nullif(i % 19 + 6, 9), i % 4, repeat('n', i % 2 * 30) || nullif(i % 13, 5), nullif(i * 53 % 97, 0) / 4.0,
           CASE WHEN i % 19 + 6 = 24 THEN 0 ELSE i % 7 + 1 END, i / 8.0, (enum_range(NULL::twins.mood))[i % 5], i % 9, i % 10
    FROM generate_series(1, 1500) i$$);

-- Compares the answers, and tells the queries that used an index if they should not, or the reverse.
CREATE FUNCTION twins.try(queries text, looks_up bool) RETURNS SETOF text LANGUAGE plpgsql
SET search_path = file, twins AS $$
BEGIN
    RETURN QUERY SELECT twins.check(queries, '');
    RETURN QUERY SELECT 'PLAN ' || query FROM twins.list(queries) query
        WHERE (t.plan(query, 'Index Lookups') IS NOT NULL) <> looks_up;
END $$;

-- Shapes of subquery.  Rows keep the order of the file, and no error comes from one that isn't asked for.
SELECT twins.try($$
    SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k AND y < a.x) FROM a;
    SELECT id, (SELECT n FROM b WHERE y < a.x AND a.k = b.k ORDER BY y DESC, n LIMIT 1) FROM a;
    SELECT id, (SELECT n FROM b WHERE b.k = a.k OFFSET 2 LIMIT 1) FROM a;
    SELECT id, ARRAY(SELECT n FROM b WHERE b.k = a.k AND j = 1) FROM a;
    SELECT id, (SELECT sum(100 / z) FROM b WHERE b.k = a.k) FROM a;
    SELECT id, (SELECT n FROM b WHERE b.k = a.k AND 100 / z + 0 > 20 LIMIT 1) FROM a;
    SELECT id, (SELECT n FROM b WHERE b.k = a.k AND 100 / (1000 - n) + 0 >= 0 LIMIT 1) FROM a;
    SELECT id, (SELECT b FROM b WHERE b.n = a.id * 30 LIMIT 1) FROM a;
    SELECT id, last.* FROM a LEFT JOIN LATERAL (
        SELECT n, name, mood, d FROM b WHERE b.k = a.k ORDER BY f DESC LIMIT 2) last ON true;
    SELECT id, per.* FROM a, LATERAL (SELECT j, count(*), max(y) FROM b WHERE b.k = a.k GROUP BY j) per;
    SELECT id FROM a WHERE big NOT IN (SELECT j FROM b WHERE b.k = a.k AND y > 23.5);
    SELECT id, (SELECT count(*) FROM b JOIN a c USING (k) WHERE b.k = a.k AND c.x < a.x) FROM a;
    SELECT id, (SELECT count(*) + a.id FROM b WHERE b.k = a.k AND y > 99) FROM a
$$, true);

-- Keys: of two types, several, computed, long, padded, and compared by the type's own function.
SELECT twins.try($$
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.j = a.big AND b.k = a.k) FROM a;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.name = a.name) FROM a;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.y = a.x) FROM a;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.f = a.x) FROM a;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.code = a.code) FROM a;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.mood = a.mood) FROM a;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.d = a.k) FROM a;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.n / 10 = a.id + 1) FROM a
$$, true);

-- Parameters from two levels, and one that never changes.
SELECT twins.try($$
    SELECT p, (SELECT sum((SELECT sum(n + a.id) FROM b WHERE b.j < p AND b.k = a.k)) FROM a) FROM generate_series(0, 4) p;
    SELECT p, (SELECT sum((SELECT sum(n + a.id) FROM b WHERE b.j = p AND b.k = a.k)) FROM a) FROM generate_series(0, 4) p;
    SELECT id, (SELECT sum(n + a.id) FROM b WHERE b.j < (SELECT max(big) - 2 FROM a) AND b.k = a.k) FROM a;
    SELECT p, (SELECT sum((SELECT sum(n + a.id) FROM b WHERE b.j < (SELECT p) AND b.k = a.k)) FROM a) FROM generate_series(0, 4) p
$$, true);

-- Few runs, no equality, a volatile condition, and a key that would fail at a row that is dropped first.
SELECT twins.try($$
    SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k AND y < a.x) FROM a WHERE id < 5;
    SELECT id, (SELECT count(*) FROM b WHERE b.k < a.k) FROM a;
    SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k AND random() < 2) FROM a;
    SELECT id, (SELECT count(*) FROM b WHERE b.k <= a.k AND 100 / z = a.id) FROM a
$$, false);

-- More rows than are sorted in memory, and more blocks than it has room to list.
CALL twins.make('many', 'n int, k int, words text', $$
    SELECT i, CASE WHEN i % 3 = 0 THEN 1 ELSE i * 7 % 5000 END, repeat(md5(i::text), i % 4) FROM generate_series(1, 80000) i$$);
SET work_mem = '64kB';
SELECT twins.try($$
    SELECT id, md5(ARRAY(SELECT n || words FROM many WHERE many.k = a.id * a.id)::text) FROM a WHERE id < 25
$$, true);
RESET work_mem;

-- A table that is only joined is read once, though the rows that it is joined to are fewer.
\set query 'SELECT id, per.* FROM a, LATERAL (SELECT sum(c.x + a.id) FROM b JOIN a c ON c.id = b.z WHERE b.n = a.id) per'
SELECT twins.try(:'query', true);
SET search_path = file;
SELECT t.plan(:'query', 'Alias') AS tables, t.plan(:'query', 'Files Read') AS files_read;
RESET search_path;

-- An UPDATE of an ordinary table.
CREATE TABLE twins.latest AS SELECT id, k, 0 AS n FROM heap.a;
SELECT t.plan('UPDATE twins.latest SET n = (SELECT max(n) FROM file.b WHERE b.k = latest.k)', 'Index Lookups') AS lookups;
SELECT count(*) AS wrong FROM twins.latest WHERE n IS DISTINCT FROM (SELECT max(n) FROM heap.b WHERE b.k = latest.k);

-- A bad value is an error only in a row that is asked for.
CALL t.put('lookups/dirty.csv', E'1,10\n2,20\n99,ten\n');
CALL t.define('file.dirty', 'k int, v int', 'lookups/dirty.csv', $$format 'csv'$$);
\set query 'SELECT sum((SELECT sum(v + i) FROM file.dirty WHERE k = i)) FROM generate_series(1, '
SELECT t.outcome(:'query' || '50) i'), t.outcome(:'query' || '99) i');
ALTER FOREIGN TABLE file.dirty OPTIONS (on_error 'set_null');
SET client_min_messages = error;
SELECT t.outcome(:'query' || '99) i'), t.plan(:'query' || '99) i', 'Index Lookups') AS lookups,
       t.plan(:'query' || '99) i', 'Bad Rows') AS bad_rows;
RESET client_min_messages;

-- Only the partitions that a fixed condition leaves are indexed, and a run that prunes for itself needs no index.
CALL t.put('lookups/days/day=1/rows', E'1,10\n2,20\n');
CALL t.put('lookups/days/day=2/rows', E'1,100\n2,200\n');
CALL t.define('file.days', 'k int, v int, day int', 'lookups/days', $$format 'csv', partitioned_by 'day'$$);
SELECT condition, t.outcome(query), t.plan(query, 'Index Lookups') AS lookups
FROM unnest('{day = 2, day = i % 2 + 1}'::text[]) condition, format(
    'SELECT sum((SELECT sum(v + 0 * i) FROM file.days WHERE %s AND k = i %% 2 + 1)) FROM generate_series(1, 20) i', condition) query;

CALL twins.drop();
