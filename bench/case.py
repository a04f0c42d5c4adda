"""What a question of the benchmark consists of."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal

import polars as pl
import polars.selectors as cs

from datasets import Dataset
from layout import Codec, Layout

# How much larger than that of gzip -6 an engine's output may be.
GZIP_EXCESS = 0.35


class Goal(Enum):
    """Which of the targets a case counts towards."""

    PLAIN = auto()
    GZIP = auto()
    READ_SPEED = auto()
    LATENCY = auto()
    PRUNING = auto()
    FLAT_MEMORY = auto()
    AGGREGATE = auto()
    LINEAR_TIME = auto()
    GROWTH = auto()
    TWICE_THE_PEERS = auto()
    TWICE_DUCKDB = auto()
    CLEAN_RULES = auto()
    DIRTY_RULES = auto()
    ATTACH = auto()
    REWRITE = auto()
    SMALL_GZIP = auto()
    MANY_PARTITIONS = auto()
    LOAD = auto()
    MOVE = auto()
    COPY_FROM = auto()
    TWIN = auto()
    THROUGH_CAT = auto()


@dataclass(frozen=True)
class Query:
    """One question about the table t, in SQL and for Polars. The order of the rows is free."""

    sql: str
    # It gets t, and then the case's lookups.
    polars: Callable[..., pl.LazyFrame] | None
    # Where DuckDB has a better way to ask it.
    duckdb: str | None = None

    def reduced(self, *, texts: str = "", numbers: str) -> "Query":
        """One row that depends on every value of a large result, whose transfer is not to be timed.

        The arguments name all of the result's columns, in order, with spaces between them.
        """
        totals = [
            "count(*)",
            *(f"sum(length({name}))" for name in texts.split()),
            *(f"sum({name})" for name in numbers.split()),
        ]

        def in_sql(inner: str) -> str:
            return f"SELECT {', '.join(totals)} FROM ({inner}) AS result"

        def in_polars(table: pl.LazyFrame) -> pl.LazyFrame:
            assert self.polars
            # Polars sums 32-bit integers in 32 bits.
            return (
                self.polars(table)
                .with_columns(cs.string().str.len_chars())
                .with_columns(cs.integer().cast(pl.Int64))
                .select(pl.len(), pl.all().sum())
            )

        return Query(in_sql(self.sql), in_polars, self.duckdb and in_sql(self.duckdb))


@dataclass(frozen=True)
class Twins:
    """A question in HiveQL through hiveql, whose baseline is the same in SQL through psql."""

    hiveql: str
    sql: str


@dataclass(frozen=True)
class Attach:
    """Making the table with hive.attach. The query then checks it against the declared table."""

    check: Query


@dataclass(frozen=True)
class Rewrite:
    """Writing all the rows again as CSV, into a directory for each value of a column."""

    key: str
    codec: Codec | None = None


@dataclass(frozen=True)
class Load:
    """Adding the file to a table as it is."""

    move: bool


@dataclass(frozen=True)
class CopyFrom:
    """COPY FROM the file, into a table that is stored as CSV."""


@dataclass(frozen=True)
class Upkeep:
    """SQL that works on the files of t, which is a new copy each time. {n} is their number."""

    sql: str
    # A query that gives true if the work was done.
    check: str
    # What comes before, and is not timed. {directory} is that of t.
    setup: str = ""


@dataclass(frozen=True)
class Export:
    """Writing a query's rows with tabs between their fields, perhaps into a column's partitions."""

    query: Query
    key: str | None = None


@dataclass(frozen=True)
class Way:
    """How a client asks for something of the table t. Only "sql" is timed.

    In the texts, {file} is the file of t, {directory} a place for output, and {target} the
    definition of a table "target" there.
    """

    sql: str
    # What comes once, before each run, and after each run to give its answer.
    setup: str = ""
    reset: str = ""
    check: str = ""
    # A session that is kept, a new one each time, or a program whose output goes to a file.
    client: Literal["session", "new session", "psql", "hiveql"] = "session"
    # Whether t is an ordinary table with the same rows.
    on_heap: bool = False
    # For a floor: only the CPU time of the program counts, which has a single thread.
    client_alone: bool = False
    # For a floor: it does only a part of the work, and so has no answer.
    is_partial: bool = False


@dataclass(frozen=True)
class Use:
    """Some work through one interface."""

    way: Way
    # The same work for the peers. After an Export the files are the answer, for every engine.
    like: Query | Export | None
    baseline: Way | None = None
    # Whether the files are dropped from the page cache before each run.
    cold: bool = False
    clients: int = 1


def to_program(client: Literal["psql", "hiveql"], sql: str, like: Query) -> Use:
    """Its baseline is a floor: no server can give the rows faster than the program takes them."""
    way = Way(sql, client=client)
    return Use(way, Export(like), replace(way, client_alone=True))


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    goal: Goal | None
    dataset: Dataset
    task: Query | Twins | Attach | Rewrite | Load | CopyFrom | Upkeep | Use
    # Executions in each run, for a query that is too quick to time once.
    repeat: int = 1
    # False where file_fdw cannot answer, or would take ten seconds or more at the default size.
    file_fdw: bool = True
    # False where a target concerns hive_fdw alone, and the peers would only make the run longer.
    peers: bool = True
    # Engines that take so long that neither warming nor a median would change their time.
    once: tuple[str, ...] = ("file_fdw",)
    # Of the table that hive_fdw reads, or of the one that it writes.
    options: dict[str, str] = field(default_factory=dict)
    # Other files, on which hive_fdw does the same in the same turns, without those options.
    baseline: Dataset | None = None
    # More tables for a query to join, each under the name of its layout.
    lookups: tuple[Dataset, ...] = ()

    def datasets(self) -> list[Dataset]:
        return [self.dataset, *self.lookups, *([self.baseline] if self.baseline else [])]

    def tables(self) -> dict[str, Layout]:
        return {"t": self.dataset.layout} | {each.layout.name: each.layout for each in self.lookups}
