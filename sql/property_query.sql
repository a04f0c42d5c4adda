-- Random queries under random settings give the answers of a heap table.
-- For other queries, set HIVE_TEST_SEED to any text.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\i :tests/sql/include/grammar.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
SET hive_fdw.split_size = '64kB';
SET TimeZone = UTC;

SET search_path = twins;
CALL make('v', 'id int, i int, j int, l int8, f float8, n numeric, p numeric(9, 2), t text, w text, b bool, d date, m timestamp', $$
    SELECT g, nullif(draw(21) - 10, 7), draw(3000), nullif(draw(9) - 4, 3) * 10000000000,
           CASE WHEN draw(30) = 0 THEN pick('{NULL,-0,NaN,Infinity}'::float8[]) ELSE (draw(65) - 32) / 4.0 END,
           CASE WHEN draw(30) = 0 THEN pick('{NULL,1e20,-0.00000000000000000001}'::numeric[]) ELSE round((draw(2000) - 1000) / 7.0, draw(4)) END,
           nullif(draw(500), 0) / 4.0, pick(ARRAY[NULL, '', 'a', 'Ab c', ' é ', 'a,b,c', '12', repeat('long ', 8)]),
           left(md5(draw(900)::text), 1 + draw(32)), pick('{t,f,NULL}'::bool[]), date '1999-12-01' + nullif(draw(500), 9),
           timestamp '1999-12-25' + nullif(draw(900), 9) * interval '100001.25 s'
    FROM generate_series(1, 4000) g$$);

INSERT INTO grammar VALUES
    ('int', $$i; i; j; id; 3; 0; NULL::int; (<int> + <int>); (<int> - <int>); (<int> * i); (<int> / nullif(<int>, 0)); (<int> % 7);
        abs(<int>); length(<text>); strpos(<text>, 'a'); (<date> - d); <bool>::int; coalesce(<int>, <int>); (j / <int>);
        CASE WHEN <bool> THEN <int> ELSE <int> END; CASE <int> WHEN 1 THEN <int> WHEN <int> THEN 2 END$$),
    ('numeric', $$n; p; l::numeric; 1.50; (<numeric> + <numeric>); (<numeric> - <int>); (<numeric> * <numeric>); (<numeric> / 3);
        round(<numeric>, 1); floor(<numeric>); (- <numeric>); extract(month FROM <date>); extract(epoch FROM <time>);
        coalesce(<numeric>, <numeric>); CASE WHEN <bool> THEN <numeric> ELSE <numeric> END; <numeric>::numeric(70, 3)$$),
    ('float', $$f; i::float8; (<float> + <float>); (<float> * 0.5); (<float> - i); abs(<float>); floor(<float>);
        date_part('dow', <time>); nullif(<float>, <float>); CASE WHEN <bool> THEN <float> END$$),
    ('text', $$t; t; w; 'a'::text; (<text> || <text>); lower(<text>); upper(<text>); btrim(<text>); left(<text>, <int>); right(<text>, i);
        substr(<text>, <int>, 3); split_part(<text>, ',', 2); <int>::text; <numeric>::text; concat(<text>, <int>); coalesce(<text>, <text>);
        to_char(<time>, 'YYYY-MM'); nullif(<text>, <text>); CASE WHEN <bool> THEN <text> ELSE <text> END; <text>::char(4)::text$$),
    ('date', $$d; (<date> + i); <time>::date; coalesce(<date>, date '2000-01-01')$$),
    ('time', $$m; <date>::timestamp; date_trunc('week', <time>); date_trunc('hour', <time>)$$),
    ('bool', $$b; (i > 0); (j < 2000); (<int> < <int>); (<int> = <int>); (<numeric> >= <numeric>); (<float> <= <float>); (<text> < <text>);
        (<text> <> <text>); (<date> > <time>); (<text> LIKE '%a%'); (<text> ILIKE '_b%'); (<int> IN (1, 2, 3, 5, 8, 13, 21));
        (<text> NOT IN ('a', '')); (<bool> AND <bool>); (<bool> OR <bool>); (NOT <bool>); (<key> IS NULL); (<bool> IS NOT TRUE)$$),
    -- Which of several equal values stands for them all depends on the order of the rows, so results are made alike.
    ('key', $$i; t; <int>; <int>; <text>; <text>; <date>; <time>; <bool>; round(<numeric>, 2); (<float> + 0)$$),
    ('call', $$count(*); count(<key>); count(DISTINCT <key>); sum(<int>); sum(l); sum(<numeric>); avg(<numeric>); avg(<int>); sum(<float>);
        avg(<float>); min(<int>); max(<text>); min(<text>); round(max(<numeric>), 20); (min(<float>) + 0); max(<time>); bool_or(<bool>);
        stddev(<int>); var_pop(<numeric>); sum(DISTINCT <int>); count(*) FILTER (WHERE <bool>); sum(<numeric>) FILTER (WHERE <bool>)$$),
    ('query', $$SELECT id, <key> FROM v WHERE <bool> AND <bool>; SELECT <call>, <call>, <call> FROM v WHERE <bool>;
        SELECT <key>, <call>, <call> FROM v GROUP BY 1; SELECT <key>, <key>, <call>, <call> FROM v WHERE <bool> GROUP BY 1, 2;
        SELECT <key>, <key>, <key>, <call> FROM v GROUP BY 1, 2, 3 HAVING sum(<int>) > 0; SELECT DISTINCT <key>, <key> FROM v;
        SELECT <key>, <call> FROM v GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9;
        SELECT * FROM (SELECT <key> AS x, <call> AS y FROM v GROUP BY 1 ORDER BY 1 LIMIT 3 OFFSET 2) top;
        SELECT y::text, count(*), count(x) FROM (SELECT <key>, <call> FROM v GROUP BY 1) _(x, y) GROUP BY 1;
        SELECT <key>, <call>, array_agg(id ORDER BY id) FROM v WHERE <bool> GROUP BY 1;
        SELECT word, <call> FROM v, string_to_table(<text>, 'a') word WHERE <bool> GROUP BY 1;
        SELECT <key>, <call> FROM (SELECT * FROM v WHERE <bool> UNION ALL SELECT * FROM v WHERE <bool>) v GROUP BY 1$$);

-- Each round has settings of its own.
CREATE FUNCTION round_of(count int) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    sets text[] := ARRAY(SELECT t.instruction_sets());
BEGIN
    PERFORM set_config('work_mem', pick('{64kB,4MB}'::text[]), true), set_config('hive_fdw.simd', pick(sets), true),
            set_config('parallel_leader_participation', pick('{on,off}'::text[]), true);
    RETURN QUERY SELECT compare(ARRAY(SELECT expand('query', 3 + draw(3)) FROM generate_series(1, count)), '', ARRAY[draw(5)]);
END $$;
SELECT round_of(20) FROM generate_series(1, 15);
CALL twins.drop();
