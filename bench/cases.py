"""The questions that the benchmark asks. To add one, add an entry to a suite's CASES."""

from dataclasses import dataclass

import cases_aggregate
import cases_formats
import cases_functions
import cases_h2o
import cases_hiveql
import cases_interfaces
import cases_join
import cases_order
import cases_scale
import cases_scan
import cases_shapes
import cases_tpch
import cases_write
from case import Case


@dataclass(frozen=True)
class Suite:
    cases: list[Case]
    # Timed runs after the warm-up: fewer of the slower queries, to keep the whole to minutes.
    runs: int


SUITES = {
    "scan": Suite(cases_scan.CASES, runs=5),
    "aggregate": Suite(cases_aggregate.CASES, runs=3),
    "functions": Suite(cases_functions.CASES, runs=3),
    "h2o": Suite(cases_h2o.CASES, runs=1),
    "join": Suite(cases_join.CASES, runs=3),
    "tpch": Suite(cases_tpch.CASES, runs=1),
    "order": Suite(cases_order.CASES, runs=1),
    "formats": Suite(cases_formats.CASES, runs=3),
    "shapes": Suite(cases_shapes.CASES, runs=1),
    "write": Suite(cases_write.CASES, runs=3),
    "scale": Suite(cases_scale.CASES, runs=3),
    "interfaces": Suite(cases_interfaces.CASES, runs=3),
    "hiveql": Suite(cases_hiveql.CASES, runs=5),
}
CASES = [case for suite in SUITES.values() for case in suite.cases]
CASES_BY_NAME = {case.name: case for case in CASES}
