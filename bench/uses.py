"""The engines of a Use: PostgreSQL through some client, and the peers at the same work."""

import os
import resource
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import psycopg

from case import Case, Export, Query, Use, Way
from engine import Engine, Rows, literal, timed, together
from engine_client import Hiveql, Psql, environment
from engine_peer import Peer
from engine_postgres import FileFdw, definition, new_schema, server_version
from engine_write import Output, Writer, give_to_server
from layout import Layout

PROGRAMS = {"psql": Psql.COMMAND, "hiveql": Hiveql.COMMAND}

type Connection = psycopg.Connection[tuple[object, ...]]


def _seconds_of_programs() -> float:
    """The CPU time of the children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Caller(Engine):
    """PostgreSQL, asked in some Way by some clients at once."""

    def __init__(self, tables: str, way: Way, output: Output, clients: int) -> None:
        self._schema = new_schema(f"CREATE EXTENSION IF NOT EXISTS hive_fdw; {tables}")
        self._way = way
        self._output = output
        self._connections = [self._connect() for _ in range(clients)]
        self._execute(self._connections[0], way.setup)
        self.version = server_version()

    def _connect(self) -> Connection:
        options = f"-c search_path={self._schema}"
        return psycopg.connect(autocommit=True, prepare_threshold=None, options=options)

    @staticmethod
    def _execute(connection: Connection, sql: str) -> Rows | None:
        """Returns the last rows that any of the statements gave."""
        cursor = connection.execute(sql)
        rows = None
        while True:
            rows = cursor.fetchall() if cursor.description else rows
            if not cursor.nextset():
                return rows

    def _call(self, connection: Connection) -> Rows | None:
        way = self._way
        if way.client == "session":
            return self._execute(connection, way.sql)
        if way.client == "new session":
            with self._connect() as new:
                return self._execute(new, way.sql)
        with (self._output.directory / "rows").open("wb") as file:
            command = [*PROGRAMS[way.client], way.sql]
            if subprocess.call(command, env=environment(self._schema), stdout=file) != 0:
                raise ChildProcessError(f"{way.client} failed")
        return None

    def run(self) -> tuple[float, Rows | None]:
        first = self._connections[0]
        if self._way.reset:
            self._execute(first, self._way.reset)
        calls = [partial(self._call, connection) for connection in self._connections]
        before = _seconds_of_programs()
        seconds, rows = timed(lambda: together([*calls]))
        if self._way.client_alone:
            seconds = _seconds_of_programs() - before
        return seconds, self._execute(first, self._way.check) if self._way.check else rows

    def close(self) -> None:
        """Autovacuum would otherwise work on its tables while another case is timed."""
        self._execute(self._connections[0], f"DROP SCHEMA {self._schema} CASCADE")
        for connection in self._connections:
            connection.close()
        self._output.close()


class Exporter(Writer):
    """Its engine expects an empty directory."""

    def _prepare(self) -> None:
        self._output.directory.mkdir(exist_ok=True)
        give_to_server(self._output.directory)


class Cold(Engine):
    """Drops the files from the page cache before each run of another engine."""

    def __init__(self, engine: Engine, paths: list[Path]) -> None:
        self._engine = engine
        self._paths = paths
        self.version = engine.version

    def run(self) -> tuple[float, Rows | None]:
        for path in self._paths:
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return self._engine.run()

    def close(self) -> None:
        self._engine.close()


def applies(name: str, case: Case, use: Use) -> bool:
    query = use.like.query if isinstance(use.like, Export) else use.like
    return {
        "duckdb": case.peers and query is not None,
        "polars": case.peers and query is not None and query.polars is not None,
        "file_fdw": case.file_fdw,
        "baseline": use.baseline is not None,
    }.get(name, False)


def _output(layout: Layout, use: Use, data: Path) -> Output:
    key = use.like.key if isinstance(use.like, Export) else None
    columns = {name: kind for name, kind in layout.columns.items() if name != key}
    written = Layout("output", columns, "text", "\t", header=False, partition_key=key)
    return Output(written, data)


def _postgres(name: str, layout: Layout, use: Use, data: Path) -> Engine:
    way = use.baseline if name == "baseline" and use.baseline else use.way
    output = _output(layout, use, data)
    if name == "file_fdw":
        tables = FileFdw.definition(layout, data)
    elif way.on_heap:
        tables = f"""{definition("files", layout, data, {})};
            CREATE UNLOGGED TABLE t WITH (autovacuum_enabled = false) AS TABLE files"""
    else:
        tables = definition("t", layout, data, {})

    def filled(text: str) -> str:
        target = output.definition({})
        return text.format(file=layout.pattern(data), directory=output.directory, target=target)

    way = replace(way, sql=filled(way.sql), setup=filled(way.setup))
    engine = Caller(tables, way, output, use.clients)
    writes = isinstance(use.like, Export) and not way.is_partial
    return Exporter(engine, output) if writes else engine


def _exporting_peer(name: str, case: Case, export: Export, data: Path, directory: Path) -> Engine:
    if name == "polars":
        return Peer("peer_polars.py", case.name, data, "streaming", directory)
    place = directory if export.key else directory / "rows"
    partitions = f", PARTITION_BY ({export.key})" if export.key else ""
    sql = f"""SET preserve_insertion_order = false;
        COPY ({export.query.sql}) TO {literal(place)}
          (FORMAT csv, DELIMITER '\t', HEADER false{partitions})"""
    return Peer("peer_duckdb.py", case.tables(), data, sql)


def _engines(name: str, case: Case, use: Use, data: Path) -> Iterator[Engine]:
    match name, use.like:
        case "duckdb", Query() as query:
            yield Peer(
                "peer_duckdb.py", case.tables(), data, query.duckdb or query.sql, use.clients
            )
        case "polars", Query():
            yield Peer("peer_polars.py", case.name, data, "in-memory")
            yield Peer("peer_polars.py", case.name, data, "streaming")
        case "duckdb" | "polars", Export() as export:
            output = _output(case.dataset.layout, use, data)
            yield Exporter(_exporting_peer(name, case, export, data, output.directory), output)
        case _:
            yield _postgres(name, case.dataset.layout, use, data)


def start(name: str, case: Case, use: Use, data: Path) -> Iterator[Engine]:
    for engine in _engines(name, case, use, data):
        yield Cold(engine, case.dataset.layout.paths(data)) if use.cold else engine
