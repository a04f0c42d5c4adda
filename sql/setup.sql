-- Helpers for all the tests, in the schema "t".
CREATE EXTENSION hive_fdw;
CREATE SCHEMA t;
GRANT USAGE ON SCHEMA t TO PUBLIC;

-- Not every program works with the sanitizers' library, which the server may have preloaded.
CREATE FUNCTION t.shell(command text) RETURNS SETOF text LANGUAGE plpgsql
SET max_parallel_workers_per_gather = 0 AS $$
BEGIN
    TRUNCATE t.output;
    EXECUTE format('COPY t.output FROM PROGRAM %L', 'unset LD_PRELOAD; ' || command);
    RETURN QUERY TABLE t.output;
END $$;
CREATE UNLOGGED TABLE t.output (line text);

-- The directory that the tests write their files in, and a path in it.
SELECT t.shell('mktemp -d') AS root \gset
CREATE FUNCTION t.path(name text DEFAULT '') RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN rtrim(:'root' || '/' || name, '/');

-- Runs a command there.
CREATE PROCEDURE t.run(command text) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM t.shell(format('cd %L && { %s; }', t.path(), command));
END $$;

-- Writes a file, and the directories above it.  A name that ends in .gz is compressed, unless raw.
CREATE PROCEDURE t.put_bytes(name text, content bytea, raw boolean DEFAULT false)
LANGUAGE plpgsql AS $$
DECLARE
    object oid := lo_from_bytea(0, content);
    compressed boolean := name LIKE '%.gz' AND NOT raw;
BEGIN
    IF name LIKE '%/%' THEN
        CALL t.run(format('mkdir -p %L', regexp_replace(name, '/[^/]*$', '')));
    END IF;
    PERFORM lo_export(object, t.path(CASE WHEN compressed THEN 'plain' ELSE name END));
    PERFORM lo_unlink(object);
    IF compressed THEN
        CALL t.run(format('gzip -1 -n < plain > %L && rm plain', name));
    END IF;
END $$;

CREATE PROCEDURE t.put(name text, content text) LANGUAGE plpgsql AS $$
BEGIN
    CALL t.put_bytes(name, convert_to(content, 'UTF8'));
END $$;

-- Writes a query's rows to a file with COPY.
CREATE PROCEDURE t.dump(name text, query text, options text DEFAULT 'FORMAT csv')
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('COPY (%s) TO PROGRAM %L (%s)', query,
        format('mkdir -p "$(dirname %1$L)" && %2$s > %1$L', t.path(name),
               CASE WHEN name LIKE '%.gz' THEN 'gzip -1 -n' ELSE 'cat' END), options);
END $$;

-- Makes a foreign table over a path there, in place of any of that name.
CREATE PROCEDURE t.define(name text, columns text, location text, options text DEFAULT '')
LANGUAGE plpgsql SET client_min_messages = warning AS $$
BEGIN
    EXECUTE format('DROP FOREIGN TABLE IF EXISTS %s CASCADE', name);
    EXECUTE format('CREATE FOREIGN TABLE %s (%s) SERVER hive OPTIONS (location %L%s)',
                   name, columns, t.path(location), ', ' || nullif(options, ''));
END $$;

-- A statement's error, with that directory written as "$DIR".
CREATE FUNCTION t.error(statement text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    detail text;
    hint text;
BEGIN
    EXECUTE statement;
    RETURN NEXT 'no error';
EXCEPTION WHEN OTHERS OR query_canceled THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    RETURN QUERY SELECT replace(line, t.path(), '$DIR')
        FROM unnest(ARRAY[SQLSTATE || ': ' || SQLERRM, 'DETAIL: ' || nullif(detail, ''),
                          'HINT: ' || nullif(hint, '')]) AS line
        WHERE line IS NOT NULL;
END $$;

-- A query's rows as sorted text, or the SQLSTATE of its error.  CREATE TABLE AS may use workers,
-- which a query that PL/pgSQL loops over may not.
CREATE FUNCTION t.outcome(query text) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    result text[];
BEGIN
    EXECUTE 'CREATE TEMPORARY TABLE outcome AS SELECT (whole_row.*)::text AS line FROM ('
        || query || ' OFFSET 0) whole_row';
    result := ARRAY(SELECT line FROM outcome ORDER BY line COLLATE "C");
    DROP TABLE outcome;
    RETURN result;
EXCEPTION WHEN OTHERS THEN
    RETURN ARRAY['error ' || SQLSTATE];
END $$;

-- The values of one property of a query's plan nodes, from the top down.
CREATE FUNCTION t.plan(query text, property text, analyzed boolean DEFAULT true)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE format('EXPLAIN (ANALYZE %s, FORMAT JSON) %s', analyzed::text, query) INTO plan;
    RETURN (SELECT string_agg(value #>> '{}', ', ')
            FROM jsonb_path_query(plan, format('strict $.**.%s', to_json(property))::jsonpath, '{}', true) AS value);
END $$;

-- Makes a collation of ICU's.  A PostgreSQL that was built without it gets byte order instead.
CREATE PROCEDURE t.collation(name text, locale text, deterministic boolean DEFAULT true)
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE COLLATION %s (provider = icu, locale = %L, deterministic = %s)',
                   name, locale, deterministic::text);
EXCEPTION WHEN feature_not_supported THEN
    EXECUTE format('CREATE COLLATION %s FROM "POSIX"', name);
END $$;

-- A line of twins.compare, less a count of rows that depends on that.
CREATE FUNCTION t.without_rows(line text) RETURNS text LANGUAGE sql RETURN regexp_replace(line, ', \d+ rows$', '');

-- Makes the planner use this many workers for any table, however small.
CREATE PROCEDURE t.use_workers(workers int) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('max_parallel_workers_per_gather', workers::text, false),
            set_config('min_parallel_table_scan_size', '0', false),
            set_config('parallel_setup_cost', '0', false),
            set_config('parallel_tuple_cost', '0', false);
END $$;

-- The instruction sets that this CPU has.
CREATE FUNCTION t.instruction_sets() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    LOAD 'hive_fdw';
    FOREACH name IN ARRAY '{scalar,avx2,avx512,neon}'::text[] LOOP
        BEGIN
            PERFORM set_config('hive_fdw.simd', name, true);
            RETURN NEXT name;
        EXCEPTION WHEN invalid_parameter_value THEN
        END;
    END LOOP;
    RESET hive_fdw.simd;
END $$;
