-- Hive's scalar functions. A row has a function's names, what it does, and its overloads. Its step is
-- named as its first name is, or after an @. A "time" is each of text, date and timestamp.
DO $scalar$
DECLARE
    declared record;
    jit text := current_setting('jit');
BEGIN
    -- The planner overrates this query, and each worker of a session that has loaded the JIT loads it too.
    SET LOCAL jit = off;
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
    PERFORM set_config('jit', jit, true);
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
