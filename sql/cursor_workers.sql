-- An aggregate gets workers in a cursor, in PL/pgSQL and in an INSERT, and keeps the statement's view.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
RESET hive_fdw.vectorize;
CALL t.run('mkdir -p twins/numbers');
CALL t.define('file.numbers', 'i int, k int', 'twins/numbers');
INSERT INTO file.numbers SELECT i, i % 3 FROM generate_series(1, 3000) AS i;
SET search_path = file, heap, twins;
CALL t.use_workers(2);
SET hive_fdw.split_size = '2kB';
SET parallel_leader_participation = off;

-- True in a worker.
SELECT pg_backend_pid() AS leader \gset
CREATE FUNCTION twins.pid(int) RETURNS int LANGUAGE internal STABLE PARALLEL SAFE AS 'pg_backend_pid';
CREATE VIEW totals AS SELECT k, sum(i), bool_and(pid(i) <> :leader) AS by_workers FROM numbers GROUP BY k;

BEGIN;
INSERT INTO numbers VALUES (1000000, 0);
DECLARE sums SCROLL CURSOR FOR SELECT k, sum(i), bool_and(pid(i) <> :leader) FROM numbers GROUP BY k ORDER BY k;
DECLARE held CURSOR WITH HOLD FOR SELECT * FROM totals ORDER BY k;
INSERT INTO numbers VALUES (20000000, 0);
FETCH 1 FROM sums;
CREATE TABLE heap.result (id serial, k int, total bigint, by_workers bool);
FETCH ALL FROM sums;
FETCH BACKWARD 1 FROM sums;
COMMIT;
FETCH ALL FROM held;
CLOSE held;

-- The default and the trigger could not run in parallel mode.
CREATE FUNCTION twins.note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CREATE TEMPORARY TABLE noted (); DROP TABLE noted;
    RETURN NEW;
END $$;
CREATE TRIGGER note BEFORE INSERT ON result FOR EACH ROW EXECUTE FUNCTION note();
SELECT t.plan('INSERT INTO result (k) SELECT count(*) FROM numbers', 'Custom Plan Provider', false);
INSERT INTO result (k, total, by_workers) TABLE totals;
INSERT INTO result (k, total) SELECT min(i), max(i) FROM numbers;
INSERT INTO result (k, total) SELECT -k, i FROM numbers ORDER BY i DESC LIMIT 1;
INSERT INTO result (k, total) SELECT n, (SELECT count(*) FROM numbers WHERE k = n - 7) FROM generate_series(7, 8) AS n;
INSERT INTO result (k, total) SELECT 9, i FROM numbers WHERE i = (SELECT max(i) FROM numbers WHERE k = 1);
SELECT k, total, by_workers FROM result ORDER BY k, total;

DO $$
DECLARE
    line record;
BEGIN
    FOR line IN SELECT * FROM totals ORDER BY k LOOP
        INSERT INTO result (k) VALUES (line.k);
        RAISE NOTICE '%', line;
    END LOOP;
    SELECT * INTO line FROM totals ORDER BY k;
    RAISE NOTICE 'first %, found %', line, FOUND;
    SELECT * INTO line FROM totals WHERE sum < 0;
    RAISE NOTICE 'found %', FOUND;
    SELECT * INTO STRICT line FROM totals;
EXCEPTION WHEN too_many_rows THEN
    RAISE NOTICE '%', SQLERRM;
END $$;

-- An error in a worker leaves parallel mode.
BEGIN;
SELECT t.error('INSERT INTO result (total) SELECT sum(1 / (i - 77)) FROM numbers');
INSERT INTO result (k) VALUES (1);
COMMIT;

-- Neither a query that gives rows as it reads them, nor one over ordinary tables.
EXPLAIN (COSTS OFF) DECLARE c CURSOR FOR SELECT i FROM numbers;
EXPLAIN (COSTS OFF) DECLARE c CURSOR FOR SELECT count(*) FROM result;
CALL twins.drop();
