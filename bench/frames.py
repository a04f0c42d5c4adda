"""Files as Polars reads them."""

from pathlib import Path

import polars as pl

from layout import PARTITION_TYPE, Layout

TYPES: dict[str, pl.DataType] = {
    "bigint": pl.Int64(),
    "boolean": pl.Boolean(),
    "date": pl.Date(),
    "float8": pl.Float64(),
    "integer": pl.Int32(),
    "integer[]": pl.List(pl.Int32),
    # Its decimals would round a product to two places.
    "numeric(15,2)": pl.Float64(),
    "numeric(18,2)": pl.Decimal(18, 2),
    "numeric(18,4)": pl.Decimal(18, 4),
    "real": pl.Float32(),
    "struct(device text, visits integer)": pl.Struct({"device": pl.String, "visits": pl.Int32}),
    "text": pl.String(),
    "text[]": pl.List(pl.String),
    "timestamp": pl.Datetime("us"),
    "timestamptz": pl.Datetime("us", "UTC"),
    # It has no such type.
    "uuid": pl.String(),
}


def scan(layout: Layout, source: Path | list[Path]) -> pl.LazyFrame:
    """Polars reads no partition keys from the paths of CSV files, but gives the paths."""
    if not (keys := layout.partition_keys()):
        return _scan(layout, source, None)
    values = {
        key: pl.col("path").str.extract(f"/{key}=([^/]*)/").cast(TYPES[PARTITION_TYPE])
        for key in keys
    }
    return _scan(layout, source, "path").with_columns(**values).drop("path")


def _scan(layout: Layout, source: Path | list[Path], path_column: str | None) -> pl.LazyFrame:
    schema = {name: TYPES[kind] for name, kind in layout.peer_columns().items()}
    if layout.format == "json":
        return pl.scan_ndjson(source, schema=schema)
    return pl.scan_csv(
        source,
        schema=schema,
        separator=layout.delimiter,
        quote_char='"' if layout.format == "csv" else None,
        has_header=layout.header,
        decimal_comma=layout.decimal_comma,
        ignore_errors=layout.dirty,
        include_file_paths=path_column,
    )
