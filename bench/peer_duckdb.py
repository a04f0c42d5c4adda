"""DuckDB's process."""

from collections.abc import Callable
from pathlib import Path

import duckdb

from engine import Rows, literal, timed, together
from engine_peer import Run, serve
from layout import PARTITION_TYPE, Layout


def _source(layout: Layout, data: Path) -> str:
    files = literal(layout.pattern(data))
    columns = layout.peer_columns()
    if layout.format == "json":
        return f"FROM read_ndjson({files}, auto_detect = false, columns = {columns})"

    selected = "*"
    if layout.dirty:
        selected = ", ".join(f"try_cast({name} AS {columns[name]}) AS {name}" for name in columns)
        columns = dict.fromkeys(columns, "text")
    quote, escape = ('"', layout.escape) if layout.format == "csv" else ("", "")
    partitions = "hive_partitioning = false"
    if keys := layout.partition_keys():
        partitions = f"hive_types = {dict.fromkeys(keys, PARTITION_TYPE)}"
    return f"""SELECT {selected} FROM read_csv(
        {files}, auto_detect = false, columns = {columns}, delim = {literal(layout.delimiter)},
        quote = {literal(quote)}, escape = {literal(escape)}, header = {layout.header},
        encoding = {literal("latin-1" if layout.latin1 else "utf-8")},
        decimal_separator = {literal("," if layout.decimal_comma else ".")}, {partitions})"""


def prepare(tables: dict[str, Layout], data: Path, sql: str, clients: int = 1) -> Run:
    connection = duckdb.connect()
    # The bar would be drawn on the pipe that carries the results.
    connection.execute("SET enable_progress_bar = false")
    for name, layout in tables.items():
        connection.execute(f"CREATE VIEW {name} AS {_source(layout, data)}")

    def ask(session: duckdb.DuckDBPyConnection) -> Callable[[], Rows]:
        return lambda: session.execute(sql).fetchall()

    actions = [ask(connection), *(ask(connection.cursor()) for _ in range(clients - 1))]
    return lambda: timed(lambda: together(actions))


if __name__ == "__main__":
    serve(f"DuckDB {duckdb.__version__}", prepare)
