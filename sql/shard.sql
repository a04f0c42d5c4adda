-- The option "shard", and a coordinator whose three servers are this one.
CREATE TABLE orders_heap AS
SELECT i AS id, (i * 7 % 11)::smallint AS small, i * 1000000007::bigint AS big,
       (i % 97 * 1.25)::numeric(8, 2) AS price, nullif(i % 13, 0) / 4.0::float8 AS weight,
       (i % 5)::real AS rate, make_interval(mins => i % 50) AS delay, i % 3 = 0 AS paid,
       (ARRAY['Oslo', 'bern', 'Łódź', NULL])[i % 4 + 1] AS city, i % 6 AS day
FROM generate_series(1, 6000) i;
DO $$
BEGIN
    FOR file IN 0..23 LOOP
        CALL t.dump(format('shard/orders/day=%s/part%s', file % 6, file / 6),
                    'SELECT id, small, big, price, weight, rate, delay, paid, city FROM orders_heap'
                    ' WHERE id % 24 = ' || file);
    END LOOP;
END $$;
\set columns 'id int, small smallint, big bigint, price numeric(8,2), weight float8, rate real, delay interval, paid boolean, city text, day int'
CALL t.define('orders', :'columns', 'shard/orders', $$format 'csv', partitioned_by 'day'$$);
CALL t.define('one', :'columns', 'shard/orders', $$format 'csv', partitioned_by 'day', shard '1/3'$$);
CALL t.define('two', :'columns', 'shard/orders', $$format 'csv', partitioned_by 'day', shard '2/3'$$);
CALL t.define('three', :'columns', 'shard/orders', $$format 'csv', partitioned_by 'day', shard '3/3'$$);

-- The shares are disjoint and whole.  Which file is whose must never change.
SELECT t.outcome('TABLE one UNION ALL TABLE two UNION ALL TABLE three') = t.outcome('TABLE orders_heap')
    AS whole;
SELECT share, string_agg(right(file, 7), ' ' ORDER BY file)
FROM unnest('{one,two,three}'::regclass[]) AS share, hive.files(share) GROUP BY 1 ORDER BY 1;
SELECT sum(files) FROM hive.partitions('one');

-- A file keeps its share when others come, when they are pruned, and at another location.
CALL t.run('cp -r shard/orders shard/copy && cp shard/orders/day=0/part0 shard/copy/day=0/more');
CALL t.define('zero', :'columns', 'shard/copy', $$format 'csv', partitioned_by 'day', shard '0/3'$$);
SELECT t.outcome('SELECT * FROM zero WHERE day > 0') = t.outcome('SELECT * FROM three WHERE day + 0 * id > 0')
    AS stable;

SELECT t.error(format('ALTER FOREIGN TABLE one OPTIONS (SET shard %L)', value))
FROM unnest('{4/3,1/0,1,-1/3,1/3x}'::text[]) AS value;
SELECT t.error('TRUNCATE one');

-- The removal of another share's file is noticed too.
CREATE FUNCTION remove_once() RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    victim text := (SELECT min(replace(file, '/orders/', '/copy/')) FROM hive.files('one'));
BEGIN
    CALL t.run(format('rm %L', victim));
    RETURN 1;
END $$;
SELECT t.error('SELECT count(*) + remove_once() FROM zero');

CREATE EXTENSION postgres_fdw;
\set ECHO none
SELECT format('CREATE SERVER %I FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host %L, port %L, dbname %L, options %L)',
              name, split_part(current_setting('unix_socket_directories'), ',', 1), current_setting('port'),
              current_database(), '-c min_parallel_table_scan_size=0 -c parallel_setup_cost=0 -c parallel_tuple_cost=0'),
       format('CREATE USER MAPPING FOR CURRENT_USER SERVER %I', name)
FROM unnest('{a,b,c}'::text[]) AS name \gexec
\set ECHO all
SELECT hive.distribute('spread', 'orders', '{a,b,c}');
SELECT share_name, options ->> 'shard' FROM hive.shares ORDER BY 1;

-- A session's first statement too sends groups, and asks all the servers at once.
\c
SELECT regexp_count(t.plan('SELECT city, count(*), avg(price) FROM spread WHERE day > 1 GROUP BY 1',
                           'Relations', false), 'Aggregate on');
SELECT t.plan('SELECT count(*) FROM spread', 'Async Capable', false);

CREATE FUNCTION ask(query text, OUT agrees boolean, OUT lines int, OUT sends_groups boolean)
LANGUAGE sql AS $$
SELECT t.outcome(replace(query, 'THEM', 'spread')) = t.outcome(replace(query, 'THEM', 'orders_heap'))
           AND t.outcome(replace(query, 'THEM', 'spread'))::text !~ 'error',
       cardinality(t.outcome(replace(query, 'THEM', 'spread'))),
       coalesce(t.plan(replace(query, 'THEM', 'spread'), 'Relations', false) ~ 'Aggregate on', false)
$$;
SELECT left(query, 60) AS query, ask.* FROM unnest(ARRAY[
    'SELECT count(*), count(city), sum(id), sum(small), sum(big), sum(price), sum(weight), sum(rate), sum(delay) FROM THEM',
    'SELECT city, avg(id), avg(small), avg(big), avg(price), avg(weight), avg(rate), avg(delay) FROM THEM GROUP BY 1',
    'SELECT day, min(city), max(city), min(price), max(delay), bool_or(paid), bit_xor(id) FROM THEM GROUP BY 1',
    'SELECT count(*), sum(id), avg(id), min(id) FROM THEM WHERE id < 0',
    'SELECT day FROM THEM WHERE id < 0 GROUP BY 1',
    'SELECT day % 2, city, 7, sum(price) / count(*) FROM THEM GROUP BY 1, 2, 3 HAVING max(id) > 5997',
    'SELECT city, count(*) FILTER (WHERE paid), avg(price) FILTER (WHERE day = 9) FROM THEM GROUP BY 1',
    'SELECT day, count(DISTINCT city), sum(DISTINCT small), count(*), avg(id) FROM THEM GROUP BY 1',
    'SELECT day, rank() OVER (ORDER BY sum(id)) FROM THEM GROUP BY 1 ORDER BY 2 DESC LIMIT 2',
    'SELECT sum(id) FROM THEM WHERE day = (SELECT max(day) FROM orders_heap)',
    'SELECT d, (SELECT sum(id) FROM THEM WHERE day = d) FROM generate_series(1, 3) d',
    'SELECT * FROM (SELECT day, count(*) n FROM THEM GROUP BY 1) a JOIN orders_heap h ON h.id = a.day',
    'SELECT city FROM THEM GROUP BY 1',
    'SELECT city, stddev(id) FROM THEM GROUP BY 1',
    'SELECT city, day, sum(id) FROM THEM GROUP BY ROLLUP (1, 2)',
    'SELECT * FROM THEM WHERE id % 100 = 0']) AS query, ask(query);

-- To estimate a condition, the planner runs its stable functions, whose queries are planned meanwhile.
CREATE TABLE days (day int) PARTITION BY RANGE (day);
CREATE TABLE early_days PARTITION OF days FOR VALUES FROM (0) TO (3);
CREATE TABLE late_days PARTITION OF days DEFAULT;
INSERT INTO days VALUES (1), (4), (4);
CREATE FUNCTION commonest_day() RETURNS int LANGUAGE sql STABLE
    AS 'SELECT day FROM days GROUP BY day ORDER BY count(*) DESC LIMIT 1';
CREATE FUNCTION last_day() RETURNS int LANGUAGE sql STABLE AS 'SELECT max(day) FROM spread';
SELECT count(*), min(day) FROM spread WHERE id <= 12 AND day = commonest_day();
SELECT count(*), min(day) FROM spread WHERE id <= 12 AND day = last_day();
DROP FUNCTION commonest_day, last_day;
DROP TABLE days;

PREPARE by_day(int) AS SELECT count(*), avg(id) FROM spread WHERE day = $1;
SET plan_cache_mode = force_generic_plan;
EXECUTE by_day(1);
EXECUTE by_day(2);
RESET plan_cache_mode;

-- A server's cursor has workers, in its first statement too.  The function is false only in those.
CREATE FUNCTION in_leader(int, int) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE
    AS 'BEGIN RETURN pg_backend_pid() = $2; END';
\c
SET parallel_leader_participation = off;
CALL t.use_workers(2);
SELECT pg_backend_pid() AS leader \gset
BEGIN;
DECLARE groups CURSOR FOR
    SELECT hive_shard, paid, bool_or(in_leader(id, :leader)) FROM spread_1_of_3 GROUP BY 1, 2 ORDER BY 2;
FETCH 1 FROM groups;
FETCH 5 FROM groups;
COMMIT;
\c

-- A commit between the statement's start and its servers' is noticed; a later one is not seen.
CREATE FUNCTION commit_a_row() RETURNS int LANGUAGE plpgsql AS $$
BEGIN
    CALL t.run(format('psql -Xq -h %L -p %s -U %I -d %I -c "INSERT INTO orders (id, day) VALUES (0, 9)"',
                      split_part(current_setting('unix_socket_directories'), ',', 1),
                      current_setting('port'), current_user, current_database()));
    RETURN 0;
END $$;
SELECT t.error('SELECT commit_a_row() UNION ALL SELECT count(*) FROM spread');
SELECT t.error('SELECT commit_a_row() UNION ALL (SELECT id FROM spread LIMIT 1)');
SELECT count(*) FROM (SELECT CASE WHEN id = 1 THEN commit_a_row() END FROM spread OFFSET 0) rows;
SELECT count(*) FROM spread;
SELECT t.error('SELECT CASE WHEN id = 1 THEN commit_a_row() END FROM spread UNION ALL SELECT 0 FROM spread');
SELECT hive.drop_partition('orders', '{"day": 9}', purge => true);

-- A server that is down is an error.  The table can be spread again without it, and keeps its grants.
GRANT SELECT ON spread TO PUBLIC;
ALTER SERVER c OPTIONS (SET port '1');
SELECT t.outcome('SELECT count(*) FROM spread'), t.outcome('SELECT count(*) FROM (TABLE spread OFFSET 0) rows');
SELECT hive.distribute('spread', 'orders', '{a,b}');
SELECT count(*), has_table_privilege('public', 'spread', 'SELECT') FROM spread;

SELECT t.error($$SELECT hive.distribute('other', 'orders', '{hive}')$$);
SELECT t.error($$SELECT hive.distribute('other', 'one', '{a}')$$);
SELECT t.error($$SELECT hive.distribute('other', 'orders', '{}')$$);
SELECT t.error($$SELECT hive.distribute('orders', 'orders', '{a}')$$);
SELECT t.error($$SELECT hive.undistribute('orders')$$);

-- Names stay names, and the view gives nobody a privilege.
SELECT hive.distribute('"a ""b"" %s''"', 'orders', '{a}');
SELECT count(*) FROM "a ""b"" %s'";
SELECT hive.undistribute('"a ""b"" %s''"');
CREATE ROLE regress_sharer;
CREATE TABLE request AS SELECT * FROM hive.shares WHERE share_name = 'spread_1_of_2';
UPDATE request SET share_name = 'mine';
GRANT SELECT ON request TO regress_sharer;
GRANT CREATE ON SCHEMA public TO regress_sharer;
SET ROLE regress_sharer;
SELECT t.error('INSERT INTO hive.shares TABLE request') LIMIT 1;
SELECT count(*) FROM hive.shares;
RESET ROLE;
UPDATE request SET text_order = 'LATIN1 c';
SELECT t.error('INSERT INTO hive.shares TABLE request') LIMIT 1;

SELECT hive.undistribute('spread');
DELETE FROM hive.shares RETURNING share_name;
SELECT count(*) FROM orders;

SET client_min_messages = warning;
DROP OWNED BY regress_sharer;
DROP ROLE regress_sharer;
DROP EXTENSION postgres_fdw CASCADE;
DROP FOREIGN TABLE orders, one, two, three, zero;
DROP TABLE orders_heap, request;
DROP FUNCTION ask, commit_a_row, remove_once, in_leader;
