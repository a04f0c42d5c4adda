-- Conditions run on batches, and keep the rows that PostgreSQL keeps.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
CALL t.collation('twins.blind', 'en-u-ks-level1', deterministic => false);
CREATE DOMAIN twins.amount AS int;
CALL twins.make('v', 'id int, i int, l int8, f float8, n numeric, t text, c char(4), b bool, d date, u uuid, a twins.amount', $$
    SELECT g, nullif(g % 23 - 5, 9), (g % 7) * 4000000000, ('{0,-0,NaN,1.5,Infinity,NULL}'::float8[])[g % 6 + 1],
           ('{1,1.00,2.5,NaN,1e30,NULL,-0.001}'::numeric[])[g % 7 + 1],
           (ARRAY['', 'a', 'A', 'á', 'a ', '12', NULL, 'sixteen bytes ..', 'sixteen bytes ..1', 'sixteen bytes ..2', 'b'])[g % 11 + 1],
           (ARRAY['a', 'ab', '', NULL])[g % 4 + 1], nullif(g % 3, 2) = 1, date '2024-01-01' + g % 40, md5((g % 5)::text)::uuid, g % 9
    FROM generate_series(1, 2500) g$$);
CREATE FUNCTION twins.filters(conditions text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT twins.compare(ARRAY(SELECT format(shape, condition) FROM twins.list(conditions) condition,
        twins.list('SELECT id, t FROM v WHERE %s; SELECT id FROM v WHERE NOT (%s); SELECT count(*), sum(id) FROM v WHERE (%s) IS NULL') shape),
        'HiveScan', '{0}')
$$;

-- Lists: short, searched, empty, and with nulls.
SELECT twins.filters($$i IN (1, 2); i IN (1, NULL); i NOT IN (1, 2); i IN (17, -5, 3, 3, 8, 0, 11, 12, 99);
    i NOT IN (17, -5, 3, 8, 0, 11, 12, NULL); i = ANY ('{}'); i <> ALL ('{}'); i = ANY (NULL::int[]); i = ANY ('{NULL}');
    i = ANY ('{{1,2},{3,4}}'); i = ANY ('{1,4294967298}'::int8[]); l IN (0, 8000000000); a IN (1, 2); b IN (true, NULL);
    f IN (0, 'NaN'); f IN ('-0', 'NaN', 1, 2, 3, 4, 5, 'Infinity'); n IN (1.0, 'NaN'); n IN (1.000, 1e30, 3, 4, 5, 6, 7, -0.0010);
    t IN ('', 'a'); t IN ('á', 'sixteen bytes ..2', 'c', 'd', 'e', 'f', 'A', ''); c IN ('a  ', '');
    c IN ('ab ', 'c', 'd', 'e', 'f', 'g', 'h'); d IN ('2024-01-02', 'infinity'); i = ANY (ARRAY(SELECT generate_series(0, 9000, 3)))$$);

-- Connectives, and rows that an earlier condition has dropped.
SELECT twins.filters($$b; i > 3 AND t < 'b' AND f = 0; i < 0 OR b OR t IS NULL; (i = 1 OR n = 1) AND NOT (b OR c = 'a');
    i BETWEEN 2 AND 7; u IS NULL; a + 1 > 4; i <> 0 AND 100 / i > 9; t = '12' AND t::int = 12; 100 / i > 9;
    CASE WHEN t ~ '^\d+$' THEN t::int > 3 END; CASE WHEN id < 0 THEN i > 1 / (SELECT 0) ELSE b END; d < current_date$$);

-- An inlined function is its body.
CREATE FUNCTION twins.is_odd(x int) RETURNS bool LANGUAGE sql IMMUTABLE RETURN x % 2 <> 0;
SELECT twins.filters('is_odd(i)');

-- What has no kernel is an error on request, and otherwise falls back by itself.
SELECT t.error($$SELECT id FROM file.v WHERE quote_ident(t) < '8'$$);
SET hive_fdw.vectorize = on;
SELECT t.plan($$SELECT id FROM file.v WHERE i > 2 AND length(quote_ident(t) || t) = 33$$, 'Fallback');
\set unusual 'i > 2 AND length(quote_ident(t) || t) = 33; i < ANY (''{1,2}''); i IN (id, 3); u > ''8f14e45f-ceea-167a-5a36-dedd4bea2543''; i IS DISTINCT FROM 3; greatest(i, a) = 4; length(v::text) > 85; (i, t) IS NULL; i::oid > 5; i IN (SELECT generate_series(1, 3)) OR b; CASE md5(t) WHEN md5(''a'') THEN b END; CASE u WHEN md5(''1'')::uuid THEN true ELSE b END; i = (SELECT v.a + 1)'
SELECT twins.filters(:'unusual');
SELECT t.without_rows(twins.filters($$t COLLATE blind = 'a'; t COLLATE blind IN ('a', 'B'); nullif(t COLLATE blind, 'A') = t$$));
SET hive_fdw.vectorize = off;
SELECT twins.compare(ARRAY['SELECT id FROM v WHERE i IN (1, 2) AND t LIKE ''a%'''], '');
SET hive_fdw.vectorize = require;

-- Parameters are read anew at each execution and each rescan.
SET plan_cache_mode = force_generic_plan;
PREPARE both_counts(int[], text, text) AS SELECT
    (SELECT count(*) FROM heap.v WHERE i = ANY ($1) AND t LIKE $2 AND date_part($3, d) = 1),
    (SELECT count(*) FROM file.v WHERE i = ANY ($1) AND t LIKE $2 AND date_part($3, d) = 1);
EXECUTE both_counts('{1,2}', 'a%', 'month');
EXECUTE both_counts('{1,2,3,4,5,6,7,8}', '%', 'dow');
EXECUTE both_counts(NULL, '%', 'day');
EXECUTE both_counts('{1}', NULL, 'day');
RESET plan_cache_mode;
SELECT twins.check($$
    SELECT p, (SELECT count(*) FROM v WHERE t LIKE p) FROM unnest(ARRAY['a%', NULL, '_', '%.._', 'a%']) p;
    SELECT k, (SELECT sum(id) FROM v WHERE i = ANY (ARRAY[k, k + 1])) FROM unnest('{1,NULL,7,99}'::int[]) k;
    SELECT k, (SELECT count(*) FROM v WHERE i NOT IN (k, 2)) FROM unnest('{1,NULL,7}'::int[]) k;
    SELECT k, (SELECT sum(extract(epoch FROM date_trunc(k, d::timestamp))) FROM v) FROM unnest('{year,NULL,decade,week}'::text[]) k$$,
    'HiveAggregate');

-- A kernel needs the privilege that its function needs.
CREATE ROLE regress_filter;
GRANT USAGE ON SCHEMA file TO regress_filter;
GRANT SELECT ON file.v TO regress_filter;
BEGIN;
REVOKE EXECUTE ON FUNCTION lower(text), int8eq, sum(int), string_to_table(text, text) FROM PUBLIC;
SET LOCAL ROLE regress_filter;
SELECT count(*) FROM file.v WHERE upper(t) = 'A';
SELECT t.error($$SELECT id FROM file.v WHERE lower(t) = 'a'$$);
SELECT t.error('SELECT id FROM file.v WHERE l IN (4000000000, 8000000000)');
SELECT t.error('SELECT max(lower(t)) FROM file.v');
SELECT t.error('SELECT sum(i) FROM file.v');
SELECT t.error($$SELECT count(*) FROM file.v, string_to_table(t, ' ')$$);
ROLLBACK;
CALL twins.drop();
DROP ROLE regress_filter;
