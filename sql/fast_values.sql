-- What the fast parsers and printers make of many texts is what PostgreSQL makes of them.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql
SET timezone = 'UTC';
SELECT setseed(0.31);

CREATE FUNCTION one_of(VARIADIC texts text[]) RETURNS text LANGUAGE sql
    RETURN texts[1 + floor(random() * cardinality(texts))];
CREATE FUNCTION two_digits(bound int) RETURNS text LANGUAGE sql
    RETURN to_char(floor(random() * bound), 'FM00');
CREATE FUNCTION digits(most int) RETURNS text LANGUAGE sql
    RETURN left(translate(md5(random()::text), 'abcdef', '000999'), floor(random() * (most + 1))::int);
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
SELECT compare(type, $$one_of('', '', '-', '+') || digits(20) || one_of('', '.', '.', '.', '.') || digits(20) || one_of('', '', '', '', '', '', '.')$$, options)
FROM unnest('{numeric,"numeric(38,18)","numeric(32,13)","numeric(40,20)"}'::text[]) type, unnest(ARRAY['', $$, decimal_separator ','$$]) options;
SELECT compare('numeric[]', $$format('{%s1.%s,7}', digits(20), digits(20))$$);
CALL t.define('long_numbers', 'numbers numeric[]', 'long_numbers', $$format 'json'$$);
INSERT INTO long_numbers VALUES ('{{1.000000000000000001,2.000000000000000002},{3.000000000000000003,4}}');
TABLE long_numbers;
SELECT compare('float8', $$random() * 9 + 1 || one_of('e', 'E+', 'e-') || floor(random() * 330)$$);
SELECT compare('real', $$random() * 9 + 1 || one_of('e', 'E+', 'e-') || floor(random() * 50)$$);
SELECT compare('uuid', $$overlay(md5(id::text)::uuid::text PLACING one_of('A', 'f', '0', 'g', '-') FROM 1 + id % 36)$$);
SELECT compare(type, 'clock()') FROM unnest('{time,time(2)}'::text[]) type;
SELECT compare(type, 'moment()') FROM unnest('{timestamp,timestamp(1)}'::text[]) type;
SELECT compare('timestamptz', $$moment() || one_of('', ' ') || one_of('', 'Z', 'UTC', one_of('+', '-') || two_digits(17) || one_of('', two_digits(62), ':' || two_digits(62)))$$);
SET timezone = 'Australia/Lord_Howe';
SELECT compare('timestamptz', $$(timestamp '2024-04-04' + id % 2 * interval '182 days' + id * interval '5 min')::text$$, $$, timezone 'Australia/Lord_Howe'$$);
RESET timezone;

-- Arrays, composite values and jsonb are laid out to the byte as PostgreSQL does it.
CREATE TYPE item AS (flag boolean, code int2, name text, price numeric(8, 2), weight real, id uuid,
                     day date, size char(3), big int8);
CREATE FUNCTION maybe(anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT CASE WHEN random() < 0.8 THEN $1 END';
CREATE FUNCTION any_name() RETURNS text LANGUAGE sql
    RETURN repeat(one_of('a', 'é', 'bc', 'd"'), one_of('1', '2', '3', '126', '127')::int);
CREATE FUNCTION any_item() RETURNS item LANGUAGE sql
    RETURN ROW(maybe(random() < 0.5), maybe(random() * 999), maybe(any_name()), maybe(random() * 1e4), maybe(random()),
               maybe(md5(random()::text)), date '2000-01-01' + (random() * 999)::int, maybe(one_of('S', 'XL')), random() * 1e15)::item;
CREATE TABLE orders AS
SELECT id, any_item() AS best, array_agg(any_item()) AS items, array_agg(any_name()) AS names,
       array_agg(random()::real) AS weights, array_agg(round(random()::numeric, n % 5)) AS prices,
       jsonb_object_agg(one_of('k', 'key', 'é') || n, one_of('a', 'bc')) AS notes
FROM generate_series(1, 300) id, generate_series(1, CASE WHEN id = 7 THEN 1500 ELSE 1 + id * 7 % 40 END) n GROUP BY id;
CREATE FUNCTION compare_orders(format text) RETURNS TABLE (same bigint) LANGUAGE plpgsql AS $$
BEGIN
    CALL t.define('ordered', 'id int, best item, items item[], names text[], weights real[], prices numeric[], notes jsonb',
                  'ordered_' || format, format('format %L', format));
    INSERT INTO ordered TABLE orders;
    RETURN QUERY SELECT count(*) FROM ordered a JOIN orders b USING (id)
        WHERE a::text = b::text AND ROW(a.names, a.weights, a.prices, a.notes)::record *= ROW(b.names, b.weights, b.prices, b.notes)::record
          AND pg_column_size(a.best) = pg_column_size(ROW((b.best).*)::item);
END $$;
SELECT format, compare_orders(format) FROM unnest('{text,json}'::text[]) format;

CREATE TABLE documents AS
SELECT id, jsonb_build_object('order', to_jsonb(orders) - 'items', 'none', NULL, 'empty', '[{}, [], -0.0]'::jsonb) AS document FROM orders;
CALL t.dump('documents', 'SELECT to_jsonb(documents) FROM documents', $$FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02'$$);
CALL t.define('scanned', 'id int, document jsonb', 'documents', $$format 'json'$$);
SELECT count(*) FROM scanned a JOIN documents b USING (id) WHERE ROW(a.document)::record *= ROW(b.document)::record;
DROP SCHEMA scratch CASCADE;
