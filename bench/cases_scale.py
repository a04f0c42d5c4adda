"""Cases with very many files or partitions."""

import polars as pl

import datasets
import trees
from case import Case, Goal, Query, Rewrite, Upkeep
from cases_scan import SALES_BY_CITY
from datasets import Dataset

SLOW_PEERS = ("duckdb", "polars")
SOME_STORES = datasets.STORES.tenth()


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


def _growth(name: str, title: str, task: Upkeep) -> Case:
    return Case(
        f"scale_{name}",
        title,
        Goal.GROWTH,
        trees.BY_FEWER_STORES,
        task,
        once=("hive_fdw", "baseline"),
        baseline=trees.BY_FEWER_STORES.tenth(),
    )


def _for_each_store(statement: str) -> str:
    return f"DO $$ BEGIN FOR i IN 0 .. {{n}} - 1 LOOP {statement}; END LOOP; END $$"


FIRST_ROW = Query(
    "SELECT count(*) FROM (SELECT * FROM t LIMIT 1) AS first",
    lambda t: t.head(1).select(pl.len()),
)
ALL_ARE_THERE = "SELECT count(*) = {n} FROM hive.partitions('t') WHERE files = 1"

QUERIES = [
    _query("flat", "100,000 files, a quarter", trees.FLAT, SALES_BY_CITY),
    _query(
        "gzip", "10,000 gzip files in directories, a fortieth", trees.BATCHES_GZIP, SALES_BY_CITY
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
        "max_key",
        "The greatest first key of 10,000 partitions on three",
        trees.BY_THREE_KEYS,
        Query("SELECT max(chain) FROM t", lambda t: t.select(pl.max("chain"))),
    ),
    _query(
        "last_key",
        "1,000 of them by their last key",
        trees.BY_THREE_KEYS,
        Query("SELECT count(*), sum(amount) FROM t WHERE store = 3", None),
    ),
    _query(
        "range",
        "A range of 100 partitions of 10,000",
        trees.BY_STORE,
        Query("SELECT count(*), sum(amount) FROM t WHERE store BETWEEN 0 AND 99", None),
    ),
    _query(
        "join",
        "10,000 partitions joined to 1,000 stores",
        trees.BY_STORE,
        Query(
            "SELECT country, sum(amount) FROM t JOIN stores_tenth USING (store) GROUP BY country",
            lambda t, stores: t.join(stores, on="store").group_by("country").agg(pl.sum("amount")),
        ),
        lookups=(SOME_STORES,),
    ),
    _query(
        "subquery",
        "A subquery on them for each of 1,000 stores",
        trees.BY_STORE,
        Query(
            "SELECT store, (SELECT sum(amount) FROM t WHERE t.store = s.store) FROM stores_tenth s",
            None,
        ),
        lookups=(SOME_STORES,),
    ),
    _query("limit", "LIMIT 1 on 10,000 partitions", trees.BY_STORE, FIRST_ROW),
    _query("limit_flat", "LIMIT 1 on 100,000 files", trees.FLAT, FIRST_ROW),
]

# The baseline of each has a tenth of the partitions.
GROWTH = [
    _growth(
        "prepared",
        "A prepared query on each of 2,000 partitions",
        Upkeep(
            _for_each_store("ASSERT (SELECT count(amount) FROM t WHERE store = i) > 0"),
            ALL_ARE_THERE,
        ),
    ),
    _growth(
        "inserts",
        "2,000 INSERTs in a transaction, each into a new partition",
        Upkeep(
            _for_each_store("INSERT INTO t (order_id, store) VALUES (i, -1 - i)"),
            "SELECT count(DISTINCT store) = {n} FROM t WHERE store = -1 - order_id",
        ),
    ),
    _growth(
        "repair",
        "DROP PARTITION by a range of 2,000, and MSCK REPAIR",
        Upkeep(
            "DO LANGUAGE hiveql 'ALTER TABLE t DROP PARTITION (store >= 0); MSCK REPAIR TABLE t'",
            ALL_ARE_THERE,
        ),
    ),
    _growth(
        "restore",
        "hive.rm of a glob in 2,000 directories, and hive.restore",
        Upkeep(
            "BEGIN; SELECT count(*) FROM hive.rm('{directory}/*/*'); COMMIT;"
            " SELECT hive.restore(id) FROM hive.trash WHERE starts_with(location, '{directory}')",
            ALL_ARE_THERE,
        ),
    ),
]

CASES = [
    *QUERIES,
    Case(
        "scale_write",
        "Into 1,000 partitions, a tenth",
        Goal.TWICE_THE_PEERS,
        datasets.ORDERS.tenth(),
        Rewrite("store"),
        once=("hive_fdw", *SLOW_PEERS),
    ),
    *GROWTH,
]
