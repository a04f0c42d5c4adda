"""A wholesaler's eight tables, derived from TPC-H.

They have the columns, sizes, ranges and correlations that its specification gives, but other words
and another generator, so times on them cannot be compared with published results.

A value is a hash of the seed, its column and its row. So an order can be worked out from its lines,
although the two are in different files.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

from datasets import Dataset
from layout import Layout

type Numbers = NDArray[np.int64]

# Of the benchmark's size, for the scale factor 1: the default size gives 0.25.
MEGABYTES_A_SCALE = 1600
SUPPLIERS, CUSTOMERS, PARTS, ORDERS = 10_000, 150_000, 200_000, 1_500_000
SOURCES_OF_A_PART = 4
# Each run of seven orders has one of each length from 1 to 7, and so 28 lines.
RUN_ORDERS, RUN_LINES = 7, 28
LINES = ORDERS * RUN_LINES // RUN_ORDERS
FIRST_DAY, LAST_ORDER_DAY, TODAY = np.array(
    ["1992-01-01", "1998-08-02", "1995-06-17"], "datetime64[D]"
).astype(int)
MONEY = "numeric(15,2)"


def _phrases(*lists: str) -> list[str]:
    return [" ".join(words) for words in product(*map(str.split, lists))]


REGIONS = _phrases("NORTHLAND SOUTHLAND EASTMARK WESTMARK ISLES")
NATIONS = _phrases(
    "ALDORIA BELMARK CASTAVA DORNIA ELBANY FENLAND GALMIRA HAMRIA ISTOVA JORVANIA KALDERA LINDOR "
    "MONTARA NORVIA ORLESK PELAGIA QUIRAN ROSMARK SELVANIA TULAN ULMERIA VARDIA WICKLAND YAVORA "
    "ZANTHE"
)
SEGMENTS = _phrases("CATERING FARMING HOSPITALS SHIPYARDS TRANSPORT")
PRIORITIES = ["1-AT ONCE", "2-SOON", "3-USUAL", "4-WHEN CONVENIENT", "5-LAST"]
MODES = _phrases("BARGE COURIER DRONE FERRY JET POST VAN")
INSTRUCTIONS = ["HAND TO THE OWNER", "LEAVE AT GATE", "CALL", "KEEP UPRIGHT"]
TYPES = _phrases(
    "BASIC BUDGET HEAVY LIGHT OFFER SUPERIOR",
    "CAST COATED ETCHED FORGED HAMMERED",
    "BRONZE CHROME IRON PEWTER ZINC",
)
CONTAINERS = _phrases("MINI MID BIG HUGE FLAT", "BIN CRATE KEG POT REEL SACK TRAY TUBE")
NAME_WORDS = [
    first + second
    for first in _phrases(
        "ash bay elm fen fir gale haw ivy kiln lark mill moss oak peat reed rush sea thorn vale "
        "wind wold yew wren"
    )
    for second in _phrases("by ford ley ton")
]
REMARK_WORDS = _phrases(
    "after again agreed arrives before boxes buyer called checked counted crates damaged delayed "
    "dock driver early freight friday gate invoice kept label late loaded monday noted pallets "
    "paid quoted refund sealed signed sorted stock the twice urgent waiting weighed yard"
)


@cache
def _remarks() -> str:
    """The text of which every comment is a piece."""
    return " ".join(np.random.default_rng(0).choice(REMARK_WORDS, 100_000).tolist())


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, by their numbers from 0, and the values that they draw."""

    seed: int
    numbers: Numbers
    scale: float

    def count(self, at_scale_one: int) -> int:
        return max(round(at_scale_one * self.scale), 1)

    def at(self, numbers: Numbers) -> "Rows":
        return Rows(self.seed, numbers, self.scale)

    def between(self, column: str, low: int, high: int) -> Numbers:
        mixed = self.numbers.astype(np.uint64) + np.uint64(
            zlib.crc32(f"{self.seed} {column}".encode()) << 32
        )
        for _ in range(3):
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(29)
        return (mixed % np.uint64(high - low + 1)).astype(np.int64) + low

    def one_of(self, column: str, values: Sequence[str]) -> pl.Series:
        return pl.Series(values).gather(self.between(column, 0, len(values) - 1))

    def text(self, column: str, shortest: int, longest: int) -> pl.Series:
        remarks = _remarks()
        starts = self.between(column, 0, len(remarks) - longest)
        ends = starts + self.between(f"{column} length", shortest, longest)
        return pl.Series(
            [remarks[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
        )


type Columns = dict[str, Numbers | pl.Series]


def _money(cents: Numbers) -> pl.Series:
    return (pl.Series(cents) / 100).round(2).cast(pl.Decimal(15, 2))


def _date(days: Numbers) -> pl.Series:
    return pl.Series(days).cast(pl.Date)


def _label(prefix: str, numbers: Numbers, width: int = 9) -> pl.Series:
    return prefix + pl.Series(numbers).cast(pl.String).str.zfill(width)


def _price(part: Numbers) -> Numbers:
    return 90_000 + part // 10 % 20_001 + 100 * (part % 1000)


def _supplier_of(rows: Rows, part: Numbers, source: Numbers) -> Numbers:
    suppliers = rows.count(SUPPLIERS)
    quarter = max(suppliers // SOURCES_OF_A_PART, 1)
    within = rows.at(part * SOURCES_OF_A_PART + source).between("supplier", 0, quarter - 1)
    return (part + source * quarter + within) % suppliers + 1


def _order_day(orders: Rows) -> Numbers:
    return orders.between("o_orderdate", FIRST_DAY, LAST_ORDER_DAY)


def _order_key(numbers: Numbers) -> Numbers:
    """A quarter of the keys are used."""
    return numbers // 8 * 32 + numbers % 8 + 1


def _region(rows: Rows) -> Columns:
    return {
        "r_regionkey": rows.numbers,
        "r_name": pl.Series(REGIONS).gather(rows.numbers % len(REGIONS)),
        "r_comment": rows.text("r_comment", 31, 115),
    }


def _nation(rows: Rows) -> Columns:
    return {
        "n_nationkey": rows.numbers,
        "n_name": pl.Series(NATIONS).gather(rows.numbers % len(NATIONS)),
        "n_regionkey": rows.numbers % len(REGIONS),
        "n_comment": rows.text("n_comment", 31, 114),
    }


def _firm(rows: Rows, prefix: str, kind: str) -> Columns:
    nation = rows.between(f"{kind} nation", 0, len(NATIONS) - 1)
    phone = _label("", nation + 10, 2)
    for group, digits in enumerate((3, 3, 4)):
        phone += _label("-", rows.between(f"{kind} phone {group}", 0, 10**digits - 1), digits)
    return {
        f"{prefix}_{kind[:4].lower()}key": rows.numbers + 1,
        f"{prefix}_name": _label(f"{kind}#", rows.numbers + 1),
        f"{prefix}_address": rows.text(f"{kind} address", 10, 40),
        f"{prefix}_nationkey": nation,
        f"{prefix}_phone": phone,
        f"{prefix}_acctbal": _money(rows.between(f"{kind} balance", -99_999, 999_999)),
    }


def _supplier(rows: Rows) -> Columns:
    comments = rows.text("s_comment", 25, 100)
    blamed = np.flatnonzero(rows.between("blamed", 1, 2000) == 1)
    return _firm(rows, "s", "Supplier") | {
        "s_comment": comments.scatter(blamed, "Buyers sent several Grievances")
    }


def _customer(rows: Rows) -> Columns:
    return _firm(rows, "c", "Customer") | {
        "c_mktsegment": rows.one_of("c_mktsegment", SEGMENTS),
        "c_comment": rows.text("c_comment", 29, 116),
    }


def _part(rows: Rows) -> Columns:
    maker = rows.between("p_mfgr", 1, 5)
    name = rows.one_of("p_name", NAME_WORDS)
    for word in range(4):
        name += " " + rows.one_of(f"p_name {word}", NAME_WORDS)
    return {
        "p_partkey": rows.numbers + 1,
        "p_name": name,
        "p_mfgr": _label("Manufacturer#", maker, 1),
        "p_brand": _label("Brand#", maker * 10 + rows.between("p_brand", 1, 5), 2),
        "p_type": rows.one_of("p_type", TYPES),
        "p_size": rows.between("p_size", 1, 50),
        "p_container": rows.one_of("p_container", CONTAINERS),
        "p_retailprice": _money(_price(rows.numbers + 1)),
        "p_comment": rows.text("p_comment", 5, 22),
    }


def _partsupp(rows: Rows) -> Columns:
    part, source = np.divmod(rows.numbers, SOURCES_OF_A_PART)
    return {
        "ps_partkey": part + 1,
        "ps_suppkey": _supplier_of(rows, part + 1, source),
        "ps_availqty": rows.between("ps_availqty", 1, 9999),
        "ps_supplycost": _money(rows.between("ps_supplycost", 100, 100_000)),
        "ps_comment": rows.text("ps_comment", 49, 198),
    }


class Lines:
    """What both an order and its lines depend on. Money is in cents."""

    def __init__(self, rows: Rows) -> None:
        run, place = np.divmod(rows.numbers, RUN_LINES)
        draws = [rows.at(run).between(f"length {order}", 0, 10**9) for order in range(RUN_ORDERS)]
        lengths = np.argsort(draws, axis=0) + 1
        is_before = lengths.cumsum(axis=0) <= place
        self.order = run * RUN_ORDERS + is_before.sum(axis=0)
        self.number = place - (lengths * is_before).sum(axis=0) + 1
        self.part = rows.between("l_partkey", 1, rows.count(PARTS))
        self.quantity = rows.between("l_quantity", 1, 50)
        self.price = self.quantity * _price(self.part)
        self.discount = rows.between("l_discount", 0, 10)
        self.tax = rows.between("l_tax", 0, 8)
        self.ordered = _order_day(rows.at(self.order))
        self.shipped = self.ordered + rows.between("l_shipdate", 1, 121)


def _lineitem(rows: Rows) -> Columns:
    lines = Lines(rows)
    received = lines.shipped + rows.between("l_receiptdate", 1, 30)
    source = rows.between("l_suppkey", 0, SOURCES_OF_A_PART - 1)
    return {
        "l_orderkey": _order_key(lines.order),
        "l_partkey": lines.part,
        "l_suppkey": _supplier_of(rows, lines.part, source),
        "l_linenumber": lines.number,
        "l_quantity": _money(lines.quantity * 100),
        "l_extendedprice": _money(lines.price),
        "l_discount": _money(lines.discount),
        "l_tax": _money(lines.tax),
        "l_returnflag": rows.one_of("l_returnflag", ["A", "R"]).set(
            pl.Series(received > TODAY), "N"
        ),
        "l_linestatus": pl.Series(["F", "O"]).gather((lines.shipped > TODAY).astype(int)),
        "l_shipdate": _date(lines.shipped),
        "l_commitdate": _date(lines.ordered + rows.between("l_commitdate", 30, 90)),
        "l_receiptdate": _date(received),
        "l_shipinstruct": rows.one_of("l_shipinstruct", INSTRUCTIONS),
        "l_shipmode": rows.one_of("l_shipmode", MODES),
        "l_comment": rows.text("l_comment", 10, 43),
    }


def _orders(rows: Rows) -> Columns:
    first_run, last_run = rows.numbers[[0, -1]] // RUN_ORDERS
    lines = Lines(rows.at(np.arange(first_run * RUN_LINES, (last_run + 1) * RUN_LINES)))

    def total(values: NDArray[np.int64 | np.bool]) -> Numbers:
        return np.bincount(lines.order, values)[rows.numbers].astype(np.int64)

    is_open = lines.shipped > TODAY
    status = (total(is_open) > 0).astype(int) + (total(~is_open) == 0)
    # Every third customer has ordered nothing.
    buyer = rows.between("o_custkey", 0, rows.count(CUSTOMERS) * 2 // 3 - 1)
    return {
        "o_orderkey": _order_key(rows.numbers),
        "o_custkey": buyer + buyer // 2 + 1,
        "o_orderstatus": pl.Series(["F", "P", "O"]).gather(status),
        "o_totalprice": _money(
            total(lines.price * (100 - lines.discount) * (100 + lines.tax) // 10_000)
        ),
        "o_orderdate": _date(_order_day(rows)),
        "o_orderpriority": rows.one_of("o_orderpriority", PRIORITIES),
        "o_clerk": _label("Clerk#", rows.between("o_clerk", 1, rows.count(1000))),
        "o_shippriority": np.zeros_like(rows.numbers),
        "o_comment": rows.text("o_comment", 19, 78),
    }


def _table(make: Callable[[Rows], Columns], count: int, *, scales: bool = True) -> Dataset:
    """The columns' types follow from a row of their values."""

    def maker(rng: Generator, rows: range, total: int) -> pl.DataFrame:
        # A block's generator is seeded with the benchmark's seed, and then the block's number.
        assert isinstance(rng.bit_generator.seed_seq, np.random.SeedSequence)
        seed = int(np.ravel(np.array(rng.bit_generator.seed_seq.entropy))[0])
        return pl.DataFrame(make(Rows(seed, np.arange(rows.start, rows.stop), total / count)))

    kinds = {pl.Int64: "integer", pl.Decimal: MONEY, pl.Date: "date", pl.String: "text"}
    row = maker(np.random.default_rng(0), range(1), count)
    columns = {name: kinds[type(kind)] for name, kind in row.schema.items()}
    layout = Layout(f"tpch{make.__name__}", columns, "text", delimiter="|", header=False)
    return Dataset(layout, maker, 1 / MEGABYTES_A_SCALE, count, None if scales else count)


TABLES = {
    "region": _table(_region, len(REGIONS), scales=False),
    "nation": _table(_nation, len(NATIONS), scales=False),
    "supplier": _table(_supplier, SUPPLIERS),
    "customer": _table(_customer, CUSTOMERS),
    "part": _table(_part, PARTS),
    "partsupp": _table(_partsupp, PARTS * SOURCES_OF_A_PART),
    "orders": _table(_orders, ORDERS),
    "lineitem": _table(_lineitem, LINES),
}
