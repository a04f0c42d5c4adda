"""Invented records. Each maker returns the rows with the given numbers, out of `total`."""

from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl
from numpy.random import Generator

type Maker = Callable[[Generator, range, int], pl.DataFrame]


def _words(text: str) -> pl.Series:
    return pl.Series(text.split())


SYLLABLES = _words(
    "al an ar bel bra ca chi dor du el fen ga ham is jo ka la lin ma mon na nor o pe qui ra ros "
    "san sel ta ton tu ul va wick ya zan"
)
ACCENTED_SYLLABLES = _words("bé ção kø łó mü ña şe")
PLACE_PREFIXES = _words("Port San New Upper Fort Saint")
CATEGORIES = _words(
    "Auto Beauty Books Clothing Electronics Furniture Garden Grocery Health Office Sports Toys"
)
ADJECTIVES = _words(
    "Classic Compact Crimson Deluxe Distant Folding Golden Hidden Little Midnight Northern "
    "Portable Quiet Rustic Silver Wooden"
)
NOUNS = _words(
    "Backpack Basket Blanket Candle Chair Clock Compass Hammer Jacket Kettle Ladder Lantern "
    "Mirror Notebook Speaker Telescope Umbrella Wallet"
)
PAYMENTS = pl.Series(
    ["bank transfer", "cash on delivery", "credit card", "debit card", "gift card"]
)
COUNTRIES = pl.Series([first + second for first in "ABCDEFGHIJ" for second in "KLMNOPRSTU"])
DEVICES = _words("pc phone tablet tv")
VOCABULARY = 100_000
H2O_K = 100
REGIONS = 15
ORDERS_OF_A_STORE = 500
JUNK = pl.Series(["n/a", "unknown", "#VALUE!", "see note 2", "12 or so", "?"])
AGENTS = pl.Series(
    [
        "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101",
        "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X)",
        "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36",
        "curl/8.5.0",
    ]
)


@cache
def _names(count: int) -> pl.Series:
    """Distinct names of 3 to about 24 bytes, a few of them not ASCII. The same for every seed."""
    rng = np.random.default_rng(count)
    names: dict[str, None] = {}
    while len(names) < count:
        syllables = pick(rng, SYLLABLES, int(rng.choice([2, 2, 3, 3, 3, 4, 4, 5]))).to_list()
        if rng.random() < 0.04:
            syllables[-1] = pick(rng, ACCENTED_SYLLABLES, 1).item()
        name = "".join(syllables).capitalize()
        if rng.random() < 0.15:
            name = f"{pick(rng, PLACE_PREFIXES, 1).item()} {name}"
        if rng.random() < 0.03:
            name += " Heights"
        names[name] = None
    return pl.Series(list(names))


@cache
def _vocabulary(count: int) -> pl.Series:
    """Distinct words of one to six syllables. The shorter tend to come first."""
    rng = np.random.default_rng(count)
    # Short words repeat, so more are drawn than are wanted.
    lengths = rng.integers(1, 7, size=3 * count + 100)
    words = _joined(pick(rng, SYLLABLES, int(lengths.sum())), lengths, "")
    words = words.unique(maintain_order=True).head(count)
    ranks = words.str.len_bytes().to_numpy() * rng.lognormal(0, 0.25, size=count)
    return words.gather(np.argsort(ranks))


def _joined(parts: pl.Series, lengths: np.ndarray, separator: str) -> pl.Series:
    """Joins consecutive runs of the given lengths."""
    frame = pl.DataFrame({"run": np.repeat(np.arange(len(lengths)), lengths), "part": parts})
    return frame.group_by("run", maintain_order=True).agg("part")["part"].list.join(separator)


def _zipf(rng: Generator, values: pl.Series, count: int) -> pl.Series:
    """Picks the nth value 1/n times as often as the first."""
    bounds = np.cumsum(1 / np.arange(1, len(values) + 1))
    return values.gather(np.searchsorted(bounds, rng.uniform(0, bounds[-1], size=count)))


def pick(rng: Generator, values: pl.Series, count: int) -> pl.Series:
    return values.gather(rng.integers(len(values), size=count))


def _digits(numbers: np.ndarray, width: int) -> pl.Series:
    return pl.Series(numbers).cast(pl.String).str.zfill(width)


def decimal(numbers: np.ndarray, places: int) -> pl.Series:
    """Written with a fixed number of places, as prices and readings are."""
    return pl.Series(numbers).cast(pl.Decimal(12, places))


def sales(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    """Orders of two years, in no order but their id's. A customer has about eight."""
    count = len(rows)
    return pl.DataFrame(
        {
            "order_id": np.arange(rows.start, rows.stop) + 10_000_000,
            "day": np.datetime64("2023-01-01") + rng.integers(731, size=count),
            "customer": "C" + _digits(rng.integers(total // 8 + 1, size=count), 8),
            "product": pick(rng, ADJECTIVES, count) + " " + pick(rng, NOUNS, count),
            "category": pick(rng, CATEGORIES, count),
            "city": pick(rng, _names(200), count),
            "quantity": rng.integers(1, 13, size=count),
            "amount": decimal(rng.lognormal(4.3, 1.1, size=count), 2),
            "payment": pick(rng, PAYMENTS, count),
        }
    )


def dirty_sales(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    """The sales, with words in place of half of the numbers and dates, at random."""
    count = len(rows)
    frame = sales(rng, rows, total)
    return frame.with_columns(
        column.cast(pl.String).zip_with(pl.Series(rng.random(count) < 0.5), pick(rng, JUNK, count))
        for column in frame
        if column.dtype != pl.String
    )


def orders(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    """The sales, with two keys to partition them by. Neither is in any order."""
    return sales(rng, rows, total).with_columns(
        store=rng.integers(max(total // ORDERS_OF_A_STORE, 1), size=len(rows)),
        region=rng.integers(REGIONS, size=len(rows)),
    )


def stores(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "store": np.arange(rows.start, rows.stop),
            "town": pick(rng, _names(200), len(rows)),
            "country": pick(rng, COUNTRIES, len(rows)),
            "floor_space": rng.integers(100, 1100, size=len(rows)),
        }
    )


def products(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    """Each of the sales' products in turn."""
    names = pl.Series([f"{adjective} {noun}" for adjective in ADJECTIVES for noun in NOUNS])
    return pl.DataFrame(
        {
            "product": names.gather(np.arange(rows.start, rows.stop) % len(names)),
            "cost": decimal(rng.uniform(1, 40, size=len(rows)), 2),
        }
    )


def customers(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "customer": "C" + _digits(np.arange(rows.start, rows.stop), 8),
            "town": pick(rng, _names(200), len(rows)),
            "country": pick(rng, COUNTRIES, len(rows)),
        }
    )


def baskets(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    """Two arrays of one to six elements and a map of three entries, in Hive's nested text."""
    count = len(rows)
    lengths = rng.integers(1, 7, size=count)
    items = int(lengths.sum())
    notes = [
        "city\x03" + pick(rng, _names(200), count),
        "payment\x03" + pick(rng, PAYMENTS, count),
        "device\x03" + pick(rng, DEVICES, count),
    ]
    return pl.select(
        order_id=np.arange(rows.start, rows.stop) + 10_000_000,
        products=_joined(pick(rng, NOUNS, items), lengths, "\x02"),
        quantities=_joined(_digits(rng.integers(1, 13, size=items), 1), lengths, "\x02"),
        notes=pl.concat_str(notes, separator="\x02"),
    )


def requests(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    """The lines of a web server's access log."""
    count = len(rows)
    seconds = np.arange(rows.start, rows.stop) // 10
    line = pl.format(
        '10.{}.{}.{} - {} [{} +0000] "{} /{} HTTP/1.1" {} {} "{}"',
        *(pl.Series(rng.integers(256, size=count)) for _ in range(3)),
        pick(rng, _vocabulary(1000), count),
        pl.from_epoch(pl.Series(seconds + 1_700_000_000)).dt.strftime("%d/%b/%Y:%H:%M:%S"),
        pick(rng, _words("GET GET GET GET POST HEAD"), count),
        _zipf(rng, _vocabulary(VOCABULARY), count),
        pick(rng, pl.Series([200] * 16 + [304, 304, 404, 500]), count),
        pl.Series(rng.exponential(20_000, size=count).astype(int)),
        pick(rng, AGENTS, count),
    )
    return pl.select(line=line)


def readings(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    """Temperatures around each station's own mean."""
    stations = _names(400)
    station = rng.integers(len(stations), size=len(rows))
    means = np.linspace(-5, 30, len(stations))
    return pl.DataFrame(
        {
            "station": stations.gather(station),
            "temperature": decimal(rng.normal(means[station], 10), 1),
        }
    )


def books(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    """A catalogue in which some titles hold quotes, and some the delimiter."""
    count = len(rows)
    people = _names(3000)
    endings = pl.Series([""] * 17 + [": A Novel", "; or, The Long Way Home", ' ("Lost" Tales)'])
    subject = "The " + pick(rng, ADJECTIVES, count) + " " + pick(rng, NOUNS, count)
    return pl.DataFrame(
        {
            "isbn": _digits(rng.integers(10**10, size=count), 10),
            "title": subject + " of " + pick(rng, people, count) + pick(rng, endings, count),
            "author": pick(rng, people, count) + " " + pick(rng, people, count),
            "year": 2024 - rng.exponential(15, size=count).astype(int) % 125,
            "publisher": pick(rng, _names(150), count) + " Press",
            "pages": rng.integers(48, 1200, size=count),
        }
    )


def visits(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    """A web log in no order. A visitor has about ten visits, and a page a hundred."""
    count = len(rows)
    return pl.DataFrame(
        {
            # Scattered one to one, since ids in a dense range could be grouped without hashing.
            "visitor": rng.integers(total // 10, size=count) * 3**18 % 10**9,
            "page": "/" + pick(rng, _vocabulary(total // 100), count),
            "country": _zipf(rng, COUNTRIES, count),
            "device": pick(rng, DEVICES, count),
            "hour": rng.integers(24, size=count),
            "status": rng.choice([200, 304, 404, 500], p=[0.8, 0.12, 0.06, 0.02], size=count),
            "seconds": rng.exponential(90, size=count).astype(int),
        }
    )


def weather(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    """Fixed-width lines, with the fields that matter where NOAA's surface records have them.

    The year is at 16-19, tenths of a degree at 88-92 (+9999 if missing), their quality at 93.
    """
    count = len(rows)

    def filler(width: int) -> pl.Series:
        return _digits(rng.integers(10**width, size=count), width)

    day = pl.Series(np.datetime64("1925-01-01") + rng.integers(36_525, size=count))
    tenths = np.where(rng.random(count) < 0.05, 9999, rng.normal(90, 90, size=count).astype(int))
    fields = [
        "0000" + filler(11),
        day.dt.strftime("%Y%m%d"),
        _digits(rng.integers(24, size=count), 2) + "004+" + filler(5) + "+" + filler(6),
        "FM-12+" + filler(4) + "99999V020" + filler(4) + "N" + filler(11) + "CN" + filler(7) + "N9",
        pl.Series(["+", "-"]).gather((tenths < 0).astype(int)) + _digits(np.abs(tenths), 4),
        pick(rng, pl.Series(list("1" * 23 + "0459" + "237")), count),
        "+99999" + filler(6),
    ]
    return pl.select(line=pl.concat_str(fields))


def prose(rng: Generator, rows: range, _total: int) -> pl.DataFrame:
    """Lines of words that follow Zipf's law, as those of a language do."""
    lengths = rng.integers(5, 21, size=len(rows))
    words = _zipf(rng, _vocabulary(VOCABULARY), int(lengths.sum()))
    return pl.DataFrame({"line": _joined(words, lengths, " ")})


def h2o(rng: Generator, rows: range, total: int) -> pl.DataFrame:
    """The shape of the H2O db-benchmark's G1 table, unsorted and without missing values."""

    def up_to(highest: int) -> np.ndarray:
        return rng.integers(1, highest + 1, size=len(rows))

    return pl.DataFrame(
        {
            "id1": "id" + _digits(up_to(H2O_K), 3),
            "id2": "id" + _digits(up_to(H2O_K), 3),
            "id3": "id" + _digits(up_to(total // H2O_K), 10),
            "id4": up_to(H2O_K),
            "id5": up_to(H2O_K),
            "id6": up_to(total // H2O_K),
            "v1": up_to(5),
            "v2": up_to(15),
            "v3": decimal(rng.uniform(0, 100, size=len(rows)), 6),
        }
    )
