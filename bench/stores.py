"""Times scans of HDFS and S3 on loopback, beside curl and beside the same files on the local disk.

The stores and the proxy share the cores with the scan. It fails if an answer differs from the local
one. A missed target is reported, and is not a failure.
"""

import argparse
import re
import statistics
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import answers
import datasets
from cases_scan import BOOKS_BY_YEAR, SALES_BY_CITY
from datasets import Dataset
from engine import Engine, Rows, timed
from engine_postgres import Session, definition
from main import at_least, some_of
from measure import DisagreementError
from store_client import Curl, Store

STORES = {"hdfs": "HDFS", "s3": "S3"}
LATENCY = 0.02
SLOWEST = 1.3
LEAST_GAIN = 10
PARTITIONS = 100
WANTED_PARTITION = 7

SCANS = {
    "csv": ("One CSV file", datasets.SALES, SALES_BY_CITY.sql),
    "quoted": ("One file, all quoted", datasets.BOOKS, BOOKS_BY_YEAR.sql),
    "gzip": ("Eight gzip files", datasets.SALES_GZIP_8, SALES_BY_CITY.sql),
}
CASES = [*SCANS, "small_files", "pruned"]


@dataclass(frozen=True)
class Bench:
    data: Path
    seed: int
    size: int
    runs: int
    stores: list[str]

    def prepare(self, dataset: Dataset) -> list[Path]:
        """Puts its files in every store, and returns their names."""
        dataset.generate(self.data, self.seed, self.size)
        names = [path.relative_to(self.data) for path in dataset.layout.paths(self.data)]
        for server in self.stores:
            print(f"Copying {dataset.layout.name} to {STORES[server]}", file=sys.stderr)
            Store.of(server).upload(self.data, names)
        return names

    def scan(self, dataset: Dataset, sql: str, store: Store | None = None) -> Session:
        layout = dataset.layout
        if store is None:
            return Session(definition("t", layout, self.data, {}), sql)
        options = {"location": store.location(layout.name)}
        return Session(definition("t", layout, self.data, options, store.server), sql)

    def medians(self, *engines: Engine) -> list[float]:
        """They take turns, after a warm-up. All answers must be the first one."""
        times: list[list[float]] = [[] for _ in engines]
        first: Rows | None = None
        with ExitStack() as stack:
            for engine in engines:
                stack.enter_context(closing(engine))
            for _ in range(self.runs + 1):
                for engine, own in zip(engines, times, strict=True):
                    seconds, rows = engine.run()
                    own.append(seconds)
                    first = rows if first is None else first
                    if rows is not None and (wrong := answers.difference(first or [], rows)):
                        raise DisagreementError(f"local and remote scans disagree: {wrong}")
        return [statistics.median(own[1:]) for own in times]


class Together(Engine):
    """Engines that run at the same time, on the same cores."""

    def __init__(self, *engines: Engine) -> None:
        self._engines = engines

    def run(self) -> tuple[float, None]:
        with ThreadPoolExecutor(len(self._engines)) as pool:
            seconds, _ = timed(lambda: list(pool.map(lambda each: each.run(), self._engines)))
        return seconds, None

    def close(self) -> None:
        for engine in self._engines:
            engine.close()


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def heading(title: str, *columns: str) -> str:
    return f"\n{title}\n\n{row(*columns)}\n{'|---' * len(columns)}|"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def on_loopback(bench: Bench, cases: list[str]) -> Iterator[str]:
    title = f"A scan may take {SLOWEST} times the longer of curl and the local scan."
    columns = "Scan", "curl", "Local scan", "Both at once", "Ratio", "Target"
    yield heading(title, "Files", "Store", *columns)
    for name, dataset, sql in (SCANS[case] for case in cases):
        names = bench.prepare(dataset)
        for store in map(Store.of, bench.stores):
            fetch = Curl(store, bench.data, names, at_once=True)
            local, remote, curl, both = bench.medians(
                bench.scan(dataset, sql),
                bench.scan(dataset, sql, store),
                fetch,
                Together(fetch, bench.scan(dataset, sql)),
            )
            ratio = remote / max(local, curl)
            times = map(milliseconds, (remote, curl, local, both))
            yield row(name, STORES[store.server], *times, f"{ratio:.2f}", verdict(ratio <= SLOWEST))


def far_away(server: str) -> Store:
    store = Store.of(f"{server}_far")
    store.steer("latency", value=LATENCY)
    store.steer("reset")
    return store


def small_files(bench: Bench, files: int) -> Iterator[str]:
    dataset = replace(datasets.SALES.arranged(f"sales_in_{files}", files=files), rows=files * 50)
    names = bench.prepare(dataset)
    title = (
        f"With {milliseconds(LATENCY)} added to each request, a scan of {files:,} small files must"
        f" be {LEAST_GAIN} times as fast as curl fetching one after another."
    )
    yield heading(title, "Store", "Scan", "Requests", "curl", "Gain", "Target")
    for server in bench.stores:
        store, sql = far_away(server), SALES_BY_CITY.sql
        _, remote = bench.medians(bench.scan(dataset, sql), bench.scan(dataset, sql, store))
        requests = len(store.steer("log").splitlines()) // (bench.runs + 1)
        curl, _ = Curl(store, bench.data, names, at_once=False).run()
        gain = curl / remote
        figures = milliseconds(remote), f"{requests:,}", milliseconds(curl), f"{gain:.1f}"
        yield row(STORES[server], *figures, verdict(gain >= LEAST_GAIN))


def pruned(bench: Bench) -> Iterator[str]:
    layout = replace(datasets.SALES_BY_STORE.layout, name="sales_in_few_stores", files=PARTITIONS)
    dataset = replace(datasets.SALES_BY_STORE, layout=layout, rows=PARTITIONS * 50)
    sql = f"SELECT count(*), sum(amount) FROM t WHERE store = {WANTED_PARTITION}"
    bench.prepare(dataset)
    title = f"A query on one partition of {PARTITIONS}, with that delay, must ask about no other."
    yield heading(title, "Store", "Query", "Requests", "About others", "Target")
    for server in bench.stores:
        store = far_away(server)
        scans = bench.scan(dataset, sql), bench.scan(dataset, sql, store)
        store.steer("reset")
        _, remote = bench.medians(*scans)
        log = unquote(store.steer("log"))
        others = sum(int(key) != WANTED_PARTITION for key in re.findall(r"store=(\d+)", log))
        requests = len(log.splitlines()) // (bench.runs + 1)
        yield row(STORES[server], milliseconds(remote), requests, others, verdict(others == 0))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run stores", description=__doc__)
    add = parser.add_argument
    for option, lowest, default, meaning in (
        ("--size", 1, datasets.DEFAULT_MEGABYTES, "megabytes of text in a scan"),
        ("--files", 2, 2000, "how many small files"),
        ("--runs", 1, 5, "to take the median of"),
        ("--seed", 0, 1, "of the generated data"),
    ):
        add(option, type=at_least(lowest), default=default, help=f"{meaning} ({default})")
    for option, known in (("--stores", list(STORES)), ("--cases", CASES)):
        add(option, type=some_of(known), default=known, metavar="A,B", help=", ".join(known))
    add("--data", type=Path, required=True, help=argparse.SUPPRESS)
    given = parser.parse_args()

    data = given.data.resolve() / f"seed{given.seed}-{given.size}MB"
    bench = Bench(data, given.seed, given.size, given.runs, given.stores)
    if scans := [case for case in given.cases if case in SCANS]:
        print(*on_loopback(bench, scans), sep="\n", flush=True)
    if "small_files" in given.cases:
        print(*small_files(bench, given.files), sep="\n", flush=True)
    if "pruned" in given.cases:
        print(*pruned(bench), sep="\n")


if __name__ == "__main__":
    main()
