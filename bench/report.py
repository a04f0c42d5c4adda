"""A run's results as Markdown."""

import os
import platform
import re
from pathlib import Path

from cases import SUITES
from datasets import DEFAULT_MEGABYTES
from entrants import ENGINES
from measure import Measurement, Result
from targets import LEAST_SPEEDUP, MEGABYTE, judge


def conditions(results: list[Result], megabytes: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = {each.version: None for r in results for each in r.engines.values() if each.version}
    return (
        f"About {megabytes} MB a case, in the page cache; {len(os.sched_getaffinity(0))} cores of "
        f"{model[1] if model else platform.machine()}; "
        + ", ".join(version.split(" (")[0] for version in versions)
    )


def _timings(suite: str, results: list[Result]) -> str:
    names = [name for name in ENGINES if any(name in result.engines for result in results)]
    sized = [name for name in names if name in ("hive_fdw", "duckdb", "polars", "file_fdw")]
    header = [
        f"Suite {suite}",
        "Runs",
        *(f"{ENGINES[name]} s" for name in names),
        "Speed-up",
        *(f"{ENGINES[name]} MB" for name in sized),
    ]
    rows = [
        [
            result.case.title,
            str(result.runs),
            *(_seconds(result.engines.get(name)) for name in names),
            f"{speedup:.2f}x" if (speedup := result.speedup()) else "",
            *(_memory(result.engines.get(name)) for name in sized),
        ]
        for result in results
    ]
    return _table(header, rows, numeric=True)


def _ranking(results: list[Result]) -> str:
    """The cases to tune, the worst first."""
    speedups = sorted((speedup, r.case.title) for r in results if (speedup := r.speedup()))
    rows = [[title, f"{speedup:.2f}x"] for speedup, title in speedups if speedup < LEAST_SPEEDUP]
    header = [f"Under {LEAST_SPEEDUP}x: {len(rows)} of {len(speedups)} cases", "Speed-up"]
    return _table(header, rows, numeric=True)


def markdown(results: list[Result], megabytes: int, seed: int) -> str:
    suites = {name: [r for r in results if r.case in suite.cases] for name, suite in SUITES.items()}
    parts = [
        f"{conditions(results, megabytes)}. Seed {seed}; medians.",
        *(_timings(name, its_results) for name, its_results in suites.items() if its_results),
        "The speed-up is against the faster of DuckDB and Polars, and Polars has the better of its"
        " two engines.\nMB is the peak resident memory of the largest single process: a backend or"
        " one of its workers,\nor a peer's Python with its imports and any files that it maps.",
    ]
    if suites["formats"] or suites["write"]:
        parts.append(
            "A baseline is what its case's target names: a plain scan, a hundredth of the data, cp"
            " and sync,\nor an unlogged table. A library decompresses on all the cores. hive_fdw"
            " syncs what it writes,\nand the peers don't."
        )
    if suites["hiveql"]:
        parts.append(
            "HiveQL is timed as a whole run of hiveql -e, and its baseline as one of psql -c."
        )
    if megabytes != DEFAULT_MEGABYTES:
        parts.append(
            f"The titles count rows and groups at {DEFAULT_MEGABYTES} MB; they scale with the size."
        )
    if any(result.speedup() for result in results):
        parts.append(_ranking(results))
    if verdicts := [[v.target, v.measured, "yes" if v.met else "NO"] for v in judge(results)]:
        parts.append(_table(["Target", "Measured", "Met"], verdicts, numeric=False))
    if alone := [result.case.name for result in results if not result.compared]:
        parts.append(f"No second answer to compare with: {', '.join(alone)}.")
    else:
        parts.append(f"The answers agree in the {len(results)} cases above.")
    return "\n\n".join(parts)


def _seconds(measurement: Measurement | None) -> str:
    if not measurement:
        return ""
    return f"{measurement.seconds:.{3 if measurement.seconds >= 0.01 else 6}f}"


def _memory(measurement: Measurement | None) -> str:
    if not measurement or measurement.peak_memory is None:
        return ""
    return f"{measurement.peak_memory / MEGABYTE:.0f}"


def _table(header: list[str], rows: list[list[str]], *, numeric: bool) -> str:
    """Padded, to be read in a terminal too. If numeric, all but the first column align right."""
    columns = []
    for number, cells in enumerate(zip(header, *rows, strict=True)):
        width = max(map(len, cells))
        right = numeric and number > 0
        padded = [cell.rjust(width) if right else cell.ljust(width) for cell in cells]
        columns.append([padded[0], "-" * (width - 1) + (":" if right else "-"), *padded[1:]])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))
