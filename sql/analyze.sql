-- ANALYZE, and the planner's estimates.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql

CREATE FUNCTION near(estimate float8, truth float8, factor float8) RETURNS text
    RETURN CASE WHEN estimate BETWEEN truth / factor AND truth * factor THEN 'near' ELSE estimate::text END;
CREATE FUNCTION planned(query text) RETURNS float8 RETURN t.plan(query, 'Plan Rows', analyzed => false)::float8;
CREATE FUNCTION counted(name regclass) RETURNS float8 RETURN (SELECT reltuples FROM pg_class WHERE oid = name);
SET max_parallel_workers_per_gather = 0;

CREATE VIEW source AS
    SELECT i AS id, nullif(i % 4, 0) AS k, md5(i::text) || E'\n"' AS v FROM generate_series(100001, 160000) i;
CALL t.dump('analyze/plain', 'SELECT id, k, left(v, 32) FROM source');
CALL t.dump('analyze/quoted', 'TABLE source');
CALL t.dump('analyze/zipped.gz', 'TABLE source');
CALL t.define('plain', 'id int, k int, v text', 'analyze/plain', $$format 'csv'$$);
CALL t.define('quoted', 'id int, k int, v text', 'analyze/quoted', $$format 'csv'$$);
CALL t.define('zipped', 'id int, k int, v text', 'analyze/zipped.gz', $$format 'csv'$$);

-- Without statistics, the estimate comes from the size of the files.
SELECT near(planned('TABLE plain'), 60000, 1.1), near(planned('TABLE zipped'), 60000, 4);

-- In a join, a sample tells what conditions keep and how many values a key has, be it sorted or not.
CALL t.dump('analyze/lines', 'SELECT i / 4, i * 19 % 500, i % 50, md5(i::text) FROM generate_series(400000, 459999) i');
CALL t.dump('analyze/kinds', 'SELECT i * 19 % 500, i % 50, i % 10 FROM generate_series(1, 500) i');
CALL t.define('lines', 'ticket int, kind int, size int, note text', 'analyze/lines', $$format 'csv'$$);
CALL t.define('kinds', 'kind int, size int, family int', 'analyze/kinds', $$format 'csv'$$);
CREATE FUNCTION joined(query text) RETURNS float8
    RETURN split_part(t.plan('SELECT FROM ' || query, 'Plan Rows', analyzed => false), ',', 1)::float8;
SELECT near(joined('lines JOIN kinds USING (kind) WHERE family < 2 AND left(note, 1) < ''4'''), 3000, 1.3),
       near(joined('lines a JOIN lines b USING (ticket)'), 240000, 1.3),
       near(joined('lines JOIN kinds USING (kind, size)'), 60000, 1.3),
       near(joined('quoted JOIN kinds ON k = kind WHERE id % 5 < 2'), 18000, 1.3),
       near(joined('zipped JOIN kinds ON k = kind WHERE id % 5 < 2'), 18000, 4);

-- It raises no error, runs no function of a user's, and shows nothing to a role that may not read the table.
CREATE FUNCTION loud(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE 'ran'; RETURN 1; END $$;
CALL t.define('mistyped', 'ticket int, kind int, size int, note int', 'analyze/lines', $$format 'csv'$$);
SELECT joined('lines JOIN kinds USING (kind) WHERE 1 / family = 1') > 0,
       joined('lines JOIN kinds USING (kind) WHERE loud(family) = 1') > 0,
       joined('mistyped JOIN kinds USING (kind) WHERE note = 1') > 0;
CREATE VIEW hidden AS SELECT family FROM lines JOIN kinds USING (kind);
CREATE ROLE regress_hive_sampler;
GRANT USAGE ON SCHEMA scratch, t TO regress_hive_sampler;
GRANT SELECT ON hidden TO regress_hive_sampler;
SELECT joined('hidden WHERE family < 7') = joined('hidden WHERE family < 9') AS alike;
SET ROLE regress_hive_sampler;
SELECT joined('hidden WHERE family < 7') = joined('hidden WHERE family < 9') AS alike;
RESET ROLE;
DROP OWNED BY regress_hive_sampler;
DROP ROLE regress_hive_sampler;

-- Tables this small are read whole, so their counts are exact.
ANALYZE plain, quoted, zipped;
SELECT counted('plain'), counted('quoted'), counted('zipped');
SELECT tablename, near(null_frac, 0.25, 1.1), n_distinct
FROM pg_stats WHERE schemaname = 'scratch' AND attname = 'k' ORDER BY 1;
SELECT near(planned('SELECT FROM quoted WHERE id <= 106000'), 6000, 1.2),
       near(planned('SELECT FROM zipped WHERE k = 1'), 15000, 1.2);

-- Rows that are in order in the file are known to be.
SELECT tablename, near(correlation, 1, 1.01)
FROM pg_stats WHERE schemaname = 'scratch' AND attname = 'id' ORDER BY 1;

-- A small target reads only some splits, which may start inside quotes, or the start of a stream.
SET default_statistics_target = 1;
ANALYZE plain, quoted, zipped;
SELECT near(counted('plain'), 60000, 1.1), near(counted('quoted'), 60000, 1.1), near(counted('zipped'), 60000, 1.2);
RESET default_statistics_target;

-- The estimate follows the files as they grow.
CALL t.run('cat analyze/plain analyze/plain > analyze/twice && mv analyze/twice analyze/plain');
SELECT near(planned('TABLE plain'), 120000, 1.1);

-- Keys and virtual columns get statistics, and pruning shows in the estimate.
CALL t.run('cd analyze && for p in 1 2 3 4; do mkdir -p parts/p=$p && ln quoted parts/p=$p; done');
CALL t.define('parts', $$id int, gone int, k int, v text, p int, f text OPTIONS (virtual 'file_name')$$,
              'analyze/parts', $$format 'csv', partitioned_by 'p'$$);
ALTER FOREIGN TABLE parts DROP COLUMN gone;
ANALYZE parts;
SELECT attname, n_distinct FROM pg_stats WHERE tablename = 'parts' AND attname IN ('p', 'f') ORDER BY 1;
SELECT near(planned('TABLE parts'), 240000, 1.1), near(planned('SELECT FROM parts WHERE p = 2'), 60000, 1.1);

-- No files, an empty file, and three rows.
CALL t.run('mkdir analyze/small');
CALL t.define('small', 'a int', 'analyze/small');
ANALYZE small;
SELECT counted('small');
CALL t.put('analyze/small/empty', '');
ANALYZE small;
SELECT counted('small');
CALL t.put('analyze/small/three', E'1\n2\n3\n');
ANALYZE small;
SELECT counted('small'), planned('TABLE small');

-- As a child of another table.
CREATE TABLE parent (a int);
ALTER FOREIGN TABLE small INHERIT parent;
ANALYZE parent;
SELECT histogram_bounds FROM pg_stats WHERE schemaname = 'scratch' AND tablename = 'parent';

-- Bad input stops ANALYZE as it does a query.
CALL t.put('analyze/small/wrong', E'1\nx\n');
SELECT t.error('ANALYZE small') LIMIT 1;

DROP SCHEMA scratch CASCADE;
