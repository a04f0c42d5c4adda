-- Word count, in each of its spellings, stays on batches.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
CALL twins.make('lines', 'id int, line text, a int[], gap text', $$
    SELECT g, (ARRAY[NULL, '', ' ', '  ', 'one', 'a b', ' a  b ', E'tab\tand, comma,, ', U&'é ü\2003wide\00A0gap', 'a--b---c--', '--', 'The the THE'])[g % 12 + 1],
           CASE g % 4 WHEN 0 THEN '{}' WHEN 1 THEN ARRAY[g % 5, NULL] WHEN 2 THEN '{{1,2},{3,4}}' END, (ARRAY[' ', '', NULL, '--', 'a'])[g % 5 + 1]
    FROM generate_series(1, 1500) g
    UNION ALL SELECT -g, repeat('x  y--z ', 1000 + g) || repeat(' ', 1023 + g), array_fill(g, ARRAY[3000]), ' ' FROM generate_series(0, 2) g$$);

CREATE FUNCTION twins.words(calls text, workers int[] DEFAULT '{0}') RETURNS SETOF text LANGUAGE sql AS $$
    SELECT twins.compare(ARRAY(SELECT format(shape, call) FROM twins.list(calls) call, twins.list('
        SELECT word, count(*) FROM (SELECT %s AS word FROM lines) x GROUP BY 1;
        SELECT word, count(*), sum(id), max(gap) FROM lines, %s AS word GROUP BY 1') shape), workers => workers)
$$;
SELECT twins.words($$unnest(string_to_array(line, ' ')); string_to_table(lower(line), ' '); regexp_split_to_table(line, '\s+');
    unnest(regexp_split_to_array(line, ' +')); unnest(a)$$, '{0,2}');

-- Delimiters, and patterns that are a set of bytes and that are not.
SELECT twins.words($$string_to_table(line, '--'); string_to_table(line, 'é'); string_to_table(line, ''); string_to_table(line, NULL);
    string_to_table(line, gap); string_to_table(line, ' ', 'a'); string_to_table('a b', gap)$$);
SELECT twins.words(string_agg(format('regexp_split_to_table(line, %L)', pattern), '; '))
    FROM unnest(ARRAY[' ', '\s', '\W+', '[^a-z]+', '[[:space:],]+', '[]-]', '\-+', '\S', 'é', '.', '\s*', ',|-', '\m', '', '(', '[z-a]']) AS pattern;
SELECT twins.words($$regexp_split_to_table(line, 't', 'i'); regexp_split_to_table(line COLLATE "C", '\W+')$$);

-- Hive's split, and its posexplode.
SELECT twins.words(string_agg(format('unnest(hiveql.split(line, %L))', pattern), '; '))
    FROM unnest(ARRAY[' ', ' +', '\s+', '\W', '[^a-z]+', '[a-z&&[^e]]', '[\p{L}]+', '\-', '--', 'é', '', '\s*', '[z-a]']) AS pattern;
SELECT twins.compare(array_agg(format('SELECT place %% 7, count(*), max(place), count(DISTINCT piece) FROM
    (SELECT generate_series(0, int4mi(cardinality(%1$s), 1)) AS place, unnest(%1$s) AS piece FROM lines) x GROUP BY 1', pieces)))
    FROM unnest(ARRAY['a', $$hiveql.split(line, ' +')$$, $$hiveql.split(line, '--')$$]) AS pieces;

-- Filters before and after, other columns, and one generator above another.
SELECT twins.check($$
    SELECT upper(word), count(DISTINCT id) FROM lines, string_to_table(line, ' ') word WHERE word <> '' AND id % 5 > 0 GROUP BY 1;
    SELECT id, count(*) FROM lines, string_to_table(line, ' ') word WHERE length(word) > id % 3 GROUP BY 1;
    SELECT string_to_table(line, ' '), count(*) FROM lines GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3;
    SELECT DISTINCT string_to_table(line, ' ') FROM lines; SELECT count(*) FROM lines, unnest(a);
    SELECT sum(id * length(word)) FROM (SELECT id, string_to_table(line, ' ') AS word FROM lines) x WHERE word LIKE '%e%';
    SELECT part, count(*), min(word), sum(id) FROM lines, string_to_table(line, ' ') word, string_to_table(word, '-') part GROUP BY 1;
    SELECT part, count(*) FROM (SELECT string_to_table(string_to_table(line, ' '), '-') AS part FROM lines) x GROUP BY 1;
    SELECT count(*) FROM lines, string_to_table(line, ' ') word WHERE id > 9999$$);

-- A rescan in the middle of the input, and shapes that are left to the stock nodes.
SELECT twins.check($$
    SELECT k, (SELECT count(*) FROM lines, string_to_table(line, k) word WHERE word <> k) FROM unnest('{" ",-,NULL,a}'::text[]) k;
    SELECT k, (SELECT count(*) FROM lines, string_to_table(line, ' ') word WHERE word > k) FROM unnest('{a,x}'::text[]) k;
    SELECT place, count(*) FROM lines, string_to_table(line, ' ') WITH ORDINALITY AS _(word, place) GROUP BY 1;
    SELECT word, count(*) FROM lines LEFT JOIN string_to_table(line, ' ') word ON true GROUP BY 1;
    SELECT count(x), count(y) FROM (SELECT unnest(a) AS x, string_to_table(line, ' ') AS y FROM lines) x$$, 'HiveAggregate');

-- EXPLAIN names an expression that falls back by the query's own terms.
SET hive_fdw.vectorize = on;
SELECT t.plan($$SELECT quote_ident(word), count(*) FROM file.lines, string_to_table(line, ' ') word GROUP BY 1$$, 'Fallback');
SELECT twins.check($$SELECT md5(word || id), count(*) FROM lines, string_to_table(reverse(line), ' ') word WHERE ascii(word) > 97 GROUP BY 1;
    SELECT count(*) FROM lines WHERE EXISTS (SELECT FROM string_to_table(line, ' ') word WHERE word = 'a');
    SELECT x, count(*) FROM (SELECT unnest(ARRAY[(id % 2, gap)]) AS x FROM lines) x GROUP BY 1$$, 'HiveScan');

-- Big values come a few rows at a time: from a scan, a generator and an aggregate, and in a filter.
SELECT twins.check($$
    SELECT id % 3, max(md5(big)), count(DISTINCT big) FROM (SELECT id, id % 9 || repeat('x', 30000) AS big FROM lines OFFSET 0) x GROUP BY 1;
    SELECT count(*), sum(id) FROM lines WHERE length(line || repeat('x', 30000)) % 2 = 1;
    SELECT sum(length(hiveql.space(id % 50 * 1000))), count(hiveql.lpad(line, id, gap)) FROM lines;
    SELECT id, count(word || repeat('x', 30000)) FROM lines, string_to_table(line, ' ') word WHERE id < 0 GROUP BY 1;
    SELECT count(n || repeat('x', 30000)), sum(n) FROM (SELECT id, sum(length(line)) AS n FROM lines GROUP BY 1) x$$, 'HiveScan');
CALL twins.drop();
