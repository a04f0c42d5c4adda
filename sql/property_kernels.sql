-- Kernels that have rules of their own give PostgreSQL's values, for random arguments and patterns.
-- For other ones, set HIVE_TEST_SEED to any text.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
\set seed 1
\getenv seed HIVE_TEST_SEED
CALL t.collation('twins.turkish', 'tr');
CALL t.collation('twins.english', 'en');
SET DateStyle = ISO;
SET TimeZone = UTC;

CREATE SEQUENCE twins.draws;
SET twins.seed = :'seed';
SET search_path = twins;
CREATE FUNCTION draw(bound int) RETURNS int LANGUAGE sql
    RETURN (hashtext(current_setting('twins.seed') || nextval('twins.draws')) & 2147483647) % bound;
CREATE FUNCTION pick(choices anyarray) RETURNS anyelement LANGUAGE sql
    AS 'SELECT choices[1 + twins.draw(cardinality(choices))]';
CREATE FUNCTION word(parts text[], most int) RETURNS text LANGUAGE sql
    RETURN (SELECT coalesce(string_agg(pick(parts), ''), '') FROM generate_series(1, draw(most + 1)));
CREATE FUNCTION number() RETURNS numeric LANGUAGE sql
    RETURN (pick('{"",-}'::text[]) || word('{0,0,1,5,9,9}', pick('{3,9,20}'::int[])) || pick('{1,5,9}'::text[]) || 'e-' || draw(pick('{3,9,22}'::int[])))::numeric;
CREATE TYPE pair AS (i int, t text);

-- Times crowd around the changes of the clocks, and the ends of months and years.
CALL make('v', 'id int, t text, w text, n numeric, n2 numeric, f float8, m timestamp, z timestamptz, i interval, u uuid, c time, a text[], l int[], p pair', $$
    SELECT id, t, w, number(), number(), number() * pick(ARRAY[1, 1, 1 / 3.0]), m, m, i, md5(nullif(draw(40), 0)::text)::uuid, time '0:0' + nullif(draw(9), 0) * interval '1000.5 s',
           string_to_array(nullif(t, ''), '/', 'b'), pick('{NULL,"{}","{1,2}","{3,NULL}","{{1,2},{3,4}}"}'::text[])::int[], CASE WHEN id % 9 > 0 THEN (nullif(draw(5), 0), t)::pair END
    FROM (SELECT id, word(CASE WHEN id % 3 = 0 THEN ARRAY['a', 'b', 'A', 'é', 'É', 'я', '中', '/', '1', ' ', E'\n', 'İ'] ELSE '{a,a,b,b,c,/,1,.}' END, 9) AS t,
                 word('{a,I,i,é,É,ß,Σ,σ,Α,Я,İ,ı,ŉ,Ⱥ,ǅ,ﬁ,中,😀," ",%}'::text[] || chr(775), 4) AS w,
                 pick('{2021-03-14,2021-11-07,2021-10-03,2024-03-01,2021-01-01,1883-11-18,2011-12-30,2100-03-14}'::timestamp[])
                     + (draw(2001) - 1000) * pick('{10 min,1.00001 s,9 h}'::interval[]) AS m,
                 make_interval(0, pick('{0,0,1,-13}'::int[]), 0, pick('{0,0,1,-30}'::int[]), pick('{0,0,5,-25}'::int[]), 0, pick('{0,0.25}'::float8[])) AS i
          FROM generate_series(1, 700) id) _$$);

-- As a grouping key, an expression is computed by the kernels.
CREATE FUNCTION keyed(expressions text[]) RETURNS SETOF text LANGUAGE sql
    AS $$ SELECT compare(ARRAY(SELECT format('SELECT id, %s FROM v GROUP BY 1, 2', e) FROM unnest(expressions) e), workers => '{0}') $$;
CREATE FUNCTION keyed(templates text, words text DEFAULT '') RETURNS SETOF text LANGUAGE sql
    AS 'SELECT keyed(ARRAY(SELECT format(template, word) FROM list(templates) template, list(words) word))';

-- Regular expressions.
CREATE FUNCTION pattern(depth int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN string_agg(CASE WHEN draw(12) = 0 THEN pick('{^,$}'::text[])
        WHEN depth > 0 AND draw(3) = 0
        THEN pick('{(,(,(?:}'::text[]) || pick(ARRAY[pattern(depth - 1), pattern(depth - 1), 'ab', 'a|b', 'a|ab', 'b/|ca', pattern(0) || '|' || pattern(0)])
             || ')' || pick('{"","","","",?,?,*,"{2}"}'::text[])
        ELSE pick(ARRAY['a', 'a', 'b', 'b', 'c', '/', '.', '\.', '[ab]', '[^/]', '\w', '\d', '\S', 'é', '[а-я]', '[[:upper:]]'])
             || pick('{"","","","","",*,*,+,+,?,?,"{1,2}",*?}'::text[]) END, '') FROM generate_series(0, draw(4));
END $$;
SELECT keyed(ARRAY(SELECT format(pick(ARRAY['t ~ %L', 't !~* %L', 'substring(t FROM %L)', 'regexp_match(t, %L)', 'regexp_match(t, %L, ''i'')',
    'regexp_count(t, %L)', 'regexp_replace(t, %L, ''<\1|\2|\&\\\x>'', ''g'')', 'regexp_replace(t COLLATE turkish, %L, ''\'', ''i'')']), pattern(2))
    FROM generate_series(1, 300)));
SELECT keyed($$regexp_substr(t, '%1$s'); w ~ '%1$s'$$, '(?i)a+; a|b/; \ya; (a)\1; a(?=b); [[:<:]]a; a{,2}; ; [^\s\S]; (; .{255}; (.*a){30}; 😀');
SELECT keyed($$t SIMILAR TO '(a|b)_%%'; regexp_like(t, 'a.', 'n'); regexp_match(t, 'a', 'g')$$);

-- Other texts.
SELECT keyed($$lower(w COLLATE %1$s); upper(w COLLATE %1$s); initcap(t || 'I''m_z@[`{' COLLATE %1$s); w COLLATE %1$s ILIKE '%%É%%'; w COLLATE %1$s NOT ILIKE 'σ%%'$$, '"default"; "C"; english; turkish');
SELECT keyed($$hiveql.lower(w); hiveql.upper(w); replace(t, 'a', 'ééé'); replace(t, 'ab', ''); lpad(t, 5, '0'); rpad(t, 7, '*'); md5(w);
    split_part(t, '/', -1); string_to_array(t, 'ab'); (string_to_array(t, '/'))[2]; concat(n, m, m::date, f, z); concat(t, '-', NULL, n); concat_ws(',', 'é', f); initcap(w); translate(t, 'aé', 'x');
    translate(t, 'aba/1', 'bxy'); translate(t, 'a', w); translate(t, 'a', 'é'); translate(t, '', 'a');
    t LIKE ANY ('{a%%,%%b,NULL}'); t NOT ILIKE ALL ('{a%%,%%b}'); id > ALL ('{5}'); 'a' = ANY (a); left(t, 1) <> ALL (a); (p).i = ANY (l); (p).t;
    u; c; u < md5('1')::uuid; c >= '00:50:01.5'; u IN (md5('1')::uuid, md5('2')::uuid)$$);
SET work_mem = '64kB';
SELECT twins.check('SELECT u, c, count(*), count(DISTINCT md5(t)::uuid::text) FROM v GROUP BY 1, 2', '');
RESET work_mem;

-- Keys that come in runs, and long ones that differ in one byte.
CALL make('runs', 'k int, t text', $$SELECT nullif(i / 3 % 9000, 8000), overlay(repeat('x', 30 + i / 3 % 70) PLACING 'y' FROM 1 + i / 210 % 99)
    FROM generate_series(1, 40000) i$$);
SELECT twins.check('SELECT k, count(*) FROM runs GROUP BY 1; SELECT t, count(*) FROM runs GROUP BY 1; SELECT k, t, count(*) FROM runs WHERE k % 7 > 0 GROUP BY 1, 2');

-- jsonb.
CALL make('documents', 'id int, j jsonb', $$SELECT id, CASE WHEN id % 20 = 0 THEN pick(ARRAY['["a"]', '"a"', '1', NULL]::jsonb[]) ELSE
    jsonb_build_object(pick('{a,a,b}'::text[]), pick(ARRAY[to_jsonb(n), to_jsonb(id), to_jsonb(t), 'null', 'true', '[1]', '{}'])) END FROM heap.v$$);
SELECT twins.check($$SELECT id, j ->> 'a', j ? 'a' FROM documents GROUP BY 1, 2, 3$$);

-- Numbers.
SELECT keyed('(%s)::text', $$n / n2; n / 3; id / n; (id - id) * n / n2; id / (id % 9 + 1.0); n / 7 / n2; n % n2; round(n / n2, 2); floor(n / 7); ceil(n / 7); n / 7 + n2; n / 7 * id; (n / 7)::numeric(40, 4);
    (n % 1000 / 7)::int; (n / 7)::float8; (n * n2)::float8; (n % 1e18)::numeric(38, 18); n::numeric(24, 18); (n * n2)::text::numeric; f::numeric; (f / 7)::numeric; ln(abs(f)); log(abs(f)); exp(f / 1e30); cbrt(f); sin(f); cos(f); power(f, 3); id & 5 | 64 # id$$);
SELECT twins.check('SELECT id % 300, avg(n), sum(n / 7), avg(id) FROM v GROUP BY 1');
SELECT twins.compare(ARRAY(SELECT format(query, key, direction, rows) FROM
    list($$SELECT id, max(%s) AS k FROM v GROUP BY 1 ORDER BY k %s, id LIMIT %s; SELECT id, %s AS k FROM v ORDER BY k %s, id LIMIT %s;
           SELECT array_agg(id ORDER BY %s %s, id) FROM v GROUP BY id %% %s$$) query,
    list('n; n / 7; n * n2; n * 1000000000000') key, list('ASC; DESC') direction, list('9; 150') rows), 'Hive(Aggregate|Sort)', '{0}');

-- Times.
SELECT zone, keyed($$%1$s + i; %1$s - i; %1$s::date + i; (%1$s - '2021-03-01')::text; %1$s::timestamp; %1$s::timestamptz; date_trunc('month', %1$s);
    date_trunc('hour', %1$s); extract(week FROM %1$s); extract(isoyear FROM %1$s); date_part('epoch', %1$s); %1$s > m::date + 1; %1$s::text;
    %1$s AT TIME ZONE 'Australia/Lord_Howe'; date_bin('7 min', %1$s, '2021-03-14'); extract(epoch FROM %1$s - '2020-01-01');
    to_char(%1$s, 'IYYY-"W"IW Q YY HH12:MI:SS.MS AM Dy DY Day Mon MONTH'); to_char(%1$s, 'FMDay, FMDD FMMonth FMYY FMHH FMMS yyyy-mm-dd')$$, 'm; z')
FROM unnest('{UTC,America/New_York,Pacific/Apia}'::text[]) zone WHERE set_config('TimeZone', zone, true) = zone;
SELECT keyed($$(i * (id - 9))::text; (id / 2.0::float8 * i)::text; i < '1 day'; i = '720 h'; date_part('epoch', i); extract(hour FROM i); extract(day FROM i)$$);
SELECT keyed($$to_char(m, '%s')$$, 'DDD; DDDD; SSSS; MMMI; HHH; YYY; YYYYY; DDth; Monthly; MMDD; AMPM; MonDD; HH24MI; "a; Y,YYY; YY,YYY; QQ; ddDD; SSs');
CALL twins.drop();
