"""Polars' process, for one of its two engines."""

import gzip
import io
from pathlib import Path
from typing import Literal

import polars as pl

import frames
from case import GZIP_EXCESS, Export, Query, Rewrite, Use
from cases import CASES_BY_NAME
from engine import Rows, timed, together
from engine_peer import Run, serve

type Mode = Literal["in-memory", "streaming"]

SAMPLE_ROWS = 50_000


def _quickest_gzip_level(table: pl.LazyFrame) -> int:
    """The lowest whose output is no larger than that of hive_fdw may be."""
    sample = table.head(SAMPLE_ROWS).collect()
    most = len(gzip.compress(sample.write_csv().encode(), 6)) * (1 + GZIP_EXCESS)

    def size(level: int) -> int:
        output = io.BytesIO()
        sample.write_csv(output, compression="gzip", compression_level=level)
        return len(output.getvalue())

    return next(level for level in range(1, 10) if size(level) <= most)


def _rewrite(table: pl.LazyFrame, task: Rewrite, directory: Path) -> Run:
    level = _quickest_gzip_level(table.drop(task.key)) if task.codec else None

    def write() -> Rows:
        table.sink_csv(
            pl.PartitionBy(directory, key=task.key, include_key=False),
            compression="gzip" if task.codec else "uncompressed",
            compression_level=level,
            maintain_order=False,
            mkdir=True,
        )
        return []

    return lambda: timed(write)


def _export(table: pl.LazyFrame, task: Export, directory: Path) -> Run:
    def write() -> Rows:
        assert task.query.polars
        task.query.polars(table).sink_csv(
            pl.PartitionBy(directory, key=task.key, include_key=False)
            if task.key
            else directory / "rows",
            separator="\t",
            include_header=False,
            maintain_order=False,
        )
        return []

    return lambda: timed(write)


def prepare(case_name: str, data: Path, mode: Mode, output: Path | None = None) -> Run:
    case = CASES_BY_NAME[case_name]
    layout = case.dataset.layout
    source = layout.pattern(data)
    task = case.task.like if isinstance(case.task, Use) else case.task
    clients = case.task.clients if isinstance(case.task, Use) else 1
    if isinstance(task, Rewrite):
        assert output
        return _rewrite(frames.scan(layout, source), task, output)
    if isinstance(task, Export):
        assert output
        return _export(frames.scan(layout, source), task, output)

    def collect() -> pl.DataFrame:
        assert isinstance(task, Query) and task.polars
        tables = [frames.scan(each, each.pattern(data)) for each in case.tables().values()]
        return task.polars(*tables).collect(engine=mode)

    def run() -> tuple[float, Rows]:
        seconds, frame = timed(lambda: together([collect] * clients))
        return seconds, frame.rows()

    return run


if __name__ == "__main__":
    serve(f"Polars {pl.__version__}", prepare)
