"""Engines that write. Their answer is a fingerprint of the rows that Polars finds in the files."""

import gzip
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

import frames
from engine import Engine, Rows, literal, timed
from engine_postgres import HiveFdw, Session, column_list, definition
from layout import Layout

REMOVERS = 16


def fingerprint(layout: Layout, paths: list[Path]) -> Rows:
    """Depends on every value and on its partition, but not on the order of rows or columns."""
    if not paths:
        return []
    table = frames.scan(layout, paths)
    row = pl.struct(sorted(table.collect_schema()))
    return table.select(pl.len(), row.hash().sum()).collect(engine="streaming").rows()


def give_to_server(path: Path) -> None:
    """Under root the server runs as another user, who owns the directory of its socket."""
    os.chown(path, Path(os.environ["PGHOST"]).stat().st_uid, -1)


class Output:
    """A place beside the data, so on the same disk, where one engine may write a table."""

    def __init__(self, layout: Layout, data: Path) -> None:
        self.layout = layout
        self._temporary = tempfile.TemporaryDirectory(prefix="output-", dir=data)
        self.root = Path(self._temporary.name)
        give_to_server(self.root)
        self.directory = layout.directory(self.root)

    def definition(self, options: dict[str, str]) -> str:
        codec = {"compression": self.layout.codec or "none"}
        return definition("target", self.layout, self.root, {**codec, **options})

    def files(self) -> list[Path]:
        return [
            path
            for path in self.directory.rglob("*")
            if path.is_file()
            and not any(part[0] in "._" for part in path.relative_to(self.directory).parts)
        ]

    def clear(self) -> None:
        """Leaves the kernel nothing to write back while the next engine is timed."""
        if self.directory.exists():
            # A disk may take milliseconds to discard each file.
            with ThreadPoolExecutor(REMOVERS) as pool:
                list(pool.map(shutil.rmtree, self.directory.glob("*=*")))
            shutil.rmtree(self.directory)
        os.sync()

    def close(self) -> None:
        self._temporary.cleanup()


class Writer(Engine):
    """Gives another engine an empty output for each run, and reads back what the first wrote."""

    def __init__(self, engine: Engine, output: Output) -> None:
        self._engine = engine
        self._output = output
        self._counters: dict[str, int] = {}
        self.version = engine.version

    def run(self) -> tuple[float, Rows | None]:
        self._prepare()
        seconds, _ = self._engine.run()
        rows = None if self._counters else self._examine()
        self._output.clear()
        return seconds, rows

    def _prepare(self) -> None:
        pass

    def _examine(self) -> Rows:
        files = self._output.files()
        self._counters["Bytes"] = sum(path.stat().st_size for path in files)
        if self._output.layout.codec == "gzip" and isinstance(self._engine, HiveFdw):
            with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                self._counters["Bytes of gzip -6"] = sum(pool.map(_size_by_gzip_6, files))
        return fingerprint(self._output.layout, files)

    def peak_memory(self) -> int | None:
        self._prepare()
        return self._engine.peak_memory()

    def counters(self) -> dict[str, int]:
        return {**self._engine.counters(), **self._counters}

    def close(self) -> None:
        self._engine.close()
        self._output.close()


def _size_by_gzip_6(path: Path) -> int:
    text = gzip.decompress(path.read_bytes())
    return len(subprocess.run(["gzip", "-6"], input=text, capture_output=True, check=True).stdout)


class Watched(HiveFdw):
    """For a write that is slow and has no target for time: the watched run is the only one."""

    def run(self) -> tuple[float, None]:
        seconds, self._peak = timed(super().peak_memory)
        return seconds, None

    def peak_memory(self) -> int:
        return self._peak


class Mover(Writer):
    """hive.load with "move", of a fresh copy each time."""

    def __init__(self, original: Path, output: Output) -> None:
        self._original = original
        self._source = output.root / original.name
        self._inode = 0
        sql = f"SELECT hive.load('target', {literal(self._source)}, move => true)"
        super().__init__(HiveFdw(output.definition({}), sql), output)

    def _prepare(self) -> None:
        shutil.copyfile(self._original, self._source)
        give_to_server(self._source)
        self._inode = self._source.stat().st_ino
        os.sync()

    def _examine(self) -> Rows:
        inodes = [path.stat().st_ino for path in self._output.files()]
        self._counters["Files Copied"] = sum(inode != self._inode for inode in inodes)
        return super()._examine()


class Heap(Writer):
    """COPY FROM into an unlogged table, which is written out again only to be checked."""

    def __init__(self, sql: str, output: Output) -> None:
        columns = column_list(output.layout)
        self._session = Session(
            f"CREATE UNLOGGED TABLE target ({columns}) WITH (autovacuum_enabled = false)", sql
        )
        super().__init__(self._session, output)

    def _prepare(self) -> None:
        self._session.execute("TRUNCATE target")

    def _examine(self) -> Rows:
        self._output.directory.mkdir()
        give_to_server(self._output.directory)
        path = literal(self._output.layout.pattern(self._output.root))
        self._session.execute(f"COPY target TO {path} (FORMAT csv, HEADER)")
        return super()._examine()


class Cp(Engine):
    """The program cp, and then sync if the copy is to be as durable as a load."""

    def __init__(self, source: Path, directory: Path, *, durable: bool) -> None:
        self._directory = directory
        self._commands: list[list[str | Path]] = [["cp", source, directory]]
        if durable:
            self._commands.append(["sync", directory / source.name, directory])

    def run(self) -> tuple[float, None]:
        self._directory.mkdir()
        return timed(self._copy)

    def _copy(self) -> None:
        for command in self._commands:
            subprocess.run(command, check=True)

    def close(self) -> None:
        pass
