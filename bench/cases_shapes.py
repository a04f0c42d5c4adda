"""Cases that read and write files of many shapes. Each has a quarter of the size, or less."""

import polars as pl
from polars import col

import shape_tables as tables
from case import Case, Goal, Query, Rewrite
from cases_formats import TYPED_VALUES
from datasets import Dataset


def _case(name: str, title: str, dataset: Dataset, task: Query | Rewrite, **options: str) -> Case:
    share = "a quarter" if dataset.share == tables.SHARE else "an eighth"
    return Case(
        name,
        f"{title}, {share}",
        Goal.TWICE_THE_PEERS,
        dataset,
        task,
        file_fdw=False,
        options=options,
    )


def _by_kind(totals: str, *expressions: pl.Expr, duckdb: str | None = None) -> Query:
    def in_sql(columns: str) -> str:
        return f"SELECT kind, {columns} FROM t GROUP BY kind"

    return Query(
        in_sql(totals), lambda t: t.group_by("kind").agg(expressions), duckdb and in_sql(duckdb)
    )


FEW_COLUMNS = Query(
    "SELECT c2, sum(c100), sum(c497) FROM t GROUP BY c2",
    lambda t: t.group_by("c2").agg(pl.sum("c100", "c497")),
)
ALL_COLUMNS = Query(
    "SELECT {} FROM t".format(
        ", ".join(
            f"sum(length({name}))" if kind == "text" else f"sum({name})"
            for name, kind in tables.WIDE_COLUMNS.items()
        )
    ),
    lambda t: t.with_columns(col(pl.String).str.len_chars()).sum(),
)
LENGTHS = _by_kind("sum(length(body))", col("body").str.len_chars().cast(pl.Int64).sum())
SUMS = _by_kind("sum(a), sum(b)", pl.sum("a", "b"))
# DuckDB needs another package to hand a timestamptz to Python.
MOMENTS = _by_kind(
    "min(a), extract(epoch FROM max(b))::float8",
    pl.min("a"),
    pl.max("b").dt.epoch("ms") / 1000,
)
SESSIONS = Query(
    "SELECT paid, new, count(id) FROM t GROUP BY paid, new",
    lambda t: t.group_by("paid", "new").agg(pl.count("id")),
)
GOOD_ROWS = Query(
    TYPED_VALUES.sql,
    lambda t: (
        t.drop_nulls(["day", "quantity", "amount"])
        .group_by("city")
        .agg(pl.sum("amount", "quantity"), pl.max("day"))
    ),
    duckdb=TYPED_VALUES.sql.replace(
        "FROM t", "FROM t WHERE day IS NOT NULL AND quantity IS NOT NULL AND amount IS NOT NULL"
    ),
)
PAIRS = Query("SELECT a, sum(b) FROM t GROUP BY a", lambda t: t.group_by("a").agg(pl.sum("b")))
ARRAYS = _by_kind(
    "sum(cardinality(tags)), sum(scores[1])",
    col("tags").list.len().sum(),
    col("scores").list.first().sum(),
    duckdb="sum(len(tags)), sum(scores[1])",
)
DEVICES = Query(
    "SELECT about ->> 'device', count(*) FROM t GROUP BY 1",
    lambda t: t.group_by(col("about").struct.field("device")).len(),
    duckdb="SELECT about.device, count(*) FROM t GROUP BY 1",
)
BY_REGION = Rewrite("region")

CASES = [
    _case("wide_few", "Three columns of 500", tables.WIDE, FEW_COLUMNS),
    _case("wide_all", "All of 500 columns", tables.WIDE, ALL_COLUMNS),
    _case("long_fields", "Fields of 100 kB", tables.DOCUMENTS, LENGTHS),
    _case("long_quoted", "Quoted fields of 100 kB", tables.QUOTED_DOCUMENTS, LENGTHS),
    _case("cjk", "Ideographs and emoji", tables.CJK, LENGTHS),
    _case("latin1", "LATIN1", tables.LATIN1, Query(LENGTHS.sql, None), encoding="LATIN1"),
    _case("money", "numeric(18,2) and (18,4)", tables.MONEY, SUMS),
    _case("commas", "numeric with decimal commas", tables.COMMAS, SUMS, decimal_separator=","),
    _case("long_floats", "Floats of 17 digits", tables.FLOATS, SUMS),
    _case("far_floats", "Floats with exponents", tables.FAR_FLOATS, SUMS),
    _case("moments", "Timestamps with fractions and zones", tables.MOMENTS, MOMENTS),
    _case("uuids", "uuids and booleans", tables.SESSIONS, SESSIONS),
    _case("mostly_null", "70% NULL", tables.SPARSE, TYPED_VALUES),
    _case("skip_bad", "Skipping 9% bad rows", tables.SPOILT, GOOD_ROWS, on_error="ignore"),
    _case("some_quotes", "CRLF, some quotes and line breaks", tables.QUOTED, TYPED_VALUES),
    _case("narrow", "Rows of five bytes", tables.PAIRS, PAIRS),
    _case("json_shuffled", "JSON, keys shuffled or missing", tables.SHUFFLED, TYPED_VALUES),
    _case("json_escapes", "JSON with escapes", tables.ESCAPED, LENGTHS),
    _case("json_arrays", "Arrays in JSON", tables.EVENTS, ARRAYS),
    _case("json_objects", "jsonb in JSON", tables.EVENTS, DEVICES),
    _case("rewrite_money", "Rewriting numeric", tables.MONEY, BY_REGION),
    _case("rewrite_floats", "Rewriting floats of 17 digits", tables.FLOATS, BY_REGION),
    _case("rewrite_reals", "Rewriting real", tables.REALS, BY_REGION),
    _case("rewrite_quoted", "Rewriting quoted text", tables.QUOTED, BY_REGION),
]
