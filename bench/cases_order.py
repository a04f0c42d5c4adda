"""Sorts and windows. Their keys leave no ties that could change an answer."""

import polars as pl

import datasets
from case import Case, Export, Goal, Query, Use, Way, to_program

SALES = datasets.SALES.part("half", 0.5)
BY_TIME = ("day", "order_id")
BY_AMOUNT = Query("SELECT * FROM t ORDER BY amount", lambda t: t.sort("amount"))
BY_CITY = Query("SELECT * FROM t ORDER BY city, day", lambda t: t.sort("city", "day"))


def window(name: str, title: str, sql: str, value: pl.Expr) -> Case:
    """The value of each row is weighted, so that the answer shows which row had which."""
    query = Query(
        f"SELECT ({sql})::float8 * quantity AS weighted FROM t",
        lambda t: t.select(weighted=value.cast(pl.Float64) * pl.col("quantity")),
    )
    return case(name, title, query.reduced(numbers="weighted"))


def case(name: str, title: str, task: Query | Use) -> Case:
    return Case(name, f"{title} (half size)", Goal.TWICE_THE_PEERS, SALES, task, file_fdw=False)


CASES = [
    window(
        "window_rank",
        "rank by product",
        "rank() OVER (PARTITION BY product ORDER BY amount DESC)",
        pl.col("amount").rank("min", descending=True).over("product"),
    ),
    window(
        "window_lag",
        "lag by customer",
        "amount - lag(amount) OVER (PARTITION BY customer ORDER BY day, order_id)",
        pl.col("amount").diff().over("customer", order_by=BY_TIME),
    ),
    window(
        "window_running",
        "Running sum in a few partitions",
        "sum(amount) OVER (PARTITION BY category ORDER BY day, order_id)",
        pl.col("amount").cum_sum().over("category", order_by=BY_TIME),
    ),
    window(
        "window_moving",
        "Mean of 7 rows by city",
        "avg(amount) OVER (PARTITION BY city ORDER BY day, order_id ROWS 6 PRECEDING)",
        pl.col("amount").rolling_mean(7, min_samples=1).over("city", order_by=BY_TIME),
    ),
    window(
        "window_share",
        "Share of the city's sum",
        "amount / sum(amount) OVER (PARTITION BY city)",
        pl.col("amount") / pl.col("amount").sum().over("city"),
    ),
    window(
        "window_whole",
        "rank with no partitions",
        "rank() OVER (ORDER BY amount)",
        pl.col("amount").rank("min"),
    ),
    case(
        "top_of_groups",
        "First three of each product",
        Query(
            "SELECT order_id, amount FROM (SELECT order_id, amount, row_number() OVER"
            " (PARTITION BY product ORDER BY amount DESC, order_id) AS place FROM t) AS ranked"
            " WHERE place <= 3",
            lambda t: (
                t.group_by("product")
                .agg(
                    pl.col("order_id", "amount").top_k_by(
                        ["amount", "order_id"], 3, reverse=[False, True]
                    )
                )
                .explode("order_id", "amount")
                .drop("product")
            ),
        ).reduced(numbers="order_id amount"),
    ),
    case(
        "distinct_on",
        "Last order of each customer",
        Query(
            "SELECT DISTINCT ON (customer) city, amount FROM t ORDER BY customer, order_id DESC",
            lambda t: (
                t.group_by("customer")
                .agg(pl.col("city", "amount").get(pl.col("order_id").arg_max()))
                .drop("customer")
            ),
            duckdb="SELECT arg_max(city, order_id) AS city, arg_max(amount, order_id) AS amount"
            " FROM t GROUP BY customer",
        ).reduced(texts="city", numbers="amount"),
    ),
    case(
        "top_rows",
        "ORDER BY a number, LIMIT 100",
        Query(
            "SELECT * FROM t ORDER BY amount DESC, order_id LIMIT 100",
            lambda t: t.top_k(100, by=["amount", "order_id"], reverse=[False, True]),
        ),
    ),
    case(
        "top_texts",
        "ORDER BY two texts, LIMIT 100",
        Query(
            "SELECT * FROM t ORDER BY city, customer, order_id LIMIT 100",
            lambda t: t.bottom_k(100, by=["city", "customer", "order_id"]),
        ),
    ),
    case(
        "sort_psql",
        "ORDER BY a number, to psql",
        to_program("psql", BY_AMOUNT.sql, BY_AMOUNT),
    ),
    case(
        "sort_insert",
        "ORDER BY a text and a date, into a table",
        Use(
            Way(f"INSERT INTO target {BY_CITY.sql}", setup="{target}"),
            Export(BY_CITY),
            # Its floor is the same write without the sort.
            Way("INSERT INTO target TABLE t", setup="{target}"),
        ),
    ),
]
