"""The data sets, and writing their files once for each seed and size."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl
import polars.selectors as cs

import library
import records
from layout import Codec, Layout

# Rows are made a block at a time, so that any size fits in memory.
BLOCK_ROWS = 200_000
SAMPLE_ROWS = 2000
DEFAULT_MEGABYTES = 400
TEN_MILLION_BY_DEFAULT = 10_000_000 // DEFAULT_MEGABYTES
FIVE_MILLION_BY_DEFAULT = 5_000_000 // DEFAULT_MEGABYTES
CTRL_A = "\x01"


@dataclass(frozen=True)
class Dataset:
    layout: Layout
    maker: records.Maker
    # The share of the benchmark's size that the files hold before compression.
    share: float = 1
    # For cases that are known by their number of rows: the size sets that, and the bytes follow.
    rows_per_megabyte: int | None = None
    # The same at every size.
    rows: int | None = None

    def arranged(self, name: str, *, files: int = 1, codec: Codec | None = None) -> "Dataset":
        """The same rows in other files."""
        return replace(self, layout=replace(self.layout, name=name, files=files, codec=codec))

    def part(self, name: str, share: float) -> "Dataset":
        return replace(self.arranged(f"{self.layout.name}_{name}"), share=share)

    def tenth(self) -> "Dataset":
        return self.part("tenth", 0.1)

    def in_eight(self, codec: Codec | None) -> "Dataset":
        """The same rows in eight files."""
        return self.arranged(f"{self.layout.name}_{codec or 'plain'}_8", files=8, codec=codec)

    def generate(self, data: Path, seed: int, megabytes: int) -> None:
        """Writes the files, unless they are there and were made by the same recipe."""
        sample = self._text(self.maker(np.random.default_rng(seed), range(SAMPLE_ROWS), 10**6))
        if self.rows_per_megabyte:
            wanted = round(megabytes * self.share * self.rows_per_megabyte)
        else:
            wanted = int(megabytes * 10**6 * self.share * SAMPLE_ROWS / len(sample))
        paths = self._paths(data, megabytes)
        total = self.rows or max(wanted, len(paths))
        recipe = hashlib.sha256(f"{self.layout} {total}".encode() + sample).hexdigest()
        marker = data / f"{self.layout.name}.recipe"
        if marker.exists() and marker.read_text() == recipe:
            return

        print(f"Generating {self.layout.directory(data)}", file=sys.stderr)
        marker.unlink(missing_ok=True)
        shutil.rmtree(self.layout.directory(data), ignore_errors=True)
        for number, path in enumerate(paths):
            rows = range(total * number // len(paths), total * (number + 1) // len(paths))
            self._write(path, self._pieces(seed, rows, total))
        # Otherwise the kernel would write the files back while a query is being timed.
        os.sync()
        marker.write_text(recipe)

    def _paths(self, data: Path, _megabytes: int) -> list[Path]:
        return self.layout.paths(data)

    def _pieces(self, seed: int, rows: range, total: int) -> Iterator[bytes]:
        start = rows.start
        while start < rows.stop:
            number, offset = divmod(start, BLOCK_ROWS)
            frame = _block(self.maker, seed, number, total).slice(offset, rows.stop - start)
            yield self._text(frame, header=self.layout.header and start == rows.start)
            start += frame.height

    def _text(self, frame: pl.DataFrame, *, header: bool = False) -> bytes:
        layout = self.layout
        if layout.format == "json":
            # Polars would write decimals as strings.
            return frame.cast({cs.decimal(): pl.Float64}).write_ndjson().encode()
        text = frame.write_csv(
            separator=layout.delimiter,
            include_header=header,
            quote_style=(
                "always" if layout.quote_all else "necessary" if layout.format == "csv" else "never"
            ),
        )
        if layout.escape != '"':
            # Enough while no value is empty, starts with a quote or holds the escape.
            text = text.replace('""', layout.escape + '"')
        return text.encode()

    def _write(self, path: Path, pieces: Iterator[bytes]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if self.layout.codec:
            library.compress(self.layout.codec, pieces, path)
        else:
            with path.open("wb") as file:
                file.writelines(pieces)


@lru_cache(maxsize=1)
def _block(maker: records.Maker, seed: int, number: int, total: int) -> pl.DataFrame:
    rows = range(total)[number * BLOCK_ROWS : (number + 1) * BLOCK_ROWS]
    return maker(np.random.default_rng([seed, number]), rows, total)


def _lines(name: str, maker: records.Maker) -> Dataset:
    """Whole lines as one column: the delimiter never occurs."""
    return Dataset(Layout(name, {"line": "text"}, "text", delimiter="|", header=False), maker)


SALES = Dataset(
    Layout(
        "sales",
        {
            "order_id": "bigint",
            "day": "date",
            "customer": "text",
            "product": "text",
            "category": "text",
            "city": "text",
            "quantity": "integer",
            "amount": "float8",
            "payment": "text",
        },
    ),
    records.sales,
)
SALES_SMALL_FILES = SALES.arranged("sales_small_files", files=5000)
SALES_GZIP_8 = SALES.in_eight("gzip")
SALES_GZIP_1 = SALES.arranged("sales_gzip_1", codec="gzip")
SALES_TENTH = SALES.tenth()
SALES_FIVE_ROWS = replace(SALES.arranged("sales_five_rows"), rows=5)
SALES_BY_STORE = replace(
    SALES, layout=replace(SALES.layout, name="sales_by_store", files=10_000, partition_key="store")
)
READINGS = Dataset(
    Layout(
        "readings",
        {"station": "text", "temperature": "float8"},
        "text",
        delimiter=";",
        header=False,
    ),
    records.readings,
)
BOOKS = Dataset(
    Layout(
        "books",
        {
            "isbn": "text",
            "title": "text",
            "author": "text",
            "year": "integer",
            "publisher": "text",
            "pages": "integer",
        },
        delimiter=";",
        quote_all=True,
    ),
    records.books,
)
VISITS = Dataset(
    Layout(
        "visits",
        {
            "visitor": "bigint",
            "page": "text",
            "country": "text",
            "device": "text",
            "hour": "integer",
            "status": "integer",
            "seconds": "integer",
        },
    ),
    records.visits,
    rows_per_megabyte=TEN_MILLION_BY_DEFAULT,
)
WEATHER = _lines("weather", records.weather)
PROSE = _lines("prose", records.prose)
H2O = Dataset(
    Layout(
        "h2o",
        {
            **dict.fromkeys(["id1", "id2", "id3"], "text"),
            **dict.fromkeys(["id4", "id5", "id6", "v1", "v2"], "integer"),
            "v3": "float8",
        },
    ),
    records.h2o,
    rows_per_megabyte=TEN_MILLION_BY_DEFAULT,
)
SALES_JSON = replace(
    SALES, layout=replace(SALES.layout, name="sales_json", format="json", header=False)
)
BOOKS_ESCAPED = replace(
    BOOKS, layout=replace(BOOKS.layout, name="books_escaped", escape="\\"), share=0.5
)
SALES_TEXT = Dataset(
    Layout("sales_text", SALES.layout.columns, "text", delimiter=CTRL_A, header=False),
    records.sales,
    share=0.5,
    rows_per_megabyte=FIVE_MILLION_BY_DEFAULT,
)
SALES_DIRTY = replace(
    SALES_TEXT,
    layout=replace(SALES_TEXT.layout, name="sales_dirty", dirty=True),
    maker=records.dirty_sales,
)
REQUESTS = Dataset(
    Layout(
        "requests",
        {
            **dict.fromkeys(["host", "visitor", "moment", "method", "page"], "text"),
            **dict.fromkeys(["status", "bytes"], "integer"),
            "agent": "text",
        },
        "regex",
        delimiter=CTRL_A,
        header=False,
        line_pattern=r'^(\S+) \S+ (\S+) \[([^\]]+)\] "(\S+) (\S+) [^"]*" (\d+) (\d+) "([^"]*)"$',
    ),
    records.requests,
    share=0.25,
)
BASKETS = Dataset(
    Layout(
        "baskets",
        {"order_id": "bigint", "products": "text[]", "quantities": "integer[]", "notes": "jsonb"},
        "text",
        delimiter=CTRL_A,
        header=False,
    ),
    records.baskets,
    share=0.125,
)
ORDERS = Dataset(
    Layout("orders", {**SALES.layout.columns, "store": "integer", "region": "integer"}),
    records.orders,
    rows_per_megabyte=FIVE_MILLION_BY_DEFAULT,
)
STORES = Dataset(
    Layout(
        "stores", {"store": "integer", "town": "text", "country": "text", "floor_space": "integer"}
    ),
    records.stores,
    rows_per_megabyte=FIVE_MILLION_BY_DEFAULT // records.ORDERS_OF_A_STORE,
)
PRODUCTS = Dataset(
    Layout("products", {"product": "text", "cost": "float8"}),
    records.products,
    rows=len(records.ADJECTIVES) * len(records.NOUNS),
)
CUSTOMERS = Dataset(
    Layout("customers", dict.fromkeys(["customer", "town", "country"], "text")),
    records.customers,
    rows_per_megabyte=FIVE_MILLION_BY_DEFAULT // 8,
)
