-- Who may write, and where a write may lead.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/changes.sql
CREATE FUNCTION outcome(statement text) RETURNS text LANGUAGE sql AS 'SELECT t.error(statement) LIMIT 1';

CREATE ROLE regress_owner IN ROLE pg_read_server_files;
CREATE ROLE regress_user;
CALL t.put('safety/table/k=1/a', E'1\n');
CALL t.define('target', 'n int, k int', 'safety/table', $$partitioned_by 'k'$$);
ALTER TABLE target OWNER TO regress_owner;
CREATE VIEW attempts AS SELECT name, outcome(statement) FROM (VALUES
    ('insert', 'INSERT INTO target VALUES (1, 2)'),
    ('append', $$SELECT hive.insert('target', 'SELECT 1, 2')$$),
    ('overwrite', $$SELECT hive.insert('target', 'SELECT 1, 2', true)$$),
    ('hide', $$SELECT hive.drop_partition('target', '{"k": 2}')$$),
    ('add', $$SELECT hive.add_partition('target', '{"k": 3}')$$),
    ('export', format('SELECT hive.export(''SELECT 1'', %L)', t.path('safety/export')))) AS cases(name, statement);
GRANT SELECT ON attempts TO PUBLIC;

-- The owner needs pg_write_server_files, whoever writes.
SELECT outcome('TRUNCATE target');
SET ROLE regress_owner;
TABLE attempts;
RESET ROLE;
GRANT pg_write_server_files TO regress_owner;
GRANT INSERT ON target TO regress_user;
SET ROLE regress_user;
TABLE attempts;
CREATE FOREIGN TABLE own (n int, k int) SERVER hive OPTIONS (partitioned_by 'k');
RESET ROLE;
GRANT TRUNCATE ON target TO regress_user;
GRANT USAGE ON FOREIGN SERVER hive TO regress_user;
SET ROLE regress_user;
SELECT * FROM attempts WHERE name = 'overwrite';
CREATE FOREIGN TABLE own (n int, k int) SERVER hive OPTIONS (partitioned_by 'k');
SELECT outcome($$SELECT hive.add_partition('own', '{"k": 1}', t.path('safety/table/k=1'))$$);
SELECT outcome(format('ALTER FOREIGN TABLE own OPTIONS (partition_locations %L)',
                      jsonb_build_object('k=1', t.path('safety/table/k=1'))));
RESET ROLE;
ALTER FOREIGN TABLE target OPTIONS (updatable 'false');
SELECT outcome('TRUNCATE target');
ALTER FOREIGN TABLE target OPTIONS (DROP updatable);

-- A link below the location is never followed: it is removed as a file is, or the write is refused.
CALL t.run('cd safety && mkdir outside && echo 9 > outside/a && ln -s ../outside table/k=9 '
           '&& ln -s ../../outside/a table/k=1/link && ln -s nowhere table/k=8');
SELECT outcome('INSERT INTO target VALUES (1, 9)'), outcome('INSERT INTO target VALUES (1, 8)');
BEGIN;
INSERT INTO target VALUES (1, 7);
CALL t.run('ln -s ../outside safety/table/k=7');
\set VERBOSITY sqlstate
COMMIT;
\set VERBOSITY default
TRUNCATE target;
SELECT tree('safety/outside'), tree('safety/table');
CALL t.run('cd safety && mkdir planted && ln -s ../outside planted/.hive_fdw && ln -s table alias');
CALL t.define('planted', 'n int', 'safety/planted');
SELECT outcome('INSERT INTO planted VALUES (1)');

-- The location itself may be one.
CALL t.define('alias', 'n int, k int', 'safety/alias', $$partitioned_by 'k'$$);
INSERT INTO alias VALUES (1, 1);
SELECT rows_of('target');

-- A directory that the system takes, but with no room for a file's name, is refused before the commit.
SELECT string_agg(chr(97 + i), ', ') AS keys, string_agg(chr(97 + i) || ' text', ', ') AS columns,
       string_agg(format('repeat(''x'', %s)', (4090 - length(t.path('safety/deep')) + i) / 20 - 3), ', ') AS long
FROM generate_series(0, 19) AS i \gset
CALL t.define('deep', 'v int, ' || :'columns', 'safety/deep', format('partitioned_by %L', :'keys'));
\set VERBOSITY terse
INSERT INTO deep VALUES (1, :long);
\set VERBOSITY default
INSERT INTO deep (v) VALUES (2);
SELECT v FROM deep;

-- A file, a glob, and a path that only seems new.
CREATE FUNCTION truncate_at(location text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE FOREIGN TABLE anywhere (n int) SERVER hive OPTIONS (location %L)', location);
    location := outcome('TRUNCATE anywhere');
    DROP FOREIGN TABLE anywhere;
    RETURN location;
END $$;
CALL t.put('safety/acid/delta_1_1/bucket_0', '');
SELECT truncate_at(t.path('safety/' || name))
FROM unnest('{outside/a, out*, none/../outside, table/.hive_fdw/trash, acid}'::text[]) AS name;

-- The test server's own files.  Should a check fail, the ROLLBACK undoes the rest.
SELECT current_setting('data_directory') AS data \gset
CALL t.run(format('ln -s %L/global safety/global', :'data'));
BEGIN;
SELECT name, left(truncate_at(location), 22) FROM (VALUES
    ('data', :'data'), ('inside', :'data' || '/new'), ('above', :'data' || '/..'),
    ('link', t.path('safety/global'))) AS cases(name, location);
SELECT left(outcome(format('SELECT hive.export(''SELECT 1'', %L)', :'data' || '/new')), 22);
SELECT left(outcome(format('SELECT hive.load(''target'', %L, partition => ''{"k": 1}'', move => true)',
                           :'data' || '/PG_VERSION')), 22);
SET LOCAL hive_fdw.warehouse = :'data';
SELECT left(outcome('CREATE FOREIGN TABLE inside (n int) SERVER hive'), 22);
ROLLBACK;

-- An export replaces only an export.
CREATE FUNCTION export_after(command text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    CALL t.run('cd safety && rm -rf mixed && cp -R export mixed && cd mixed && ' || command);
    RETURN (SELECT string_agg(line, ' ') FROM
            t.error(format('SELECT hive.export(''SELECT 2'', %L)', t.path('safety/mixed'))) AS line
            WHERE line NOT LIKE 'HINT%');
END $$;
SELECT hive.export('SELECT 1 AS n, 2 AS k', t.path('safety/export'), '{"partitioned_by": "k"}');
SELECT tree('safety/export');
SELECT export_after('touch notes');
SELECT export_after('touch k=2/.hidden');
SELECT export_after('echo more >> k=2/000000_0');
SELECT export_after('mkdir empty');
SELECT export_after('mkdir .git');
SELECT export_after('rm .hive_fdw_export _SUCCESS');
SELECT export_after('true');
SELECT tree('safety/mixed');
SELECT outcome(format('SELECT hive.export(''SELECT 1'', %L)', t.path('changes/changes.db/own')));

DROP SCHEMA changes CASCADE;
DROP OWNED BY regress_user;
DROP ROLE regress_owner, regress_user;
