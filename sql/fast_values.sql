-- What the fast parsers and printers make of many texts is what PostgreSQL makes of them.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql
SET timezone = 'UTC';
SELECT setseed(0.31);

CREATE FUNCTION one_of(VARIADIC texts text[]) RETURNS text LANGUAGE sql
    RETURN texts[1 + floor(random() * cardinality(texts))];
CREATE FUNCTION two_digits(bound int) RETURNS text LANGUAGE sql
    RETURN to_char(floor(random() * bound), 'FM00');
CREATE FUNCTION clock() RETURNS text LANGUAGE sql
    RETURN two_digits(25) || ':' || two_digits(61) ||
           one_of('', ':' || two_digits(62), ':' || two_digits(60) || '.' || left(floor(1e9 + random() * 1e9)::text, 1 + floor(random() * 9)::int));
CREATE FUNCTION moment() RETURNS text LANGUAGE sql
    RETURN one_of('0000', '1900', '2024') || '-' || two_digits(14) || '-' || two_digits(33) || one_of(' ', 'T') || clock();
CREATE FUNCTION cast_or_null(field text, type text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT %L::%s::text', field, type) INTO field;
    RETURN field;
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END $$;

-- Reads texts, in which a comma may stand for the point; then writes the values and reads them again.
CREATE FUNCTION compare(type text, maker text, options text DEFAULT '') RETURNS text LANGUAGE plpgsql
SET client_min_messages = error AS $$
DECLARE
    expected text[];
    is_read boolean;
BEGIN
    EXECUTE format('CREATE TABLE texts AS SELECT id, %s AS field FROM generate_series(1, 1500) id', maker);
    expected := t.outcome(format('SELECT id, cast_or_null(field, %L) FROM texts', type));
    CALL t.dump('values', format('SELECT id, translate(field, ''.'', %L) FROM texts', CASE WHEN options ~ 'decimal' THEN ',' ELSE '.' END));
    CALL t.define('values', 'id int, value ' || type, 'values', $o$format 'csv', on_error 'set_null'$o$ || options);
    is_read := expected = t.outcome('SELECT id, value::text FROM "values"');
    CALL t.define('again', 'id int, value ' || type, 'again_' || md5(type || maker || options), $o$format 'csv'$o$ || options);
    INSERT INTO again SELECT * FROM "values";
    DROP TABLE texts;
    RETURN format('%s: read %s, written %s, most are good %s', type, is_read,
                  expected = t.outcome('SELECT id, value::text FROM again'), (SELECT count(value) > 600 FROM again));
END $$;

SELECT compare(type, $$round((random() * 2000 - 1000)::numeric, floor(random() * 12)::int) || one_of('', '', '', '', '', '.5')$$, options)
FROM unnest('{real,float8,numeric,"numeric(20,6)"}'::text[]) type, unnest(ARRAY['', $$, decimal_separator ','$$]) options;
SELECT compare(type, $$(random() * 10 ^ floor(random() * 14 - 5))::text$$) FROM unnest('{real,float8,numeric}'::text[]) type;
SELECT compare('float8', $$random() * 9 + 1 || one_of('e', 'E+', 'e-') || floor(random() * 330)$$);
SELECT compare('real', $$random() * 9 + 1 || one_of('e', 'E+', 'e-') || floor(random() * 50)$$);
SELECT compare('uuid', $$overlay(md5(id::text)::uuid::text PLACING one_of('A', 'f', '0', 'g', '-') FROM 1 + id % 36)$$);
SELECT compare(type, 'clock()') FROM unnest('{time,time(2)}'::text[]) type;
SELECT compare(type, 'moment()') FROM unnest('{timestamp,timestamp(1)}'::text[]) type;
SELECT compare('timestamptz', $$moment() || one_of('', ' ') || one_of('', 'Z', 'UTC', one_of('+', '-') || two_digits(17) || one_of('', two_digits(62), ':' || two_digits(62)))$$);
SET timezone = 'Australia/Lord_Howe';
SELECT compare('timestamptz', $$(timestamp '2024-04-04' + id % 2 * interval '182 days' + id * interval '5 min')::text$$, $$, timezone 'Australia/Lord_Howe'$$);
RESET timezone;
DROP SCHEMA scratch CASCADE;
