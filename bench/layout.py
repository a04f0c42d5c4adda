"""What a table's files hold and how they are arranged, in terms that every engine can read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

type Format = Literal["csv", "text", "json", "regex"]
type Codec = Literal["gzip", "deflate", "zstd", "bzip2", "snappy", "lz4"]

PARTITION_TYPE = "integer"
FORMAT_SUFFIXES = {"csv": ".csv", "text": ".txt", "json": ".jsonl", "regex": ".log"}
CODEC_SUFFIXES = {
    None: "",
    "gzip": ".gz",
    "deflate": ".deflate",
    "zstd": ".zst",
    "bzip2": ".bz2",
    "snappy": ".snappy",
    "lz4": ".lz4",
}


@dataclass(frozen=True)
class Layout:
    name: str
    # Names, and PostgreSQL's types.
    columns: dict[str, str]
    format: Format = "csv"
    delimiter: str = ","
    quote_all: bool = False
    # Of a quote inside quotes.
    escape: str = '"'
    header: bool = True
    # For the format "regex".
    line_pattern: str | None = None
    # Whether some values are not of their column's type, and are to be read as NULL.
    dirty: bool = False
    codec: Codec | None = None
    files: int = 1
    # With a key, each file is in a directory of its own, from key=0 up.
    partition_key: str | None = None
    # What the peers must be told of the spelling. The files' bytes already show it to a recipe.
    latin1: bool = field(default=False, repr=False)
    decimal_comma: bool = field(default=False, repr=False)
    # The types that the peers are to give some columns, where they have better ones.
    peer_types: dict[str, str] = field(default_factory=dict, repr=False)

    def peer_columns(self) -> dict[str, str]:
        """The peers have no readers for logs or Hive's nested text, and take them as text."""
        if self.format == "regex":
            return {"line": "text"}
        return {
            name: "text" if kind == "jsonb" or kind.endswith("[]") else kind
            for name, kind in self.columns.items()
        } | self.peer_types

    def partition_keys(self) -> tuple[str, ...]:
        return (self.partition_key,) if self.partition_key else ()

    def suffix(self) -> str:
        return FORMAT_SUFFIXES[self.format] + CODEC_SUFFIXES[self.codec]

    def directory(self, data: Path) -> Path:
        return data / self.name

    def paths(self, data: Path) -> list[Path]:
        return [self._path(data, str(number)) for number in range(self.files)]

    def pattern(self, data: Path) -> Path:
        """The only file, or a glob for all of them."""
        return self._path(data, "0" if self.files == 1 else "*")

    def _path(self, data: Path, number: str) -> Path:
        suffix = self.suffix()
        if self.partition_key:
            return self.directory(data) / f"{self.partition_key}={number}" / f"part-0{suffix}"
        return self.directory(data) / f"part-{number}{suffix}"


@dataclass(frozen=True)
class Tree(Layout):
    """Files in levels of directories. "files" is their number at the default size."""

    # For each level, what comes before the number in a directory's name: "day=" or "batch-".
    levels: tuple[str, ...] = ()

    def partition_keys(self) -> tuple[str, ...]:
        return tuple(level.removesuffix("=") for level in self.levels if level.endswith("="))

    def paths(self, data: Path) -> list[Path]:
        return sorted(data.glob(str(self.pattern(Path()))))

    def pattern(self, data: Path) -> Path:
        levels = (f"{level}*" for level in self.levels)
        return self.directory(data).joinpath(*levels, f"part-*{self.suffix()}")
