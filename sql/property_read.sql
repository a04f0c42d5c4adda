-- Random rows read back as they were written, whatever the dialect, the instruction set, the size
-- of a split and the number of workers.
\getenv srcdir PG_ABS_SRCDIR
\i :srcdir/sql/include/reading.sql

SELECT setseed(0.25);
CREATE FUNCTION pick(choices anyarray) RETURNS anyelement LANGUAGE sql
    AS 'SELECT choices[1 + floor(random() * cardinality(choices))]';
CREATE FUNCTION maybe(value anyelement) RETURNS anyelement LANGUAGE sql
    AS 'SELECT CASE WHEN random() > 0.1 THEN value END';
CREATE FUNCTION number(digits int) RETURNS numeric RETURN (random() - 0.5)::numeric * 10::numeric ^ floor(random() * digits)::int;
CREATE FUNCTION awkward() RETURNS text RETURN (
    SELECT coalesce(string_agg(pick(ARRAY['"', '""', ',', '|', '||', '''', '\', '\N', 'n', E'\n', E'\r', E'\r\n', E'\x01',
                                          ' ', '表', 'ポ', 'word', E'",\n"', repeat('x', 70)]), ''), '')
    FROM generate_series(1, floor(random() * 6)::int));

CREATE TABLE heap AS
SELECT maybe(awkward()) AS first, maybe(number(5)::int2) AS i2, maybe(number(10)::int4) AS i4,
       maybe(number(20)::int8) AS i8, maybe(number(30)::float4) AS f4, maybe(number(30)::float8) AS f8,
       maybe(round(number(25), floor(random() * 6)::int)) AS n, maybe(number(9))::numeric(12,3) AS fixed,
       maybe(random() < 0.5) AS b, maybe(date '2000-01-01' + number(7)::int) AS d,
       maybe(timestamp '2000-01-01' + number(11) * interval '1 s') AS ts,
       maybe(timestamptz '2000-01-01' + number(11) * interval '1 s') AS tz,
       maybe(awkward())::char(4) AS padded, maybe(md5(random()::text)::uuid) AS u, maybe(awkward()) AS last
FROM generate_series(1, 150);

-- A dialect says how a value "v" and a NULL are written, and how fields and rows are joined.
CREATE TABLE dialects (name, options, field, marker, delimiter, line_end, encoding) AS VALUES
    ('minimal', $$format 'csv'$$,
     $$CASE WHEN v ~ '^"|^$|[,\r\n]' THEN '"' || replace(v, '"', '""') || '"' ELSE v END$$, '', ',', E'\n', 'UTF8'),
    ('quoted', $$format 'csv'$$, $$'"' || replace(v, '"', '""') || '"'$$, '', ',', E'\r\n', 'UTF8'),
    ('escaped', $$format 'csv', delimiter '||', quote '''', escape '\', null 'NULL'$$,
     $$'''' || regexp_replace(v, '[''\\]', '\\\&', 'g') || ''''$$, 'NULL', '||', E'\r', 'UTF8'),
    ('hive', $$escape '\'$$,
     $$replace(replace(regexp_replace(v, '[\u0001\\]', '\\\&', 'g'), E'\n', '\n'), E'\r', '\r')$$,
     '\N', E'\x01', E'\n', 'UTF8'),
    ('sjis', $$format 'csv', delimiter '|', escape '\', encoding 'SJIS'$$,
     $$'"' || regexp_replace(v, '["\\]', '\\\&', 'g') || '"'$$, '', '|', E'\r\n\n', 'SJIS');

-- Each table holds the rows twice, plain and compressed.  The last line has no end.
SET TimeZone = 'America/St_Johns';
DO $$
DECLARE
    dialect record;
    columns text;
    fields text;
    content bytea;
BEGIN
    FOR dialect IN TABLE dialects LOOP
        SELECT string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' ORDER BY attnum),
               string_agg(format('(SELECT coalesce(%s, %L) FROM (SELECT %I::text AS v) value)',
                                 dialect.field, dialect.marker, attname), ', ' ORDER BY attnum)
        INTO columns, fields FROM pg_attribute WHERE attrelid = 'heap'::regclass AND attnum > 0;
        EXECUTE format('SELECT convert_to(string_agg(concat_ws($1, %s), $2), $3) FROM heap', fields)
        INTO content USING dialect.delimiter, dialect.line_end, dialect.encoding;
        CALL t.put_bytes('property_read/' || dialect.name || '/a', content);
        CALL t.put_bytes('property_read/' || dialect.name || '/b.gz', content);
        CALL t.define(dialect.name, columns, 'property_read/' || dialect.name, dialect.options);
    END LOOP;
END $$;
INSERT INTO heap TABLE heap;

-- The result for each instruction set is the same, so one line serves however many the CPU has.
CREATE FUNCTION compare(query text, sizes int[], workers int[], OUT comparisons int, OUT mismatches int)
RETURNS SETOF record LANGUAGE plpgsql AS $$
DECLARE
    expected text[] := t.outcome(format(query, 'heap'));
    simd text;
    run record;
BEGIN
    ASSERT expected[1] NOT LIKE 'error%';
    FOREACH simd IN ARRAY ARRAY(SELECT t.instruction_sets()) LOOP
        PERFORM set_config('hive_fdw.simd', simd, true);
        comparisons := 0;
        mismatches := 0;
        FOR run IN SELECT name, size, count FROM dialects, unnest(sizes) size, unnest(workers) count LOOP
            PERFORM set_config('hive_fdw.split_size', run.size::text, true);
            CALL t.use_workers(run.count);
            comparisons := comparisons + 1;
            mismatches := mismatches + (t.outcome(format(query, run.name)) <> expected)::int;
        END LOOP;
        RETURN NEXT;
    END LOOP;
END $$;

SELECT DISTINCT * FROM compare('TABLE %s', '{1,2,3,17,63,64,65,500,4096,1000000}', '{0}');
SELECT DISTINCT * FROM compare('TABLE %s', '{1,61,2000}', '{1,2,3,4}');
SELECT t.plan('TABLE quoted', 'Workers Launched');
SELECT DISTINCT * FROM compare('SELECT count(*) FROM %s', '{1,61,1000000}', '{0,3}');
SELECT DISTINCT * FROM compare('SELECT last, n FROM %s WHERE i4 > 0', '{5,1000000}', '{0,2}');
SELECT DISTINCT * FROM compare('SELECT * FROM %s WHERE n > 0 AND b LIMIT 1000', '{500,1000000}', '{0}');

-- Under a LIMIT the first split is shorter, and ends elsewhere for each count.
CALL t.use_workers(0);
SET hive_fdw.split_size = 3000;
SELECT count(*) AS comparisons,
       count(*) FILTER (WHERE t.outcome(format('TABLE %s LIMIT %s', name, wanted))
                              <> t.outcome(format('TABLE heap LIMIT %s', wanted))) AS mismatches
FROM dialects, generate_series(1, 40) wanted;
RESET hive_fdw.split_size;
SELECT t.plan('TABLE quoted LIMIT 1', 'Bytes Read');

-- Files of random quotes, delimiters and line ends, many of them damaged, mean the same in splits.
CREATE FUNCTION soup(options text, OUT is_damaged boolean, OUT mismatches int) LANGUAGE plpgsql AS $$
DECLARE
    content text;
    whole text[];
    size text;
BEGIN
    SELECT string_agg(pick(ARRAY['"', '""', ',"', E'"\n', E'\n"', ',', E'\n', E'\r', '\', 'a']), '')
    INTO content FROM generate_series(1, 12);
    CALL t.put('property_read/soup', content);
    CALL t.define('soup', 'a text, b text, at bigint OPTIONS (virtual ''byte_offset'')', 'property_read/soup', options);
    mismatches := 0;
    FOREACH size IN ARRAY '{1000,1,2,5}'::text[] LOOP
        PERFORM set_config('hive_fdw.split_size', size, true);
        whole := coalesce(whole, t.outcome('SELECT at FROM soup'));
        mismatches := mismatches + (t.outcome('SELECT at FROM soup') <> whole)::int;
    END LOOP;
    is_damaged := whole = '{error 22P04}';
END $$;
SELECT count(*), count(*) FILTER (WHERE is_damaged) BETWEEN 30 AND 270, sum(mismatches)
FROM generate_series(1, 300) i, soup('format ''csv''' || CASE i % 2 WHEN 0 THEN $$, escape '\'$$ ELSE '' END);

-- A comparison with the heap can fail: with one value changed, every run is a mismatch.
UPDATE heap SET last = last || ' ' WHERE ctid = (SELECT min(ctid) FROM heap WHERE last IS NOT NULL);
SELECT DISTINCT * FROM compare('TABLE %s', '{64}', '{0}');

DROP SCHEMA scratch CASCADE;
