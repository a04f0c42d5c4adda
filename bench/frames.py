"""Files as Polars reads them."""

from pathlib import Path

import polars as pl

from layout import Layout

TYPES: dict[str, pl.DataType] = {
    "bigint": pl.Int64(),
    "date": pl.Date(),
    "float8": pl.Float64(),
    "integer": pl.Int32(),
    # Its decimals would round a product to two places.
    "numeric(15,2)": pl.Float64(),
    "text": pl.String(),
}


def scan(layout: Layout, source: Path | list[Path], path_column: str | None = None) -> pl.LazyFrame:
    schema = {name: TYPES[kind] for name, kind in layout.peer_columns().items()}
    if layout.format == "json":
        return pl.scan_ndjson(source, schema=schema)
    return pl.scan_csv(
        source,
        schema=schema,
        separator=layout.delimiter,
        quote_char='"' if layout.format == "csv" else None,
        has_header=layout.header,
        ignore_errors=layout.dirty,
        include_file_paths=path_column,
    )
