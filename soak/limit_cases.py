"""Inputs of any size, for each limit and for jobs that have none."""

import bz2
import gzip
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from server import literal

MEGABYTE = 1024 * 1024
ROW = 64 * MEGABYTE

# It may put files in the directory, and returns the statements.
Maker = Callable[[int, Path], str]


@dataclass(frozen=True)
class Case:
    name: str
    make: Maker
    size: int  # which must work
    past: tuple[int, ...] = ()  # sizes that must be refused
    refusal: str = ""  # with these words
    megabytes: int = 150  # the backend's peak


def table(directory: Path, options: str = "", columns: str = "a text") -> str:
    options = ", ".join(filter(None, [f"location '{directory}'", options]))
    return f"CREATE FOREIGN TABLE t ({columns}) SERVER hive OPTIONS ({options});"


def file(content: Callable[[int], bytes], options: str = "", name: str = "data") -> Maker:
    def make(size: int, directory: Path) -> str:
        (directory / name).write_bytes(content(size))
        return table(directory, options) + "SELECT sum(length(a)) FROM t"

    return make


def option(text: Callable[[int], str]) -> Maker:
    return lambda size, directory: table(directory, text(size))


def sql(text: Callable[[int], str]) -> Maker:
    return lambda size, _: text(size)


def hiveql(text: Callable[[int], str]) -> Maker:
    return lambda size, _: f"CALL hive.exec({literal(text(size))})"


def query(text: Callable[[int], str]) -> Maker:
    """Runs it, whatever its columns."""
    return lambda size, _: f"DO $do$ BEGIN EXECUTE hive.translate({literal(text(size))}); END $do$"


def over_rows(statement: str) -> Maker:
    """Runs it over 3,000 rows, with the size for "#"."""

    def make(size: int, directory: Path) -> str:
        (directory / "data").write_text("".join(f"{n}\n" for n in range(3000)))
        output = "CREATE FOREIGN TABLE o (s text) SERVER hive OPTIONS (compression 'lz4');"
        return table(directory, columns="i int") + output + statement.replace("#", str(size))

    return make


def each(count: int, pattern: str, separator: str = ", ") -> str:
    return separator.join(pattern.replace("#", str(n)) for n in range(count))


def nest(depth: int, before: str, middle: str, after: str) -> str:
    return before * depth + middle + after * depth


def zstd_run(megabytes: int, window_log: int = 20) -> bytes:
    """A frame of blocks that each repeat one byte 128 kB times."""
    header = b"\x28\xb5\x2f\xfd\x00" + bytes([(max(window_log, 17) - 10) << 3])
    return header + b"\x02\x00\x10x" * (8 * megabytes) + b"\x01\x00\x00"


def hadoop_snappy(size: int) -> bytes:
    """One chunk: a byte, and then copies of 64."""
    length = 1 + (size - 1) // 64 * 64
    prefix = bytes(length >> shift & 127 | (shift < 28) << 7 for shift in range(0, 35, 7))
    chunk = prefix + b"\x00\n" + b"\xfe\x01\x00" * (length // 64)
    return struct.pack(">II", length, len(chunk)) + chunk


def directories(depth: int, directory: Path) -> str:
    directory.joinpath(*"d" * depth).mkdir(parents=True)
    return table(directory) + "SELECT count(*) FROM t"


def braces(count: int, directory: Path) -> str:
    (directory / "0").touch()
    return table(directory / f"{{{each(count, '#', ',')}}}") + "SELECT count(*) FROM t"


def wide_file(count: int, directory: Path) -> str:
    (directory / "a.csv").write_text(
        f"{each(count, 'c#', ',')}\n" + f"{each(count, '#', ',')}\n" * 3
    )
    return f"SELECT hive.attach('t', '{directory}/a.csv')"


def sources(depth: int, directory: Path) -> str:
    for level in range(depth):
        text = f"SOURCE {directory}/{level + 1};" if level + 1 < depth else ""
        (directory / str(level)).write_text(text)
    return f"CALL hive.exec('SOURCE {directory}/0')"


def macros(count: int, body: str) -> str:
    """Each calls the one before as "@"."""
    made = [
        f"CREATE TEMPORARY MACRO m{n + 1}(x int) {body.replace('@', f'm{n}')};"
        for n in range(count)
    ]
    return (
        f"CREATE TEMPORARY MACRO m0(x int) x; {''.join(made)} CREATE VIEW v AS SELECT m{count}(1) a"
    )


def variables(depth: int) -> str:
    settings = "".join(f"SET v{n}=${{hiveconf:v{n + 1}}};" for n in range(depth - 1))
    return f"{settings} SET v{depth - 1}=1; CREATE VIEW v AS SELECT ${{hiveconf:v0}} a"


def doubling_variables(depth: int) -> str:
    settings = "".join(
        f"SET v{n}=${{hiveconf:v{n + 1}}}${{hiveconf:v{n + 1}}};" for n in range(depth)
    )
    return f"{settings} SET v{depth}={'x' * 1000}; SET a=${{hiveconf:v0}}"


def doubling_queries(depth: int) -> str:
    later = [f"q{n + 1} AS (SELECT a FROM q{n} UNION ALL SELECT a FROM q{n})" for n in range(depth)]
    return f"WITH q0 AS (SELECT 1 a), {', '.join(later)} SELECT count(*) FROM q{depth}"


def doubling_structs(depth: int) -> str:
    return nest(depth, "SELECT struct(a, a) a FROM (", "SELECT 1 a", ") q")


def grouped(keys: int) -> str:
    return f"SELECT count(*) FROM (SELECT {each(keys, '# c#')}) q GROUP BY {each(keys, 'c#')}"


def write(options: str, rows: str, columns: str = "a text") -> Maker:
    return lambda size, _: (
        f"CREATE FOREIGN TABLE t ({columns}) SERVER hive OPTIONS ({options}); INSERT INTO t {rows}"
    ).replace("#", str(size))


def bomb(name: str, compress: Callable[[bytes], bytes]) -> Maker:
    return file(lambda megabytes: compress(b"x" * MEGABYTE) * megabytes, name=name)


CUBIC_PATH = "count(//b[count(//b[count(//b) > 0]) > 0])"
TOO_LONG = "row longer than"
REGEX = "format 'regex', pattern "

FILES = [
    Case("a row", file(lambda n: b"x" * n + b"\n"), ROW, (ROW + 1,), TOO_LONG, 250),
    Case(
        "a quoted row",
        file(lambda n: b'"' + b'\n""' * (n // 3) + b'"', "format 'csv'"),
        ROW - 9,
        (ROW + 9,),
        TOO_LONG,
        600,
    ),
    Case(
        "a row of JSON",
        file(lambda n: b'{"a": [' + b"1," * (n // 2) + b"1]}", "format 'json'"),
        ROW - 20,
        (ROW,),
        TOO_LONG,
        600,
    ),
    Case(
        "a written row",
        write("format 'csv'", "SELECT repeat('x', #)"),
        ROW,
        (ROW + 1,),
        TOO_LONG,
        600,
    ),
    Case(
        "a script's line",
        sql(
            lambda n: (
                f"SELECT 1 FROM hive.transform('SELECT 1', 'head -c {n} /dev/zero') AS t(i int)"
            )
        ),
        ROW - 1,
        (10**12,),
        "line longer than",
        400,
    ),
    Case(
        "fields",
        file(lambda n: b"\1" * (n - 1) + b"\n", "hive_rules 'true'"),
        32768,
        (32769, ROW),
        "32768 fields",
        400,
    ),
    Case(
        "fields of opencsv",
        file(lambda n: b"," * (n - 1) + b"\n", "format 'opencsv', hive_rules 'true'"),
        32768,
        (),
        "32768 fields",
        400,
    ),
    Case("columns to infer", wide_file, 1600, (1601, 30000), "fields"),
    Case(
        "levels of JSON",
        file(lambda n: b'{"a":' + nest(n, "[", "", "]").encode() + b"}", "format 'json'"),
        1000,
        (1001, 5000000),
        "nested more than",
    ),
    Case("levels of directories", directories, 64, (65, 500), "levels deep"),
    Case("names in braces", braces, 1024, (1025,), "more than 1024 names"),
    Case("a delimiter", option(lambda n: f"delimiter '{'x' * n}'"), 32, (33, 10**6), "delimiter"),
    Case("a footer", option(lambda n: f"skip_footer '{n}'"), 100, (101,), "skip_footer"),
    Case(
        "a title to write", write("skip_header '#'", "VALUES ('a')"), 1000, (1001,), "lines to skip"
    ),
    Case(
        "buckets",
        option(lambda n: f"clustered_by 'a', buckets '{n}'"),
        100000,
        (100001,),
        "buckets",
    ),
    Case(
        "levels of a type",
        hiveql(lambda n: f"CREATE TABLE t (a {nest(n, 'array<', 'int', '>')})"),
        23,
        (24, 10**5),
        "nested",
    ),
    Case(
        "partitions to write",
        write(
            "partitioned_by 'k'",
            "SELECT 'a', i % # FROM generate_series(1, 10 * #) i",
            "a text, k int",
        ),
        2000,
        megabytes=250,
    ),
]

COMPRESSION = [
    Case("a gzip bomb", bomb("a.gz", gzip.compress), 60, (20000,), TOO_LONG, 250),
    Case("a bzip2 bomb", bomb("a.bz2", bz2.compress), 60, (20000,), TOO_LONG, 250),
    Case("a zstd bomb", file(zstd_run, name="a.zst"), 60, (200000,), TOO_LONG, 250),
    Case(
        "a zstd window",
        file(lambda n: zstd_run(1, n), name="a.zst"),
        27,
        (28, 31),
        "too much memory",
    ),
    Case(
        "a Snappy chunk",
        file(hadoop_snappy, name="a.snappy"),
        ROW,
        (ROW + 128,),
        "too much memory",
        250,
    ),
]

PATTERNS = [
    Case(
        "backtracking in a line",
        file(lambda n: b"a" * n + b"cb\n", REGEX + "'((?:a+)+b|.*)'"),
        12,
        (40, 10**6),
        "backtracking",
    ),
    Case(
        "backtracking in a function",
        sql(lambda n: f"SELECT hiveql.rlike(repeat('a', {n}) || 'cb', '^(a+)+b')"),
        12,
        (40, 10**6),
        "backtracking",
    ),
    Case(
        "classes in a pattern",
        option(lambda n: REGEX + f"'({nest(n, '[', 'a', ']')})'"),
        50,
        (52, 10**6),
        "pattern",
    ),
    Case(
        "groups in a pattern",
        option(lambda n: REGEX + f"'({nest(n, '(?:', 'a', ')')})'"),
        200,
        (300, 10**6),
        "pattern",
    ),
    Case(
        "a pattern of dates",
        lambda n, d: table(d, columns=f"a date OPTIONS (date_format '{'yyyyMMdd':-<{n}}')"),
        200,
        (201,),
        "date_format",
    ),
    Case(
        "steps of XPath",
        sql(lambda n: f"SELECT hiveql.xpath_int('<a>{'<b/>' * n}</a>', '{CUBIC_PATH}')"),
        40,
        (2000,),
        "steps",
    ),
    Case(
        "levels of JSON in a function",
        sql(lambda n: f"SELECT hiveql.get_json_object('{nest(n, '{"a":', '1', '}')}', '$.a')"),
        1000,
        (1002, 10**6),
        "nested more than",
    ),
]

HIVEQL = [
    Case(
        "a statement's bytes",
        query(lambda n: f"SELECT 1 -- {'x' * n}\n, 2"),
        ROW - 20,
        (ROW,),
        "statement",
        1200,
    ),
    Case(
        "a statement's tokens",
        query(lambda n: f"SELECT 1 IN ({'1,' * (n // 2)}1)"),
        400000,
        (4000001,),
        "tokens",
        800,
    ),
    Case(
        "levels of calls",
        query(lambda n: "SELECT " + nest(n, "abs(", "1", ")")),
        990,
        (1001, 10**5),
        "nested",
    ),
    Case(
        "levels of operators",
        query(lambda n: "SELECT 1" + " + 1" * n),
        990,
        (1001, 10**5),
        "nested",
    ),
    Case(
        "levels of CASE",
        query(lambda n: "SELECT " + nest(n, "CASE WHEN rand() > 2 THEN 1 ELSE ", "1", " END")),
        990,
        (1001, 10**4),
        "nested",
    ),
    Case(
        "levels of queries",
        query(lambda n: nest(n, "SELECT a FROM (", "SELECT 1 a", ") q")),
        320,
        (1001, 10**5),
        "nested",
    ),
    Case(
        "a run of OR",
        query(lambda n: f"SELECT {each(n, 'a = #', ' OR ')} FROM (SELECT rand() a) q"),
        20000,
        megabytes=300,
    ),
    Case(
        "a list of values",
        hiveql(
            lambda n: (
                f"CREATE TABLE t (a int, b string); INSERT INTO t VALUES {each(n, '(#, "a")')}"
            )
        ),
        40000,
        megabytes=400,
    ),
    Case("SELECTs", query(doubling_queries), 8, (14, 100), "SELECTs"),
    Case(
        "memory to translate",
        query(lambda n: "SELECT " + nest(900, "upper(", f"'{'x' * n}'", ")")),
        20000,
        (2000000,),
        "to translate",
        1200,
    ),
    Case(
        "columns of a query",
        query(lambda n: f"SELECT {each(n, '#')}"),
        1664,
        (1665, 10**5),
        "at most 1664",
        300,
    ),
    Case(
        "fields of a struct",
        query(lambda n: f"SELECT struct({each(n, '#')})"),
        1600,
        (1700, 10**5),
        "",
        300,
    ),
    Case(
        "keys of grouping sets",
        query(lambda n: grouped(n) + " WITH ROLLUP"),
        31,
        (32, 1000),
        "keys",
    ),
    Case(
        "keys of a cube",
        query(lambda n: grouped(n) + " WITH CUBE"),
        8,
        (13, 31),
        "CUBE",
    ),
    Case("rows of stack", query(lambda n: f"SELECT stack({n}, 1)"), 10000, (10001, 10**9), "stack"),
    Case("levels of macros", hiveql(lambda n: macros(n, "@(x) + 1")), 99, (102,), "macro"),
    Case("calls of macros", hiveql(lambda n: macros(n, "@(x) + @(x)")), 12, (14, 90), "macro", 300),
    Case("levels of variables", hiveql(variables), 39, (42,), "variable"),
    Case("variables that double", hiveql(doubling_variables), 12, (38,), "variable", 300),
    Case(
        "a name", hiveql(lambda n: f"CREATE TABLE {'t' * n} (a int)"), 63, (64, 10**6), "too long"
    ),
    Case(
        "arguments", query(lambda n: f"SELECT printf('a', {each(n - 1, '#')})"), 100, (101, 10**4)
    ),
    Case("parts of a type", query(doubling_structs), 11, (14, 22), "parts"),
    Case("levels of SOURCE", sources, 32, (33,), "nested"),
    Case(
        "bins",
        sql(
            lambda n: (
                f"SELECT hiveql.histogram_numeric(i, {n}) IS NULL FROM generate_series(1, 100000) i"
            )
        ),
        10**7,
        (10**7 + 1,),
        "bins",
    ),
    Case(
        "words of an n-gram",
        query(lambda n: f"SELECT ngrams(split(space(2000), ' '), {n}, 1)"),
        1000,
        (1001,),
        "n-gram",
    ),
]

BIG_VALUES = [
    Case(
        "a function's result",
        sql(lambda n: f"SELECT length(hiveql.repeat('abcd', {n}))"),
        10**7,
        (2**28, 2**31 - 1),
        "too big",
        250,
    ),
    Case(
        "big values in a filter",
        over_rows("SELECT count(*) FROM t WHERE length(i || repeat('x', #)) > 0"),
        300000,
    ),
    Case(
        "big values in a sum", over_rows("SELECT sum(length(hiveql.space(# + i))) FROM t"), 300000
    ),
    Case(
        "big values in max",
        over_rows("""SELECT length(max(repeat('x', # + i) COLLATE "C")) FROM t"""),
        300000,
    ),
    Case(
        "big values of a sudden",
        over_rows("SELECT count(hiveql.lpad('', i / 2000 * #, 'x')) FROM t"),
        1000000,
    ),
    Case(
        "big values by steps",
        over_rows(
            "SELECT count(hiveql.repeat(hiveql.repeat(i || repeat('x', #), 200), 200)) FROM t"
        ),
        8,
    ),
    Case(
        "big values as keys",
        over_rows("SELECT count(*) FROM t GROUP BY i % 2 || repeat('x', #)"),
        300000,
    ),
    Case(
        "big values of groups",
        over_rows("SELECT count(k || repeat('x', #)) FROM (SELECT i + 1 AS k FROM t GROUP BY 1) q"),
        300000,
    ),
    Case(
        "big values of elements",
        over_rows(
            "SELECT count(e || repeat('x', #)) FROM t,"
            " string_to_table(repeat('a ', 1000 + i), ' ') e WHERE i < 2"
        ),
        300000,
    ),
    Case(
        "big values to write", over_rows("INSERT INTO o SELECT i || repeat('x', #) FROM t"), 300000
    ),
    Case(
        "a big constant to write", over_rows("INSERT INTO o SELECT repeat('x', #) FROM t"), 300000
    ),
    Case(
        "big values for a script",
        over_rows(
            "SELECT * FROM hive.transform($$SELECT i || repeat('x', #) FROM t$$, 'wc -c')"
            " AS t(n bigint)"
        ),
        300000,
    ),
]

# A translation that wrote an operand twice would double at each level.
NESTINGS = [
    ("coalesce(", ", 1)"),
    ("nullif(", ", 1)"),
    ("greatest(", ", 1)"),
    ("if(", " BETWEEN 1 AND 2, 1, 2)"),
    ("if(", " IN (a, 2), 1, 2)"),
    ("if(", " <=> a, 1, 2)"),
    ("CASE ", " WHEN 1 THEN 2 WHEN a THEN 3 END"),
    ("(a / ", ")"),
    ("(a % ", ")"),
    ("cast(cast(", " AS string) AS decimal(9,2))"),
    ("array(", ")[0]"),
    ("map(1, ", ")[1]"),
    ("named_struct('f', ", ").f"),
]


def nested(before: str, after: str) -> Case:
    make = query(lambda n: f"SELECT {nest(n, before, 'a', after)} FROM (SELECT rand() a) q")
    return Case(f"growth of {before}...{after}", make, 200)


def on_text(call: str) -> Case:
    """The text "s" has that many words."""
    words = "SELECT string_agg('é' || i || ':1', ' ') s FROM generate_series(1, {}) i"
    make = sql(lambda n: f"SELECT hiveql.{call} IS NULL FROM ({words.format(n)}) q")
    return Case(f"growth of {call}", make, 400000)


GROWTH = [
    *(nested(before, after) for before, after in NESTINGS),
    on_text("split(s, '\\s+')"),
    on_text("regexp_replace(s, '\\d', 'x')"),
    on_text("translate(s, s, s)"),
    on_text("str_to_map(s, ' ', ':')"),
    on_text("sentences(s)"),
    on_text("substring_index(s, ' ', -300000)"),
    on_text("instr(s, right(s, 100000))"),
    Case("growth of UNION ALL", query(lambda n: each(n, "SELECT #", " UNION ALL ")), 1000),
    Case(
        "growth of ||",
        query(lambda n: f"SELECT {each(n, 'a', ' || ')} FROM (SELECT string(rand()) a) q"),
        4000,
    ),
    Case(
        "growth of WHEN",
        query(lambda n: f"SELECT CASE {each(n, 'WHEN rand() = # THEN #', ' ')} END"),
        8000,
    ),
    Case(
        "growth of sums of sums",
        query(lambda n: nest(n, "SELECT a + a a FROM (", "SELECT rand() a", ") q")),
        120,
    ),
    Case("growth of WITH", query(lambda n: f"WITH {each(n, 'q# AS (SELECT 1)')} SELECT 1"), 40000),
    Case("growth of SET", hiveql(lambda n: each(n, "SET my.v#=1", ";")), 20000),
    Case(
        "growth of subqueries",
        query(lambda n: nest(n, "SELECT a FROM (SELECT 1 a) q WHERE a NOT IN (", "SELECT 2", ")")),
        60,
    ),
    Case(
        "growth of collect_set",
        sql(lambda n: f"SELECT hiveql.collect_set(i) IS NULL FROM generate_series(1, {n}) i"),
        10**6,
    ),
]

CASES = [*FILES, *COMPRESSION, *PATTERNS, *HIVEQL, *BIG_VALUES, *GROWTH]
