-- Rows that are printed on batches have the bytes that PostgreSQL gives a heap table's.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
RESET hive_fdw.vectorize;
SELECT setseed(0.25);

CREATE FUNCTION twins.any(choices anyarray) RETURNS anyelement LANGUAGE sql
    AS 'SELECT choices[1 + floor(random() * (cardinality(choices) + 1))]';
CREATE DOMAIN twins.word AS text;
CREATE TYPE twins.mood AS ENUM ('glad', 'so, "so"');
CALL twins.make('odd', 'id int, b bool, s int2, l int8, r real, f float8, n numeric, d date,
                        ts timestamp, tz timestamptz, x text, plain text, c char(4), w twins.word,
                        i interval, y bytea, a text[], j jsonb, m twins.mood', $$
    SELECT id, twins.any('{t,f}'::bool[]), twins.any('{0,-32768,32767}'::int2[]),
           twins.any(ARRAY[-9223372036854775808, (random() * 1e18)::int8, -id]),
           twins.any(ARRAY['NaN', '-0', '-inf', 1e6, 100000, random(), id]::real[]),
           twins.any(ARRAY['NaN', '-0', 'inf', 0, 1e-3, 1e-4, 1e-5, 1e7, 1e15, 10.5, -100, random(),
                           round((random() * 10 ^ (id % 9))::numeric, id % 10)]::float8[]),
           twins.any(ARRAY['NaN', '-inf', 0.00, -0.05, 1e30, round(random()::numeric * id, id % 22)]),
           twins.any(ARRAY['infinity', '0044-03-15 BC', '10000-01-01', DATE '0001-01-01' + id * 500]),
           twins.any(ARRAY['-infinity', '0001-01-01 BC', '2000-01-01 00:00:00.12',
                           TIMESTAMP '1999-01-01' + random() * INTERVAL '900 days']),
           twins.any(ARRAY['infinity', '0001-01-01 00:00+00', '9999-12-31 23:00+00',
                           '2024-03-10 06:59:59.999999+00', '1999-04-04 06:59:59.5+00',
                           TIMESTAMPTZ '1850-01-01 00:00+00' + random() * INTERVAL '99999 days']),
           twins.any(ARRAY['', '\.', '\N', 'NULL', 'a,b', 'é|ü', '"', E'\b\t\n\013\f\r\\\001', '''',
                           repeat('long ', 9) || E'\n', repeat('"', CASE id WHEN 77 THEN 40000 END)]),
           'row ' || id, twins.any('{"",ab}'::text[]), twins.any('{"",x}'::text[]),
           id * INTERVAL '7 hours', twins.any(ARRAY['', '\x000a5c']::bytea[]), ARRAY['a b', NULL],
           '{"k": "\n"}', twins.any(enum_range(NULL::twins.mood))
    FROM generate_series(1, 3000) AS id $$);

-- A cheap plan is left to PostgreSQL.
SET client_min_messages = debug1;
COPY (SELECT id FROM file.odd LIMIT 1) TO '/dev/null';
SET seq_page_cost = 1000;
SET max_parallel_workers_per_gather = 0;
COPY (SELECT id FROM file.odd) TO '/dev/null';
SELECT id FROM file.odd \g /dev/null
RESET client_min_messages;

-- Copies each query's rows from both tables, and names those whose files or counts differ.
CREATE FUNCTION twins.copy(queries text, option_lists text, is_ordered boolean DEFAULT true)
RETURNS SETOF text LANGUAGE plpgsql SET search_path = twins AS $$
DECLARE
    query text;
    options text;
    side text;
    count bigint;
    counts bigint[];
    total bigint := 0;
BEGIN
    FOR query, options IN SELECT * FROM list(queries) AS q, list(option_lists) AS o LOOP
        counts := '{}';
        FOREACH side IN ARRAY ARRAY['heap', 'file'] LOOP
            PERFORM set_config('search_path', side || ', twins', true);
            EXECUTE format('COPY (%s) TO %L (%s)', query, t.path('twins/' || side), options);
            GET DIAGNOSTICS count = ROW_COUNT;
            counts := counts || count;
        END LOOP;
        IF NOT is_ordered THEN
            CALL t.run('cd twins && LC_ALL=C sort -o heap heap && LC_ALL=C sort -o file file');
        END IF;
        IF counts[1] <> counts[2] OR pg_read_binary_file(t.path('twins/heap')) <>
                                     pg_read_binary_file(t.path('twins/file')) THEN
            RETURN NEXT format('WRONG %s (%s)', query, options);
        END IF;
        total := total + count;
    END LOOP;
    RETURN NEXT total || ' rows';
END $$;

SELECT twins.copy('TABLE odd; SELECT x FROM odd', $$
    FORMAT text; FORMAT binary; FORMAT csv, HEADER; DELIMITER '-', NULL ''; DELIMITER E'\001';
    FORMAT csv, DELIMITER '.', NULL '0'; FORMAT csv, QUOTE '''', ESCAPE '\', NULL 'NULL';
    FORMAT csv, FORCE_QUOTE *; FORMAT csv, FORCE_QUOTE (x), DELIMITER '|';
    FORMAT csv, ENCODING 'LATIN1' $$);

-- Expressions, rows from PostgreSQL's nodes, a hidden sort key, few rows and none.
SELECT twins.copy($$
    SELECT id + 1, upper(x), NULL::int, 'same', md5(plain), (id, x) FROM odd WHERE id % 3 = 0;
    SELECT x, n, tz FROM odd ORDER BY -id; TABLE odd LIMIT 1500; SELECT x FROM odd WHERE id = 9;
    SELECT x FROM odd WHERE id < 0; SELECT FROM odd $$, 'FORMAT text; FORMAT binary');

-- The session's settings hold.
SET DateStyle = ISO;
SELECT zone, twins.copy('SELECT d, ts, tz FROM odd', 'FORMAT text')
FROM unnest('{UTC,America/New_York,Asia/Kathmandu,America/St_Johns,<+20>-20}'::text[]) AS zone
WHERE set_config('TimeZone', zone, true) <> '';
SET DateStyle = German;
SET extra_float_digits = 0;
SET bytea_output = escape;
SET IntervalStyle = iso_8601;
SELECT twins.copy('TABLE odd', 'FORMAT text');
SET DateStyle = ISO;
RESET extra_float_digits;

-- A new table gets the tuples that PostgreSQL would form, and in the same places if it is serial.
CREATE FUNCTION twins.create(queries text, is_ordered boolean DEFAULT true)
RETURNS SETOF text LANGUAGE plpgsql SET search_path = twins AS $$
DECLARE
    query text;
    side text;
    count bigint;
    digest text;
    digests text[];
BEGIN
    FOR query IN SELECT * FROM list(queries) LOOP
        digests := '{}';
        FOREACH side IN ARRAY ARRAY['heap', 'file'] LOOP
            PERFORM set_config('search_path', side || ', twins', true);
            EXECUTE 'CREATE TABLE made AS ' || query;
            GET DIAGNOSTICS count = ROW_COUNT;
            SELECT md5(string_agg(line, '' ORDER BY line)) INTO digest
            FROM (SELECT concat(CASE WHEN is_ordered THEN ctid END, made)
                  FROM made) AS lines (line);
            digests := digests || concat(count, digest);
            DROP TABLE made;
        END LOOP;
        RETURN NEXT CASE WHEN digests[1] = digests[2] THEN count || ' rows' ELSE 'WRONG ' || query END;
    END LOOP;
END $$;

SELECT twins.create($$
    TABLE odd; SELECT id + 1, upper(x), NULL::int, repeat(plain, id) FROM odd WHERE id % 3 = 0;
    SELECT x, n, tz FROM odd ORDER BY -id; SELECT b FROM odd; SELECT x FROM odd WHERE id = 9;
    SELECT x FROM odd WHERE id < 0; SELECT FROM odd $$);

-- So does a materialized view.  Only rows that are frozen many at a time mark their pages.
CREATE MATERIALIZED VIEW twins.kept AS SELECT id, n, x FROM file.odd WITH NO DATA;
REFRESH MATERIALIZED VIEW twins.kept;
ANALYZE twins.kept;
SELECT relallvisible > 0 AS is_marked FROM pg_class WHERE oid = 'twins.kept'::regclass;
(TABLE twins.kept EXCEPT ALL SELECT id, n, x FROM heap.odd)
UNION ALL (SELECT id, n, x FROM heap.odd EXCEPT ALL TABLE twins.kept);

-- To the client, as messages of rows and of COPY.
\getenv results PG_ABS_BUILDDIR
\cd :results/results
\pset format unaligned
\pset null (null)
\set rows 'SELECT id, b, l, f, n, d, tz, x, a'
:rows FROM heap.odd \g send.heap
:rows FROM file.odd \g send.file
\echo :ROW_COUNT
\! cmp send.heap send.file
\copy (TABLE heap.odd) TO send.heap (FORMAT binary)
\copy (TABLE file.odd) TO send.file (FORMAT binary)
\echo :ROW_COUNT
\! cmp send.heap send.file
\copy (TABLE heap.odd) TO send.heap (FORMAT csv, HEADER)
\copy (TABLE file.odd) TO send.file (FORMAT csv, HEADER)
\! cmp send.heap send.file
\encoding LATIN1
:rows FROM heap.odd \g send.heap
:rows FROM file.odd \g send.file
\encoding UTF8
\! cmp send.heap send.file

-- The processes of a bare scan take turns, so its order holds.
CALL t.dump('twins/parts/2.csv', 'SELECT id, x FROM heap.odd WHERE id <= 5');
CALL t.dump('twins/parts/3.csv', 'SELECT id, x FROM heap.odd WHERE id > 5');
CALL t.dump('twins/packed.csv.gz', 'SELECT id, x FROM heap.odd');
CALL t.define('file.parts', 'id int, x text', 'twins/parts', $$format 'csv'$$);
CALL t.define('file.packed', 'id int, x text', 'twins/packed.csv.gz', $$format 'csv'$$);
CREATE VIEW heap.parts AS SELECT id, x FROM heap.odd;
CREATE VIEW heap.packed AS TABLE heap.parts;
CALL t.use_workers(2);
SET parallel_tuple_cost = 1000;
SET hive_fdw.split_size = '4kB';
SET client_min_messages = debug1;
COPY (SELECT id FROM file.odd) TO '/dev/null';
RESET client_min_messages;
SELECT leader, twins.copy('SELECT id, f, x FROM odd WHERE id % 700 > 200; TABLE parts; TABLE packed', 'FORMAT csv')
FROM unnest('{on,off}'::text[]) AS leader WHERE set_config('parallel_leader_participation', leader, true) <> '';
SELECT twins.create('SELECT id, f, n, x FROM odd WHERE id % 700 > 200; TABLE parts');

-- Workers print for themselves, unless a type is not built in.
CALL t.use_workers(2);
SET hive_fdw.split_size = '16kB';
SET client_min_messages = debug1;
SELECT id FROM file.odd \g /dev/null
SELECT (id, id) FROM file.odd \g /dev/null
RESET client_min_messages;
:rows FROM heap.odd \g |LC_ALL=C sort > send.heap
:rows FROM file.odd \g |LC_ALL=C sort > send.file
\echo :ROW_COUNT
\! cmp send.heap send.file && rm send.heap send.file
SET parallel_leader_participation = off;
SELECT twins.copy($$
    TABLE odd; SELECT id, r, f, n, tz, x, y FROM odd; SELECT d, count(*) FROM odd GROUP BY d;
    SELECT id, x FROM odd WHERE id > (SELECT avg(id) FROM odd) $$,
    $$FORMAT text, NULL '1 "(<>'; FORMAT csv$$, is_ordered => false);
SELECT twins.create('SELECT id, r, n, x, y FROM odd; SELECT d, count(*) FROM odd GROUP BY d', is_ordered => false);

SELECT t.error($$COPY (TABLE file.odd) TO '/dev/full'$$);
SELECT t.error($$COPY (SELECT 1 / (id - 2000) FROM file.odd) TO '/dev/null'$$);
SELECT t.error($$CREATE TABLE twins.made AS SELECT 1 / (id - 2000) FROM file.odd$$);
CALL twins.drop();
