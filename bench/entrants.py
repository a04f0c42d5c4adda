"""Which engines take part in a case, and how each is set up for it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import uses
from case import Attach, Case, CopyFrom, Goal, Load, Query, Rewrite, Twins, Upkeep, Use
from engine import Engine, Rows, literal
from engine_client import Hiveql, Psql
from engine_peer import Peer
from engine_postgres import Attached, FileFdw, HiveFdw, Pruned, Unchecked, definition
from engine_read import Read
from engine_upkeep import Keeper
from engine_write import Cp, Heap, Mover, Output, Watched, Writer, fingerprint
from library import Library

ENGINES = {
    "hive_fdw": "hive_fdw",
    "duckdb": "DuckDB",
    "polars": "Polars",
    "file_fdw": "file_fdw",
    "read": "Reading",
    "library": "Library",
    "cp": "cp",
    "baseline": "Baseline",
}
PEERS = ("duckdb", "polars")


def applies(name: str, case: Case) -> bool:
    layout = case.dataset.layout
    match name, case.task:
        case "hive_fdw", _:
            return True
        case _, Use() as use:
            return uses.applies(name, case, use)
        case "duckdb", Query() | Rewrite():
            return case.peers and layout.codec in (None, "gzip", "zstd")
        case "polars", Query(polars=None):
            return False
        case "polars", Query() | Rewrite():
            readable = layout.codec in (None, "gzip", "deflate", "zstd") and layout.escape == '"'
            return case.peers and readable
        case "file_fdw", Query():
            return case.file_fdw
        case "read", _:
            return case.goal is Goal.READ_SPEED
        case "library", _:
            return layout.codec is not None and case.baseline is not None
        case ("baseline" | "cp", Load(move=False)) | ("baseline", CopyFrom() | Twins()):
            return True
        case "baseline", _:
            return case.baseline is not None
    return False


def expected(case: Case, data: Path) -> dict[str, Rows]:
    """The answer that is known beforehand, if one is, and where it comes from."""
    layout = case.dataset.layout
    match case.task:
        case Query() | Twins() | Use():
            return {}
        case Upkeep():
            return {"the case": [(True,)]}
        case Attach(check):
            with closing(HiveFdw(definition("t", layout, data, {}), check.sql)) as session:
                return {"the declared table": session.execute(check.sql)}
    return {"the source": fingerprint(layout, layout.paths(data))}


def definitions(case: Case, data: Path) -> str:
    """Of the tables that hive_fdw reads."""
    return ";\n".join(
        definition(name, layout, data, case.options) for name, layout in case.tables().items()
    )


def start(name: str, case: Case, data: Path) -> Iterator[Engine]:
    """Yields each way in which the engine can run the case. Its fastest will stand for it."""
    match case.task:
        case Query():
            yield from _query(name, case, case.task, data)
        case Twins(hiveql, sql):
            table = definitions(case, data)
            size = sum(path.stat().st_size for path in case.dataset.layout.paths(data))
            yield Hiveql(table, hiveql, size) if name == "hive_fdw" else Psql(table, sql, size)
        case Attach(check) if name == "hive_fdw":
            yield Attached(case.dataset.layout.directory(data), check.sql)
        case Attach():
            assert case.baseline
            yield Attached(case.baseline.layout.directory(data), None)
        case Rewrite():
            yield _rewrite(name, case, case.task, data)
        case Load(move):
            yield _load(name, case, data, move=move)
        case CopyFrom():
            yield _copy_from(name, case, data)
        case Use():
            yield from uses.start(name, case, case.task, data)
        case Upkeep():
            dataset = case.baseline if name == "baseline" and case.baseline else case.dataset
            yield Keeper(dataset.layout, data, case.task)


def _query(name: str, case: Case, query: Query, data: Path) -> Iterator[Engine]:
    layout = case.dataset.layout
    match name:
        case "hive_fdw":
            ours = Pruned if case.goal is Goal.PRUNING else HiveFdw
            yield ours(definitions(case, data), query.sql)
        case "baseline":
            assert case.baseline
            plain = Unchecked if layout.dirty else HiveFdw
            yield plain(definition("t", case.baseline.layout, data, {}), query.sql)
        case "duckdb":
            yield Peer("peer_duckdb.py", case.tables(), data, query.duckdb or query.sql)
        case "polars":
            yield Peer("peer_polars.py", case.name, data, "in-memory")
            yield Peer("peer_polars.py", case.name, data, "streaming")
        case "file_fdw":
            yield FileFdw(layout, data, query.sql)
        case "read":
            yield Read(layout.paths(data))
        case "library":
            assert layout.codec
            yield Library(layout.codec, layout.paths(data))


def _rewrite(name: str, case: Case, task: Rewrite, data: Path) -> Engine:
    layout = case.dataset.layout
    columns = {column: kind for column, kind in layout.columns.items() if column != task.key}
    output = Output(
        replace(layout, columns=columns, partition_key=task.key, codec=task.codec), data
    )
    if name == "polars":
        return Writer(
            Peer("peer_polars.py", case.name, data, "streaming", output.directory), output
        )
    if name == "duckdb":
        sql = f"""SET preserve_insertion_order = false;
            COPY t TO {literal(output.directory)}
              (FORMAT csv, PARTITION_BY ({task.key}), COMPRESSION {task.codec or "none"})"""
        return Writer(Peer("peer_duckdb.py", case.tables(), data, sql), output)
    tables = f"{definition('t', layout, data, {})}; {output.definition(case.options)}"
    query = f"SELECT {', '.join(columns)}, {task.key} FROM t"
    ours = Watched if case.goal is Goal.MANY_PARTITIONS else HiveFdw
    return Writer(ours(tables, f"SELECT hive.insert('target', {literal(query)})"), output)


def _load(name: str, case: Case, data: Path, *, move: bool) -> Engine:
    source = case.dataset.layout.pattern(data)
    output = Output(case.dataset.layout, data)
    if move:
        return Mover(source, output)
    if name == "hive_fdw":
        sql = f"SELECT hive.load('target', {literal(source)})"
        return Writer(HiveFdw(output.definition({}), sql), output)
    return Writer(Cp(source, output.directory, durable=name == "baseline"), output)


def _copy_from(name: str, case: Case, data: Path) -> Engine:
    output = Output(case.dataset.layout, data)
    sql = f"COPY target FROM {literal(case.dataset.layout.pattern(data))} (FORMAT csv, HEADER)"
    if name == "baseline":
        return Heap(sql, output)
    return Writer(HiveFdw(output.definition({}), sql), output)
