"""hive_fdw and file_fdw, on the server that libpq's environment variables name."""

import shlex
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import psycopg

from engine import Engine, Rows, literal, resident_peak, timed
from layout import PARTITION_TYPE, Layout

COUNTERS = ("Files Read", "Partitions Read", "Partitions Pruned")
WATCH_INTERVAL = 0.0002

_schemas = (f"bench_{number}" for number in count())


def column_list(layout: Layout) -> str:
    columns = layout.columns | dict.fromkeys(layout.partition_keys(), PARTITION_TYPE)
    return ", ".join(f"{name} {kind}" for name, kind in columns.items())


def _definition(name: str, server: str, layout: Layout, given: Mapping[str, object]) -> str:
    options: dict[str, object] = {"format": layout.format}
    if layout.format in ("csv", "text"):
        options["delimiter"] = layout.delimiter
    if layout.escape != '"':
        options["escape"] = layout.escape
    if layout.line_pattern:
        options["pattern"] = layout.line_pattern
    options.update(given)
    return (
        f"CREATE FOREIGN TABLE {name} ({column_list(layout)})\n  SERVER {server}"
        f" OPTIONS ({', '.join(f'{key} {literal(value)}' for key, value in options.items())})"
    )


def definition(
    name: str, layout: Layout, data: Path, given: Mapping[str, str], server: str = "hive"
) -> str:
    """Of a table of hive_fdw."""
    options = {"location": layout.directory(data), "header": str(layout.header).lower(), **given}
    if keys := layout.partition_keys():
        options["partitioned_by"] = ",".join(keys)
    return _definition(name, server, layout, options)


def new_schema(setup: str) -> str:
    """Runs the SQL in a schema of its own, since the engines of a case have a table t each."""
    schema = next(_schemas)
    with psycopg.connect() as connection:
        connection.execute(
            f"""DROP SCHEMA IF EXISTS {schema} CASCADE;
            CREATE SCHEMA {schema};
            SET search_path = {schema};
            {setup}"""
        )
    return schema


def server_version() -> str:
    with psycopg.connect() as connection:
        return f"PostgreSQL {connection.info.parameter_status('server_version')}"


class Session(Engine):
    def __init__(self, setup: str, sql: str) -> None:
        # Never prepared: every run pays for planning, as the peers' runs do.
        self._connection = psycopg.connect(
            autocommit=True, prepare_threshold=None, options=f"-c search_path={new_schema(setup)}"
        )
        self._sql = sql
        self.version = server_version()

    def execute(self, sql: str) -> Rows:
        cursor = self._connection.execute(sql)
        return cursor.fetchall() if cursor.description else []

    def run(self) -> tuple[float, Rows | None]:
        return timed(lambda: self.execute(self._sql))

    def peak_memory(self) -> int:
        return resident_peak(self._connection.info.backend_pid)

    def close(self) -> None:
        self._connection.close()


class HiveFdw(Session):
    def __init__(self, definitions: str, sql: str) -> None:
        super().__init__(f"CREATE EXTENSION IF NOT EXISTS hive_fdw; {definitions}", sql)
        self._peaks: dict[int, int] = {}
        self._descriptors = 0

    def peak_memory(self) -> int:
        """Workers end with the query, so they are watched during one more run, which is not timed.

        The mark never falls, so only what a worker adds after the last look at it is missed.
        """
        leader = self._connection.info.backend_pid
        title = f"parallel worker for PID {leader} ".encode()
        earlier = _processes() - {leader}
        with ThreadPoolExecutor(1) as pool:
            query = pool.submit(self._run_again)
            while not query.done():
                for pid in _processes() - earlier:
                    with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
                        command = Path(f"/proc/{pid}/cmdline").read_bytes().replace(b"\0", b" ")
                        if pid == leader or title in command:
                            self._look_at(pid)
                time.sleep(WATCH_INTERVAL)
            query.result()
        self._peaks[leader] = resident_peak(leader)
        return max(self._peaks.values())

    def _run_again(self) -> None:
        self.execute(self._sql)

    def _look_at(self, pid: int) -> None:
        self._peaks[pid] = resident_peak(pid)
        descriptors = sum(1 for _ in Path(f"/proc/{pid}/fd").iterdir())
        self._descriptors = max(self._descriptors, descriptors)

    def counters(self) -> dict[str, int]:
        return {"Memory in All": sum(self._peaks.values()), "Descriptors": self._descriptors}


class Pruned(HiveFdw):
    def counters(self) -> dict[str, int]:
        explain = f"EXPLAIN (ANALYZE, FORMAT JSON) {self._sql}"
        nodes = [self._connection.execute(explain).fetchall()[0][0][0]["Plan"]]
        for node in nodes:
            nodes.extend(node.get("Plans", []))
        return {name: node[name] for node in nodes for name in COUNTERS if name in node}


class Unchecked(HiveFdw):
    """A baseline on other rows than the case's, whose answer says nothing."""

    def run(self) -> tuple[float, None]:
        return super().run()[0], None


class Attached(HiveFdw):
    """Times hive.attach. The first table that it makes answers the query."""

    def __init__(self, location: Path, check: str | None) -> None:
        super().__init__("", f"SELECT hive.attach('t', {literal(location)})")
        self._check = check

    def run(self) -> tuple[float, Rows | None]:
        with self._connection.transaction(force_rollback=True):
            seconds, _ = super().run()
            check, self._check = self._check, None
            return seconds, self.execute(check) if check else None

    def _run_again(self) -> None:
        self.run()


class FileFdw(Session):
    SETUP = """CREATE EXTENSION IF NOT EXISTS file_fdw SCHEMA public;
        CREATE SERVER IF NOT EXISTS files FOREIGN DATA WRAPPER file_fdw"""

    def __init__(self, layout: Layout, data: Path, sql: str) -> None:
        super().__init__(self.definition(layout, data), sql)

    @classmethod
    def definition(cls, layout: Layout, data: Path) -> str:
        return f"{cls.SETUP}; {_definition('t', 'files', layout, cls._source(layout, data))}"

    @staticmethod
    def _source(layout: Layout, data: Path) -> dict[str, object]:
        """file_fdw reads one plain file, so a program turns anything else into one stream."""
        if layout.files == 1 and not layout.codec:
            return {"filename": layout.pattern(data), "header": layout.header}
        files = f"{shlex.quote(str(layout.directory(data)))}/*"
        rows = f"tail -q -n +{2 if layout.header else 1}"
        if layout.codec == "gzip":
            return {"program": f'for file in {files}; do gzip -dc "$file" | {rows}; done'}
        return {"program": f"{rows} {files}"}


def _processes() -> set[int]:
    return {int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()}
