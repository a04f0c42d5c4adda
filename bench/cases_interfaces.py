"""The same work through each interface. A baseline is what PostgreSQL or a client takes alone."""

from dataclasses import replace

import polars as pl

import datasets
from case import Case, Export, Goal, Query, Use, Way, to_program
from cases_scan import SALES_BY_CITY
from datasets import Dataset

QUARTER = datasets.SALES.part("quarter", 0.25)
# Files of its own, since they are dropped from the page cache.
COLD = datasets.SALES.part("cold", 0.25)
ORDERS = datasets.ORDERS.tenth()
FIVE_ROWS = datasets.SALES_FIVE_ROWS

BY_CITY = SALES_BY_CITY.sql
BY_CITY_COLUMNS = "(city text, total float8)"
WITH_PARAMETER = "SELECT city, sum(amount) FROM t WHERE quantity > $1 GROUP BY city"
GENERIC = "SET plan_cache_mode = force_generic_plan;"
ALL = Query("SELECT * FROM t", lambda t: t)
GARDEN = Query(
    "SELECT * FROM t WHERE category = 'Garden'", lambda t: t.filter(pl.col("category") == "Garden")
)
TOTALS = "SELECT count(*), sum(order_id), sum(amount), sum(length(city)) FROM target"
# The peers keep their table in memory.
STORED = Query(
    f"CREATE OR REPLACE TABLE target AS FROM t; {TOTALS}",
    lambda t: (
        t.collect()
        .lazy()
        .select(
            pl.len(), pl.sum("order_id"), pl.sum("amount"), pl.col("city").str.len_chars().sum()
        )
    ),
)
TABBED = r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'"


def _case(name: str, title: str, dataset: Dataset, use: Use, *, peers: bool = True) -> Case:
    return Case(name, title, Goal.TWICE_THE_PEERS, dataset, use, file_fdw=False, peers=peers)


def _aggregate(name: str, title: str, way: Way) -> Case:
    return _case(f"by_{name}", f"A quarter, grouped: {title}", QUARTER, Use(way, SALES_BY_CITY))


def _rows(name: str, title: str, way: Way, like: Query | Export, floor: Way | None = None) -> Case:
    return _case(name, f"A tenth: {title}", ORDERS, Use(way, like, floor))


def _hiveql(script: str) -> str:
    return f"DO LANGUAGE hiveql $${script}$$"


def _brief(name: str, title: str, dataset: Dataset, use: Use, repeat: int) -> Case:
    """It is quick, and file_fdw can do the same."""
    return Case(name, title, None, dataset, use, repeat=repeat, once=())


AGGREGATES = [
    _aggregate("view", "a view", Way("TABLE v", setup=f"CREATE VIEW v AS {BY_CITY}")),
    _aggregate("custom_plan", "prepared", Way("EXECUTE p(0)", f"PREPARE p AS {WITH_PARAMETER}")),
    _aggregate(
        "generic_plan",
        "a generic plan",
        Way("EXECUTE p(0)", f"{GENERIC} PREPARE p AS {WITH_PARAMETER}"),
    ),
    _aggregate("cursor", "a cursor", Way(f"DECLARE c CURSOR FOR {BY_CITY}; FETCH 100000 FROM c")),
    _aggregate(
        "loop",
        "a PL/pgSQL loop",
        Way(
            "SELECT * FROM f()",
            f"""CREATE FUNCTION f() RETURNS TABLE (name text, total float8) LANGUAGE plpgsql AS
            'BEGIN FOR name, total IN {BY_CITY} LOOP RETURN NEXT; END LOOP; END'""",
        ),
    ),
    _aggregate(
        "insert",
        "INSERT into a heap",
        Way(
            f"INSERT INTO result {BY_CITY}",
            setup=f"CREATE TABLE result {BY_CITY_COLUMNS}",
            reset="TRUNCATE result",
            check="TABLE result",
        ),
    ),
    _aggregate(
        "hive_query",
        "hive.query",
        Way(f"SELECT * FROM hive.query('{BY_CITY}') AS result {BY_CITY_COLUMNS}"),
    ),
    _aggregate(
        "hive_exec",
        "hive.exec into a table",
        Way(
            f"CALL hive.exec('INSERT OVERWRITE TABLE result {BY_CITY}')",
            setup=_hiveql("CREATE TABLE result (city string, total double) LOCATION '{directory}'"),
            check="TABLE result",
        ),
    ),
]

INTO_HEAP = Way("CREATE TABLE target AS TABLE t", reset="DROP TABLE IF EXISTS target", check=TOTALS)
ROWS_OUT = [
    _case("psql_all", "A tenth: to psql", ORDERS, to_program("psql", ALL.sql, ALL)),
    _case("hiveql_all", "A tenth: to hiveql", ORDERS, to_program("hiveql", ALL.sql, ALL)),
    _case(
        "psql_some",
        "A twelfth of all, to psql",
        datasets.ORDERS,
        to_program("psql", GARDEN.sql, GARDEN),
    ),
    _case(
        "copy_stdout",
        "A tenth: COPY TO STDOUT",
        ORDERS,
        to_program("psql", "COPY (TABLE t) TO STDOUT", ALL),
    ),
    _rows("copy_file", "COPY TO a file", Way("COPY (TABLE t) TO '{directory}/rows'"), Export(ALL)),
    _rows("into_heap", "CREATE TABLE AS", INTO_HEAP, STORED, replace(INTO_HEAP, on_heap=True)),
]

INSERT_ALL = Way("INSERT INTO target TABLE t", setup="{target}")
# COPY reads each line as one field, and keeps none.
READ_LINES = Way(
    r"COPY lines FROM '{file}' (FORMAT csv, HEADER, DELIMITER E'\b') WHERE false",
    setup="CREATE TABLE lines (line text)",
    is_partial=True,
)
ROWS_IN = [
    _rows("insert_select", "INSERT … SELECT", INSERT_ALL, Export(ALL)),
    _rows(
        "export",
        "hive.export",
        Way("""SELECT hive.export('TABLE t', '{directory}', '{{"delimiter": "\\t"}}')"""),
        Export(ALL),
    ),
    _rows(
        "copy_in",
        "COPY FROM",
        Way("COPY target FROM '{file}' (FORMAT csv, HEADER)", setup="{target}"),
        Export(ALL),
        READ_LINES,
    ),
    _rows(
        "hiveql_create",
        "HiveQL's CREATE TABLE AS",
        Way(
            _hiveql(f"CREATE TABLE target {TABBED} LOCATION '{{directory}}' AS SELECT * FROM t"),
            reset="DROP FOREIGN TABLE IF EXISTS target",
        ),
        Export(ALL),
    ),
    _rows(
        "hiveql_partitions",
        "INSERT OVERWRITE, 15 dynamic partitions",
        Way(
            _hiveql("INSERT OVERWRITE TABLE target PARTITION (region) SELECT * FROM t"),
            setup="{target}; " + _hiveql("SET hive.exec.dynamic.partition.mode=nonstrict"),
        ),
        Export(ALL, "region"),
    ),
    _rows(
        "hiveql_multi_insert",
        "a multi-insert into two tables",
        Way(
            _hiveql(
                "FROM t INSERT OVERWRITE TABLE few SELECT * WHERE quantity < 3"
                " INSERT OVERWRITE TABLE many SELECT * WHERE quantity >= 3"
            ),
            setup="{target}; "
            + _hiveql(
                "CREATE TABLE few LIKE target LOCATION '{directory}/few';"
                " CREATE TABLE many LIKE target LOCATION '{directory}/many'"
            ),
        ),
        Export(ALL),
    ),
    _case(
        "from_heap",
        "A tenth: INSERT from a heap, beside its COPY TO",
        ORDERS,
        Use(
            replace(INSERT_ALL, on_heap=True),
            Export(ALL),
            Way("COPY t TO '{directory}/rows'", on_heap=True),
        ),
        peers=False,
    ),
]

ONE_ROW = Way(
    "INSERT INTO target (order_id, amount, city) VALUES (1, 2.5, 'Ulm')",
    setup="{target}",
    reset="TRUNCATE target",
    check=TOTALS,
)
FIRST_TEN = Query("SELECT * FROM t LIMIT 10", lambda t: t.head(10))
ANALYZE = Way(
    "ANALYZE t",
    check="SELECT attname FROM pg_stats WHERE schemaname = current_schema AND tablename = 't'",
)
ONE_STORE = "SELECT count(*), sum(amount) FROM t WHERE store = {}"
CIRCUMSTANCES = [
    _case(
        "generic_partition",
        "One partition of 10,000, by a generic plan",
        datasets.SALES_BY_STORE,
        Use(
            Way("EXECUTE p(4242)", f"{GENERIC} PREPARE p AS {ONE_STORE.format('$1')}"),
            Query(ONE_STORE.format(4242), None),
        ),
    ),
    _case("cold", "A quarter, grouped: cold", COLD, Use(Way(BY_CITY), SALES_BY_CITY, cold=True)),
    _case(
        "eight_clients",
        "A tenth, grouped: eight clients",
        datasets.SALES_TENTH,
        Use(Way(BY_CITY), SALES_BY_CITY, clients=8),
    ),
    _brief("analyze", "A tenth: ANALYZE", datasets.SALES_TENTH, Use(ANALYZE, None), 1),
    _brief("limit", "LIMIT 10", datasets.SALES_TENTH, Use(Way(FIRST_TEN.sql), FIRST_TEN), 10),
    _brief("five_grouped", "Five rows, grouped", FIVE_ROWS, Use(Way(BY_CITY), SALES_BY_CITY), 100),
    _brief(
        "five_prepared",
        "Five rows, prepared",
        FIVE_ROWS,
        Use(Way("EXECUTE p", "PREPARE p AS TABLE t"), None),
        100,
    ),
    _brief(
        "five_first",
        "Five rows, by a new session",
        FIVE_ROWS,
        Use(Way(ALL.sql, client="new session"), None),
        10,
    ),
    replace(
        _case(
            "one_row",
            "INSERT of one row",
            FIVE_ROWS,
            Use(ONE_ROW, None, replace(ONE_ROW, setup="CREATE TABLE target (LIKE t)")),
        ),
        repeat=10,
    ),
]

CASES = [*AGGREGATES, *ROWS_OUT, *ROWS_IN, *CIRCUMSTANCES]
