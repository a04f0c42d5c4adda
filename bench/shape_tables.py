"""Data sets of many shapes: wide, long, foreign, finely spelt, sparse, dirty and nested."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs
from numpy.random import Generator

import records
from datasets import SALES, Dataset
from layout import Layout
from records import decimal, pick

SHARE = 0.25
WIDE_COLUMNS = {f"c{i}": ("integer", "float8", "text", "integer")[i % 4] for i in range(500)}
DOCUMENT_WORDS = 15_000
ENGLISH = pl.concat([records.NOUNS, records.ADJECTIVES])
PUNCTUATED = pl.concat([ENGLISH] * 3 + [pl.Series(['"so"', "first,", "second,", "end."])])
ACCENTED = pl.concat([ENGLISH, ENGLISH.str.replace("a", "ä").str.replace("e", "é")])
# Words of two ideographs, and a few emoji.
IDEOGRAPHS = pl.Series(
    [chr(0x4E00 + i * 37) + chr(0x7000 + i * 11) for i in range(300)] + ["\U0001f600", "\U0001f389"]
)
JUNK = pl.Series(["n/a", "?", "none", "2023-13-45", "1..2", "12 or so"])


@dataclass(frozen=True)
class Respelt(Dataset):
    """Files whose text is changed once more as it is written."""

    respell: Callable[[str], str] = str

    def _text(self, frame: pl.DataFrame, *, header: bool = False) -> bytes:
        text = super()._text(frame, header=header).decode()
        return self.respell(text).encode("latin-1" if self.layout.latin1 else "utf-8")


@dataclass(frozen=True)
class Dumped(Dataset):
    """JSON as Python writes it, with spaces and escapes, and without the keys of NULLs."""

    shuffled: bool = False

    def _text(self, frame: pl.DataFrame, *, header: bool = False) -> bytes:
        frame = frame.cast({cs.date(): pl.String, cs.decimal(): pl.Float64})
        places = np.tile(np.arange(frame.width), (frame.height, 1))
        if self.shuffled:
            places = np.random.default_rng(frame.height).permuted(places, axis=1)
        keys = frame.columns
        return "".join(
            json.dumps({keys[i]: row[i] for i in order if row[i] is not None}) + "\n"
            for row, order in zip(frame.iter_rows(), places.tolist(), strict=True)
        ).encode()


def _lists(rng: Generator, values: pl.Series, count: int, longest: int) -> pl.Series:
    """Of one value or more."""
    full = pick(rng, values, count * longest).reshape((count, longest)).arr.to_list()
    lengths = pl.Series(rng.integers(1, longest + 1, size=count))
    return pl.select(pl.lit(full).list.head(pl.lit(lengths))).to_series()


def _keyed(rng: Generator, count: int, **columns: pl.Series | np.ndarray) -> pl.DataFrame:
    """With a text to group by, and a number to partition by."""
    return pl.DataFrame(
        {
            "kind": pick(rng, records.CATEGORIES, count),
            "region": rng.integers(records.REGIONS, size=count),
            **columns,
        }
    )


def _wide(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    makers: dict[str, Callable[[], pl.Series]] = {
        "integer": lambda: pl.Series(rng.integers(1000, size=len(rows))),
        "float8": lambda: decimal(rng.uniform(0, 100, size=len(rows)), 2),
        "text": lambda: pick(rng, records.CATEGORIES, len(rows)),
    }
    return pl.DataFrame({name: makers[kind]() for name, kind in WIDE_COLUMNS.items()})


def _documents(words: pl.Series) -> records.Maker:
    @cache
    def library() -> pl.Series:
        return _lists(np.random.default_rng(0), words, 64, 2 * DOCUMENT_WORDS).list.join(" ")

    return lambda rng, rows, _: _keyed(rng, len(rows), body=pick(rng, library(), len(rows)))


def _messages(words: pl.Series) -> records.Maker:
    return lambda rng, rows, _: _keyed(
        rng, len(rows), body=_lists(rng, words, len(rows), 20).list.join(" ")
    )


def _money(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    count = len(rows)
    return _keyed(
        rng,
        count,
        a=decimal(rng.lognormal(5, 2, size=count), 2),
        b=decimal(rng.normal(100, 10_000, size=count), 4),
    )


def _floats(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    count = len(rows)
    return _keyed(rng, count, a=rng.normal(1, 1, size=count), b=rng.uniform(0, 1e4, size=count))


def _reals(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    return _floats(rng, rows, total).cast({pl.Float64: pl.Float32})


def _far_floats(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    count = len(rows)
    return _keyed(
        rng, count, a=rng.lognormal(60, 5, size=count), b=rng.lognormal(-99, 5, size=count)
    )


def _moments(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    def spelt(pattern: str) -> pl.Series:
        microseconds = rng.integers(16 * 10**14, 17 * 10**14, size=len(rows))
        return pl.Series(microseconds).cast(pl.Datetime("us")).dt.strftime(pattern)

    offsets = pick(rng, pl.Series(["Z", "+01:00", "-05:00", "+05:30"]), len(rows))
    return _keyed(rng, len(rows), a=spelt("%F %T%.6f"), b=spelt("%FT%T%.3f") + offsets)


def _sessions(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    def uuids(count: int) -> pl.Series:
        digits = pl.Series(np.frombuffer(rng.bytes(16 * count).hex().encode(), "S32"))
        return digits.cast(pl.String).str.replace(
            "(.{8})(.{4})(.{4})(.{4})", "${1}-${2}-${3}-${4}-"
        )

    count = len(rows)
    return _keyed(
        rng, count, id=uuids(count), paid=rng.random(count) < 0.5, new=rng.random(count) < 0.1
    )


def _sparse_sales(share: float) -> records.Maker:
    def make(rng: Generator, rows: range, total: int) -> pl.DataFrame:
        return pl.select(
            pl.when(pl.Series(rng.random(len(rows)) >= share)).then(column)
            for column in records.sales(rng, rows, total)
        )

    return make


def _spoilt_sales(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    count = len(rows)
    frame = records.sales(rng, rows, total)
    return frame.with_columns(
        frame[name]
        .cast(pl.String)
        .zip_with(pl.Series(rng.random(count) > 0.03), pick(rng, JUNK, count))
        for name in ("day", "quantity", "amount")
    )


def _quoted_sales(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    endings = pl.Series([""] * 6 + [", large", ' 12" wide', "\nnew", ' "pro"'])
    return records.orders(rng, rows, total).with_columns(
        pl.col("product") + pick(rng, endings, len(rows))
    )


def _pairs(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    count = len(rows)
    return pl.DataFrame({"a": rng.integers(10, size=count), "b": rng.integers(100, size=count)})


def _events(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    count = len(rows)
    about = {"device": pick(rng, records.DEVICES, count), "visits": rng.integers(99, size=count)}
    return _keyed(
        rng,
        count,
        tags=_lists(rng, records.NOUNS, count, 5),
        scores=_lists(rng, pl.Series(range(1000)), count, 7),
        about=pl.DataFrame(about).to_struct(),
    )


def _layout(name: str, columns: dict[str, str], **others: Any) -> Layout:  # noqa: ANN401
    return Layout(name, {"kind": "text", "region": "integer", **columns}, **others)


def _sales(name: str, **others: Any) -> Layout:  # noqa: ANN401
    return replace(SALES.layout, name=name, **others)


BODY = {"body": "text"}
TWO_FLOATS = {"a": "float8", "b": "float8"}
TWO_SUMS = {"a": "numeric(18,2)", "b": "numeric(18,4)"}
JSON = {"format": "json", "header": False}

WIDE = Dataset(Layout("wide", WIDE_COLUMNS), _wide, SHARE)
DOCUMENTS = Dataset(_layout("documents", BODY), _documents(ENGLISH), SHARE)
QUOTED_DOCUMENTS = Dataset(_layout("quoted_documents", BODY), _documents(PUNCTUATED), SHARE)
CJK = Dataset(_layout("cjk", BODY), _messages(IDEOGRAPHS), SHARE)
LATIN1 = Respelt(_layout("latin1", BODY, latin1=True), _messages(ACCENTED), SHARE)
MONEY = Dataset(_layout("money", TWO_SUMS), _money, SHARE)
COMMAS = Respelt(
    _layout(
        "commas",
        {"a": "numeric", "b": "numeric"},
        delimiter=";",
        decimal_comma=True,
        peer_types=TWO_SUMS,
    ),
    _money,
    SHARE,
    respell=lambda text: text.replace(".", ","),
)
FLOATS = Dataset(_layout("floats", TWO_FLOATS), _floats, SHARE)
REALS = Dataset(_layout("reals", {"a": "real", "b": "real"}), _reals, SHARE)
FAR_FLOATS = Dataset(_layout("far_floats", TWO_FLOATS), _far_floats, SHARE)
MOMENTS = Dataset(_layout("moments", {"a": "timestamp", "b": "timestamptz"}), _moments, SHARE)
SESSIONS = Dataset(
    _layout("sessions", {"id": "uuid", "paid": "boolean", "new": "boolean"}), _sessions, SHARE
)
SPARSE = Dataset(_sales("sparse"), _sparse_sales(0.7), SHARE)
SPOILT = Dataset(_sales("spoilt", dirty=True), _spoilt_sales, SHARE)
QUOTED = Respelt(
    _sales("quoted", columns={**SALES.layout.columns, "store": "integer", "region": "integer"}),
    _quoted_sales,
    SHARE,
    respell=lambda text: text.replace("\n", "\r\n"),
)
PAIRS = Dataset(Layout("pairs", {"a": "integer", "b": "integer"}), _pairs, SHARE / 2)
SHUFFLED = Dumped(_sales("shuffled", **JSON), _sparse_sales(0.1), SHARE, shuffled=True)
ESCAPED = Dumped(
    _layout("escaped", BODY, **JSON),
    _messages(pl.concat([PUNCTUATED, IDEOGRAPHS.tail(20), pl.Series(["\n"])])),
    SHARE,
)
EVENTS = Dataset(
    _layout(
        "events",
        {"tags": "text[]", "scores": "integer[]", "about": "jsonb"},
        peer_types={
            "tags": "text[]",
            "scores": "integer[]",
            "about": "struct(device text, visits integer)",
        },
        **JSON,
    ),
    _events,
    SHARE,
)
