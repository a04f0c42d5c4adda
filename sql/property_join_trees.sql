-- Random trees of joins, with values that are computed between them, give a heap table's answers.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
RESET hive_fdw.vectorize;
SET hive_fdw.split_size = '64kB';
SELECT setseed(0.17);

CALL twins.make('a', 'x int, y int', $$SELECT nullif(g % 23, 5), nullif(g % 7, 0) FROM generate_series(1, 40) g$$);
CALL twins.make('b', 'x bigint, y int', $$SELECT g, nullif(g % 3, 1) FROM generate_series(4, 19) g$$);
CALL twins.make('c', 'x smallint, y int', $$SELECT nullif(g / 2, 1), g FROM generate_series(0, 6) g$$);

CREATE FUNCTION twins.pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql
    RETURN choices[1 + floor(random() * cardinality(choices))];

-- A query with the columns x and y.
CREATE FUNCTION twins.tree(depth int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    IF depth = 0 OR depth < 3 AND random() < 0.3 THEN
        RETURN format(twins.pick('TABLE %s', 'TABLE %s', 'SELECT x, 2 AS y FROM %s', 'TABLE heap.%s UNION ALL TABLE c',
                                 'SELECT x, count(y)::int AS y FROM %s GROUP BY x'), twins.pick('a', 'b', 'c'));
    END IF;
    RETURN format(
        twins.pick('SELECT %4$s FROM (%1$s) l JOIN (%2$s) r ON %3$s',
                   'SELECT %4$s FROM (%1$s) l LEFT JOIN (%2$s) r ON %3$s',
                   'SELECT %4$s FROM (%1$s) l LEFT JOIN (%2$s) r ON %3$s WHERE r.y IS DISTINCT FROM l.x',
                   'SELECT %4$s FROM (%1$s) l LEFT JOIN (%2$s) r ON %3$s WHERE r.x IS NULL',
                   'SELECT %4$s FROM (%1$s) l RIGHT JOIN (%2$s) r ON %3$s',
                   'SELECT %4$s FROM (%1$s) l FULL JOIN (%2$s) r ON l.x = r.x AND %3$s',
                   'SELECT * FROM (%1$s) l WHERE EXISTS (SELECT FROM (%2$s) r WHERE %3$s)',
                   'SELECT * FROM (%1$s) l WHERE x IN (SELECT x FROM (%2$s) r)',
                   'SELECT * FROM (%1$s) l WHERE NOT EXISTS (SELECT FROM (%2$s) r WHERE %3$s)'),
        twins.tree(depth - 1), twins.tree(depth - 1),
        twins.pick('l.x = r.x', 'l.x = r.x', 'l.x = r.x AND l.y <> r.y', 'l.y = r.x AND l.x > 3',
                   'coalesce(l.y, 4) = r.x', 'l.x - r.x BETWEEN 0 AND 1'),
        twins.pick('l.x, r.y', 'r.x, l.y', 'coalesce(l.x, r.x) AS x, coalesce(r.y, 9) AS y', 'l.x, 1 AS y'));
END $$;
CREATE TABLE twins.trees AS SELECT g, twins.tree(3) AS query FROM generate_series(1, 150) g;
SELECT twins.compare(array_agg(query), '', '{0}') FROM twins.trees;
SELECT twins.compare(array_agg(query), '', '{2}') FROM twins.trees WHERE g <= 30;
SET search_path = file;
SELECT count(*) > 140 AS most_are_ours FROM twins.trees WHERE t.plan(query, 'Custom Plan Provider', false) ~ 'HiveJoin';

RESET ALL;
CALL twins.drop();
