"""Cases with very many files or partitions."""

import polars as pl

import datasets
import trees
from case import Case, Goal, Query, Rewrite, Upkeep
from cases_scan import SALES_BY_CITY
from datasets import Dataset

SLOW_PEERS = ("duckdb", "polars")
FEW_STORES = datasets.STORES.part("few", 0.01)


def _query(
    name: str, title: str, dataset: Dataset, query: Query, lookups: tuple[Dataset, ...] = ()
) -> Case:
    return Case(
        f"scale_{name}",
        title,
        Goal.TWICE_THE_PEERS if query.polars else Goal.TWICE_DUCKDB,
        dataset,
        query,
        file_fdw=False,
        once=SLOW_PEERS if query.polars else (),
        lookups=lookups,
    )


CASES = [
    _query("flat", "100,000 files, a quarter", trees.FLAT, SALES_BY_CITY),
    _query(
        "gzip", "100,000 gzip files in directories, a quarter", trees.BATCHES_GZIP, SALES_BY_CITY
    ),
    _query(
        "by_key",
        "10,000 partitions by their key, a tenth",
        trees.BY_STORE,
        Query(
            "SELECT store, sum(amount) FROM t GROUP BY store",
            lambda t: t.group_by("store").agg(pl.sum("amount")),
        ),
    ),
    _query(
        "three_keys", "10,000 partitions on three keys, a tenth", trees.BY_THREE_KEYS, SALES_BY_CITY
    ),
    _query(
        "range",
        "100 partitions of 10,000",
        trees.BY_STORE,
        Query("SELECT count(*), sum(amount) FROM t WHERE store BETWEEN 5 AND 104", None),
    ),
    _query(
        "last_key",
        "1,000 of them by the last of three keys",
        trees.BY_THREE_KEYS,
        Query("SELECT count(*), sum(amount) FROM t WHERE store = 3", None),
    ),
    _query(
        "max_key",
        "The greatest key of 10,000",
        trees.BY_STORE,
        Query("SELECT max(store) FROM t", lambda t: t.select(pl.max("store"))),
    ),
    _query(
        "join",
        "10,000 partitions joined to 100 stores",
        trees.BY_STORE,
        Query(
            "SELECT country, sum(amount) FROM t JOIN stores_few USING (store) GROUP BY country",
            lambda t, stores: t.join(stores, on="store").group_by("country").agg(pl.sum("amount")),
        ),
        lookups=(FEW_STORES,),
    ),
    _query(
        "limit",
        "LIMIT 1 on 10,000 partitions",
        trees.BY_STORE,
        Query(
            "SELECT count(*) FROM (SELECT * FROM t LIMIT 1) AS first",
            lambda t: t.head(1).select(pl.len()),
        ),
    ),
    _query(
        "limit_flat",
        "LIMIT 1 on 100,000 files",
        trees.FLAT,
        Query(
            "SELECT count(*) FROM (SELECT * FROM t LIMIT 1) AS first",
            lambda t: t.head(1).select(pl.len()),
        ),
    ),
    Case(
        "scale_write",
        "Into 10,000 partitions",
        Goal.TWICE_THE_PEERS,
        datasets.ORDERS,
        Rewrite("store"),
        once=("hive_fdw", *SLOW_PEERS),
    ),
]
