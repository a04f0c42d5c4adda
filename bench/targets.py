"""The project's targets for speed and memory, judged on a run's results."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from case import GZIP_EXCESS, Goal
from cases import CASES, SUITES
from entrants import ENGINES
from measure import Result

MEGABYTE = 2**20
LEAST_SPEEDUP = 2
# The server has PostgreSQL's default settings.
WORK_MEM = 4 * MEGABYTE
HASH_MEM_MULTIPLIER = 2
WORKERS = 2
FIXED_MEMORY = 64 * MEGABYTE
# Resident memory varies a little with the pages that each process happens to touch.
MEMORY_NOISE = 2 * MEGABYTE
PARTITIONS_MEMORY = 256 * MEGABYTE
MAX_FILES_PER_PROCESS = 1000
# Two times that are within this ratio count as the same.
SAME_TIME = 1.1


@dataclass(frozen=True)
class Verdict:
    target: str
    measured: str
    met: bool


def judge(results: list[Result]) -> Iterator[Verdict]:
    """Leaves out a target whose cases or engines did not all run."""
    ours = [result for result in results if "hive_fdw" in result.engines]
    yield from _speedups(ours, Goal.PLAIN, "Plain files", mean=4, least=2)
    yield from _speedups(ours, Goal.GZIP, "gzip files", mean=2, least=1.5)
    yield from _speedups(ours, Goal.AGGREGATE, "Aggregation", mean=3, least=2)
    yield from _speedups(ours, Goal.REWRITE, "Rewriting", mean=3, least=2)
    for result in ours:
        yield from _codec(result)
        yield from _gzip_size(result)
        match result.case.goal:
            case Goal.READ_SPEED:
                yield from _within_twice(result, "read")
            case Goal.LATENCY:
                yield from _within_twice(result, "file_fdw")
            case Goal.PRUNING:
                yield _pruning(result)
            case Goal.FLAT_MEMORY:
                yield from _flat_memory(result, ours)
            case Goal.LINEAR_TIME:
                yield from _linear_time(result, ours)
            case Goal.GROWTH:
                yield from _baseline(result, 12, "of a tenth of the files")
            case Goal.TWICE_THE_PEERS:
                yield from _twice_as_fast(result, result.faster_peer(), "the faster peer")
            case Goal.TWICE_DUCKDB:
                yield from _twice_as_fast(result, "duckdb", "DuckDB")
            case Goal.CLEAN_RULES:
                yield from _baseline(result, 1.1, "without them")
            case Goal.DIRTY_RULES:
                yield from _baseline(result, 2, "of clean data without them")
            case Goal.ATTACH:
                yield from _baseline(result, SAME_TIME, "on a hundredth")
            case Goal.LOAD:
                yield from _baseline(result, SAME_TIME, "of cp and sync")
            case Goal.COPY_FROM:
                yield from _baseline(result, 1, "into an unlogged table")
            case Goal.MOVE:
                yield _move(result)
            case Goal.MANY_PARTITIONS:
                yield _many_partitions(result)
            case Goal.TWIN:
                yield from _baseline(result, 1.2, "of its SQL twin")
            case Goal.THROUGH_CAT:
                yield _through_cat(result)
    yield from _beats_file_fdw(ours)
    yield from _memory(ours, "scan", "work_mem", WORK_MEM)
    hash_memory = WORK_MEM * HASH_MEM_MULTIPLIER
    yield from _memory(ours, "aggregate", "work_mem x hash_mem_multiplier", hash_memory)


def _speedups(
    results: list[Result], goal: Goal, title: str, mean: float, least: float
) -> Iterator[Verdict]:
    ratios = [ratio for r in results if r.case.goal is goal and (ratio := r.speedup())]
    if len(ratios) == sum(case.goal is goal for case in CASES):
        measured = statistics.geometric_mean(ratios)
        yield Verdict(
            f"{title}: geometric mean {mean}x, none under {least}x",
            f"geometric mean {measured:.2f}x, lowest {min(ratios):.2f}x",
            measured >= mean and min(ratios) >= least,
        )


def _beats_file_fdw(results: list[Result]) -> Iterator[Verdict]:
    ratios = {
        r.case.title: r.engines["hive_fdw"].seconds / r.engines["file_fdw"].seconds
        for r in results
        if "file_fdw" in r.engines
    }
    if ratios:
        worst = max(ratios, key=ratios.__getitem__)
        yield Verdict(
            "No case is slower than file_fdw",
            f"at most {ratios[worst]:.2f}x its time ({worst})",
            ratios[worst] <= 1,
        )


def _within_twice(result: Result, baseline: str) -> Iterator[Verdict]:
    if baseline in result.engines:
        seconds = result.engines[baseline].seconds
        ratio = result.engines["hive_fdw"].seconds / seconds
        yield Verdict(
            f"{result.case.title}: under 2x the time of {ENGINES[baseline].lower()}",
            f"{ratio:.2f}x of {seconds * 1000:.3g} ms",
            ratio < 2,
        )


def _twice_as_fast(result: Result, peer: str | None, title: str) -> Iterator[Verdict]:
    if peer in result.engines:
        ratio = result.engines[peer].seconds / result.engines["hive_fdw"].seconds
        yield Verdict(
            f"{result.case.title}: {LEAST_SPEEDUP}x {title}",
            f"{ratio:.2f}x",
            ratio >= LEAST_SPEEDUP,
        )


def _baseline(result: Result, most: float, title: str) -> Iterator[Verdict]:
    if "baseline" in result.engines:
        ratio = result.engines["hive_fdw"].seconds / result.engines["baseline"].seconds
        yield Verdict(
            f"{result.case.title}: at most {most}x the time {title}", f"{ratio:.2f}x", ratio <= most
        )


def _codec(result: Result) -> Iterator[Verdict]:
    if result.engines.keys() >= {"library", "baseline"}:
        parts = result.engines["library"].seconds + result.engines["baseline"].seconds
        ratio = result.engines["hive_fdw"].seconds / parts
        yield Verdict(
            f"{result.case.title}: at most 1.3x the library and the plain scan together",
            f"{ratio:.2f}x",
            ratio <= 1.3,
        )


def _gzip_size(result: Result) -> Iterator[Verdict]:
    if reference := result.engines["hive_fdw"].counters.get("Bytes of gzip -6"):
        most = 0.05 if result.case.goal is Goal.SMALL_GZIP else GZIP_EXCESS
        excess = {
            name: each.counters["Bytes"] / reference - 1 for name, each in result.engines.items()
        }
        yield Verdict(
            f"{result.case.title}: at most {most:.0%} larger than gzip -6",
            ", ".join(f"{ENGINES[name]} {share:+.0%}" for name, share in excess.items()),
            excess["hive_fdw"] <= most,
        )


def _move(result: Result) -> Verdict:
    copied = result.engines["hive_fdw"].counters["Files Copied"]
    return Verdict(f"{result.case.title}: copies nothing", f"{copied} files copied", copied == 0)


def _many_partitions(result: Result) -> Verdict:
    counters = result.engines["hive_fdw"].counters
    memory, descriptors = counters["Memory in All"], counters["Descriptors"]
    return Verdict(
        f"{result.case.title}: {PARTITIONS_MEMORY // MEGABYTE} MB in all,"
        f" {MAX_FILES_PER_PROCESS} descriptors a process",
        f"{memory / MEGABYTE:.0f} MB, {descriptors} descriptors",
        memory <= PARTITIONS_MEMORY and descriptors <= MAX_FILES_PER_PROCESS,
    )


def _through_cat(result: Result) -> Verdict:
    ours = result.engines["hive_fdw"]
    rate = ours.counters["Bytes Read"] / 10**6 / ours.seconds / WORKERS
    return Verdict(
        f"{result.case.title}: 200 MB/s for each of {WORKERS} workers",
        f"{rate:.0f} MB/s",
        rate >= 200,
    )


def _pruning(result: Result) -> Verdict:
    counters = result.engines["hive_fdw"].counters
    others = result.case.dataset.layout.files - 1
    return Verdict(
        f"{result.case.title}: opens no other",
        ", ".join(f"{name} {count}" for name, count in counters.items()) or "no counters",
        counters == {"Files Read": 1, "Partitions Read": 1, "Partitions Pruned": others},
    )


def _full_size(small: Result, results: list[Result]) -> Iterator[Result]:
    """The result of the first case that asks the same of ten times the rows, if it ran."""
    twin = next(case for case in CASES if case.task is small.case.task)
    return (result for result in results if result.case is twin)


def _flat_memory(small: Result, results: list[Result]) -> Iterator[Verdict]:
    for full in _full_size(small, results):
        yield Verdict(
            f"No more memory at ten times the data, within {MEMORY_NOISE // MEGABYTE} MB",
            f"{_peak(small) / MEGABYTE:.1f} MB, then {_peak(full) / MEGABYTE:.1f} MB",
            _peak(full) <= _peak(small) + MEMORY_NOISE,
        )


def _linear_time(small: Result, results: list[Result]) -> Iterator[Verdict]:
    for full in _full_size(small, results):
        growth = full.engines["hive_fdw"].seconds / small.engines["hive_fdw"].seconds
        yield Verdict(
            f"{full.case.title}: at most 12x the time of a tenth", f"{growth:.2f}x", growth <= 12
        )


def _memory(results: list[Result], suite: str, setting: str, allowed: int) -> Iterator[Verdict]:
    if peaks := [_peak(result) for result in results if result.case in SUITES[suite].cases]:
        yield Verdict(
            f"{suite.capitalize()} cases: {FIXED_MEMORY // MEGABYTE} MB a process beyond {setting}",
            f"{max(peaks) / MEGABYTE:.1f} MB in all",
            max(peaks) <= FIXED_MEMORY + allowed,
        )


def _peak(result: Result) -> int:
    peak = result.engines["hive_fdw"].peak_memory
    assert peak is not None
    return peak
