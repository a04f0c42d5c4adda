-- COPY FROM parses plain rows on batches, and gives the rows, count and errors of a heap table.
\set ECHO none
\getenv tests PG_ABS_SRCDIR
\i :tests/sql/include/twins.sql
\set ECHO all
RESET hive_fdw.vectorize;
SELECT setseed(0.5);
SET search_path = twins;

CREATE DOMAIN small AS int NOT NULL CHECK (VALUE < 10000);
\set columns 'id int NOT NULL, x text, f float8, n numeric(9,2), d date, tz timestamptz, v varchar(5), j jsonb, s small, last text'
CREATE UNLOGGED TABLE heap.target (:columns);
CALL t.run('mkdir -p twins/target');
CALL t.define('file.target', :'columns', 'twins/target', $$format 'csv'$$);

-- Runs of plain rows, with a few or many odd values among them.
CREATE FUNCTION pick(id int, usual text, odd text[]) RETURNS text LANGUAGE sql
RETURN CASE WHEN random() < (ARRAY[0, 0.01, 0, 0.5])[1 + id / 700 % 4]
            THEN odd[1 + floor(random() * (cardinality(odd) + 1))] ELSE usual END;
CREATE UNLOGGED TABLE source AS
SELECT id, pick(id, repeat('é', id % 30), ARRAY['', '"', 'a,"b"', E'a\nb', E'\r', E'\t', '\.', '\N', '-']) AS x,
       pick(id, (id / 8.0)::text, '{NaN,1e300," 7",-0}') AS f,
       pick(id, id || '.125', '{1e2,NaN}') AS n,
       pick(id, '2024-02-' || 10 + id % 19, '{"March 1 2020",01/02/03,infinity}') AS d,
       pick(id, '2024-06-01 12:00:00', '{"2024-06-01T12:00:00+02",epoch}') AS tz,
       pick(id, 'abc', '{"abcde   ",üüüüü}') AS v, pick(id, '[1, 2]', ARRAY['{"k": null}']) AS j,
       id::text AS s, pick(id, 'z', ARRAY['', '"', 'y z']) AS last
FROM generate_series(1, 4000) AS id;

-- The count and a digest of the rows in their order; or the error and its place.
CREATE FUNCTION load(side text, columns text, options text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    count bigint;
    result text;
BEGIN
    BEGIN
        EXECUTE format('COPY %s.target %s FROM %L (%s)', side, columns, t.path('twins/input'), options);
        GET DIAGNOSTICS count = ROW_COUNT;
        EXECUTE format('SELECT md5(string_agg(t::text, '''' %s)) FROM %s.target AS t',
                       CASE side WHEN 'heap' THEN 'ORDER BY id' END, side) INTO result;
        RAISE division_by_zero;
    EXCEPTION WHEN division_by_zero THEN
        RETURN format('%s rows; %s', count, result);
    WHEN others THEN
        GET STACKED DIAGNOSTICS result = PG_EXCEPTION_CONTEXT;
        RETURN format('%s (%s); ', SQLERRM, substring(result FROM 'COPY target, (line \d+(, column \w+)?)'));
    END;
END $$;

-- Writes the source with some options, edits it with sed, and loads it into both tables.
CREATE FUNCTION try(options text, edit text DEFAULT '', more text DEFAULT '', columns text DEFAULT '')
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    expected text;
    got text;
BEGIN
    CALL t.dump('twins/input', format('SELECT %s FROM source', coalesce(nullif(columns, ''), '*')), options);
    CALL t.run(format('sed -i "$(echo %s | base64 -d)" twins/input', encode(convert_to(edit, 'UTF8'), 'base64')));
    columns := coalesce('(' || nullif(columns, '') || ')', '');
    options := concat_ws(', ', options, nullif(more, ''));
    expected := load('heap', columns, options);
    got := load('file', columns, options);
    RETURN CASE WHEN got = expected THEN split_part(got, '; ', 1) ELSE format('WRONG: %s for %s', got, expected) END;
END $$;

SET TimeZone = UTC;
SELECT options, try(options) FROM list($$
    FORMAT text; FORMAT csv; FORMAT csv, HEADER, DELIMITER '|', NULL '-'; NULL '', DELIMITER ',';
    FORMAT csv, QUOTE ''''; FORMAT csv, ESCAPE '\'; FORMAT csv, ENCODING 'LATIN1';
    NULL '62.5'; FORMAT csv, QUOTE '5' $$) AS options;
SELECT try('FORMAT csv', more => 'FORCE_NOT_NULL (x), FORCE_NULL (last)'),
       try('FORMAT text', 's/$/\r/') AS crlf, try('FORMAT csv', columns => 'last, s, id, x') AS some,
       try('FORMAT csv', '1,600s/^[^,]*/"&"/') AS quoted, try('FORMAT csv', '500s/z$/a"b,c"d/') AS stray;
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'SQL, DMY';
SELECT try('FORMAT csv');

-- Damage amid plain rows.  Of two bad values the first is named.
SELECT edit, try('FORMAT csv', edit) FROM list($$
    500s/$/,more/; 500s/,z$//; 500s/,/\n/; 500s/.*//; 500s/$/\r/; 500s/^500//; 500s/^500/x/;
    500s/,500,z/,,z/; 500s/,500,z/,10000,z/; 500s/abc/abcdef/; 500s/abc/\xff/; 500s/2024-02/2024-13/;
    501s/^501/x/;500s/2\]/2/; 2000s/^2000/x/; 500s/^500/2147483648/; 500s/^500/5.0/; 500s/500.125/9999999.999/ $$) AS edit;
SELECT edit, try('FORMAT text', edit) FROM list($$
    500s/.*/\\./; 500s/\tz$/\\\tz/; 500s/z$/\\x41/; 500!s/$/\r/; 500s/^500/\\N/ $$) AS edit;

-- It is the way that is taken, unless something must be done for each row.
SELECT t.path('twins/input') AS input, try('FORMAT text', columns => 'id, s') \gset
SET client_min_messages = debug1;
COPY file.target (id, s) FROM :'input';
COPY file.target (id, s) FROM :'input' WHERE id < 1000;
RESET client_min_messages;
SELECT count(*) FROM file.target;
CALL twins.drop();
