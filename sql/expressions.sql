-- Every kernel gives PostgreSQL's value or error, for every pair of some edge values.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
\pset tuples_only on
\pset format unaligned
CALL t.collation('twins.turkish', 'tr');
CALL t.collation('twins.english', 'en');
CALL t.collation('twins.blind', 'en-u-ks-level1', deterministic => false);
SET TimeZone = UTC;
SET DateStyle = ISO;

CREATE TABLE twins.edges AS SELECT * FROM unnest(
    '{NULL,0,1,-1,2,-3,7,181,182,-200,32767,-32768}'::int2[],
    '{NULL,0,1,-1,2,-3,5,18,46341,32768,2147483647,-2147483648}'::int4[],
    '{NULL,0,1,-1,3,-2147483649,2147483648,3037000500,999999999999999999,9007199791611905,9223372036854775807,-9223372036854775808}'::int8[],
    '{NULL,0,-0,1.5,-2.5,0.1,32767.5,1e-45,3.4e38,NaN,Infinity,-Infinity}'::float4[],
    '{NULL,0,-0,2.5,-0.1,1700000000.1234565,2147483647.5,5e-324,1.7e308,NaN,Infinity,-9223372036854775808}'::float8[],
    '{NULL,0.00,1,1.000,-2.5,99.995,999999999999999999,-0.000000000000000001,-9223372036854775808.5,1e-30,NaN,Infinity}'::numeric[],
    '{NULL,t,f}'::bool[],
    ARRAY[NULL, '', ' ', 'a', 'A', ' a,b,,Iı ', ',', 'é', 'aé€😀,ß', 'a%_\', 'TITLE is a,long line', 'TITLE is a,long lines'],
    '{NULL,2000-01-01,1999-12-31,2024-02-29,2021-03-14,0001-01-01,0001-01-03,0044-03-15 BC,9999-12-29,5874897-12-31,infinity,-infinity}'::date[],
    '{NULL,2000-01-01,1999-12-31 23:59:59.999999,2024-02-29 12:34:56.789,2021-03-14 02:30,2021-11-07 08:30,0001-01-03 00:00:01.5,0044-03-15 01:00 BC,9999-12-29 23:59:59.1,294276-12-30,infinity,-infinity}'::timestamp[]
) WITH ORDINALITY AS _(s, i, l, r, f, n, b, t, d, m, place);
CALL twins.make('pairs', 'id int, s int2, s2 int2, i int4, i2 int4, l int8, l2 int8, r float4, r2 float4,
    f float8, f2 float8, n numeric, n2 numeric, b bool, b2 bool, t text, t2 text, c char(22), c2 bpchar,
    d date, d2 date, m timestamp, m2 timestamp, z timestamptz, z2 timestamptz',
    'SELECT x.place * 12 + y.place, x.s, y.s, x.i, y.i, x.l, y.l, x.r, y.r, x.f, y.f, x.n, y.n, x.b, y.b,
            x.t, y.t, x.t, y.t, x.d, y.d, x.m, y.m, x.m, y.m FROM twins.edges x, twins.edges y');
CALL twins.make('spellings', 'id int, t text', $$SELECT place, t FROM unnest(ARRAY[NULL, '', '0', '-0', '+7', ' 12 ',
    '007', '1.50', '.5', '5.', '-', '1e3', '1e400', '32768', '-2147483649', '9223372036854775808', 'NaN', '-inf',
    '0.1234567890123456789012', 't', 'FALSE', 'yes', 'é', '2024-02-29', '2023-02-29', '01/02/2003', '0000-01-01',
    '2024-01-02 03:04:05.678', '2024-01-02T03:04:05+02', '2024-01-02 24:00:00', 'epoch']) WITH ORDINALITY AS _(t, place)$$);

-- As a grouping key, an expression is computed by the kernels.  Only PostgreSQL's node sorts by a row.
CREATE FUNCTION twins.values(expression text, source text, ids int[]) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    result text[];
BEGIN
    EXECUTE format('SELECT array_agg(x::text ORDER BY id, x) FROM (SELECT id, %s FROM %s WHERE id = ANY ($1) GROUP BY 1, 2) x',
                   expression, source) INTO result USING ids;
    RETURN result;
EXCEPTION WHEN OTHERS THEN
    RETURN ARRAY['error ' || SQLSTATE];
END $$;

-- Fills in each template with each of the first and second words.  Rows that fail are compared one at
-- a time, so that no error hides a value or another error.
CREATE FUNCTION twins.kernels(templates text, firsts text DEFAULT '', seconds text DEFAULT '', source text DEFAULT 'pairs')
RETURNS SETOF text LANGUAGE plpgsql SET search_path = twins SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
    expression text;
    all_ids int[];
    ids int[];
    failing int[];
    expected text[];
    got text[];
    total int := 0;
    fallible int := 0;
BEGIN
    EXECUTE 'SELECT array_agg(id) FROM heap.' || source INTO all_ids;
    FOR expression IN SELECT format(a, b, c) FROM list(templates) a, list(firsts) b, list(seconds) c LOOP
        total := total + 1;
        failing := '{}';
        IF (twins.values(expression, 'heap.' || source, all_ids))[1] LIKE 'error%' THEN
            fallible := fallible + 1;
            failing := ARRAY(SELECT id FROM unnest(all_ids) id
                             WHERE (twins.values(expression, 'heap.' || source, ARRAY[id]))[1] LIKE 'error%');
        END IF;
        IF failing = all_ids THEN
            RETURN NEXT 'ALWAYS FAILS ' || expression;
        END IF;
        FOR ids IN SELECT ARRAY(SELECT unnest(all_ids) EXCEPT SELECT unnest(failing))
                   UNION ALL SELECT ARRAY[unnest(failing)] LOOP
            expected := twins.values(expression, 'heap.' || source, ids);
            got := twins.values(expression, 'file.' || source, ids);
            IF got IS DISTINCT FROM expected THEN
                RETURN NEXT difference(expression, expected, got);
                EXIT;
            END IF;
        END LOOP;
    END LOOP;
    RETURN NEXT format('%s expressions, %s with errors', total, fallible);
END $$;

-- The method does reach the kernels: this has none.
SELECT twins.values('quote_ident(t)', 'file.pairs', '{13}');

-- Comparisons.
\set orders '%1$s = %2$s; %1$s <> %2$s; %1$s < %2$s; %1$s <= %2$s; %1$s > %2$s; %1$s >= %2$s'
SELECT twins.kernels(:'orders', 's; i; l', 's2; i2; l2');
SELECT twins.kernels(:'orders', 'r; f; n', 'r2; f2; n2');
SELECT twins.kernels(:'orders', 'b', 'b2');
SELECT twins.kernels(:'orders', 't; c', 't2; c2; t2 COLLATE "C"; t2 COLLATE english; c2 COLLATE english');

-- Numbers.
\set arithmetic '%s + %s; %s - %s; %s * %s; %s / %s'
SELECT twins.kernels(:'arithmetic', 's; i; l', 's2; i2; l2');
SELECT twins.kernels(:'arithmetic', 'r; f', 'r2; f2');
SELECT twins.kernels(:'arithmetic', 'n', 'n2; l2');
SELECT twins.kernels('%1$s %% %1$s2; mod(%1$s, %1$s2)', 's; i; l; n');
SELECT twins.kernels('-%s; abs(%s)', 's; i; l; r; f; n');
SELECT twins.kernels('round(%s); floor(%s); ceil(%s); ceiling(%s); trunc(%s)', 'f; n');
SELECT twins.kernels('sqrt(f); round(n, s2 / 2); trunc(n, s2 / 2); round(n, 18); n * n2 * n - n2; b::int; b::text');
SELECT twins.kernels('%s::%s', 's; i; l; r; f; n', 'int2; int4; int8; float4; float8; numeric; text');
SELECT twins.kernels('n::numeric(%s)', '4, 2; 18, 0; 19, 1; 40, 20; 3, -1; 2, 5');

-- Texts.
SELECT twins.kernels($$substr(%1$s, i2); substring(%1$s FROM i2); substr(%1$s, i, i2); substring(%1$s FROM i2 FOR 3);
    left(%1$s, i2); right(%1$s, i2); split_part(%1$s, t2, 2); split_part(%1$s, ',', i2); strpos(%1$s, t2);
    position(t2 IN %1$s); starts_with(%1$s, t2); length(%1$s); char_length(%1$s); character_length(%1$s);
    octet_length(%1$s); btrim(%1$s); ltrim(%1$s); rtrim(%1$s); btrim(%1$s, t2); ltrim(%1$s, t2); rtrim(%1$s, t2);
    %1$s || t2; %1$s || i2; concat(%1$s, l2, t2); concat_ws(t2, %1$s, s, c2); replace(%1$s, t2, 'x');
    %1$s::varchar(3); %1$s::char(3); length(upper(%1$s) || t2); length(coalesce(i::text, %1$s))$$, 't; c');
SELECT twins.kernels('lower(t COLLATE %s); upper(t COLLATE %s)', '"default"; "C"; english; turkish; blind');
SELECT twins.kernels('%s', $$t ~ 'a.'; t !~ '^a'; t ~* 'é|T'; t !~* 'a$'; substring(t FROM ',(.)'); regexp_like(t, t2);
    regexp_like(t, 'a', 'i'); regexp_count(t, 'l'); regexp_match(t, '(.),'); regexp_match(t, 't', 'i'); regexp_substr(t, '\w+');
    regexp_replace(t, 'l', 'L'); regexp_replace(t, '\W', '', 'g'); regexp_split_to_array(t, ','); regexp_split_to_array(t, 'a', 'i');
    cardinality(string_to_array(t, t2)); array_length(string_to_array(t, ',', ''), 1)$$);
\set patterns '''''; ''%''; ''%%''; ''_''; ''a''; ''a%''; ''%a''; ''%a%''; ''_é%''; ''%_,_%''; ''a\\%\\_\\\\''; ''a%\\''; ''%i%''; ''t%is%long l_ne''; ''%,%,%,%''; ''%s a,long line%''; t2'
SELECT twins.kernels('%s LIKE %s; %s NOT LIKE %s; %s ILIKE %s; %s NOT ILIKE %s', 't; c; t COLLATE turkish', :'patterns');

-- Logic.  An arm that a row doesn't take raises no error.
SELECT twins.kernels($$b AND b2; b OR b2; NOT b; NOT (b AND (b2 OR i > 0)); b IS TRUE; b IS NOT TRUE; b IS FALSE;
    b IS NOT FALSE; b IS UNKNOWN; b IS NOT UNKNOWN; i2 <> 0 AND l / i2 > 1; i2 = 0 OR 5 / i2 > 1;
    CASE WHEN i2 <> 0 THEN 100 / i2 WHEN b THEN 1 END; CASE i WHEN 0 THEN 0 WHEN i2 THEN 1 ELSE 9 / i END;
    CASE s WHEN 1.0 THEN t WHEN l2 THEN CASE t WHEN t2 THEN 'same' END ELSE t2 END; coalesce(i, 1 / (i2 - i2), 2);
    CASE i WHEN CASE s2 WHEN 1 THEN i2 WHEN s THEN 2 END THEN t END$$);
SELECT twins.kernels('%1$s IS NULL; %1$s IS NOT NULL; coalesce(%1$s, %1$s2); nullif(%1$s, %1$s2); CASE WHEN b2 THEN %1$s ELSE %1$s2 END',
    'i; f; n; t; c; d');
SELECT twins.kernels('greatest(%1$s, %1$s2); least(%1$s2, NULL, %1$s); %1$s IS DISTINCT FROM %1$s2', 'i; r; f; n; t; c; d');
SELECT twins.kernels($$greatest(t, t2 COLLATE english); least(t COLLATE blind, t2); s IS NOT DISTINCT FROM l2;
    t IN ('', 'a', 'é', ' a,b,,I', 'TITLE i'); c NOT IN ('a', ' ', 'A', 'b', 'c', 'd', 'e', ',')$$);

-- Powers, intervals, and functions that stay PostgreSQL's own.
SELECT twins.kernels('%1$s ^ 2; pow(%1$s, 2); power(%1$s, 2); sqrt(%1$s); ln(%1$s); exp(-abs(%1$s)); sign(%1$s)', 'f; n');
SELECT twins.kernels($$d + interval '1 day'; d - interval '1 mon'; timestamp 'epoch' + i * interval '1 second';
    interval '1 hour' * f; extract(epoch FROM m - m2); date_part('day', z - z2); make_date(2024, s, i2);
    date_trunc('day', z, 'Asia/Tokyo')$$);
SELECT twins.kernels($$to_date(t, 'YYYY-MM-DD'); to_timestamp(t, 'YYYY-MM-DD')$$, source => 'spellings');

-- Times, in zones with one offset and with many.
CREATE FUNCTION twins.times(zone text) RETURNS SETOF text LANGUAGE sql SET TimeZone = UTC AS $f$
    SELECT set_config('TimeZone', zone, true);
    SELECT twins.kernels('%1$s = %2$s; %1$s <> %2$s; %1$s < %2$s; %1$s <= %2$s; %1$s > %2$s; %1$s >= %2$s', 'd; m; z', 'd2; m2; z2')
    UNION ALL SELECT twins.kernels('%s::%s', 'd; m; z', 'date; timestamp; timestamptz; text')
    UNION ALL SELECT twins.kernels($$extract(%s FROM %s); date_part('%s', %s)$$,
        'year; quarter; month; day; doy; dow; isodow; hour; minute; second; epoch; week', 'm; z')
    UNION ALL SELECT twins.kernels($$date_trunc('%s', %s)$$, 'YEAR; quarter; month; week; day; hour; minute; second; decade', 'm; z')
    UNION ALL SELECT twins.kernels($$to_char(%s, '%s')$$, 'm; z', 'YYYY-MM-DD HH24:MI:SS; YYYYMMDD; SSSS; MMMM; DDD; DD_MM; Mon YY; SSMI')
    UNION ALL SELECT twins.kernels($$%s AT TIME ZONE 'utc'; %s AT TIME ZONE 'Asia/Tokyo'; %s + interval '1 day'; %s - interval '1 mon'$$, 'm; z')
    UNION ALL SELECT twins.kernels('t::timestamptz', source => 'spellings')
$f$;
SELECT zone, twins.times(zone) FROM unnest('{UTC,<+0545>-5:45,America/Los_Angeles}'::text[]) AS zone;
SELECT twins.kernels('extract(%s FROM d)', 'year; quarter; month; day; doy; dow; isodow; epoch; century; hour');
SELECT twins.kernels('d + i2; d - i2; d - d2; to_timestamp(f); to_timestamp(i)');

-- Looking into arrays and jsonb.
CALL twins.make('nests', 'id int, a int[], w text[], n numeric[], j jsonb, i int, k text', $$
    SELECT x.place * 10 + y.place, x.a, x.w, x.n, x.j, y.i, y.k
    FROM unnest('{NULL,"{}","{7}","{1,NULL,3}","[0:1]={4,5}","{{1,2},{3,4}}"}'::text[], '{NULL,"{}","{é}","{a,NULL,\"\"}"}'::text[],
                '{"{1.50,1e30,NaN}"}'::text[], ARRAY[NULL, '{}', '{"a": "é", "b": null}', '{"a": 1, "": ""}', '["a"]', '"a"'])
         WITH ORDINALITY AS _(a, w, n, j, place),
         LATERAL (SELECT place, a::int[], w::text[], n::numeric[], j::jsonb) x,
         unnest('{NULL,0,1,2,3,-1}'::int[], '{NULL,a,b,"",c}'::text[]) WITH ORDINALITY AS y(i, k, place)$$);
SELECT twins.kernels('%1$s[i]; %1$s[1]; %1$s[6 / i]; cardinality(%1$s)', 'a; w; n', source => 'nests');
SELECT twins.kernels($$j ->> k; j ->> 'a'; j -> k; j ? k; j @> '{}'; a @> '{7}'; w && '{a}'$$, source => 'nests');

-- A kernel sees a change of zone between two fetches: 23:30 UTC is the next day in the east.
CALL twins.make('late', 'z timestamptz', $$SELECT '2024-01-01 23:30+00' FROM generate_series(1, 3000)$$);
BEGIN;
DECLARE days CURSOR FOR SELECT FROM file.late WHERE extract(day FROM z) = 1;
MOVE 1 FROM days;
SET LOCAL TimeZone = '<+02>-2';
MOVE ALL FROM days;
SELECT :ROW_COUNT < 2000 AS later_batches_dropped;
COMMIT;

-- Unlike a file, a cast follows the session's settings.
SELECT twins.kernels('t::%s', 'int2; int4; int8; float4; float8; numeric; numeric(5, 1); bool; date; timestamp', source => 'spellings');
SET DateStyle = 'SQL, DMY';
SET extra_float_digits = -3;
SELECT twins.kernels('t::date; t::timestamp', source => 'spellings');
SELECT twins.kernels('%s::text; %s::varchar', 'd; m; z; f; r');
CALL twins.drop();
