"""Aggregates and functions beyond sums and comparisons, over skewed and non-ASCII payments."""

import numpy as np
import polars as pl
from numpy.random import Generator

import records
from case import Case, Goal, Query
from datasets import Dataset
from layout import Layout

NAMES = "Münster Łódź Čáslav Évora Ørsta Köln Αθήνα Новгород Alcalá Nîmes Växjö Győr"
TOWNS = pl.Series(
    f"{prefix}{name}" for prefix in ("", "São ", "Neu ", "Старый ") for name in NAMES.split()
)


def _payments(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    """Accounts follow Zipf's law, and one merchant has nine payments in ten."""
    count = len(rows)

    def pick(values: pl.Series) -> pl.Series:
        return values.gather(rng.integers(len(values), size=count))

    def digits(numbers: np.ndarray) -> pl.Series:
        return pl.Series(numbers).cast(pl.String)

    seconds = rng.integers(2 * 365 * 86400, size=count).astype("timedelta64[s]")
    moments = pl.Series((np.datetime64("2023-01-01") + seconds).astype("datetime64[ms]"))
    shelf = pick(records.CATEGORIES) + "/" + pick(records.NOUNS)
    return pl.DataFrame(
        {
            "moment": moments.dt.strftime("%Y-%m-%d %H:%M:%S"),
            "account": "A" + digits(((total / 4 + 2) ** rng.random(count)).astype(int)),
            "merchant": np.where(rng.random(count) < 0.9, 0, rng.integers(50_000, size=count)),
            "town": pick(TOWNS),
            "device": pick(records.DEVICES),
            "url": "https://shop.example/"
            + shelf
            + "?item="
            + digits(rng.integers(99, size=count)),
            "quantity": rng.integers(1, 13, size=count),
            "price": pl.Series(rng.lognormal(4.3, 1.1, size=count)).cast(pl.Decimal(12, 2)),
            "latency": rng.exponential(90, size=count).round(3),
        }
    )


PAYMENTS = Dataset(
    Layout(
        "payments",
        {
            "moment": "timestamp",
            "account": "text",
            "merchant": "integer",
            **dict.fromkeys(["town", "device", "url"], "text"),
            "quantity": "integer",
            "price": "numeric(15,2)",
            "latency": "float8",
        },
    ),
    _payments,
    share=0.5,
)

FRACTIONS = (0.5, 0.9, 0.99)


def _rollup(t: pl.LazyFrame) -> pl.LazyFrame:
    finest = t.group_by("town", "device").agg(pl.sum("price"), pl.len()).cache()
    totals = pl.sum("price", "len")
    levels = [finest, finest.group_by("town").agg(totals), finest.select(totals)]
    return pl.concat(levels, how="diagonal")


def _accounts(t: pl.LazyFrame, device: str) -> pl.LazyFrame:
    return t.filter(pl.col("device") == device).select("account").unique()


QUESTIONS = {
    "median": (
        "One median",
        Query(
            "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY latency) FROM t",
            lambda t: t.select(pl.median("latency")),
        ),
    ),
    "percentiles": (
        "Three percentiles by a skewed key",
        Query(
            "SELECT merchant, "
            + ", ".join(
                f"percentile_cont({fraction}) WITHIN GROUP (ORDER BY latency) AS p{number}"
                for number, fraction in enumerate(FRACTIONS)
            )
            + " FROM t GROUP BY merchant",
            lambda t: t.group_by("merchant").agg(
                pl.col("latency").quantile(fraction, "linear").alias(f"p{number}")
                for number, fraction in enumerate(FRACTIONS)
            ),
        ).reduced(numbers="merchant p0 p1 p2"),
    ),
    "rollup": (
        "ROLLUP of two keys",
        Query(
            "SELECT town, device, sum(price), count(*) FROM t GROUP BY ROLLUP (town, device)",
            _rollup,
        ),
    ),
    "three_distinct": (
        "Three count(DISTINCT)",
        Query(
            "SELECT town, count(DISTINCT account), count(DISTINCT merchant), count(DISTINCT url)"
            " FROM t GROUP BY town",
            lambda t: t.group_by("town").agg(pl.col("account", "merchant", "url").n_unique()),
        ),
    ),
    "string_agg": (
        "Ordered string_agg by a Zipf key",
        Query(
            "SELECT account, string_agg(device, ',' ORDER BY moment) AS devices"
            " FROM t GROUP BY account",
            lambda t: t.group_by("account").agg(
                devices=pl.col("device").sort_by("moment").str.join(",")
            ),
        ).reduced(texts="account devices", numbers=""),
    ),
    "long_keys": (
        "Mean price by a long key",
        Query(
            "SELECT url, avg(price) AS price FROM t GROUP BY url",
            lambda t: t.group_by("url").agg(pl.mean("price")),
        ).reduced(texts="url", numbers="price"),
    ),
    "except": (
        "EXCEPT",
        Query(
            "SELECT account FROM t WHERE device = 'pc'"
            " EXCEPT SELECT account FROM t WHERE device = 'tv'",
            lambda t: _accounts(t, "pc").join(_accounts(t, "tv"), on="account", how="anti"),
        ).reduced(texts="account", numbers=""),
    ),
    "unit_price": (
        "Division of money",
        Query(
            "SELECT device, sum(price / quantity) FROM t GROUP BY device",
            lambda t: t.group_by("device").agg((pl.col("price") / pl.col("quantity")).sum()),
        ),
    ),
    "local_hours": (
        "Hours in another zone",
        Query(
            "SELECT extract(hour FROM moment AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Paris')::int,"
            " count(*) FROM t WHERE moment + interval '1 month' < '2024-07-01' GROUP BY 1",
            lambda t: (
                t.filter(pl.col("moment").dt.offset_by("1mo") < pl.datetime(2024, 7, 1))
                .group_by(
                    pl.col("moment")
                    .dt.replace_time_zone("UTC")
                    .dt.convert_time_zone("Europe/Paris")
                    .dt.hour()
                )
                .len()
            ),
        ),
    ),
    "other_case": (
        "upper and ILIKE, not ASCII",
        Query(
            "SELECT upper(town), count(*) FROM t WHERE town ILIKE '%SÃO%' GROUP BY 1",
            lambda t: (
                t.filter(pl.col("town").str.contains("(?i)SÃO"))
                .group_by(pl.col("town").str.to_uppercase())
                .len()
            ),
        ),
    ),
    "patterns": (
        "Two regular expressions",
        Query(
            "SELECT substring(url FROM 'example/([^/]+)/'), count(*) FROM t"
            " WHERE url ~ 'item=[0-9]*[05]$' GROUP BY 1",
            lambda t: (
                t.filter(pl.col("url").str.contains("item=[0-9]*[05]$"))
                .group_by(pl.col("url").str.extract("example/([^/]+)/"))
                .len()
            ),
            duckdb="SELECT regexp_extract(url, 'example/([^/]+)/', 1), count(*) FROM t"
            " WHERE regexp_matches(url, 'item=[0-9]*[05]$') GROUP BY 1",
        ),
    ),
}

CASES = [
    Case(name, f"{title}, a half", Goal.TWICE_THE_PEERS, PAYMENTS, query, file_fdw=False)
    for name, (title, query) in QUESTIONS.items()
]
