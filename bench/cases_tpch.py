"""22 questions derived from TPC-H's, on the tables of tpch_tables.py.

The SQL has the shapes that users write, correlated subqueries and all. For Polars they are joined
by hand, in a good order, and money is a float.
"""

import inspect
from collections.abc import Callable
from datetime import date

import polars as pl
from polars import LazyFrame as Frame
from polars import col

from case import Case, Goal, Query
from layout import Layout
from tpch_tables import TABLES

type Answer = Callable[..., Frame]

CASES: list[Case] = []
NET = col("l_extendedprice") * (1 - col("l_discount"))
NET_SQL = "l_extendedprice * (1 - l_discount)"


class Question(Case):
    def tables(self) -> dict[str, Layout]:
        return {each.layout.name.removeprefix("tpch_"): each.layout for each in self.datasets()}


def question(title: str, sql: str) -> Callable[[Answer], Answer]:
    """Adds the next case. The parameters of its function for Polars name its tables."""

    def add(answer: Answer) -> Answer:
        number = len(CASES) + 1
        first, *others = (TABLES[name] for name in inspect.signature(answer).parameters)
        CASES.append(
            Question(
                f"tpch_{number}",
                f"Q{number}: {title}",
                Goal.TWICE_THE_PEERS,
                first,
                Query(inspect.cleandoc(sql), answer),
                file_fdw=False,
                lookups=tuple(others),
            )
        )
        return answer

    return add


def _during(column: str, year: int, month: int = 1, months: int = 12) -> pl.Expr:
    years, last = divmod(month - 1 + months, 12)
    return col(column).is_between(date(year, month, 1), date(year + years, last + 1, 1), "left")


def _during_sql(column: str, year: int, month: int = 1, months: int = 12) -> str:
    start = f"date '{date(year, month, 1)}'"
    return f"{column} >= {start} AND {column} < {start} + interval '{months}' month"


def _total(values: pl.Expr) -> pl.Expr:
    """Null for no rows, as in SQL."""
    return pl.when(pl.len() > 0).then(values.sum())


def _nations_of(region: Frame, nation: Frame, name: str) -> Frame:
    return nation.join(region.filter(r_name=name), left_on="n_regionkey", right_on="r_regionkey")


def _suppliers_of(nations: Frame, supplier: Frame) -> Frame:
    return supplier.join(nations, left_on="s_nationkey", right_on="n_nationkey")


@question(
    "totals by status",
    f"""SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum({NET_SQL}),
      sum({NET_SQL} * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
    FROM lineitem WHERE l_shipdate <= date '1998-12-01' - interval '90' day
    GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""",
)
def _totals(lineitem: Frame) -> Frame:
    return (
        lineitem.filter(col("l_shipdate") <= date(1998, 9, 2))
        .group_by("l_returnflag", "l_linestatus")
        .agg(
            pl.sum("l_quantity", "l_extendedprice"),
            NET.sum().alias("net"),
            (NET * (1 + col("l_tax"))).sum().alias("gross"),
            pl.mean("l_quantity", "l_extendedprice", "l_discount").name.suffix("_mean"),
            pl.len(),
        )
        .sort("l_returnflag", "l_linestatus")
    )


@question(
    "the cheapest sources",
    """SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
    FROM part, supplier, partsupp, nation, region
    WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey AND p_size = 15 AND p_type LIKE '%ZINC'
      AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'WESTMARK'
      AND ps_supplycost = (
        SELECT min(ps_supplycost) FROM partsupp, supplier, nation, region
        WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey AND s_nationkey = n_nationkey
          AND n_regionkey = r_regionkey AND r_name = 'WESTMARK')
    ORDER BY s_acctbal DESC, n_name, s_name, p_partkey LIMIT 100""",
)
def _cheapest(part: Frame, supplier: Frame, partsupp: Frame, nation: Frame, region: Frame) -> Frame:
    suppliers = _suppliers_of(_nations_of(region, nation, "WESTMARK"), supplier)
    return (
        part.filter(col("p_type").str.ends_with("ZINC"), p_size=15)
        .join(partsupp, left_on="p_partkey", right_on="ps_partkey")
        .join(suppliers, left_on="ps_suppkey", right_on="s_suppkey")
        .filter(col("ps_supplycost") == pl.min("ps_supplycost").over("p_partkey"))
        .select(
            "s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "^s_(address|phone|comment)$"
        )
        .sort(-col("s_acctbal"), "n_name", "s_name", "p_partkey")
        .head(100)
    )


@question(
    "the largest open orders",
    f"""SELECT l_orderkey, o_orderdate, o_shippriority, sum({NET_SQL}) AS revenue
    FROM customer, orders, lineitem
    WHERE c_mktsegment = 'FARMING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
      AND o_orderdate < date '1995-03-15' AND l_shipdate > date '1995-03-15'
    GROUP BY l_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10""",
)
def _open_orders(customer: Frame, orders: Frame, lineitem: Frame) -> Frame:
    day = date(1995, 3, 15)
    return (
        customer.filter(c_mktsegment="FARMING")
        .join(orders.filter(col("o_orderdate") < day), left_on="c_custkey", right_on="o_custkey")
        .join(lineitem.filter(col("l_shipdate") > day), left_on="o_orderkey", right_on="l_orderkey")
        .group_by("o_orderkey", "o_orderdate", "o_shippriority")
        .agg(revenue=NET.sum())
        .sort("revenue", "o_orderdate", descending=[True, False])
        .head(10)
    )


@question(
    "orders with a late line",
    f"""SELECT o_orderpriority, count(*) FROM orders
    WHERE {_during_sql("o_orderdate", 1993, 7, 3)} AND EXISTS (
      SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
    GROUP BY o_orderpriority ORDER BY o_orderpriority""",
)
def _late_orders(orders: Frame, lineitem: Frame) -> Frame:
    late = lineitem.filter(col("l_commitdate") < col("l_receiptdate"))
    return (
        orders.filter(_during("o_orderdate", 1993, 7, 3))
        .join(late, left_on="o_orderkey", right_on="l_orderkey", how="semi")
        .group_by("o_orderpriority")
        .len()
        .sort("o_orderpriority")
    )


@question(
    "trade within nations",
    f"""SELECT n_name, sum({NET_SQL}) AS revenue
    FROM customer, orders, lineitem, supplier, nation, region
    WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey
      AND c_nationkey = s_nationkey AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey
      AND r_name = 'EASTMARK' AND {_during_sql("o_orderdate", 1994)}
    GROUP BY n_name ORDER BY revenue DESC""",
)
def _home_trade(
    customer: Frame, orders: Frame, lineitem: Frame, supplier: Frame, nation: Frame, region: Frame
) -> Frame:
    return (
        _nations_of(region, nation, "EASTMARK")
        .join(customer, left_on="n_nationkey", right_on="c_nationkey")
        .join(
            orders.filter(_during("o_orderdate", 1994)), left_on="c_custkey", right_on="o_custkey"
        )
        .join(lineitem, left_on="o_orderkey", right_on="l_orderkey")
        .join(supplier, left_on=["l_suppkey", "n_nationkey"], right_on=["s_suppkey", "s_nationkey"])
        .group_by("n_name")
        .agg(revenue=NET.sum())
        .sort("revenue", descending=True)
    )


@question(
    "what discounts cost",
    f"""SELECT sum(l_extendedprice * l_discount) FROM lineitem
    WHERE {_during_sql("l_shipdate", 1994)}
      AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24""",
)
def _discounts(lineitem: Frame) -> Frame:
    return lineitem.filter(
        _during("l_shipdate", 1994),
        col("l_discount").is_between(0.05, 0.07),
        col("l_quantity") < 24,
    ).select(_total(col("l_extendedprice") * col("l_discount")))


@question(
    "trade between two nations",
    f"""SELECT seller, buyer, shipped, sum(volume) FROM (
      SELECT n1.n_name AS seller, n2.n_name AS buyer, extract(year FROM l_shipdate) AS shipped,
        {NET_SQL} AS volume
      FROM supplier, lineitem, orders, customer, nation n1, nation n2
      WHERE s_suppkey = l_suppkey AND o_orderkey = l_orderkey AND c_custkey = o_custkey
        AND s_nationkey = n1.n_nationkey AND c_nationkey = n2.n_nationkey
        AND (n1.n_name = 'DORNIA' AND n2.n_name = 'ISTOVA'
          OR n1.n_name = 'ISTOVA' AND n2.n_name = 'DORNIA')
        AND l_shipdate BETWEEN date '1995-01-01' AND date '1996-12-31') AS trade
    GROUP BY seller, buyer, shipped ORDER BY seller, buyer, shipped""",
)
def _mutual_trade(
    supplier: Frame, lineitem: Frame, orders: Frame, customer: Frame, nation: Frame
) -> Frame:
    pair = nation.filter(col("n_name").is_in(["DORNIA", "ISTOVA"]))
    lines = lineitem.filter(_during("l_shipdate", 1995, months=24))
    return (
        customer.join(pair, left_on="c_nationkey", right_on="n_nationkey")
        .rename({"n_name": "buyer"})
        .join(orders, left_on="c_custkey", right_on="o_custkey")
        .join(lines, left_on="o_orderkey", right_on="l_orderkey")
        .join(_suppliers_of(pair, supplier), left_on="l_suppkey", right_on="s_suppkey")
        .filter(col("n_name") != col("buyer"))
        .group_by("n_name", "buyer", col("l_shipdate").dt.year())
        .agg(NET.sum())
        .sort("n_name", "buyer", "l_shipdate")
    )


@question(
    "a nation's share of a market",
    f"""SELECT ordered, sum(CASE WHEN seller = 'BELMARK' THEN volume ELSE 0 END) / sum(volume)
    FROM (
      SELECT extract(year FROM o_orderdate) AS ordered, {NET_SQL} AS volume, n2.n_name AS seller
      FROM part, supplier, lineitem, orders, customer, nation n1, nation n2, region
      WHERE p_partkey = l_partkey AND s_suppkey = l_suppkey AND l_orderkey = o_orderkey
        AND o_custkey = c_custkey AND c_nationkey = n1.n_nationkey AND n1.n_regionkey = r_regionkey
        AND r_name = 'SOUTHLAND' AND s_nationkey = n2.n_nationkey AND p_type = 'BUDGET COATED IRON'
        AND o_orderdate BETWEEN date '1995-01-01' AND date '1996-12-31') AS market
    GROUP BY ordered ORDER BY ordered""",
)
def _market_share(
    part: Frame,
    supplier: Frame,
    lineitem: Frame,
    orders: Frame,
    customer: Frame,
    nation: Frame,
    region: Frame,
) -> Frame:
    market = _nations_of(region, nation, "SOUTHLAND").select("n_nationkey")
    recent = orders.filter(_during("o_orderdate", 1995, months=24))
    return (
        part.filter(p_type="BUDGET COATED IRON")
        .join(lineitem, left_on="p_partkey", right_on="l_partkey")
        .join(recent, left_on="l_orderkey", right_on="o_orderkey")
        .join(customer, left_on="o_custkey", right_on="c_custkey")
        .join(market, left_on="c_nationkey", right_on="n_nationkey")
        .join(_suppliers_of(nation, supplier), left_on="l_suppkey", right_on="s_suppkey")
        .group_by(col("o_orderdate").dt.year())
        .agg((NET * (col("n_name") == "BELMARK")).sum() / NET.sum())
        .sort("o_orderdate")
    )


@question(
    "profit by nation and year",
    f"""SELECT seller, ordered, sum(amount) FROM (
      SELECT n_name AS seller, extract(year FROM o_orderdate) AS ordered,
        {NET_SQL} - ps_supplycost * l_quantity AS amount
      FROM part, supplier, lineitem, partsupp, orders, nation
      WHERE s_suppkey = l_suppkey AND ps_suppkey = l_suppkey AND ps_partkey = l_partkey
        AND p_partkey = l_partkey AND o_orderkey = l_orderkey AND s_nationkey = n_nationkey
        AND p_name LIKE '%oakley%') AS profit
    GROUP BY seller, ordered ORDER BY seller, ordered DESC""",
)
def _profit(
    part: Frame, supplier: Frame, lineitem: Frame, partsupp: Frame, orders: Frame, nation: Frame
) -> Frame:
    return (
        part.filter(col("p_name").str.contains("oakley", literal=True))
        .join(partsupp, left_on="p_partkey", right_on="ps_partkey")
        .join(_suppliers_of(nation, supplier), left_on="ps_suppkey", right_on="s_suppkey")
        .join(lineitem, left_on=["p_partkey", "ps_suppkey"], right_on=["l_partkey", "l_suppkey"])
        .join(orders, left_on="l_orderkey", right_on="o_orderkey")
        .group_by("n_name", col("o_orderdate").dt.year())
        .agg((NET - col("ps_supplycost") * col("l_quantity")).sum())
        .sort("n_name", "o_orderdate", descending=[False, True])
    )


@question(
    "who returns the most",
    f"""SELECT c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment,
      sum({NET_SQL}) AS revenue
    FROM customer, orders, lineitem, nation
    WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND c_nationkey = n_nationkey
      AND {_during_sql("o_orderdate", 1993, 10, 3)} AND l_returnflag = 'R'
    GROUP BY c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment
    ORDER BY revenue DESC LIMIT 20""",
)
def _returns(customer: Frame, orders: Frame, lineitem: Frame, nation: Frame) -> Frame:
    quarter = orders.filter(_during("o_orderdate", 1993, 10, 3))
    return (
        customer.join(quarter, left_on="c_custkey", right_on="o_custkey")
        .join(lineitem.filter(l_returnflag="R"), left_on="o_orderkey", right_on="l_orderkey")
        .join(nation, left_on="c_nationkey", right_on="n_nationkey")
        .group_by("c_custkey", "c_name", "c_acctbal", "c_phone", "n_name", "c_address", "c_comment")
        .agg(revenue=NET.sum())
        .sort("revenue", descending=True)
        .head(20)
    )


@question(
    "the most valuable stock",
    """SELECT ps_partkey, sum(ps_supplycost * ps_availqty) AS worth FROM partsupp, supplier, nation
    WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'ISTOVA'
    GROUP BY ps_partkey HAVING sum(ps_supplycost * ps_availqty) > (
      SELECT sum(ps_supplycost * ps_availqty) * 0.0004 FROM partsupp, supplier, nation
      WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'ISTOVA')
    ORDER BY worth DESC""",
)
def _stock(partsupp: Frame, supplier: Frame, nation: Frame) -> Frame:
    suppliers = _suppliers_of(nation.filter(n_name="ISTOVA"), supplier)
    return (
        partsupp.join(suppliers, left_on="ps_suppkey", right_on="s_suppkey")
        .group_by("ps_partkey")
        .agg(worth=(col("ps_supplycost") * col("ps_availqty")).sum())
        .filter(col("worth") > pl.sum("worth") * 0.0004)
        .sort("worth", descending=True)
    )


@question(
    "late lines by carrier",
    f"""SELECT l_shipmode,
      sum(CASE WHEN o_orderpriority = '1-AT ONCE' OR o_orderpriority = '2-SOON' THEN 1 ELSE 0 END),
      sum(CASE WHEN o_orderpriority <> '1-AT ONCE' AND o_orderpriority <> '2-SOON'
        THEN 1 ELSE 0 END)
    FROM orders, lineitem
    WHERE o_orderkey = l_orderkey AND l_shipmode IN ('POST', 'FERRY')
      AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
      AND {_during_sql("l_receiptdate", 1994)}
    GROUP BY l_shipmode ORDER BY l_shipmode""",
)
def _carriers(orders: Frame, lineitem: Frame) -> Frame:
    pressing = col("o_orderpriority").is_in(["1-AT ONCE", "2-SOON"])
    late = lineitem.filter(
        col("l_shipmode").is_in(["POST", "FERRY"]),
        col("l_commitdate").is_between("l_shipdate", "l_receiptdate", "none"),
        _during("l_receiptdate", 1994),
    )
    return (
        orders.join(late, left_on="o_orderkey", right_on="l_orderkey")
        .group_by("l_shipmode")
        .agg(pressing=pressing.sum(), others=(~pressing).sum())
        .sort("l_shipmode")
    )


@question(
    "customers by their orders",
    """SELECT placed, count(*) AS customers FROM (
      SELECT c_custkey, count(o_orderkey) AS placed FROM customer
      LEFT JOIN orders ON c_custkey = o_custkey AND o_comment NOT LIKE '%urgent%refund%'
      GROUP BY c_custkey) AS counts
    GROUP BY placed ORDER BY customers DESC, placed DESC""",
)
def _order_counts(customer: Frame, orders: Frame) -> Frame:
    usual = orders.filter(~col("o_comment").str.contains("urgent.*refund"))
    return (
        customer.join(usual, left_on="c_custkey", right_on="o_custkey", how="left")
        .group_by("c_custkey")
        .agg(placed=pl.count("o_orderkey"))
        .group_by("placed")
        .len()
        .sort("len", "placed", descending=True)
    )


@question(
    "the share of offers",
    f"""SELECT 100.00 * sum(CASE WHEN p_type LIKE 'OFFER%' THEN {NET_SQL} ELSE 0 END)
      / sum({NET_SQL})
    FROM lineitem, part WHERE l_partkey = p_partkey AND {_during_sql("l_shipdate", 1995, 9, 1)}""",
)
def _offers(lineitem: Frame, part: Frame) -> Frame:
    return (
        lineitem.filter(_during("l_shipdate", 1995, 9, 1))
        .join(part, left_on="l_partkey", right_on="p_partkey")
        .select(100 * (NET * col("p_type").str.starts_with("OFFER")).sum() / NET.sum())
    )


@question(
    "the best supplier",
    f"""WITH revenue AS (
      SELECT l_suppkey AS seller, sum({NET_SQL}) AS total FROM lineitem
      WHERE {_during_sql("l_shipdate", 1996, 1, 3)} GROUP BY l_suppkey)
    SELECT s_suppkey, s_name, s_address, s_phone, total FROM supplier, revenue
    WHERE s_suppkey = seller AND total = (SELECT max(total) FROM revenue) ORDER BY s_suppkey""",
)
def _best_supplier(lineitem: Frame, supplier: Frame) -> Frame:
    best = (
        lineitem.filter(_during("l_shipdate", 1996, 1, 3))
        .group_by("l_suppkey")
        .agg(total=NET.sum())
        .filter(col("total") == pl.max("total"))
    )
    return (
        supplier.join(best, left_on="s_suppkey", right_on="l_suppkey")
        .select("s_suppkey", "s_name", "s_address", "s_phone", "total")
        .sort("s_suppkey")
    )


@question(
    "sources of kinds of parts",
    """SELECT p_brand, p_type, p_size, count(DISTINCT ps_suppkey) AS sources FROM partsupp, part
    WHERE p_partkey = ps_partkey AND p_brand <> 'Brand#45' AND p_type NOT LIKE 'HEAVY FORGED%'
      AND p_size IN (4, 11, 17, 22, 28, 35, 41, 48) AND ps_suppkey NOT IN (
        SELECT s_suppkey FROM supplier WHERE s_comment LIKE '%Buyers%Grievances%')
    GROUP BY p_brand, p_type, p_size ORDER BY sources DESC, p_brand, p_type, p_size""",
)
def _sources(partsupp: Frame, part: Frame, supplier: Frame) -> Frame:
    blamed = supplier.filter(col("s_comment").str.contains("Buyers.*Grievances"))
    return (
        part.filter(
            col("p_brand") != "Brand#45",
            ~col("p_type").str.starts_with("HEAVY FORGED"),
            col("p_size").is_in([4, 11, 17, 22, 28, 35, 41, 48]),
        )
        .join(partsupp, left_on="p_partkey", right_on="ps_partkey")
        .join(blamed, left_on="ps_suppkey", right_on="s_suppkey", how="anti")
        .group_by("p_brand", "p_type", "p_size")
        .agg(sources=pl.n_unique("ps_suppkey"))
        .sort("sources", "p_brand", "p_type", "p_size", descending=[True, False, False, False])
    )


@question(
    "unusually small lines",
    """SELECT sum(l_extendedprice) / 7.0 FROM lineitem, part
    WHERE p_partkey = l_partkey AND p_brand = 'Brand#23' AND p_container = 'MID CRATE'
      AND l_quantity < (SELECT 0.2 * avg(l_quantity) FROM lineitem WHERE l_partkey = p_partkey)""",
)
def _small_lines(lineitem: Frame, part: Frame) -> Frame:
    return (
        part.filter(p_brand="Brand#23", p_container="MID CRATE")
        .join(lineitem, left_on="p_partkey", right_on="l_partkey")
        .filter(col("l_quantity") < 0.2 * pl.mean("l_quantity").over("p_partkey"))
        .select(_total(col("l_extendedprice")) / 7)
    )


@question(
    "the bulkiest orders",
    """SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity)
    FROM customer, orders, lineitem
    WHERE c_custkey = o_custkey AND o_orderkey = l_orderkey AND o_orderkey IN (
      SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 300)
    GROUP BY c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice
    ORDER BY o_totalprice DESC, o_orderdate LIMIT 100""",
)
def _bulky_orders(customer: Frame, orders: Frame, lineitem: Frame) -> Frame:
    bulky = (
        lineitem.group_by("l_orderkey").agg(pl.sum("l_quantity")).filter(col("l_quantity") > 300)
    )
    return (
        orders.join(bulky, left_on="o_orderkey", right_on="l_orderkey")
        .join(customer, left_on="o_custkey", right_on="c_custkey")
        .select("c_name", "o_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "l_quantity")
        .sort("o_totalprice", "o_orderdate", descending=[True, False])
        .head(100)
    )


# A brand, a size of container, the least quantity and the greatest size.
KINDS = [("Brand#12", "MINI", 1, 5), ("Brand#23", "MID", 10, 10), ("Brand#34", "BIG", 20, 15)]


def _boxes(size: str) -> tuple[str, ...]:
    return tuple(f"{size} {box}" for box in ("BIN", "CRATE", "SACK", "TRAY"))


@question(
    "three kinds of lines",
    f"SELECT sum({NET_SQL}) FROM lineitem, part WHERE "
    + " OR ".join(
        f"""(p_partkey = l_partkey AND p_brand = '{brand}' AND p_container IN {_boxes(box)}
          AND l_quantity >= {least} AND l_quantity <= {least} + 10 AND p_size BETWEEN 1 AND {size}
          AND l_shipmode IN ('JET', 'GLIDER') AND l_shipinstruct = 'HAND TO THE OWNER')"""
        for brand, box, least, size in KINDS
    ),
)
def _three_kinds(lineitem: Frame, part: Frame) -> Frame:
    kinds = (
        (col("p_brand") == brand)
        & col("p_container").is_in(_boxes(box))
        & col("l_quantity").is_between(least, least + 10)
        & col("p_size").is_between(1, size)
        for brand, box, least, size in KINDS
    )
    return (
        lineitem.filter(
            col("l_shipmode").is_in(["JET", "GLIDER"]), l_shipinstruct="HAND TO THE OWNER"
        )
        .join(part, left_on="l_partkey", right_on="p_partkey")
        .filter(pl.any_horizontal(kinds))
        .select(_total(NET))
    )


@question(
    "suppliers with too much stock",
    f"""SELECT s_name, s_address FROM supplier, nation
    WHERE s_nationkey = n_nationkey AND n_name = 'CASTAVA' AND s_suppkey IN (
      SELECT ps_suppkey FROM partsupp
      WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE 'fenby%')
        AND ps_availqty > (
          SELECT 0.5 * sum(l_quantity) FROM lineitem
          WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey
            AND {_during_sql("l_shipdate", 1994)}))
    ORDER BY s_name""",
)
def _overstocked(
    supplier: Frame, nation: Frame, partsupp: Frame, part: Frame, lineitem: Frame
) -> Frame:
    parts = part.filter(col("p_name").str.starts_with("fenby"))
    excess = (
        lineitem.filter(_during("l_shipdate", 1994))
        .join(parts, left_on="l_partkey", right_on="p_partkey", how="semi")
        .group_by("l_partkey", "l_suppkey")
        .agg(pl.sum("l_quantity"))
        .join(partsupp, left_on=["l_partkey", "l_suppkey"], right_on=["ps_partkey", "ps_suppkey"])
        .filter(col("ps_availqty") > 0.5 * col("l_quantity"))
    )
    return (
        _suppliers_of(nation.filter(n_name="CASTAVA"), supplier)
        .join(excess, left_on="s_suppkey", right_on="l_suppkey", how="semi")
        .select("s_name", "s_address")
        .sort("s_name")
    )


@question(
    "suppliers who alone were late",
    """SELECT s_name, count(*) AS waits FROM supplier, lineitem l1, orders, nation
    WHERE s_suppkey = l1.l_suppkey AND o_orderkey = l1.l_orderkey AND o_orderstatus = 'F'
      AND l1.l_receiptdate > l1.l_commitdate AND s_nationkey = n_nationkey AND n_name = 'SELVANIA'
      AND EXISTS (SELECT * FROM lineitem l2
        WHERE l2.l_orderkey = l1.l_orderkey AND l2.l_suppkey <> l1.l_suppkey)
      AND NOT EXISTS (SELECT * FROM lineitem l3
        WHERE l3.l_orderkey = l1.l_orderkey AND l3.l_suppkey <> l1.l_suppkey
          AND l3.l_receiptdate > l3.l_commitdate)
    GROUP BY s_name ORDER BY waits DESC, s_name LIMIT 100""",
)
def _alone_late(supplier: Frame, lineitem: Frame, orders: Frame, nation: Frame) -> Frame:
    seller = col("l_suppkey")
    late = pl.when(col("l_receiptdate") > col("l_commitdate")).then(seller)
    suppliers = _suppliers_of(nation.filter(n_name="SELVANIA"), supplier)
    return (
        lineitem.with_columns(late=late)
        .group_by("l_orderkey")
        .agg(
            shared=seller.min() != seller.max(),
            first=pl.min("late"),
            last=pl.max("late"),
            waits=pl.count("late"),
        )
        .filter("shared", col("first") == col("last"))
        .join(suppliers, left_on="first", right_on="s_suppkey")
        .join(orders.filter(o_orderstatus="F"), left_on="l_orderkey", right_on="o_orderkey")
        .group_by("s_name")
        .agg(pl.sum("waits"))
        .sort("waits", "s_name", descending=[True, False])
        .head(100)
    )


CODES = ("11", "14", "19", "22", "26", "30", "33")


@question(
    "rich customers without orders",
    f"""SELECT code, count(*), sum(c_acctbal) FROM (
      SELECT substring(c_phone FROM 1 FOR 2) AS code, c_acctbal FROM customer
      WHERE substring(c_phone FROM 1 FOR 2) IN {CODES}
        AND c_acctbal > (SELECT avg(c_acctbal) FROM customer
          WHERE c_acctbal > 0.00 AND substring(c_phone FROM 1 FOR 2) IN {CODES})
        AND NOT EXISTS (SELECT * FROM orders WHERE o_custkey = c_custkey)) AS idle
    GROUP BY code ORDER BY code""",
)
def _idle_customers(customer: Frame, orders: Frame) -> Frame:
    balance = col("c_acctbal")
    return (
        customer.with_columns(code=col("c_phone").str.slice(0, 2))
        .filter(col("code").is_in(CODES))
        .filter(balance > balance.filter(balance > 0).mean())
        .join(orders, left_on="c_custkey", right_on="o_custkey", how="anti")
        .group_by("code")
        .agg(pl.len(), balance.sum())
        .sort("code")
    )
