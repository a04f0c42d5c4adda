-- What HiveQL repeats must not multiply: in its translation, in the planner, or in a multi-insert.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql
SELECT set_config('hive_fdw.warehouse', t.path('hiveql_growth'), false) IS NOT NULL;
CALL hive.exec($$create table t (i bigint, j bigint) partitioned by (p int);
                 insert into t partition (p = 1) values (1, 0); insert into t partition (p = 2) values (0, 0)$$);

-- The step, so many times around the first query, which "@" stands for.
CREATE FUNCTION nested(step text, levels int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    whole text := 'select i, j, p from t';
BEGIN
    FOR level IN 1 .. levels LOOP
        whole := replace(step, '@', whole);
    END LOOP;
    RETURN whole;
END $$;
CREATE FUNCTION greatest_of(query text) RETURNS bigint LANGUAGE sql AS $$
    SELECT i FROM hive.query(format('select cast(max(i) as bigint) from (%s) q where i > 0', query)) AS q (i bigint)
$$;

-- Thirty levels that each use a column twice.
SELECT name, greatest_of(nested(step, 30)) FROM (VALUES
    ('sum', 'select i + i i from (@) q'),
    ('two columns', 'select i + j i, i j from (@) q'),
    ('key', 'select i + i i from (@) q group by i + i'),
    ('grouped', 'select i + i i from (@) q group by i'),
    ('distinct', 'select distinct i + i i from (@) q'),
    ('union', 'select 0 i union all select i + i from (@) q'),
    ('star', 'select * from (select i + i i from (@) q) r'),
    ('using', 'select i + i i from (@) q left join (select 0L i) r using (i)'),
    ('subquery', 'select (select q.i + q.i) i from (@) q'),
    ('lateral view',
     $$select bigint(k) i from (@) q lateral view json_tuple(concat('{"k":', i + i, '}'), 'k') v as k$$)
    ) q (name, step);

-- An ordinary query is merged, so that its conditions prune.
SELECT t.plan(hive.translate(format('select * from (%s) q where p = 1',
                                    nested('select if(i > 0, i, j) i, j + 1 j, p from (@) q', 6))),
              'Partitions Pruned');

-- Views, of which each uses the one before as "@".
CREATE PROCEDURE views(verb text, name text, step text, first int, last int) LANGUAGE plpgsql AS $$
DECLARE
    level int;
BEGIN
    FOR level IN SELECT generate_series(first, last, sign(last - first)::int) LOOP
        CALL hive.exec(format('%s view %s as %s', verb, name || level, replace(step, '@', name || level - 1)));
    END LOOP;
END $$;
CALL hive.exec('create view a0 as select i from t; create view b0 as select i from t; create view c0 as select i from t');
CALL views('create', 'a', 'select i + i i from @', 1, 30);
SELECT greatest_of('select i from a30'), (SELECT max(i) FROM a30);

-- Those that were altered from the top down could not know what they would rest on.
CALL views('create', 'b', 'select i from @', 1, 30);
CALL views('alter', 'b', 'select i + i i from @', 30, 1);
SELECT greatest_of('select i from b8');
SELECT t.error($$SELECT greatest_of('select i from b30')$$);
SELECT t.error($$CALL views('create', 'c', 'select i from @ union all select i from @', 1, 30)$$);

-- Variables that double, and too many keys.
SELECT t.error(format('CALL hive.exec(%L)', string_agg(format('set v%s=${hiveconf:v%s}${hiveconf:v%2$s};', n, n + 1), '')
                                            || 'set v31=; set a=${hiveconf:v1}'))
FROM generate_series(1, 30) n;
SELECT t.error(format('CALL hive.exec(%L)', 'select 1 from t group by ' || string_agg('i + ' || n, ', ')))
FROM generate_series(1, 1665) n;

-- A multi-insert groups or joins once, if that is dear and gives few rows.  The function counts its calls.
CREATE SEQUENCE calls;
CREATE FUNCTION dear(i bigint) RETURNS bigint STABLE COST 10000000 LANGUAGE plpgsql AS $$
BEGIN
    RETURN i + 0 * nextval('calls');
END $$;
CREATE FUNCTION calls_for(source text, condition text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM setval('calls', 1);
    CALL hive.exec(format('from (%1$s) s insert overwrite table one select k %2$s
                                         insert overwrite table two select k + 1 %2$s', source, condition));
    RETURN format('%s calls: %s; %s', currval('calls') - 1, t.outcome('TABLE one'), t.outcome('TABLE two'));
END $$;
CALL hive.exec('create table one (k bigint); create table two (k bigint)');
SELECT name, calls_for(source, condition) FROM (VALUES
    ('window', 'select sum(dear(i)) over () k from t', ''),
    ('groups', 'select sum(i) k from t where dear(i) >= 0 group by j', 'where k > 0'),
    ('join', 'select dear(a.i) k from t a join (select 0 j) b on a.j = b.j', ''),
    ('neither', 'select dear(i) k from t', ''),
    ('a key that the branches prune by', 'select p, sum(i) k from t where dear(i) >= 0 group by p', 'where p = 1')
    ) q (name, source, condition);

-- Groups that are as many as the rows cost less to make again.  The function tells whether a table keeps them.
CREATE FUNCTION is_kept() RETURNS bigint STABLE LANGUAGE sql
    RETURN (SELECT count(*) FROM pg_class WHERE relname LIKE 'hiveql\_shared\_%');
CALL hive.exec('create table big (i bigint, j bigint)');
INSERT INTO big SELECT n, n % 10 FROM generate_series(1, 800000) n;
CREATE FUNCTION kept_for(key text) RETURNS text[] LANGUAGE plpgsql AS $$
BEGIN
    CALL hive.exec(format('from (select count(*) k from big group by %s) s
        insert overwrite table one select is_kept() limit 1 insert overwrite table two select k limit 1', key));
    RETURN t.outcome('TABLE one');
END $$;
SELECT kept_for('j'), kept_for('i');

SET client_min_messages = error;
DROP SCHEMA scratch CASCADE;
