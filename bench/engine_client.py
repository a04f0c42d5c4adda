"""The command-line clients. Each run is a new process and a new session, as in a user's script."""

import os
import re
import subprocess

from engine import Engine, Rows, timed
from engine_postgres import new_schema, server_version


def environment(schema: str) -> dict[str, str]:
    return {**os.environ, "PGOPTIONS": f"-c search_path={schema}", "HIVERC": os.devnull}


class Client(Engine):
    COMMAND: tuple[str, ...]

    def __init__(self, definitions: str, query: str, bytes_read: int) -> None:
        schema = new_schema(f"CREATE EXTENSION IF NOT EXISTS hive_fdw; {definitions}")
        self._environment = environment(schema)
        self._query = query
        self._bytes_read = bytes_read
        self.version = server_version()

    def run(self) -> tuple[float, Rows]:
        seconds, done = timed(
            lambda: subprocess.run(
                [*self.COMMAND, self._query],
                env=self._environment,
                capture_output=True,
                text=True,
                check=False,
            )
        )
        if done.returncode != 0:
            raise ChildProcessError(done.stderr)
        return seconds, [tuple(map(_value, row.split("\t"))) for row in done.stdout.splitlines()]

    def counters(self) -> dict[str, int]:
        return {"Bytes Read": self._bytes_read}

    def close(self) -> None:
        """No process outlives a run."""


class Hiveql(Client):
    COMMAND = ("hiveql", "-S", "-e")


class Psql(Client):
    COMMAND = ("psql", "-XAt", "-F", "\t", "-P", "null=NULL", "-c")


def _value(text: str) -> float | str:
    """The clients spell numbers differently."""
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d+)?", text) else text
