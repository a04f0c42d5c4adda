\echo Use "CREATE EXTENSION hive_fdw" to load this file. \quit

-- Made here, not named in the control file, so that a schema that someone else owns is refused.
CREATE SCHEMA hive;
GRANT USAGE ON SCHEMA hive TO PUBLIC;
CREATE SCHEMA hiveql;
GRANT USAGE ON SCHEMA hiveql TO PUBLIC;


CREATE FUNCTION hive._jobs()
    RETURNS TABLE (pid int, datid oid, usesysid oid, operation text, relid oid, table_name text,
                   phase text, started_at timestamptz, files_done bigint, files_total bigint,
                   bytes_done bigint, bytes_total bigint, rows bigint)
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_jobs';
COMMENT ON FUNCTION hive._jobs IS 'the rows of hive.jobs';

CREATE VIEW hive.jobs AS
SELECT pid, datname, rolname AS usename, operation, relid, table_name, phase, started_at,
       files_done, files_total, bytes_done, bytes_total, rows
FROM hive._jobs() LEFT JOIN pg_database d ON d.oid = datid LEFT JOIN pg_roles r ON r.oid = usesysid;
COMMENT ON VIEW hive.jobs IS 'the scans and writes that are running, in any session';
GRANT SELECT ON hive.jobs TO PUBLIC;

CREATE FUNCTION hive.validator(text[], oid) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_validator';
COMMENT ON FUNCTION hive.validator IS 'Internal: checks the options of hive_fdw';

CREATE FUNCTION hive.check_definitions() RETURNS event_trigger
    LANGUAGE c SET search_path = pg_catalog, pg_temp
    AS 'MODULE_PATHNAME', 'hive_check_definitions';
COMMENT ON FUNCTION hive.check_definitions IS 'Internal: checks a table that has been made or altered';

CREATE EVENT TRIGGER hive_check_definitions ON ddl_command_end
    WHEN TAG IN ('CREATE FOREIGN TABLE', 'ALTER FOREIGN TABLE', 'ALTER TABLE',
                 'IMPORT FOREIGN SCHEMA', 'ALTER SERVER')
    EXECUTE FUNCTION hive.check_definitions();

CREATE FUNCTION hive.check("table" regclass)
    RETURNS TABLE (file text, line bigint, column_name text, problem text, value text)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_check';
COMMENT ON FUNCTION hive.check IS 'lists every bad value and row of a table, with its place';

CREATE FUNCTION hive.files("table" regclass)
    RETURNS TABLE (file text, partition text, bucket int, bytes bigint, modified timestamptz,
                   compression text)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_files';
COMMENT ON FUNCTION hive.files IS 'the files that a scan of a table would read';

CREATE FUNCTION hive.partitions("table" regclass)
    RETURNS TABLE (partition text, keys jsonb, location text, files bigint, bytes bigint,
                   modified timestamptz)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_partitions';
COMMENT ON FUNCTION hive.partitions IS 'the partitions of a table, with their sizes';

CREATE FUNCTION hive.location(target regclass) RETURNS text
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_location';
COMMENT ON FUNCTION hive.location IS 'where the files of a table are, be it managed or external';

CREATE FUNCTION hive._file_name(tableoid oid) RETURNS text
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hive_marker';
COMMENT ON FUNCTION hive._file_name IS 'Internal: stands for INPUT__FILE__NAME in a scan';

CREATE FUNCTION hive._byte_offset(tableoid oid) RETURNS bigint
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hive_marker';
COMMENT ON FUNCTION hive._byte_offset IS 'Internal: stands for BLOCK__OFFSET__INSIDE__FILE in a scan';

CREATE FUNCTION hive._sample_bucket(tableoid oid, remainder bigint, divisor bigint) RETURNS boolean
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hive_marker';
COMMENT ON FUNCTION hive._sample_bucket IS 'Internal: tells a scan of a TABLESAMPLE by bucket';

CREATE FUNCTION hive._sample_size(tableoid oid, bytes bigint, percent float8, exact boolean)
    RETURNS boolean
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hive_marker';
COMMENT ON FUNCTION hive._sample_size IS 'Internal: tells a scan of a TABLESAMPLE by size';

CREATE FUNCTION hive.handler() RETURNS fdw_handler
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_handler';
COMMENT ON FUNCTION hive.handler IS 'Internal: the callbacks of hive_fdw';

CREATE FOREIGN DATA WRAPPER hive_fdw HANDLER hive.handler VALIDATOR hive.validator;
CREATE SERVER hive FOREIGN DATA WRAPPER hive_fdw;

CREATE FUNCTION hive.infer(location text, options jsonb DEFAULT '{}') RETURNS text
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_infer';
COMMENT ON FUNCTION hive.infer IS 'the CREATE FOREIGN TABLE that a sample of the files suggests';

CREATE FUNCTION hive.attach(name text, location text, options jsonb DEFAULT '{}') RETURNS regclass
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_attach';
COMMENT ON FUNCTION hive.attach IS 'makes a table of files, whose dialect and columns it works out';

-- Neither table is dumped: their rows are about this cluster's own commits.
CREATE TABLE hive.commits (
    id text COLLATE "C" PRIMARY KEY,
    area bytea NOT NULL,
    digest bytea NOT NULL
);

CREATE TABLE hive.trash_entries (
    id bigserial PRIMARY KEY,
    relation oid NOT NULL,
    schema_name text,
    table_name text,
    owner oid NOT NULL,
    operation text NOT NULL,
    location bytea NOT NULL,
    directory bytea NOT NULL,
    removed_at timestamptz NOT NULL,
    files bigint,
    bytes bigint,
    definition text,
    commit_id text NOT NULL
);
CREATE INDEX trash_entries_removed_at_idx ON hive.trash_entries (removed_at);

-- A row here can move or delete any of the server's files, so not even pg_write_all_data may make one.
CREATE FUNCTION hive.refuse_change() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_refuse_change';
COMMENT ON FUNCTION hive.refuse_change IS 'Internal: guards the tables of hive_fdw';
CREATE TRIGGER refuse_change BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON hive.commits
    EXECUTE FUNCTION hive.refuse_change();
CREATE TRIGGER refuse_change BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON hive.trash_entries
    EXECUTE FUNCTION hive.refuse_change();

CREATE FUNCTION hive.trash_horizon() RETURNS timestamptz
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_trash_horizon';
COMMENT ON FUNCTION hive.trash_horizon IS 'the time before which the trash has expired';

CREATE VIEW hive.trash WITH (security_barrier) AS
SELECT e.id, coalesce(n.nspname::text, e.schema_name) AS schema_name,
       coalesce(c.relname::text, e.table_name) AS table_name, e.operation, e.removed_at, e.files,
       e.bytes, encode(e.location, 'escape') AS location
FROM hive.trash_entries e
     LEFT JOIN pg_class c ON c.oid = e.relation
     LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE pg_has_role(coalesce(c.relowner, e.owner), 'USAGE')
      AND e.removed_at >= (SELECT hive.trash_horizon());
COMMENT ON VIEW hive.trash IS 'what was removed, and can be restored';
GRANT SELECT ON hive.trash TO PUBLIC;

CREATE FUNCTION hive.trash() RETURNS SETOF hive.trash
    LANGUAGE sql BEGIN ATOMIC SELECT * FROM hive.trash; END;
COMMENT ON FUNCTION hive.trash IS 'the rows of the view hive.trash';

CREATE FUNCTION hive.restore(id bigint) RETURNS bigint
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_restore';
COMMENT ON FUNCTION hive.restore IS 'puts back what an entry of hive.trash keeps';

CREATE FUNCTION hive.expire_trash() RETURNS bigint
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_expire_trash';
COMMENT ON FUNCTION hive.expire_trash IS 'deletes what the trash has kept for long enough';
REVOKE ALL ON FUNCTION hive.expire_trash() FROM PUBLIC;

CREATE FUNCTION hive.empty_trash(target regclass) RETURNS bigint
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_empty_trash';
COMMENT ON FUNCTION hive.empty_trash IS 'deletes what hive.trash keeps of a table, at once and for good';

CREATE FUNCTION hive.add_partition(target regclass, partition jsonb, location text DEFAULT NULL)
    RETURNS boolean LANGUAGE c AS 'MODULE_PATHNAME', 'hive_add_partition';
COMMENT ON FUNCTION hive.add_partition IS 'makes a partition, or reads it from a location of its own';

CREATE FUNCTION hive.drop_partition(target regclass, partition jsonb, purge boolean DEFAULT false)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_drop_partition';
COMMENT ON FUNCTION hive.drop_partition IS 'removes or hides the partitions under these keys';

CREATE FUNCTION hive.follow_command() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_follow_command';
COMMENT ON FUNCTION hive.follow_command IS 'Internal: follows the DDL on managed tables';

-- Any DROP may reach a managed table.
CREATE EVENT TRIGGER hive_follow_start ON ddl_command_start EXECUTE FUNCTION hive.follow_command();
CREATE EVENT TRIGGER hive_follow_end ON ddl_command_end EXECUTE FUNCTION hive.follow_command();
ALTER EVENT TRIGGER hive_follow_start ENABLE ALWAYS;
ALTER EVENT TRIGGER hive_follow_end ENABLE ALWAYS;

CREATE FUNCTION hive.compact(target regclass, partition jsonb DEFAULT NULL,
                             file_size bigint DEFAULT 134217728)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_compact';
COMMENT ON FUNCTION hive.compact IS 'merges small files, keeping every row''s bytes';

CREATE FUNCTION hive.split(target regclass, file text, pieces int DEFAULT 4)
    RETURNS int LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_split';
COMMENT ON FUNCTION hive.split IS 'cuts a file of a table into several, keeping every row''s bytes';

CREATE FUNCTION hive.load(target regclass, path text, overwrite boolean DEFAULT false,
                          partition jsonb DEFAULT NULL, move boolean DEFAULT false)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_load';
COMMENT ON FUNCTION hive.load IS 'adds files to a table as they are';


CREATE FUNCTION hive.insert(target regclass, query text, overwrite boolean DEFAULT false,
                            partition jsonb DEFAULT NULL)
RETURNS bigint AS 'MODULE_PATHNAME', 'hive_insert' LANGUAGE C;
COMMENT ON FUNCTION hive.insert IS 'writes the rows of a query to a table, or overwrites it';

CREATE FUNCTION hive.export(query text, location text, options jsonb DEFAULT '{}')
RETURNS bigint AS 'MODULE_PATHNAME', 'hive_export' LANGUAGE C;
COMMENT ON FUNCTION hive.export IS 'fills a directory with the rows of a query';

CREATE TYPE hive.file_status AS (path text, is_directory boolean, bytes bigint, modified timestamptz,
                                 permission text, replication int, owner text, "group" text);
CREATE TYPE hive.file_usage AS (path text, directories bigint, files bigint, bytes bigint);

CREATE FUNCTION hive.ls(path text DEFAULT '', recursive boolean DEFAULT false,
                        directory boolean DEFAULT false, server name DEFAULT NULL)
    RETURNS SETOF hive.file_status LANGUAGE c AS 'MODULE_PATHNAME', 'hive_ls';
COMMENT ON FUNCTION hive.ls IS 'lists files and directories';

CREATE FUNCTION hive.stat(path text, server name DEFAULT NULL)
    RETURNS SETOF hive.file_status LANGUAGE c AS 'MODULE_PATHNAME', 'hive_stat';
COMMENT ON FUNCTION hive.stat IS 'describes what is at a path; no row if there is nothing';

CREATE FUNCTION hive.du(path text DEFAULT '', summarize boolean DEFAULT false,
                        server name DEFAULT NULL)
    RETURNS SETOF hive.file_usage LANGUAGE c AS 'MODULE_PATHNAME', 'hive_du';
COMMENT ON FUNCTION hive.du IS 'counts the directories, files and bytes under a path';

CREATE FUNCTION hive.cat(path text, decompress boolean DEFAULT false, start bigint DEFAULT 0,
                         length bigint DEFAULT NULL, server name DEFAULT NULL)
    RETURNS SETOF bytea LANGUAGE c AS 'MODULE_PATHNAME', 'hive_cat';
COMMENT ON FUNCTION hive.cat IS 'gives the bytes of files, in pieces';

CREATE FUNCTION hive.write(path text, content bytea, overwrite boolean DEFAULT false,
                           more boolean DEFAULT false, server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_write';
COMMENT ON FUNCTION hive.write IS 'makes a file of these bytes, or of several calls'' bytes';

CREATE FUNCTION hive.touchz(path text, server name DEFAULT NULL)
    RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'hive_touchz';
COMMENT ON FUNCTION hive.touchz IS 'makes an empty file';

CREATE FUNCTION hive.cp(source text, target text, overwrite boolean DEFAULT false,
                        server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_cp';
COMMENT ON FUNCTION hive.cp IS 'copies files and directories, within a store or between two';

CREATE FUNCTION hive.mv(source text, target text, overwrite boolean DEFAULT false,
                        server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_mv';
COMMENT ON FUNCTION hive.mv IS 'moves files and directories, within a store or between two';

CREATE FUNCTION hive.put(source text, target text DEFAULT '', overwrite boolean DEFAULT false,
                         server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_put';
COMMENT ON FUNCTION hive.put IS 'copies files of the database server to a store';

CREATE FUNCTION hive.get(source text, target text, overwrite boolean DEFAULT false,
                         server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_get';
COMMENT ON FUNCTION hive.get IS 'copies files of a store to the database server';

CREATE FUNCTION hive.mkdir(path text, parents boolean DEFAULT false, server name DEFAULT NULL)
    RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'hive_mkdir';
COMMENT ON FUNCTION hive.mkdir IS 'makes a directory';

CREATE FUNCTION hive.rm(path text, recursive boolean DEFAULT false, force boolean DEFAULT false,
                        skip_trash boolean DEFAULT false, server name DEFAULT NULL)
    RETURNS SETOF text LANGUAGE c AS 'MODULE_PATHNAME', 'hive_rm';
COMMENT ON FUNCTION hive.rm IS 'moves files and directories to the trash';

CREATE FUNCTION hive.rmdir(path text, server name DEFAULT NULL)
    RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'hive_rmdir';
COMMENT ON FUNCTION hive.rmdir IS 'removes an empty directory';

CREATE FUNCTION hive.setrep(path text, replication int, server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_setrep';
COMMENT ON FUNCTION hive.setrep IS 'sets how many copies HDFS keeps of the files under a path';

CREATE FUNCTION hive.chmod(path text, mode text, recursive boolean DEFAULT false,
                           server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_chmod';
COMMENT ON FUNCTION hive.chmod IS 'sets the permissions of paths in HDFS';

CREATE FUNCTION hive.chown(path text, owner text, recursive boolean DEFAULT false,
                           server name DEFAULT NULL)
    RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'hive_chown';
COMMENT ON FUNCTION hive.chown IS 'sets the owner or the group of paths in HDFS';

CREATE FUNCTION hive.store_health(server name DEFAULT NULL)
    RETURNS TABLE (storage text, capacity bigint, used bigint, available bigint, live_nodes bigint,
                   dead_nodes bigint, under_replicated_blocks bigint, missing_blocks bigint,
                   corrupt_blocks bigint)
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_store_health';
COMMENT ON FUNCTION hive.store_health IS 'shows the capacity of a server''s store, and its nodes';
CREATE FUNCTION hive.health(target regclass, file_size bigint DEFAULT 134217728)
    RETURNS TABLE (problem text, path text, files bigint, bytes bigint, detail text, command text)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_health';
COMMENT ON FUNCTION hive.health IS 'what is amiss among a table''s files, with the command that mends each';

CREATE FUNCTION hive.recover(target regclass, abandon text DEFAULT NULL) RETURNS bigint
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_recover';
COMMENT ON FUNCTION hive.recover IS 'finishes or clears what ended transactions left among a table''s files';


CREATE FUNCTION hive.refresh(schema name)
    RETURNS TABLE (table_name text, change text, reason text)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_refresh';
COMMENT ON FUNCTION hive.refresh IS 'makes the imported tables of a schema follow their metastore';


CREATE FUNCTION hive._distributed_support(internal) RETURNS internal
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_distributed_support';
COMMENT ON FUNCTION hive._distributed_support IS 'the planner''s part of hive.distributed';

-- Not immutable, or it would be called before its support function.
CREATE FUNCTION hive.distributed() RETURNS boolean
    LANGUAGE c STABLE PARALLEL SAFE SUPPORT hive._distributed_support
    AS 'MODULE_PATHNAME', 'hive_distributed';
COMMENT ON FUNCTION hive.distributed IS 'true; brings hive_fdw into the planning of a view';

CREATE FUNCTION hive._option_pairs(options text[]) RETURNS jsonb
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (SELECT coalesce(jsonb_object_agg(option_name, option_value), '{}')
            FROM pg_options_to_table(options));
COMMENT ON FUNCTION hive._option_pairs IS 'the options in a catalog, as an object';

CREATE FUNCTION hive._options_clause(options jsonb) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (SELECT coalesce(' OPTIONS (' || string_agg(format('%I %L', key, value), ', ') || ')', '')
            FROM jsonb_each_text(options));
COMMENT ON FUNCTION hive._options_clause IS 'an object of options, as SQL';

CREATE FUNCTION hive._columns_clause(columns jsonb, with_options boolean) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
    RETURN (SELECT string_agg(format('%I %s', c ->> 'name',
                                     format_type((c ->> 'type')::regtype, (c ->> 'typmod')::int))
                              || CASE WHEN with_options THEN hive._options_clause(c -> 'options')
                                      ELSE '' END
                              || coalesce(' COLLATE ' || (c ->> 'collation')::regcollation, ''),
                              ', ' ORDER BY place)
            FROM jsonb_array_elements(columns) WITH ORDINALITY AS given (c, place));
COMMENT ON FUNCTION hive._columns_clause IS 'the columns of a row of hive.shares, as SQL';

CREATE FUNCTION hive._columns_of(target regclass) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
    RETURN (SELECT jsonb_agg(jsonb_build_object(
                       'name', attname, 'type', atttypid::regtype::text, 'typmod', atttypmod,
                       'collation', nullif(attcollation, 0)::regcollation::text,
                       'options', hive._option_pairs(attfdwoptions)) ORDER BY attnum)
            FROM pg_attribute
            WHERE attrelid = target AND attnum > 0 AND NOT attisdropped AND attgenerated <> 'v');
COMMENT ON FUNCTION hive._columns_of IS 'a table''s columns, as hive.shares has them';

-- The names of the locale's columns vary with the version, and so does how a C library spells it.
CREATE FUNCTION hive._text_order() RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (SELECT concat_ws(' ', pg_encoding_to_char(encoding),
                             replace(lower(coalesce(to_jsonb(d) ->> 'datlocale',
                                                    to_jsonb(d) ->> 'daticulocale', datcollate)),
                                     '-', ''))
            FROM pg_database d WHERE datname = current_database());
COMMENT ON FUNCTION hive._text_order IS 'the encoding and collation of this database';

-- postgres_fdw sends no DDL, so a coordinator makes and drops its shares by changing this view.
CREATE VIEW hive.shares AS
SELECT n.nspname::text AS schema_name, v.relname::text AS share_name, s.srvname::text AS server_name,
       hive._columns_of(c.oid) AS columns, hive._option_pairs(t.ftoptions) AS options,
       hive._text_order() AS text_order
FROM pg_foreign_table t
     JOIN pg_foreign_server s ON s.oid = t.ftserver
     JOIN pg_class c ON c.oid = t.ftrelid
     JOIN pg_namespace n ON n.oid = c.relnamespace
     JOIN pg_class v ON v.relnamespace = n.oid AND v.relname || '_files' = c.relname
WHERE v.relkind = 'v' AND hive._option_pairs(t.ftoptions) ? 'shard'
      AND pg_has_role(c.relowner, 'USAGE');
COMMENT ON VIEW hive.shares IS 'the shares that coordinators have on this server';
GRANT SELECT, INSERT, DELETE ON hive.shares TO PUBLIC;

-- It has the privileges of whoever changes the view, and no more.
CREATE FUNCTION hive._change_share() RETURNS trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        EXECUTE format('DROP VIEW %1$I.%2$I; DROP FOREIGN TABLE %1$I.%3$I',
                       OLD.schema_name, OLD.share_name, OLD.share_name || '_files');
        RETURN OLD;
    END IF;
    IF NEW.text_order IS DISTINCT FROM hive._text_order() THEN
        RAISE collation_mismatch
            USING MESSAGE = 'this server would order text otherwise than its coordinator',
                  DETAIL = format('Its database has "%s", and the coordinator''s has "%s".',
                                  hive._text_order(), NEW.text_order),
                  HINT = 'Make the databases with one encoding and locale.';
    END IF;
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = NEW.schema_name) THEN
        EXECUTE format('CREATE SCHEMA %I', NEW.schema_name);
    END IF;
    EXECUTE format('CREATE FOREIGN TABLE %I.%I (%s) SERVER %I%s', NEW.schema_name,
                   NEW.share_name || '_files', hive._columns_clause(NEW.columns, true),
                   NEW.server_name, hive._options_clause(NEW.options));
    EXECUTE format('CREATE VIEW %1$I.%2$I AS SELECT *, %4$s AS hive_shard FROM %1$I.%3$I'
                   ' WHERE hive.distributed()', NEW.schema_name, NEW.share_name,
                   NEW.share_name || '_files', split_part(NEW.options ->> 'shard', '/', 1)::int);

    -- A server that can't reach the files says so now.
    PERFORM FROM hive.files(format('%I.%I', NEW.schema_name, NEW.share_name || '_files')::regclass);
    RETURN NEW;
END $$;
COMMENT ON FUNCTION hive._change_share IS 'makes or drops the share in a row of hive.shares';
CREATE TRIGGER change_share INSTEAD OF INSERT OR DELETE ON hive.shares
    FOR EACH ROW EXECUTE FUNCTION hive._change_share();

-- "gate" is the name of a table that stands for the server's hive.shares meanwhile.
CREATE FUNCTION hive._send_share(server name, schema_name text, share_name text, share hive.shares)
    RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    gate text := format('%I.%I', schema_name, share_name || '_gate');
BEGIN
    IF NOT EXISTS (SELECT FROM pg_foreign_server s
                   JOIN pg_foreign_data_wrapper w ON w.oid = s.srvfdw
                   WHERE srvname = server AND fdwname = 'postgres_fdw') THEN
        RAISE undefined_object
            USING MESSAGE = format('there is no server "%s" of postgres_fdw', server),
                  HINT = 'Make it with CREATE SERVER, and give yourself a user mapping for it.';
    END IF;
    EXECUTE format('CREATE FOREIGN TABLE %s (%s) SERVER %I'
                   ' OPTIONS (schema_name ''hive'', table_name ''shares'', updatable ''true'')',
                   gate, hive._columns_clause(hive._columns_of('hive.shares'), false), server);
    EXECUTE format('DELETE FROM %s WHERE schema_name = %L AND share_name = %L',
                   gate, schema_name, share_name);
    IF share.options IS NOT NULL THEN
        EXECUTE format('INSERT INTO %s SELECT ($1).*', gate) USING share;
    END IF;
    EXECUTE format('DROP FOREIGN TABLE %s', gate);
END $$;
COMMENT ON FUNCTION hive._send_share IS 'replaces or, given NULL, drops a share on a server';

-- The names of the schema and the view, and the partitioned table under it if it exists.
CREATE FUNCTION hive._distribution(name text, OUT schema_name text, OUT view_name text,
                                  OUT parts regclass)
    LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    names pg_catalog.text[] := pg_catalog.parse_ident(name);
BEGIN
    view_name := names[pg_catalog.cardinality(names)];
    schema_name := coalesce(names[pg_catalog.cardinality(names) OPERATOR(pg_catalog.-) 1],
                            pg_catalog.current_schema());
    parts := pg_catalog.to_regclass(pg_catalog.format('%I.%I', schema_name,
                                                      pg_catalog.concat(view_name, '_shares')));
END $$;
COMMENT ON FUNCTION hive._distribution IS 'finds the parts of a distributed table by its name';

CREATE FUNCTION hive._drop_shares(parts regclass, abandon name[]) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    part record;
BEGIN
    IF pg_get_partkeydef(parts) IS DISTINCT FROM 'LIST (hive_shard)' THEN
        RAISE wrong_object_type
            USING MESSAGE = format('%s does not hold the shares of a distributed table', parts),
                  HINT = 'Give the name that was given to hive.distribute.';
    END IF;
    FOR part IN SELECT t.ftrelid::regclass AS id, s.srvname, hive._option_pairs(t.ftoptions) AS options
                FROM pg_inherits i JOIN pg_foreign_table t ON t.ftrelid = i.inhrelid
                     JOIN pg_foreign_server s ON s.oid = t.ftserver
                WHERE i.inhparent = parts ORDER BY t.ftrelid LOOP
        EXECUTE format('DROP FOREIGN TABLE %s', part.id);
        IF part.options ? 'table_name' AND part.srvname <> ALL (abandon) THEN
            PERFORM hive._send_share(part.srvname, part.options ->> 'schema_name',
                                    part.options ->> 'table_name', NULL);
        END IF;
    END LOOP;
END $$;
COMMENT ON FUNCTION hive._drop_shares IS 'drops the shares of a distributed table, here and there';

CREATE FUNCTION hive._make_shares(source regclass, servers name[], schema_name text, view_name text)
    RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    whole text := format('%I.%I', schema_name, view_name);
    parts text := format('%I.%I', schema_name, view_name || '_shares');
    options jsonb := jsonb_build_object('location', hive.location(source));
    count int := cardinality(servers);
    share hive.shares;
    server name;
    number int := 0;
BEGIN
    IF coalesce(count, 0) NOT BETWEEN 1 AND 999 OR octet_length(view_name) > 40 THEN
        RAISE invalid_parameter_value
            USING MESSAGE = 'a distributed table takes 1 to 999 servers, and a name of 40 bytes at most';
    END IF;
    SELECT s.srvname, hive._option_pairs(t.ftoptions) - 'managed_id' || options
    INTO share.server_name, options
    FROM pg_foreign_table t JOIN pg_foreign_server s ON s.oid = t.ftserver WHERE t.ftrelid = source;
    IF options ? 'shard' THEN
        RAISE wrong_object_type
            USING MESSAGE = format('table %s is a share itself', source),
                  HINT = 'Distribute a table that has no option "shard".';
    END IF;
    share.schema_name := schema_name;
    share.columns := hive._columns_of(source);
    share.text_order := hive._text_order();

    -- The view outlives a change of its table, with its grants and whatever is built on it.
    IF to_regclass(parts) IS NOT NULL THEN
        EXECUTE format('ALTER TABLE %s RENAME TO %I', parts, view_name || '_shares_before');
    ELSIF to_regclass(whole) IS NOT NULL THEN
        RAISE duplicate_table USING MESSAGE = format('relation %s already exists', whole),
                                    HINT = 'Give the distributed table another name.';
    END IF;
    EXECUTE format('CREATE TABLE %s (%s, hive_shard int) PARTITION BY LIST (hive_shard)',
                   parts, hive._columns_clause(share.columns, false));
    EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s FROM %s WHERE hive.distributed()', whole,
                   (SELECT string_agg(quote_ident(c ->> 'name'), ', ')
                    FROM jsonb_array_elements(share.columns) c), parts);
    IF to_regclass(format('%I.%I', schema_name, view_name || '_shares_before')) IS NOT NULL THEN
        EXECUTE format('DROP TABLE %I.%I', schema_name, view_name || '_shares_before');
    END IF;

    FOREACH server IN ARRAY servers LOOP
        number := number + 1;
        share.share_name := format('%s_%s_of_%s', view_name, number, count);
        share.options := options || jsonb_build_object('shard', number || '/' || count);
        PERFORM hive._send_share(server, schema_name, share.share_name, share);
        EXECUTE format('CREATE FOREIGN TABLE %I.%I PARTITION OF %s FOR VALUES IN (%s) SERVER %I%s',
                       schema_name, view_name || '_share_' || number, parts, number, server,
                       hive._options_clause(jsonb_build_object(
                           'schema_name', schema_name, 'table_name', share.share_name,
                           'async_capable', true, 'fetch_size', 10000, 'updatable', false,
                           'truncatable', false)));
    END LOOP;

    -- Its number puts it last in an Append: see scan/shard.h.
    EXECUTE format('CREATE FOREIGN TABLE %1$I.%2$I (%3$s, hive_shard int) SERVER %4$I%5$s;'
                   ' ALTER TABLE %6$s ATTACH PARTITION %1$I.%2$I FOR VALUES IN (%7$s)',
                   schema_name, view_name || '_witness', hive._columns_clause(share.columns, true),
                   share.server_name, hive._options_clause(options || '{"shard": "none"}'), parts,
                   count + 1);
    RETURN whole::regclass;
END $$;
COMMENT ON FUNCTION hive._make_shares IS 'makes the shares of a distributed table, here and there';

-- These two keep the caller's search_path, to find the name, and so use nothing that it could hide.
CREATE FUNCTION hive.distribute(name text, source regclass, servers name[]) RETURNS regclass
    LANGUAGE plpgsql STRICT AS $$
DECLARE
    place pg_catalog.record := hive._distribution(name);
BEGIN
    IF place.parts IS NOT NULL THEN
        PERFORM hive._drop_shares(place.parts, ARRAY(
            SELECT srvname FROM pg_catalog.pg_foreign_server
            WHERE srvname OPERATOR(pg_catalog.<>) ALL (servers)));
    END IF;
    RETURN hive._make_shares(source, servers, place.schema_name, place.view_name);
END $$;
COMMENT ON FUNCTION hive.distribute IS 'makes a view of a table, whose files these servers divide';

CREATE FUNCTION hive.undistribute(name text, abandon name[] DEFAULT '{}') RETURNS void
    LANGUAGE plpgsql STRICT AS $$
DECLARE
    place pg_catalog.record := hive._distribution(name);
BEGIN
    IF place.parts IS NULL THEN
        RAISE undefined_table
            USING MESSAGE = pg_catalog.format('there is no distributed table "%s"', name),
                  HINT = 'Give the name that was given to hive.distribute.';
    END IF;
    PERFORM hive._drop_shares(place.parts, abandon);
    EXECUTE pg_catalog.format('DROP VIEW %I.%I; DROP TABLE %s', place.schema_name, place.view_name,
                              place.parts);
END $$;
COMMENT ON FUNCTION hive.undistribute IS 'drops a distributed table and its shares, but no file';

CREATE FUNCTION hiveql._view(facts text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN true;
COMMENT ON FUNCTION hiveql._view IS 'carries the HiveQL text and types of a view';

CREATE FUNCTION hiveql._broken_view(facts text) RETURNS boolean
    LANGUAGE c STABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_broken_view';
COMMENT ON FUNCTION hiveql._broken_view IS 'stops a view whose table has been dropped or changed';

CREATE TYPE hiveql._binding AS ENUM ();
COMMENT ON TYPE hiveql._binding IS 'marks a name that CREATE FUNCTION has bound in HiveQL';

-- Hive's functions on arrays and maps.

CREATE FUNCTION hiveql."array"(VARIADIC anycompatiblearray) RETURNS anycompatiblearray
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT $1';
COMMENT ON FUNCTION hiveql."array" IS 'An array of the arguments';

CREATE FUNCTION hiveql.map(VARIADIC "any") RETURNS json
	LANGUAGE internal STABLE PARALLEL SAFE AS 'json_build_object';
COMMENT ON FUNCTION hiveql.map IS 'A map, from keys and values by turns';

CREATE FUNCTION hiveql.named_struct(VARIADIC "any") RETURNS json
	LANGUAGE internal STABLE PARALLEL SAFE AS 'json_build_object';
COMMENT ON FUNCTION hiveql.named_struct IS 'A struct, from names and values by turns';

CREATE FUNCTION hiveql.size(anyarray) RETURNS integer
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_array_size';
COMMENT ON FUNCTION hiveql.size(anyarray) IS 'The number of elements or entries; -1 for NULL';

CREATE FUNCTION hiveql.size(json) RETURNS integer
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_json_size';
COMMENT ON FUNCTION hiveql.size(json) IS 'The number of elements or entries; -1 for NULL';

CREATE FUNCTION hiveql.size(jsonb) RETURNS integer
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT hiveql.size($1::pg_catalog.json)';
COMMENT ON FUNCTION hiveql.size(jsonb) IS 'The number of elements or entries; -1 for NULL';

CREATE FUNCTION hiveql.index(anyarray, integer) RETURNS anyelement
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_array_index';
COMMENT ON FUNCTION hiveql.index(anyarray, integer) IS 'The element at that place, from 0';

CREATE FUNCTION hiveql.array_contains(anycompatiblearray, anycompatible) RETURNS boolean
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_array_contains';
COMMENT ON FUNCTION hiveql.array_contains(anycompatiblearray, anycompatible)
	IS 'Whether the array has the value; never NULL';

CREATE FUNCTION hiveql.sort_array(anyarray) RETURNS anyarray
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_sort_array';
COMMENT ON FUNCTION hiveql.sort_array(anyarray) IS 'Sorts with NULLs first and texts in byte order';

CREATE FUNCTION hiveql.map_keys(json) RETURNS text[]
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_map_keys';
COMMENT ON FUNCTION hiveql.map_keys(json) IS 'The keys of a map, in their order';

CREATE FUNCTION hiveql.map_keys(jsonb) RETURNS text[]
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT hiveql.map_keys($1::pg_catalog.json)';
COMMENT ON FUNCTION hiveql.map_keys(jsonb) IS 'The keys of a map, in their order';

CREATE FUNCTION hiveql.map_values(json) RETURNS text[]
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_map_values';
COMMENT ON FUNCTION hiveql.map_values(json) IS 'The values of a map, in their order';

CREATE FUNCTION hiveql.map_values(jsonb) RETURNS text[]
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT hiveql.map_values($1::pg_catalog.json)';
COMMENT ON FUNCTION hiveql.map_values(jsonb) IS 'The values of a map, in their order';

CREATE FUNCTION hiveql.hash(VARIADIC "any") RETURNS integer
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_hash';
COMMENT ON FUNCTION hiveql.hash(VARIADIC "any") IS 'Hive''s hash of scalars';

-- These serve the translator of HiveQL.  A text argument is a Hive type, and a last argument of type
-- anyelement is a NULL that gives the result its type.

CREATE FUNCTION hiveql._hash(anyelement, text) RETURNS integer
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_hash_typed';
COMMENT ON FUNCTION hiveql._hash(anyelement, text) IS 'Hive''s hash of one value';
CREATE FUNCTION hiveql._murmur_hash(anyelement, text) RETURNS integer
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_murmur_hash';
COMMENT ON FUNCTION hiveql._murmur_hash(anyelement, text) IS 'the hash of a scalar in bucketing version 2';

CREATE FUNCTION hiveql._sort_key(anyelement, text) RETURNS bytea
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_sort_key';
COMMENT ON FUNCTION hiveql._sort_key(anyelement, text)
	IS 'Bytes that sort as the value does in Hive';

CREATE FUNCTION hiveql._sort_key(anyelement, text, nulls_last boolean) RETURNS bytea
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_sort_key';
COMMENT ON FUNCTION hiveql._sort_key(anyelement, text, boolean)
	IS 'The same, perhaps with its NULL parts last';

CREATE FUNCTION hiveql._group_key(json, text) RETURNS json
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_group_key';
COMMENT ON FUNCTION hiveql._group_key(json, text) IS 'The one spelling that equal values share';

CREATE FUNCTION hiveql._index(json, text, "any", anyelement) RETURNS anyelement
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_json_index';
COMMENT ON FUNCTION hiveql._index(json, text, "any", anyelement)
	IS 'An element of an array, a value of a map, or a choice of a union';

CREATE FUNCTION hiveql._field(json, text, anyelement) RETURNS anyelement
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_json_field';
COMMENT ON FUNCTION hiveql._field(json, text, anyelement)
	IS 'The first field of a struct, or of each in an array';

CREATE FUNCTION hiveql._map_keys(json, text, anyelement) RETURNS anyelement
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_map_keys';
COMMENT ON FUNCTION hiveql._map_keys(json, text, anyelement)
	IS 'The keys of a map, as an array of that type';

CREATE FUNCTION hiveql._map_values(json, text, anyelement) RETURNS anyelement
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_map_values';
COMMENT ON FUNCTION hiveql._map_values(json, text, anyelement)
	IS 'The values of a map, as an array of that type';

CREATE FUNCTION hiveql._make(text, VARIADIC "any") RETURNS json
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_make';
COMMENT ON FUNCTION hiveql._make(text, VARIADIC "any") IS 'A nested value, from its parts';

CREATE FUNCTION hiveql._make_from_row(text, record) RETURNS json
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_make_from_row';
COMMENT ON FUNCTION hiveql._make_from_row(text, record)
	IS 'A nested value, from a row of its parts';

CREATE FUNCTION hiveql._convert("any", text, text, anyelement) RETURNS anyelement
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_convert';
COMMENT ON FUNCTION hiveql._convert("any", text, text, anyelement)
	IS 'Casts a nested value part by part';

CREATE FUNCTION hiveql._from_json(json, text, anyelement) RETURNS anyelement
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_from_json';
COMMENT ON FUNCTION hiveql._from_json(json, text, anyelement)
	IS 'The value that some JSON stands for';

CREATE FUNCTION hiveql._to_json(anyelement, text) RETURNS json
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_json';
COMMENT ON FUNCTION hiveql._to_json(anyelement, text) IS 'A value as JSON';

CREATE FUNCTION hiveql._extract_union(json, text) RETURNS json
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_union_to_struct';
COMMENT ON FUNCTION hiveql._extract_union(json, text)
	IS 'A union as a struct with a field for each choice';

CREATE FUNCTION hiveql._sort_array(json, text, boolean) RETURNS json
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_json_sort';
COMMENT ON FUNCTION hiveql._sort_array(json, text, boolean)
	IS 'Sorts an array of nested values, perhaps in descending order';

CREATE FUNCTION hiveql._array_contains(json, text, "any") RETURNS boolean
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_json_contains';
COMMENT ON FUNCTION hiveql._array_contains(json, text, "any")
	IS 'Whether an array of nested values has the value';

CREATE FUNCTION hiveql._from_native("any", text, text, anyelement) RETURNS anyelement
	LANGUAGE c STABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_from_native';
COMMENT ON FUNCTION hiveql._from_native("any", text, text, anyelement)
	IS 'A value of a column with that typmod and hive_type, as HiveQL holds it';

CREATE FUNCTION hiveql._to_native("any", text, text, anyelement) RETURNS anyelement
	LANGUAGE c STABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_native';
COMMENT ON FUNCTION hiveql._to_native("any", text, text, anyelement)
	IS 'The value to store in a column with that typmod and hive_type';

CREATE FUNCTION hiveql.str_to_map(text) RETURNS json
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_str_to_map';
COMMENT ON FUNCTION hiveql.str_to_map(text)
	IS 'Splits a text into entries, and those into keys and values, at Java patterns';

CREATE FUNCTION hiveql.str_to_map(text, text) RETURNS json
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_str_to_map';
COMMENT ON FUNCTION hiveql.str_to_map(text, text)
	IS 'Splits a text into entries, and those into keys and values, at Java patterns';

CREATE FUNCTION hiveql.str_to_map(text, text, text) RETURNS json
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_str_to_map';
COMMENT ON FUNCTION hiveql.str_to_map(text, text, text)
	IS 'Splits a text into entries, and those into keys and values, at Java patterns';
-- Hive's conditional functions.

CREATE FUNCTION hiveql."if"(boolean, anycompatible, anycompatible) RETURNS anycompatible
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT CASE WHEN $1 THEN $2 ELSE $3 END';
COMMENT ON FUNCTION hiveql."if"(boolean, anycompatible, anycompatible)
	IS 'The second argument if the first is true, and else the third';

CREATE FUNCTION hiveql.nvl(anycompatible, anycompatible) RETURNS anycompatible
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT COALESCE($1, $2)';
COMMENT ON FUNCTION hiveql.nvl(anycompatible, anycompatible)
	IS 'The first argument, or the second if that is NULL';

CREATE FUNCTION hiveql."isnull"(anycompatible) RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT $1 IS NOT DISTINCT FROM NULL';
COMMENT ON FUNCTION hiveql."isnull"(anycompatible) IS 'Whether the value is NULL';

CREATE FUNCTION hiveql.isnotnull(anycompatible) RETURNS boolean
	LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT $1 IS DISTINCT FROM NULL';
COMMENT ON FUNCTION hiveql.isnotnull(anycompatible) IS 'Whether the value is not NULL';

CREATE FUNCTION hiveql."greatest"(VARIADIC anycompatiblearray) RETURNS anycompatible
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_greatest';
COMMENT ON FUNCTION hiveql."greatest"(VARIADIC anycompatiblearray)
	IS 'The greatest argument, with texts in byte order; NULL if any is NULL';

CREATE FUNCTION hiveql."least"(VARIADIC anycompatiblearray) RETURNS anycompatible
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_least';
COMMENT ON FUNCTION hiveql."least"(VARIADIC anycompatiblearray)
	IS 'The least argument, with texts in byte order; NULL if any is NULL';

CREATE FUNCTION hiveql.assert_true(boolean) RETURNS text
	LANGUAGE c VOLATILE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_assert_true';
COMMENT ON FUNCTION hiveql.assert_true(boolean)
	IS 'NULL if the argument is true, and else an error';
-- Casts and operators, as the translator of HiveQL calls them.

CREATE FUNCTION hiveql._boolean(anyelement) RETURNS boolean
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_boolean';
COMMENT ON FUNCTION hiveql._boolean(anyelement) IS 'Hive''s cast to boolean';

CREATE FUNCTION hiveql._tinyint(anyelement) RETURNS smallint
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_tinyint';
COMMENT ON FUNCTION hiveql._tinyint(anyelement) IS 'Hive''s cast to tinyint';

CREATE FUNCTION hiveql._smallint(anyelement) RETURNS smallint
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_smallint';
COMMENT ON FUNCTION hiveql._smallint(anyelement) IS 'Hive''s cast to smallint';

CREATE FUNCTION hiveql._int(anyelement) RETURNS integer
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_int';
COMMENT ON FUNCTION hiveql._int(anyelement) IS 'Hive''s cast to int';

CREATE FUNCTION hiveql._bigint(anyelement) RETURNS bigint
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_bigint';
COMMENT ON FUNCTION hiveql._bigint(anyelement) IS 'Hive''s cast to bigint';

CREATE FUNCTION hiveql._float(anyelement) RETURNS real
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_float';
COMMENT ON FUNCTION hiveql._float(anyelement) IS 'Hive''s cast to float';

CREATE FUNCTION hiveql._double(anyelement) RETURNS float8
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_double';
COMMENT ON FUNCTION hiveql._double(anyelement) IS 'Hive''s cast to double';

CREATE FUNCTION hiveql._timestamp(anyelement) RETURNS timestamp
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_timestamp';
COMMENT ON FUNCTION hiveql._timestamp(anyelement) IS 'Hive''s cast to timestamp';

CREATE FUNCTION hiveql._binary(anyelement) RETURNS bytea
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_binary';
COMMENT ON FUNCTION hiveql._binary(anyelement) IS 'Hive''s cast to binary';

CREATE FUNCTION hiveql._string(anyelement) RETURNS text
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_string';
COMMENT ON FUNCTION hiveql._string(anyelement) IS 'Hive''s cast to string';

CREATE FUNCTION hiveql._int(text) RETURNS integer
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_text_to_int';
COMMENT ON FUNCTION hiveql._int(text) IS 'Hive''s cast of a string to int';

CREATE FUNCTION hiveql._bigint(text) RETURNS bigint
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_text_to_bigint';
COMMENT ON FUNCTION hiveql._bigint(text) IS 'Hive''s cast of a string to bigint';

CREATE FUNCTION hiveql._float(text) RETURNS real
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_text_to_float';
COMMENT ON FUNCTION hiveql._float(text) IS 'Hive''s cast of a string to float';

CREATE FUNCTION hiveql._double(text) RETURNS float8
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_text_to_double';
COMMENT ON FUNCTION hiveql._double(text) IS 'Hive''s cast of a string to double';

CREATE FUNCTION hiveql._date(text) RETURNS date
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_text_to_date';
COMMENT ON FUNCTION hiveql._date(text) IS 'Hive''s cast of a string to date';

CREATE FUNCTION hiveql._timestamp(text) RETURNS timestamp
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_text_to_timestamp';
COMMENT ON FUNCTION hiveql._timestamp(text) IS 'Hive''s cast of a string to timestamp';

CREATE FUNCTION hiveql._decimal(anyelement, integer, integer) RETURNS numeric
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_to_decimal';
COMMENT ON FUNCTION hiveql._decimal(anyelement, integer, integer)
	IS 'Hive''s cast to a decimal of that precision and scale';

CREATE FUNCTION hiveql._interval(text, integer) RETURNS interval
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_interval';
COMMENT ON FUNCTION hiveql._interval(text, integer)
	IS 'An interval, from its text and the number of its unit';

CREATE FUNCTION hiveql._add(real, real) RETURNS real
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_add_float';
COMMENT ON FUNCTION hiveql._add(real, real) IS 'Has no error for overflow or underflow';

CREATE FUNCTION hiveql._add(float8, float8) RETURNS float8
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_add_double';
COMMENT ON FUNCTION hiveql._add(float8, float8) IS 'Has no error for overflow or underflow';

CREATE FUNCTION hiveql._subtract(real, real) RETURNS real
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_subtract_float';
COMMENT ON FUNCTION hiveql._subtract(real, real) IS 'Has no error for overflow or underflow';

CREATE FUNCTION hiveql._subtract(float8, float8) RETURNS float8
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_subtract_double';
COMMENT ON FUNCTION hiveql._subtract(float8, float8) IS 'Has no error for overflow or underflow';

CREATE FUNCTION hiveql._multiply(real, real) RETURNS real
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_multiply_float';
COMMENT ON FUNCTION hiveql._multiply(real, real) IS 'Has no error for overflow or underflow';

CREATE FUNCTION hiveql._multiply(float8, float8) RETURNS float8
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_multiply_double';
COMMENT ON FUNCTION hiveql._multiply(float8, float8) IS 'Has no error for overflow or underflow';

CREATE FUNCTION hiveql._divide(float8, float8) RETURNS float8
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_divide_double';
COMMENT ON FUNCTION hiveql._divide(float8, float8) IS 'NULL if the divisor is zero';

CREATE FUNCTION hiveql._divide(numeric, numeric, integer, integer) RETURNS numeric
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_divide_decimal';
COMMENT ON FUNCTION hiveql._divide(numeric, numeric, integer, integer)
	IS 'Rounds to that precision and scale; NULL if the divisor is zero';

CREATE FUNCTION hiveql._modulo(smallint, smallint) RETURNS smallint
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_modulo_integer';
COMMENT ON FUNCTION hiveql._modulo(smallint, smallint) IS 'NULL if the divisor is zero';

CREATE FUNCTION hiveql._modulo(integer, integer) RETURNS integer
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_modulo_integer';
COMMENT ON FUNCTION hiveql._modulo(integer, integer) IS 'NULL if the divisor is zero';

CREATE FUNCTION hiveql._modulo(bigint, bigint) RETURNS bigint
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_modulo_integer';
COMMENT ON FUNCTION hiveql._modulo(bigint, bigint) IS 'NULL if the divisor is zero';

CREATE FUNCTION hiveql._modulo(real, real) RETURNS real
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_modulo_real';
COMMENT ON FUNCTION hiveql._modulo(real, real) IS 'NULL if the divisor is zero';

CREATE FUNCTION hiveql._modulo(float8, float8) RETURNS float8
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_modulo_real';
COMMENT ON FUNCTION hiveql._modulo(float8, float8) IS 'NULL if the divisor is zero';

CREATE FUNCTION hiveql._modulo(numeric, numeric) RETURNS numeric
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_modulo_decimal';
COMMENT ON FUNCTION hiveql._modulo(numeric, numeric) IS 'NULL if the divisor is zero';

CREATE FUNCTION hiveql._between(anyelement, anyelement, anyelement) RETURNS boolean
	LANGUAGE c IMMUTABLE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_between';
COMMENT ON FUNCTION hiveql._between(anyelement, anyelement, anyelement)
	IS 'BETWEEN that evaluates the value once, with texts in byte order';

CREATE FUNCTION hiveql._print(anyelement, text) RETURNS text
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_print';
COMMENT ON FUNCTION hiveql._print(anyelement, text)
	IS 'A value of that Hive type, as Hive shows it';
-- The parts of the aggregates.  The function hiveql._NAME has the symbol hiveql_NAME.
DO $$
DECLARE
    part record;
    signature text;
BEGIN
    FOR part IN VALUES
        ('collect_list_step', 'internal, anynonarray', 'internal'),
        ('collect_set_step', 'internal, anynonarray', 'internal'),
        ('collect_list_combine', 'internal, internal', 'internal'),
        ('collect_set_combine', 'internal, internal', 'internal'),
        ('collect_final', 'internal', 'bytea STRICT'),
        ('collect_receive', 'bytea, internal', 'internal STRICT'),
        ('collect_final', 'internal, anynonarray', 'anyarray'),

        ('percentile_step', 'internal, bigint, float8', 'internal'),
        ('percentile_step', 'internal, bigint, float8[]', 'internal'),
        ('percentile_combine', 'internal, internal', 'internal'),
        ('percentile_send', 'internal', 'bytea STRICT'),
        ('percentile_receive', 'bytea, internal', 'internal STRICT'),
        ('percentile_final', 'internal', 'float8 STRICT'),
        ('percentiles_final', 'internal', 'float8[] STRICT'),

        ('histogram_step', 'internal, float8, int', 'internal'),
        ('percentile_approx_step', 'internal, float8, float8', 'internal'),
        ('percentile_approx_step', 'internal, float8, float8[]', 'internal'),
        ('percentile_approx_step', 'internal, float8, float8, int', 'internal'),
        ('percentile_approx_step', 'internal, float8, float8[], int', 'internal'),
        ('histogram_combine', 'internal, internal', 'internal'),
        ('histogram_send', 'internal', 'bytea STRICT'),
        ('histogram_receive', 'bytea, internal', 'internal STRICT'),
        ('histogram_final', 'internal', 'json STRICT'),
        ('percentile_approx_final', 'internal', 'float8 STRICT'),
        ('percentiles_approx_final', 'internal', 'float8[] STRICT'),

        ('ngrams_step', 'internal, text[], int, int', 'internal'),
        ('ngrams_step', 'internal, text[], int, int, int', 'internal'),
        ('ngrams_step', 'internal, json, int, int', 'internal'),
        ('ngrams_step', 'internal, json, int, int, int', 'internal'),
        ('ngrams_step', 'internal, text[], text[], int', 'internal'),
        ('ngrams_step', 'internal, text[], text[], int, int', 'internal'),
        ('ngrams_step', 'internal, json, text[], int', 'internal'),
        ('ngrams_step', 'internal, json, text[], int, int', 'internal'),
        ('ngrams_combine', 'internal, internal', 'internal'),
        ('ngrams_send', 'internal', 'bytea STRICT'),
        ('ngrams_receive', 'bytea, internal', 'internal STRICT'),
        ('ngrams_final', 'internal', 'json STRICT'),

        ('covariance_step', 'internal, float8, float8', 'internal'),
        ('regression_step', 'internal, float8, float8', 'internal'),
        ('pairs_combine', 'internal, internal', 'internal'),
        ('pairs_send', 'internal', 'bytea STRICT'),
        ('pairs_receive', 'bytea, internal', 'internal STRICT'),
        ('covar_pop_final', 'internal', 'float8 STRICT'),
        ('covar_samp_final', 'internal', 'float8 STRICT'),
        ('corr_final', 'internal', 'float8 STRICT'),
        ('regr_slope_final', 'internal', 'float8 STRICT'),
        ('regr_intercept_final', 'internal', 'float8 STRICT'),
        ('regr_r2_final', 'internal', 'float8 STRICT'),
        ('regr_sxy_final', 'internal', 'float8 STRICT'),

        ('min_by_step', 'internal, anyelement, "any"', 'internal'),
        ('max_by_step', 'internal, anyelement, "any"', 'internal'),
        ('min_by_combine', 'internal, internal', 'internal'),
        ('max_by_combine', 'internal, internal', 'internal'),
        ('best_send', 'internal', 'bytea STRICT'),
        ('best_receive', 'bytea, internal', 'internal STRICT'),
        ('best_final', 'internal, anyelement, "any"', 'anyelement'),

        ('keep_first', 'anyelement, anyelement', 'anyelement STRICT'),
        ('keep_last', 'anyelement, anyelement', 'anyelement STRICT'),
        ('queue_add', 'internal, anyelement', 'internal'),
        ('queue_remove', 'internal, anyelement', 'internal'),
        ('queue_first', 'internal, anyelement', 'anyelement'),
        ('queue_last', 'internal, anyelement', 'anyelement')
    LOOP
        signature := format('hiveql._%s(%s)', part.column1, part.column2);

        -- One final function gives a percentile or an array of them, as it is declared.
        EXECUTE format('CREATE FUNCTION %s RETURNS %s LANGUAGE c IMMUTABLE PARALLEL SAFE AS %L, %L',
                       signature, part.column3, 'MODULE_PATHNAME',
                       'hiveql_' || replace(part.column1, 'percentiles', 'percentile'));
        EXECUTE format('COMMENT ON FUNCTION %s IS %L', signature, 'Internal: a part of an aggregate');
    END LOOP;
END
$$;

-- The aggregates whose state has the functions STATE_combine, STATE_send and STATE_receive.
DO $$
DECLARE
    one record;
    arguments text;
BEGIN
    FOR one IN SELECT * FROM (VALUES
        ('percentile', '{"bigint, float8"}'::text[], 'percentile', 'percentile', 'percentile',
         'The exact percentile of integers, at a fraction from 0 to 1'),
        ('percentile', '{"bigint, float8[]"}', 'percentile', 'percentile', 'percentiles',
         'The exact percentiles of integers, at fractions from 0 to 1'),
        ('percentile_approx', '{"float8, float8", "float8, float8, int"}',
         'percentile_approx', 'histogram', 'percentile_approx',
         'A percentile from a histogram, of 10000 bins by default'),
        ('percentile_approx', '{"float8, float8[]", "float8, float8[], int"}',
         'percentile_approx', 'histogram', 'percentiles_approx',
         'Percentiles from a histogram, of 10000 bins by default'),
        ('histogram_numeric', '{"float8, int"}', 'histogram', 'histogram', 'histogram',
         'The centers (x) and heights (y) of that many uneven bins'),
        ('ngrams', '{"text[], int, int", "text[], int, int, int",
                     "json, int, int", "json, int, int, int"}', 'ngrams', 'ngrams', 'ngrams',
         'ngrams(words, n, k [, precision]): the k most frequent runs of n words'),
        ('context_ngrams', '{"text[], text[], int", "text[], text[], int, int",
                             "json, text[], int", "json, text[], int, int"}',
         'ngrams', 'ngrams', 'ngrams',
         'context_ngrams(words, context, k [, precision]): what most often fills its NULLs'),
        ('covar_pop', '{"float8, float8"}', 'covariance', 'pairs', 'covar_pop',
         'The covariance of a population'),
        ('covar_samp', '{"float8, float8"}', 'covariance', 'pairs', 'covar_samp',
         'The covariance of a sample'),
        ('corr', '{"float8, float8"}', 'regression', 'pairs', 'corr', 'Pearson''s correlation'),
        ('regr_slope', '{"float8, float8"}', 'regression', 'pairs', 'regr_slope',
         'The slope of the line that fits (y, x)'),
        ('regr_intercept', '{"float8, float8"}', 'regression', 'pairs', 'regr_intercept',
         'The intercept of the line that fits (y, x)'),
        ('regr_r2', '{"float8, float8"}', 'regression', 'pairs', 'regr_r2',
         'How well a line fits (y, x)'),
        ('regr_sxy', '{"float8, float8"}', 'regression', 'pairs', 'regr_sxy',
         'The sum of the products of the deviations')
    ) AS aggregates (name, signatures, step, state, final, comment)
    LOOP
        FOREACH arguments IN ARRAY one.signatures LOOP
            EXECUTE format(
                'CREATE AGGREGATE hiveql.%1$s(%2$s) (
                     STYPE = internal, SFUNC = hiveql._%3$s_step, FINALFUNC = hiveql._%5$s_final,
                     COMBINEFUNC = hiveql._%4$s_combine, SERIALFUNC = hiveql._%4$s_send,
                     DESERIALFUNC = hiveql._%4$s_receive, PARALLEL = SAFE);
                 COMMENT ON AGGREGATE hiveql.%1$s(%2$s) IS %6$L',
                one.name, arguments, one.step, one.state, one.final, one.comment);
        END LOOP;
    END LOOP;
END
$$;

CREATE AGGREGATE hiveql.collect_list(anynonarray) (
    STYPE = internal, SFUNC = hiveql._collect_list_step, FINALFUNC = hiveql._collect_final,
    FINALFUNC_EXTRA, COMBINEFUNC = hiveql._collect_list_combine, SERIALFUNC = hiveql._collect_final,
    DESERIALFUNC = hiveql._collect_receive, PARALLEL = SAFE);
COMMENT ON AGGREGATE hiveql.collect_list(anynonarray) IS 'The values that are not null, as they come';

CREATE AGGREGATE hiveql.collect_set(anynonarray) (
    STYPE = internal, SFUNC = hiveql._collect_set_step, FINALFUNC = hiveql._collect_final,
    FINALFUNC_EXTRA, COMBINEFUNC = hiveql._collect_set_combine, SERIALFUNC = hiveql._collect_final,
    DESERIALFUNC = hiveql._collect_receive, PARALLEL = SAFE);
COMMENT ON AGGREGATE hiveql.collect_set(anynonarray) IS
    'The different values that are not null, as they first come';

CREATE AGGREGATE hiveql._min_by(anyelement, "any") (
    STYPE = internal, SFUNC = hiveql._min_by_step, FINALFUNC = hiveql._best_final, FINALFUNC_EXTRA,
    COMBINEFUNC = hiveql._min_by_combine, SERIALFUNC = hiveql._best_send,
    DESERIALFUNC = hiveql._best_receive, PARALLEL = SAFE);
COMMENT ON AGGREGATE hiveql._min_by(anyelement, "any") IS 'Internal: the value with the least key';

CREATE AGGREGATE hiveql._max_by(anyelement, "any") (
    STYPE = internal, SFUNC = hiveql._max_by_step, FINALFUNC = hiveql._best_final, FINALFUNC_EXTRA,
    COMBINEFUNC = hiveql._max_by_combine, SERIALFUNC = hiveql._best_send,
    DESERIALFUNC = hiveql._best_receive, PARALLEL = SAFE);
COMMENT ON AGGREGATE hiveql._max_by(anyelement, "any") IS 'Internal: the value with the greatest key';

CREATE FUNCTION hiveql._squares_final(moments float8[]) RETURNS float8
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN CASE WHEN moments[1] OPERATOR(pg_catalog.>) 0::float8 THEN moments[3] END;
COMMENT ON FUNCTION hiveql._squares_final IS 'Internal: a part of an aggregate';

CREATE AGGREGATE hiveql._squares(float8) (
    STYPE = float8[], INITCOND = '{0,0,0}', SFUNC = pg_catalog.float8_accum,
    COMBINEFUNC = pg_catalog.float8_combine, FINALFUNC = hiveql._squares_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE hiveql._squares(float8) IS 'Internal: the sum of the squared deviations';

CREATE AGGREGATE hiveql.first_non_null(anyelement) (
    STYPE = anyelement, SFUNC = hiveql._keep_first, COMBINEFUNC = hiveql._keep_first,
    MSTYPE = internal, MSFUNC = hiveql._queue_add, MINVFUNC = hiveql._queue_remove,
    MFINALFUNC = hiveql._queue_first, MFINALFUNC_EXTRA, PARALLEL = SAFE);
COMMENT ON AGGREGATE hiveql.first_non_null(anyelement) IS 'Hive''s first_value(value, true)';

CREATE AGGREGATE hiveql.last_non_null(anyelement) (
    STYPE = anyelement, SFUNC = hiveql._keep_last, COMBINEFUNC = hiveql._keep_last,
    MSTYPE = internal, MSFUNC = hiveql._queue_add, MINVFUNC = hiveql._queue_remove,
    MFINALFUNC = hiveql._queue_last, MFINALFUNC_EXTRA, PARALLEL = SAFE);
COMMENT ON AGGREGATE hiveql.last_non_null(anyelement) IS 'Hive''s last_value(value, true)';

CREATE FUNCTION hiveql.row_number() RETURNS int
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE SUPPORT pg_catalog.window_row_number_support
    AS 'MODULE_PATHNAME', 'hiveql_row_number';
COMMENT ON FUNCTION hiveql.row_number() IS 'The number of the row in its partition, as an int';

CREATE FUNCTION hiveql.rank() RETURNS int
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE SUPPORT pg_catalog.window_rank_support
    AS 'MODULE_PATHNAME', 'hiveql_rank';
COMMENT ON FUNCTION hiveql.rank() IS 'The rank with gaps, as an int';

CREATE FUNCTION hiveql.dense_rank() RETURNS int
    LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE SUPPORT pg_catalog.window_dense_rank_support
    AS 'MODULE_PATHNAME', 'hiveql_dense_rank';
COMMENT ON FUNCTION hiveql.dense_rank() IS 'The rank without gaps, as an int';

-- For DISTINCT in a window: an aggregate of the elements of an array.
DO $$
DECLARE
    one record;
BEGIN
    FOR one IN VALUES
        ('sum', 'smallint', 'bigint'), ('sum', 'int', 'bigint'), ('sum', 'bigint', 'numeric'),
        ('sum', 'numeric', 'numeric'), ('sum', 'float8', 'float8'), ('avg', 'numeric', 'numeric'),
        ('avg', 'float8', 'float8'), ('count', 'numeric', 'bigint')
    LOOP
        EXECUTE format(
            'CREATE FUNCTION hiveql._%1$s_of(%2$s[]) RETURNS %3$s
                 LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
                 RETURN (SELECT pg_catalog.%1$s(element) FROM pg_catalog.unnest($1) element);
             COMMENT ON FUNCTION hiveql._%1$s_of(%2$s[]) IS ''Internal: %1$s of the elements''',
            one.column1, one.column2, one.column3);
    END LOOP;
END
$$;
-- Hive's scalar functions. A row has a function's names, what it does, and its overloads. Its step is
-- named as its first name is, or after an @. A "time" is each of text, date and timestamp.
DO $scalar$
DECLARE
    declared record;
BEGIN
    FOR declared IN
        WITH functions (names, marks, purpose, overloads) AS (VALUES
            -- Mathematics
            ('abs', '', 'the absolute value',
             'int -> int; bigint -> bigint; float8 -> float8; numeric -> numeric'),
            ('sign', '', '-1, 0 or 1', 'float8 -> float8; numeric -> int'),
            ('pmod', '', 'the remainder, with the sign of the divisor',
             'smallint, smallint -> smallint; int, int -> int; bigint, bigint -> bigint;
              real, real -> real; float8, float8 -> float8; numeric, numeric -> numeric'),
            ('round', '', 'rounds to some places, with halves away from zero',
             'smallint[, int] -> smallint; int[, int] -> int; bigint[, int] -> bigint;
              real[, int] -> real; float8[, int] -> float8; numeric[, int] -> numeric'),
            ('bround', '', 'rounds to some places, with halves to the even digit',
             'smallint[, int] -> smallint; int[, int] -> int; bigint[, int] -> bigint;
              real[, int] -> real; float8[, int] -> float8; numeric[, int] -> numeric'),
            ('trunc', '', 'drops the digits after some places',
             'smallint[, int] -> smallint @trunc_number; int[, int] -> int @trunc_number;
              bigint[, int] -> bigint @trunc_number; real[, int] -> real @trunc_number;
              float8[, int] -> float8 @trunc_number; numeric[, int] -> numeric @trunc_number'),
            ('floor', '', 'rounds down', 'bigint -> bigint; float8 -> bigint; numeric -> numeric'),
            ('ceil ceiling', '', 'rounds up',
             'bigint -> bigint; float8 -> bigint; numeric -> numeric'),
            ('sqrt', '', 'the square root', 'float8 -> float8'),
            ('cbrt', '', 'the cube root', 'float8 -> float8'),
            ('power pow', '', 'a number to a power', 'float8, float8 -> float8'),
            ('exp', '', 'e to a power', 'float8 -> float8'),
            ('ln', '', 'the natural logarithm', 'float8 -> float8'),
            ('log', '', 'the logarithm to a base, which comes first, or to e',
             'float8[, float8] -> float8'),
            ('log2', '', 'the logarithm to the base 2', 'float8 -> float8'),
            ('log10', '', 'the logarithm to the base 10', 'float8 -> float8'),
            ('sin', '', 'the sine', 'float8 -> float8'),
            ('cos', '', 'the cosine', 'float8 -> float8'),
            ('tan', '', 'the tangent', 'float8 -> float8'),
            ('asin', '', 'the inverse sine', 'float8 -> float8'),
            ('acos', '', 'the inverse cosine', 'float8 -> float8'),
            ('atan', '', 'the inverse tangent', 'float8 -> float8'),
            ('degrees', '', 'radians as degrees', 'float8 -> float8'),
            ('radians', '', 'degrees as radians', 'float8 -> float8'),
            ('e', '', 'the base of natural logarithms', ' -> float8'),
            ('pi', '', 'the number pi', ' -> float8'),
            ('factorial', '', 'the factorial of 0 to 20', 'int -> bigint'),
            ('shiftleft', '', 'shifts bits to the left', 'int, int -> int; bigint, int -> bigint'),
            ('shiftright', '', 'shifts bits to the right, and keeps the sign',
             'int, int -> int; bigint, int -> bigint'),
            ('shiftrightunsigned', '', 'shifts bits to the right, and zeros in',
             'int, int -> int; bigint, int -> bigint'),
            ('width_bucket', '', 'which of some equal ranges between two bounds holds a number',
             'float8, float8, float8, int -> int; numeric, numeric, numeric, int -> int'),
            ('rand', 'VOLATILE PARALLEL SAFE', 'a random number from 0 to below 1', ' -> float8'),
            ('rand', 'VOLATILE PARALLEL RESTRICTED', 'the next of Java''s random numbers for a seed',
             'bigint -> float8'),

            -- Strings
            ('length', '', 'the characters of a string, or the bytes of binary',
             'text -> int; bytea -> int @octet_length'),
            ('char_length character_length', '', 'the characters of a string or of UTF-8',
             'text -> int @length; bytea -> int @char_length_binary'),
            ('octet_length', '', 'the bytes of a string in UTF-8, or of binary',
             'text -> int; bytea -> int'),
            ('substr substring', '', 'the part from a place on, or from the end if it is negative',
             'text, int[, int] -> text; bytea, int[, int] -> bytea @substr_binary'),
            ('substring_index', '', 'the part before a count of delimiters, or after it if negative',
             'text, text, int -> text'),
            ('concat', '', 'joins strings; NULL if any is',
             'VARIADIC text[] -> text; VARIADIC bytea[] -> bytea @concat_binary'),
            ('concat_ws', 'IMMUTABLE PARALLEL SAFE',
             'joins strings and arrays of them with a separator, and skips NULL',
             'text, VARIADIC "any" -> text'),
            ('lower lcase', '', 'in lower case', 'text -> text'),
            ('upper ucase', '', 'in upper case', 'text -> text'),
            ('initcap', '', 'with each word capitalized', 'text -> text'),
            ('trim', '', 'without spaces at either end', 'text -> text'),
            ('ltrim', '', 'without spaces at the start', 'text -> text'),
            ('rtrim', '', 'without spaces at the end', 'text -> text'),
            ('lpad', '', 'pads on the left, or cuts, to a length', 'text, int, text -> text'),
            ('rpad', '', 'pads on the right, or cuts, to a length', 'text, int, text -> text'),
            ('repeat', '', 'a string some times over', 'text, int -> text'),
            ('space', '', 'that many spaces', 'int -> text'),
            ('reverse', '', 'the characters backwards', 'text -> text'),
            ('replace', '', 'replaces each occurrence of a string', 'text, text, text -> text'),
            ('translate', '', 'replaces or drops single characters', 'text, text, text -> text'),
            ('quote', '', 'in single quotes, with any inside escaped', 'text -> text'),
            ('instr', '', 'the place of the second string in the first, or 0', 'text, text -> int'),
            ('locate', 'IMMUTABLE PARALLEL SAFE',
             'the place of the first string in the second, from some place on, or 0',
             'text, text[, int] -> int'),
            ('find_in_set', '', 'the place of a string in a list with commas, or 0',
             'text, text -> int'),
            ('field', 'IMMUTABLE PARALLEL SAFE', 'the place of the first value among the others, or 0',
             'text, VARIADIC text[] -> int'),
            ('elt', 'IMMUTABLE PARALLEL SAFE', 'the string at a place among the others',
             'int, VARIADIC text[] -> text'),
            ('ascii', '', 'the first byte, signed', 'text -> int'),
            ('chr', '', 'the character of a code modulo 256', 'bigint -> text; float8 -> text'),
            ('levenshtein', '', 'the edit distance', 'text, text -> int'),
            ('soundex', '', 'the Soundex code', 'text -> text'),
            ('sentences', 'IMMUTABLE PARALLEL SAFE', 'the words of each sentence',
             'text -> json; text, text[, text] -> json'),
            ('printf', 'IMMUTABLE PARALLEL SAFE', 'formats values as Java''s String.format does',
             'text[, VARIADIC "any"] -> text'),
            ('format_number', '', 'with commas and some places, or by a pattern of DecimalFormat''s',
             'bigint, int -> text; float8, int -> text; numeric, int -> text;
              bigint, text -> text; float8, text -> text; numeric, text -> text'),
            ('mask_hash', '', 'hides a string behind its MD5', 'text -> text @md5'),

            -- Patterns and documents
            ('like', '', 'whether a string fits a pattern with % and _', 'text, text -> boolean'),
            ('rlike regexp', '', 'whether a regular expression of Java''s is found in a string',
             'text, text -> boolean'),
            ('regexp_extract', '', 'a group of the first match, or an empty string',
             'text, text[, int] -> text'),
            ('regexp_replace', '', 'replaces each match, with $1 for a group',
             'text, text, text -> text'),
            ('split', '', 'the pieces between the matches of a regular expression',
             'text, text -> text[]'),
            ('get_json_object', '', 'the value at a path such as $.a[0].b', 'text, text -> text'),
            ('_json_tuple_field', '', 'a column of json_tuple', 'text, text -> text @json_tuple_field'),
            ('parse_url', '', 'a part of a URL, or the value of a key in its QUERY',
             'text, text[, text] -> text'),
            ('xpath', '', 'the texts and attributes that a path finds in XML', 'text, text -> text[]'),
            ('xpath_string', '', 'a path in XML, as a string', 'text, text -> text'),
            ('xpath_boolean', '', 'a path in XML, as a boolean', 'text, text -> boolean'),
            ('xpath_number xpath_double', '', 'a path in XML, as a double', 'text, text -> float8'),
            ('xpath_float', '', 'a path in XML, as a float', 'text, text -> real @xpath_number'),
            ('xpath_long', '', 'a path in XML, as a bigint', 'text, text -> bigint @xpath_number'),
            ('xpath_int', '', 'a path in XML, as an int', 'text, text -> int @xpath_number'),
            ('xpath_short', '', 'a path in XML, as a smallint',
             'text, text -> smallint @xpath_number'),

            -- Encodings and digests
            ('bin', '', 'a number in base 2', 'bigint -> text'),
            ('hex', '', 'a number or bytes in hexadecimal',
             'bigint -> text; text -> text; bytea -> text'),
            ('unhex', '', 'the bytes that hexadecimal digits spell', 'text -> bytea'),
            ('conv', '', 'a number from one base to another', 'text, int, int -> text'),
            ('base64', '', 'bytes in Base64', 'bytea -> text'),
            ('unbase64', '', 'the bytes that Base64 spells', 'text -> bytea'),
            ('encode', '', 'a string''s bytes in a character set', 'text, text -> bytea'),
            ('decode', '', 'the string that bytes spell in a character set', 'bytea, text -> text'),
            ('crc32', '', 'the CRC-32', 'text -> bigint; bytea -> bigint'),
            ('md5', '', 'the MD5 digest', 'text -> text; bytea -> text'),
            ('sha1 sha', '', 'the SHA-1 digest', 'text -> text; bytea -> text'),
            ('sha2', '', 'the SHA-2 digest of 224, 256, 384 or 512 bits',
             'text, int -> text; bytea, int -> text'),
            ('aes_encrypt', '', 'encrypts with AES in ECB mode, by a key of 16, 24 or 32 bytes',
             'text, text -> bytea; text, bytea -> bytea; bytea, text -> bytea; bytea, bytea -> bytea'),
            ('aes_decrypt', '', 'undoes aes_encrypt', 'bytea, text -> bytea; bytea, bytea -> bytea'),
            ('uuid', 'VOLATILE PARALLEL SAFE', 'a random UUID', ' -> text'),

            -- Dates
            ('year', '', 'the year', 'time -> int; interval -> int'),
            ('quarter', '', 'the quarter, from 1', 'time -> int'),
            ('month', '', 'the month, from 1', 'time -> int; interval -> int'),
            ('weekofyear', '', 'the ISO week', 'time -> int'),
            ('day dayofmonth', '', 'the day of the month', 'time -> int; interval -> int'),
            ('dayofweek', '', 'the day of the week, from 1 for Sunday', 'time -> int'),
            ('hour', '', 'the hour', 'time -> int; interval -> int'),
            ('minute', '', 'the minute', 'time -> int; interval -> int'),
            ('second', '', 'the whole second', 'time -> int; interval -> int'),
            ('to_date', '', 'the date of a time', 'time -> date'),
            ('date_add', '', 'the date some days later', 'time, int -> date'),
            ('date_sub', '', 'the date some days earlier', 'time, int -> date'),
            ('datediff', '', 'the days from the second date to the first', 'time, time -> int'),
            ('add_months', '', 'the date some months later', 'time, int -> text'),
            ('months_between', '', 'the months from the second time to the first',
             'time, time -> float8'),
            ('last_day', '', 'the last day of the month', 'time -> text'),
            ('next_day', '', 'the next date that is the named day of the week', 'time, text -> text'),
            ('trunc', '', 'the first day of the YEAR, QUARTER or MONTH', 'time, text -> text'),
            ('floor_year', '', 'the start of the year', 'timestamp -> timestamp'),
            ('floor_quarter', '', 'the start of the quarter', 'timestamp -> timestamp'),
            ('floor_month', '', 'the start of the month', 'timestamp -> timestamp'),
            ('floor_week', '', 'the start of the week, on Monday', 'timestamp -> timestamp'),
            ('floor_day', '', 'the start of the day', 'timestamp -> timestamp'),
            ('floor_hour', '', 'the start of the hour', 'timestamp -> timestamp'),
            ('floor_minute', '', 'the start of the minute', 'timestamp -> timestamp'),
            ('floor_second', '', 'the start of the second', 'timestamp -> timestamp'),
            ('date_format', '', 'a time by a pattern of SimpleDateFormat''s', 'time, text -> text'),
            ('from_unixtime', '', 'seconds since 1970 as a time in UTC, perhaps by a pattern',
             'bigint[, text] -> text'),
            ('unix_timestamp to_unix_timestamp', '', 'a time in UTC as seconds since 1970',
             'time -> bigint; date, text -> bigint; timestamp, text -> bigint'),
            -- The century of a year of two digits depends on the day.
            ('unix_timestamp to_unix_timestamp', 'STABLE STRICT PARALLEL SAFE',
             'a time that is written by a pattern, as seconds since 1970', 'text, text -> bigint'),
            ('from_utc_timestamp', '', 'a time in UTC as a zone''s clocks show it',
             'timestamp, text -> timestamp'),
            ('to_utc_timestamp', '', 'a time in a zone as clocks in UTC show it',
             'timestamp, text -> timestamp'),
            ('unix_timestamp', 'STABLE PARALLEL SAFE',
             'the start of the statement as seconds since 1970', ' -> bigint'),
            ('current_timestamp', 'STABLE PARALLEL SAFE', 'the start of the statement, in UTC',
             ' -> timestamp'),
            ('current_date', 'STABLE PARALLEL SAFE', 'the date of the statement, in UTC',
             ' -> date @current_timestamp'),
            ('current_database', 'STABLE PARALLEL RESTRICTED', 'Hive''s name of the current database',
             ' -> text')
        UNION ALL
            SELECT name, 'IMMUTABLE PARALLEL SAFE', 'hides the letters and digits of ' || extent,
                   format('%s[, VARIADIC "any"] -> %1$s', type)
            FROM (VALUES ('mask', 'a value'),
                         ('mask_first_n', 'the start of a value'),
                         ('mask_last_n', 'the end of a value'),
                         ('mask_show_first_n', 'all but the start of a value'),
                         ('mask_show_last_n', 'all but the end of a value')) masks (name, extent),
                 unnest('{text,smallint,int,bigint,date}'::text[]) type
        ), times (type) AS (VALUES ('text'), ('date'), ('timestamp'))
        SELECT DISTINCT
            format('hiveql.%I(%s)', name,
                   regexp_replace(regexp_replace(regexp_replace(parts[1], '\[(,.*)\]', optional),
                                                 '\mtime\M', one.type),
                                  '\mtime\M', other.type)) AS signature,
            parts[2] AS result, 'hiveql_' || coalesce(parts[3], split_part(names, ' ', 1)) AS symbol,
            coalesce(nullif(marks, ''), 'IMMUTABLE STRICT PARALLEL SAFE') AS marks, purpose
        FROM functions, string_to_table(names, ' ') name,
             regexp_matches(overloads, '([^;]*) -> ([^ ;]+)(?: @(\w+))?', 'g') parts,
             unnest(ARRAY['', '\1']) optional, times one, times other
        ORDER BY signature
    LOOP
        EXECUTE format('CREATE FUNCTION %s RETURNS %s LANGUAGE c %s AS ''MODULE_PATHNAME'', %L;
                        COMMENT ON FUNCTION %1$s IS %5$L',
                       declared.signature, declared.result, declared.marks, declared.symbol,
                       declared.purpose);
    END LOOP;
END
$scalar$;

CREATE FUNCTION hiveql.nvl2(anyelement, anycompatible, anycompatible)
    RETURNS anycompatible LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS 'SELECT CASE WHEN $1 IS DISTINCT FROM NULL THEN $2 ELSE $3 END';
COMMENT ON FUNCTION hiveql.nvl2 IS 'the second value if the first is not NULL, or else the third';

CREATE FUNCTION hiveql."current_user"() RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE RETURN current_user::text COLLATE "default";
COMMENT ON FUNCTION hiveql."current_user" IS 'the current role';

CREATE FUNCTION hiveql.logged_in_user() RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE RETURN session_user::text COLLATE "default";
COMMENT ON FUNCTION hiveql.logged_in_user IS 'the role that connected';

CREATE FUNCTION hiveql.version() RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN '2.3.7 hive_fdw';
COMMENT ON FUNCTION hiveql.version IS 'the version of Hive whose answers are given, and by what';
-- The planner puts these bodies in the place of their calls.  HiveQL itself writes them out.
CREATE FUNCTION hiveql.explode(anyarray) RETURNS SETOF anyelement
    LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT pg_catalog.unnest($1)';
COMMENT ON FUNCTION hiveql.explode(anyarray) IS 'A row for each element';

CREATE FUNCTION hiveql.explode(json) RETURNS TABLE (key text, value text)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT * FROM pg_catalog.json_each_text($1)';
COMMENT ON FUNCTION hiveql.explode(json) IS 'A row for each entry of a map';

CREATE FUNCTION hiveql.posexplode(anyarray) RETURNS TABLE (pos int, val anyelement)
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS 'SELECT (n OPERATOR(pg_catalog.-) 1)::int, v
        FROM (SELECT pg_catalog.unnest($1) AS v,
                     pg_catalog.generate_series(1, pg_catalog.cardinality($1)) AS n) elements';
COMMENT ON FUNCTION hiveql.posexplode(anyarray) IS 'A row for each element, with its place from 0';

CREATE FUNCTION hiveql.inline(anyarray) RETURNS SETOF anyelement
    LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT * FROM pg_catalog.unnest($1)';
COMMENT ON FUNCTION hiveql.inline(anyarray) IS 'A row for each element of an array of composites';

CREATE FUNCTION hiveql.stack(int, VARIADIC anyarray) RETURNS SETOF anyarray
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS 'SELECT $2[(i OPERATOR(pg_catalog.-) 1) OPERATOR(pg_catalog.*) width OPERATOR(pg_catalog.+) 1
                  : i OPERATOR(pg_catalog.*) width]
        FROM pg_catalog.generate_series(1, $1) i,
             pg_catalog.int4div((pg_catalog.cardinality($2) OPERATOR(pg_catalog.+) $1)
                                OPERATOR(pg_catalog.-) 1, $1) width';
COMMENT ON FUNCTION hiveql.stack(int, anyarray) IS 'The values in that many rows, each an array';

CREATE FUNCTION hiveql.json_tuple(document text, VARIADIC keys text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS 'SELECT ARRAY(SELECT hiveql._json_tuple_field($1, key) FROM pg_catalog.unnest($2) key)';
COMMENT ON FUNCTION hiveql.json_tuple IS 'The values of those keys of a JSON object';

CREATE FUNCTION hiveql._url_part(text, text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$SELECT CASE WHEN pg_catalog.starts_with($2 COLLATE pg_catalog."C", 'QUERY:')
                     THEN hiveql.parse_url($1, 'QUERY', pg_catalog.substr($2, 7))
                     ELSE hiveql.parse_url($1, $2) END$$;
COMMENT ON FUNCTION hiveql._url_part IS 'Internal: a column of parse_url_tuple';

CREATE FUNCTION hiveql.parse_url_tuple(url text, VARIADIC parts text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS 'SELECT ARRAY(SELECT hiveql._url_part($1, part) FROM pg_catalog.unnest($2) part)';
COMMENT ON FUNCTION hiveql.parse_url_tuple IS 'Those parts of a URL, such as HOST or QUERY:key';
CREATE FUNCTION hiveql._script_support(internal) RETURNS internal
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_script_support';
COMMENT ON FUNCTION hiveql._script_support IS 'Internal: lets the planner see a TRANSFORM';

CREATE FUNCTION hiveql._script(anyelement, text[], VARIADIC "any") RETURNS anyelement
    LANGUAGE c WINDOW VOLATILE PARALLEL SAFE SUPPORT hiveql._script_support
    AS 'MODULE_PATHNAME', 'hiveql_script';
COMMENT ON FUNCTION hiveql._script IS 'Internal: the first column of a TRANSFORM, and its script';

CREATE FUNCTION hiveql._script_column(anyelement) RETURNS anyelement
    LANGUAGE c WINDOW VOLATILE PARALLEL SAFE AS 'MODULE_PATHNAME', 'hiveql_script_column';
COMMENT ON FUNCTION hiveql._script_column IS 'Internal: another column of a TRANSFORM';

CREATE FUNCTION hiveql._script_values(VARIADIC "any") RETURNS boolean
    LANGUAGE c VOLATILE PARALLEL SAFE SUPPORT hiveql._script_support
    AS 'MODULE_PATHNAME', 'hiveql_script_values';
COMMENT ON FUNCTION hiveql._script_values IS 'Internal: what a TRANSFORM gives to its script';

CREATE FUNCTION hive.transform(query text, command text, distribute_by text[] DEFAULT '{}',
                               sort_by text[] DEFAULT '{}') RETURNS SETOF record
    LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED SUPPORT hiveql._script_support
    AS 'MODULE_PATHNAME', 'hive_transform';
COMMENT ON FUNCTION hive.transform IS
    'Sends the rows of a query through a program on the server, as lines with tabs between fields';
CREATE FUNCTION hive._hiveql_handler() RETURNS language_handler
    LANGUAGE c AS 'MODULE_PATHNAME', 'hiveql_refuse_function';
COMMENT ON FUNCTION hive._hiveql_handler IS 'refuses to call a function in the language hiveql';
CREATE FUNCTION hive._hiveql_validator(oid) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'hiveql_refuse_function';
COMMENT ON FUNCTION hive._hiveql_validator IS 'refuses to make a function in the language hiveql';
CREATE FUNCTION hive._hiveql_inline(internal) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hiveql_inline';
COMMENT ON FUNCTION hive._hiveql_inline IS 'runs DO LANGUAGE hiveql';

CREATE TRUSTED LANGUAGE hiveql
    HANDLER hive._hiveql_handler INLINE hive._hiveql_inline VALIDATOR hive._hiveql_validator;
COMMENT ON LANGUAGE hiveql IS 'HiveQL scripts, for DO';

CREATE PROCEDURE hive.exec(script text) LANGUAGE c AS 'MODULE_PATHNAME', 'hive_exec';
COMMENT ON PROCEDURE hive.exec IS 'runs a HiveQL script';

CREATE FUNCTION hive.query(query text) RETURNS SETOF record
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_query';
COMMENT ON FUNCTION hive.query IS 'the rows of a HiveQL query, SHOW or DESCRIBE';

CREATE FUNCTION hive.translate(statement text) RETURNS text
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_translate';
COMMENT ON FUNCTION hive.translate IS 'the SQL for a HiveQL statement, which is not run';

-- The client's calls: see protocol.h.
CREATE FUNCTION hive._client_run(statement text) RETURNS TABLE (action "char", value bytea)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_client_run';
COMMENT ON FUNCTION hive._client_run IS 'runs a statement for the client hiveql';
CREATE FUNCTION hive._client_set(name text, value text) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'hive_client_set';
COMMENT ON FUNCTION hive._client_set IS 'sets a variable for the client hiveql';
CREATE FUNCTION hive._client_put(path text, name text, bytes bytea) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_client_put';
COMMENT ON FUNCTION hive._client_put IS 'takes a piece of a file from the client hiveql';
CREATE FUNCTION hive._client_get(path text) RETURNS TABLE (name text, bytes bytea)
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'hive_client_get';
COMMENT ON FUNCTION hive._client_get IS 'gives a piece of a file to the client hiveql';
CREATE FUNCTION hive._client_database() RETURNS text
    LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'hive_client_database';
COMMENT ON FUNCTION hive._client_database IS 'the current database of HiveQL';

