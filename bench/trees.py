"""Data sets of very many files, whose number follows the benchmark's size."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import records
from datasets import DEFAULT_MEGABYTES, SALES, Dataset
from layout import Codec, Tree


@dataclass(frozen=True)
class Forest(Dataset):
    layout: Tree
    # For each level of directories, how many directories or files one of them holds.
    fan_outs: tuple[int, ...] = ()

    def tenth(self) -> "Forest":
        name = f"{self.layout.name}_tenth"
        layout = replace(self.layout, name=name, files=self.layout.files // 10)
        return replace(self, layout=layout, share=self.share / 10)

    def _paths(self, data: Path, megabytes: int) -> list[Path]:
        count = max(self.layout.files * megabytes // DEFAULT_MEGABYTES, 2)
        return [self._path(data, number) for number in range(count)]

    def _path(self, data: Path, number: int) -> Path:
        digits: list[int] = []
        for fan_out in reversed(self.fan_outs):
            number, digit = divmod(number, fan_out)
            digits.insert(0, digit)
        *directories, file = number, *digits
        names = (f"{level}{n}" for level, n in zip(self.layout.levels, directories, strict=True))
        return self.layout.directory(data).joinpath(*names, f"part-{file}{self.layout.suffix()}")

    def _write(self, path: Path, pieces: Iterator[bytes]) -> None:
        """A process for each file would take minutes."""
        text = b"".join(pieces)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text, 6) if self.layout.codec else text)


def _sales(
    name: str, files: int, levels: dict[str, int], share: float, codec: Codec | None = None
) -> Forest:
    layout = Tree(f"tree_{name}", SALES.layout.columns, codec=codec, files=files, levels=(*levels,))
    return Forest(layout, records.sales, share, fan_outs=(*levels.values(),))


FLAT = _sales("flat", 100_000, {}, 0.25)
BATCHES_GZIP = _sales("batches_gzip", 10_000, {"batch-": 100}, 0.025, "gzip")
BY_STORE = _sales("by_store", 10_000, {"store=": 1}, 0.1)
BY_THREE_KEYS = _sales("by_three_keys", 10_000, {"chain=": 10, "region=": 10, "store=": 1}, 0.1)
BY_FEWER_STORES = _sales("by_fewer_stores", 2000, {"store=": 1}, 0.01)
