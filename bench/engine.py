"""What the benchmark needs from anything that it times."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

type Rows = list[tuple[object, ...]]


class Engine(ABC):
    """One engine, set up for one case in a new process, so that its peak memory is that case's."""

    version = ""

    @abstractmethod
    def run(self) -> tuple[float, Rows | None]:
        """Executes the query once. Returns the seconds, and the rows if it gives any."""

    def peak_memory(self) -> int | None:
        """The most bytes that were resident in any one process."""
        return None

    def counters(self) -> dict[str, int]:
        """Whatever else a target needs. It is asked last."""
        return {}

    @abstractmethod
    def close(self) -> None: ...


def timed[T](action: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def together[T](actions: list[Callable[[], T]]) -> T:
    """Runs them all at once, and returns the result of the last."""
    if len(actions) == 1:
        return actions[0]()
    with ThreadPoolExecutor(len(actions)) as pool:
        return [job.result() for job in [pool.submit(action) for action in actions]][-1]


def resident_peak(pid: int) -> int:
    """The kernel's high-water mark: private pages, and the shared ones that the process touched."""
    match = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    if not match:
        raise ProcessLookupError(f"process {pid} has ended")
    return int(match[1]) * 1024


def literal(value: object) -> str:
    """An SQL string."""
    return "'" + str(value).replace("'", "''") + "'"
