-- What a change removes is kept for a while, and can be put back.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/changes.sql
SELECT coalesce(max(id), 0) AS before FROM hive.trash_entries \gset
CREATE VIEW entries AS SELECT id, table_name, operation, files, bytes FROM hive.trash WHERE id > :before;
CREATE FUNCTION restore_last() RETURNS bigint LANGUAGE sql AS 'SELECT hive.restore(max(id)) FROM entries';

CALL t.define('days', 'n int, day int', 'trash/days', $$partitioned_by 'day', compression 'gzip'$$);
INSERT INTO days VALUES (1, 1), (2, 2);
SELECT hive.insert('days', 'VALUES (3, 2), (3, 3)', overwrite => true);
INSERT INTO days VALUES (4, 4);

-- The partitions that were replaced become as they were, and that too can be undone.
SELECT restore_last();
SELECT rows_of('days'), tree('trash/days');
SELECT restore_last();
SELECT rows_of('days');

-- A restore is a change like any other.
TRUNCATE days;
BEGIN;
SELECT restore_last();
SELECT rows_of('days');
ROLLBACK;
SELECT rows_of('days'), tree('trash/days');
SELECT table_name, operation, files FROM entries ORDER BY id;
SELECT restore_last();
SELECT rows_of('days');
SELECT t.error('SELECT hive.restore(0)');
BEGIN;
TRUNCATE days;
SELECT t.error('SELECT restore_last()');
ROLLBACK;

-- The entries of a managed table follow it.
CREATE FOREIGN TABLE named (n int) SERVER hive;
BEGIN;
INSERT INTO named VALUES (1);
TRUNCATE named;
COMMIT;
ALTER TABLE named RENAME TO renamed;
SELECT table_name, operation, files, bytes FROM entries ORDER BY id DESC LIMIT 1;

-- Only the owner sees or restores them.
CREATE ROLE regress_stranger;
GRANT ALL ON renamed TO regress_stranger;
SELECT max(id) AS last FROM entries \gset
SET ROLE regress_stranger;
SELECT count(*) FROM hive.trash();
SELECT t.error(format('SELECT hive.restore(%s)', :last));
SELECT left(t.error('TABLE hive.trash_entries'), 5), left(t.error('SET hive_fdw.trash_retention = 0'), 5);
SET ROLE pg_write_all_data;
UPDATE hive.trash_entries SET owner = 0;
RESET ROLE;
SELECT restore_last();
SELECT rows_of('renamed');

-- A file that was moved into a table that never committed.
CALL t.put('trash/incoming', E'7\n');
BEGIN;
CREATE FOREIGN TABLE brief (n int) SERVER hive;
SELECT hive.load('brief', t.path('trash/incoming'), move => true);
DROP FOREIGN TABLE brief;
COMMIT;
SELECT restore_last();
TABLE brief;

-- An export that was replaced.
SELECT hive.export('SELECT 1', t.path('trash/export')), hive.export('SELECT 2', t.path('trash/export'));
SELECT restore_last();
SELECT t.shell(format('cat %L/*', t.path('trash/export'))), tree('trash/export');
SELECT hive.export('SELECT 3', t.path('trash/export'));

-- HiveQL's PURGE keeps nothing, unless it is rolled back.  What follows it is kept as ever.
CALL hive.exec($$create table purged (s string) partitioned by (p int); create table spared (s string);
    insert into purged partition (p = 1) values ('secret 1'); insert into purged partition (p = 2) values ('secret 2');
    insert into spared values ('secret 3')$$);
CREATE VIEW secrets AS SELECT * FROM t.shell(format('grep -rh ^secret %L | sort', t.path('changes')));
BEGIN;
CALL hive.exec('drop table purged purge');
ROLLBACK;
CALL hive.exec('alter table purged drop partition (p = 1) purge');
TABLE secrets;
CALL hive.exec('drop table purged purge; drop table spared');
TABLE secrets;
SELECT table_name FROM hive.trash WHERE table_name IN ('purged', 'spared');

-- A link comes back too, though it leads nowhere while it is in the trash.
CALL t.put('trash/beside', E'7\n');
CALL t.run('cd trash && mkdir linked && ln -s ../beside linked/link');
CALL t.define('linked', 'n int', 'trash/linked');
TRUNCATE linked;
SELECT restore_last();
SELECT rows_of('linked');
SELECT count(*) FROM hive.rm(t.path('trash/linked/link'));
SELECT restore_last();
SELECT rows_of('linked');

-- The next commit that writes deletes what has expired.
SET hive_fdw.trash_retention = 0;
SELECT count(*) FROM hive.trash;
TRUNCATE days;
SELECT count(*) FROM hive.trash_entries;
SELECT t.shell(format('find %L %L -path "*/.hive_fdw/trash/*"', t.path('trash'), t.path('changes')));
RESET hive_fdw.trash_retention;
CREATE FOREIGN TABLE emptied (n int) SERVER hive;
INSERT INTO emptied VALUES (1);
TRUNCATE emptied;
SET ROLE regress_stranger;
SELECT t.error($$SELECT hive.empty_trash('emptied')$$);
RESET ROLE;
SELECT hive.empty_trash('emptied');
SELECT count(*) FROM hive.trash WHERE table_name = 'emptied';
TRUNCATE renamed;
SELECT hive.expire_trash();
SET hive_fdw.trash_retention = 0;
SELECT hive.expire_trash();

DROP SCHEMA changes CASCADE;
DROP ROLE regress_stranger;
