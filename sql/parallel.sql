-- Scans by several processes.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql

CREATE TABLE heap AS
    SELECT i AS id, i % 5 AS k, md5(i::text) AS plain, E'"\n' || i || E',\r\n' || repeat('x', i % 40) AS quoted
    FROM generate_series(1, 100000) i;
CALL t.dump('parallel/plain', 'SELECT id, k, plain FROM heap');
CALL t.dump('parallel/plain.gz', 'SELECT id, k, plain FROM heap');
CALL t.dump('parallel/quoted', 'SELECT id, k, quoted FROM heap');
CALL t.dump('parallel/quoted.gz', 'SELECT id, k, quoted FROM heap');
CALL t.run($$cd parallel && cp quoted.gz disguised && for k in 0 1 2 3 4; do mkdir -p parts/p=$k &&
    grep ",$k," plain | split -l 500 - parts/p=$k/; done && gzip parts/p=1/*$$);
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{plain,plain.gz,quoted,quoted.gz,disguised}'::text[] LOOP
        CALL t.define(replace(name, '.', '_'), 'id int, k int, v text', 'parallel/' || name, 'format ''csv''');
    END LOOP;
END $$;
CALL t.define('parts', 'id int, k int, v text, p int', 'parallel/parts', $$format 'csv', partitioned_by 'p'$$);

-- For each table: the workers launched, and whether its rows are the heap's.
CREATE VIEW verdict AS
    SELECT name, t.plan('SELECT id FROM ' || name || ' WHERE k = 9', 'Workers Launched') AS workers,
           t.outcome(format('SELECT count(*), sum(hashtext(id || v)) FROM %s', name)) = expected AS same
    FROM (VALUES ('plain', 'plain'), ('plain_gz', 'plain'), ('parts', 'plain'), ('quoted', 'quoted'),
                 ('quoted_gz', 'quoted'), ('disguised', 'quoted')) tables(name, source),
         t.outcome(format('SELECT count(*), sum(hashtext(id || %s)) FROM heap', source)) expected;
CALL t.use_workers(3);
TABLE verdict;
SET parallel_leader_participation = off;
TABLE verdict;

-- With no worker to be had, the leader does it all.
SET max_parallel_workers = 0;
TABLE verdict;
RESET max_parallel_workers;
RESET parallel_leader_participation;

-- Each file and byte is counted once, and pruning holds.
SELECT t.plan('TABLE quoted', 'Files Read'), t.plan('TABLE quoted', 'Bytes Read')::int = size
FROM pg_stat_file(t.path('parallel/quoted'));
SELECT t.plan('TABLE quoted_gz', 'Files Read'), t.plan('TABLE quoted_gz', 'Bytes Read')::int = size
FROM pg_stat_file(t.path('parallel/quoted.gz'));
SELECT t.plan(query, 'Workers Launched'), t.plan(query, 'Files Read'), t.outcome(query)
FROM format('SELECT count(*), min(k), max(k) FROM parts WHERE p = (SELECT 1)') query;

-- Rows that go through the Gather, all of them or the first few.
CREATE TABLE copied AS TABLE quoted_gz;
SELECT count(*), count(DISTINCT id), bool_and(v = quoted) FROM copied JOIN heap USING (id);
SELECT t.plan(query, 'Workers Launched'), cardinality(t.outcome(query))
FROM format('SELECT v FROM quoted_gz WHERE id %% 1000 = 0 LIMIT 60') query;

-- A Gather that is scanned again starts afresh, also after it was cut short.  Three runs by four
-- processes are 12 loops.
SET enable_material = off;
SET enable_hashjoin = off;
SET enable_memoize = off;
SELECT t.plan(query, 'Actual Loops') LIKE '%12%', t.outcome(query)
FROM unnest('{quoted,quoted_gz,parts}'::text[]) name,
     format('SELECT g, n FROM (SELECT count(*) AS n FROM %s WHERE k = 1) c
             RIGHT JOIN generate_series(1, 3) g ON true', name) query;
SELECT t.outcome('SELECT g, count(id) FROM (SELECT id FROM quoted_gz WHERE id % 1000 = 0 LIMIT 30) c
                  RIGHT JOIN generate_series(1, 3) g ON true GROUP BY g');
RESET enable_material;
RESET enable_hashjoin;
RESET enable_memoize;

-- Under a parallel join and a parallel append.
SELECT count(*) FROM plain_gz a JOIN quoted_gz b USING (id) WHERE a.k = 2;
SELECT count(*), sum(id) FROM (TABLE plain_gz UNION ALL TABLE quoted UNION ALL TABLE quoted_gz) u;

-- A worker's error has its place, also in rows that another process inflated.
CALL t.run('cd parallel && { cat quoted; echo x,1,y; cat quoted; } | gzip -1 > quoted.gz');
SET parallel_leader_participation = off;
SELECT t.error('CREATE TABLE failed AS SELECT sum(id) FROM quoted_gz');
CALL t.run('truncate -s -1000 parallel/plain.gz');
SELECT t.error('CREATE TABLE failed AS SELECT sum(id) FROM plain_gz') LIMIT 1;

-- Rows of up to several splits, with a doubled quote far from both ends of some fields.
CREATE TABLE wide AS
    SELECT i AS id, repeat('a', i * i * 7919 % 300000) || repeat(E'"\n', i % 3) || repeat('b', i * 104729 % 200000) AS v
    FROM generate_series(1, 60) i;
CALL t.dump('parallel/wide', 'TABLE wide');
CALL t.define('wide_rows', 'id int, v text', 'parallel/wide', $$format 'csv'$$);
RESET hive_fdw.split_size;
SELECT count(*), sum(hashtext(id || v)) = (SELECT sum(hashtext(id || v)) FROM wide) AS same FROM wide_rows;

DROP SCHEMA scratch CASCADE;
