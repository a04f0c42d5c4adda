"""hive_fdw at work on the files of a table, rather than on their rows."""

import os
from contextlib import closing
from pathlib import Path

from case import Upkeep
from engine import Engine, Rows
from engine_postgres import HiveFdw, definition
from engine_write import Output, give_to_server
from layout import Layout


class Keeper(Engine):
    """Each run has a table and a session of its own."""

    def __init__(self, layout: Layout, data: Path, task: Upkeep) -> None:
        self._layout = layout
        self._data = data
        self._task = task
        self._paths = layout.paths(data)

    def _link_files(self, root: Path) -> None:
        """Nothing changes a file in place, so a link is as good as a copy."""
        for path in self._paths:
            link = root / path.relative_to(self._data)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.hardlink_to(path)
        for directory, _, _ in root.walk():
            give_to_server(directory)

    def run(self) -> tuple[float, Rows | None]:
        with closing(Output(self._layout, self._data)) as output:
            self._link_files(output.root)
            sql, check, setup = (
                text.replace("{n}", str(len(self._paths))).replace(
                    "{directory}", str(output.directory)
                )
                for text in (self._task.sql, self._task.check, self._task.setup)
            )
            table = definition("t", self._layout, output.root, {})
            with closing(HiveFdw(table, sql)) as session:
                session.execute(f"LOAD 'hive_fdw'; {setup}")
                os.sync()
                seconds, _ = session.run()
                return seconds, session.execute(check)

    def close(self) -> None:
        """Nothing outlives a run."""
