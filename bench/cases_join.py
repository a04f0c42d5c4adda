"""Joins of one big table to smaller ones and to another big one, which are files too."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.random import Generator

import datasets
from case import Case, Goal, Query
from datasets import Dataset
from layout import Layout


def parcels(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    """As many as orders, in no order. An order may have several or none, and some have no order.

    The payers are customers, of whom the first pays for one parcel in seven.
    """
    count = len(rows)
    payers = pl.Series(rng.zipf(1.15, size=count) % (total // 8 + 1))
    return pl.DataFrame(
        {
            "parcel": np.arange(rows.start, rows.stop),
            "order_id": rng.integers(total * 11 // 10, size=count) + 10_000_000,
            "payer": "C" + payers.cast(pl.String).str.zfill(8),
            "carrier": rng.integers(40, size=count),
            "grams": rng.integers(20, 30_000, size=count),
        }
    )


PARCELS = Dataset(
    Layout(
        "parcels",
        {
            "parcel": "bigint",
            "order_id": "bigint",
            "payer": "text",
            "carrier": "integer",
            "grams": "integer",
        },
    ),
    parcels,
    rows_per_megabyte=datasets.FIVE_MILLION_BY_DEFAULT,
)


def _case(name: str, title: str, tables: tuple[Dataset, ...], query: Query) -> Case:
    return Case(
        name, title, Goal.TWICE_THE_PEERS, tables[0], query, file_fdw=False, lookups=tables[1:]
    )


LOOKUPS = [
    _case(
        "join_stores",
        "10,000 stores by number",
        (datasets.ORDERS, datasets.STORES),
        Query(
            "SELECT country, count(*), sum(amount) FROM t JOIN stores USING (store)"
            " GROUP BY country",
            lambda t, stores: (
                t.join(stores, on="store").group_by("country").agg(pl.len(), pl.sum("amount"))
            ),
        ),
    ),
    _case(
        "join_star",
        "Stores and products, filtered",
        (datasets.ORDERS, datasets.STORES, datasets.PRODUCTS),
        Query(
            "SELECT country, sum(amount - quantity * cost)"
            " FROM t JOIN stores USING (store) JOIN products USING (product)"
            " WHERE floor_space > 900 GROUP BY country",
            lambda t, stores, products: (
                t.join(stores.filter(pl.col("floor_space") > 900), on="store")
                .join(products, on="product")
                .group_by("country")
                .agg((pl.col("amount") - pl.col("quantity") * pl.col("cost")).sum())
            ),
        ),
    ),
    _case(
        "join_anti",
        "NOT EXISTS, by a text",
        (datasets.SALES, datasets.PRODUCTS),
        Query(
            "SELECT category, count(*) FROM t WHERE NOT EXISTS"
            " (SELECT 1 FROM products p WHERE p.product = t.product AND cost < 20)"
            " GROUP BY category",
            lambda t, products: (
                t.join(products.filter(pl.col("cost") < 20), on="product", how="anti")
                .group_by("category")
                .len()
            ),
        ),
    ),
    _case(
        "join_customers",
        "600,000 customers by a text",
        (datasets.ORDERS, datasets.CUSTOMERS),
        Query(
            "SELECT country, sum(amount) FROM t JOIN customers USING (customer) GROUP BY country",
            lambda t, customers: (
                t.join(customers, on="customer").group_by("country").agg(pl.sum("amount"))
            ),
        ),
    ),
]

BIG = [
    _case(
        "join_big",
        "As many parcels as orders",
        (datasets.ORDERS, PARCELS),
        Query(
            "SELECT category, carrier, sum(amount), max(grams) FROM t JOIN parcels USING (order_id)"
            " GROUP BY category, carrier",
            lambda t, parcels: (
                t.join(parcels, on="order_id")
                .group_by("category", "carrier")
                .agg(pl.sum("amount"), pl.max("grams"))
            ),
        ),
    ),
    _case(
        "join_full",
        "A full join of the same",
        (datasets.ORDERS, PARCELS),
        Query(
            "SELECT count(*), count(quantity), count(grams)"
            " FROM t FULL JOIN parcels USING (order_id)",
            lambda t, parcels: t.join(parcels, on="order_id", how="full").select(
                pl.len(), pl.count("quantity"), pl.count("grams")
            ),
        ),
    ),
    _case(
        "join_skewed",
        "A left join by a skewed text",
        (PARCELS, datasets.CUSTOMERS),
        Query(
            "SELECT country, count(*), max(grams) FROM t LEFT JOIN customers ON payer = customer"
            " GROUP BY country",
            lambda t, customers: (
                t.join(customers, left_on="payer", right_on="customer", how="left")
                .group_by("country")
                .agg(pl.len(), pl.max("grams"))
            ),
        ),
    ),
    _case(
        "join_many",
        "Many rows a key on both sides",
        (datasets.ORDERS, PARCELS),
        Query(
            "SELECT region, count(*), max(grams) FROM t JOIN parcels ON payer = customer"
            " WHERE grams > quantity * 1000 GROUP BY region",
            lambda t, parcels: (
                t.join(parcels, left_on="customer", right_on="payer")
                .filter(pl.col("grams") > pl.col("quantity") * 1000)
                .group_by("region")
                .agg(pl.len(), pl.max("grams"))
            ),
        ),
    ),
    _case(
        "join_ranges",
        "A tenth of the sales, in 10,000 ranges",
        (datasets.ORDERS.tenth(), datasets.STORES),
        Query(
            "SELECT country, sum(amount) FROM t JOIN stores s"
            " ON amount BETWEEN s.store * 2 AND s.store * 2 + 1 GROUP BY country",
            lambda t, stores: (
                t.join_where(
                    stores.select(
                        "country", low=pl.col("store") * 2.0, high=pl.col("store") * 2.0 + 1
                    ),
                    pl.col("amount") >= pl.col("low"),
                    pl.col("amount") <= pl.col("high"),
                )
                .group_by("country")
                .agg(pl.sum("amount"))
            ),
        ),
    ),
    _case(
        "join_rows",
        "Three tables, and 20,000 rows that leave",
        (datasets.ORDERS, PARCELS, datasets.CUSTOMERS),
        Query(
            "SELECT parcel, product, amount, town"
            " FROM t JOIN parcels USING (order_id) JOIN customers USING (customer)"
            " WHERE carrier = 7 AND grams < 5300",
            lambda t, parcels, customers: (
                t.join(parcels.filter(pl.col("grams") < 5300, carrier=7), on="order_id")
                .join(customers, on="customer")
                .select("parcel", "product", "amount", "town")
            ),
        ),
    ),
]

# The first becomes a join. The second runs for every outer row, on an index.
SUBQUERIES = [
    _case(
        "subquery_latest",
        "Each customer's latest order, a tenth",
        (datasets.ORDERS.tenth(), datasets.CUSTOMERS.tenth()),
        Query(
            "SELECT country, sum((SELECT amount FROM t WHERE t.customer = c.customer"
            " ORDER BY order_id DESC LIMIT 1)) FROM customers_tenth c GROUP BY country",
            lambda t, customers: (
                t.group_by("customer")
                .agg(pl.col("amount").get(pl.col("order_id").arg_max()))
                .join(customers, on="customer")
                .group_by("country")
                .agg(pl.sum("amount"))
            ),
        ),
    ),
    _case(
        "subquery_above",
        "Each store's orders above its own mark",
        (datasets.ORDERS, datasets.STORES),
        Query(
            "SELECT country, sum((SELECT count(*) FROM t"
            " WHERE t.store = s.store AND amount > floor_space)) FROM stores s GROUP BY country",
            lambda t, stores: (
                t.join(stores, on="store")
                .group_by("country")
                .agg((pl.col("amount") > pl.col("floor_space")).sum())
            ),
        ),
    ),
]

CASES = [*LOOKUPS, *(replace(case, once=("duckdb", "polars")) for case in BIG), *SUBQUERIES]
