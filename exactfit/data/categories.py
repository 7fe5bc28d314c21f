"""A column of text, kept as its distinct labels and a code for each row."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from exactfit.data.cells import is_missing
from exactfit.data.column_reader import LongText
from exactfit.numbers.columns import Array


@dataclass(frozen=True, eq=False)
class Labels(Sequence[str]):
    distinct: Sequence[str]  # some may be in no row
    codes: Array

    @staticmethod
    def of(cells: Iterable[object]) -> Labels:
        if isinstance(cells, Labels):
            return cells
        if isinstance(cells, LongText):
            distinct, rows = cells.distinct()
            return Labels.of(distinct).take(rows)
        texts = [cell if isinstance(cell, str) else "" if is_missing(cell) else str(cell) for cell in cells]
        places: dict[str, int] = {}
        code = {
            text: places.setdefault(unicodedata.normalize("NFC", text.strip()), len(places))
            for text in dict.fromkeys(texts)
        }
        return Labels(list(places), np.fromiter(map(code.__getitem__, texts), np.int32, len(texts)))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: Any) -> Any:
        return self.distinct[self.codes[row]]

    def __iter__(self) -> Iterator[str]:
        return map(self.distinct.__getitem__, self.codes.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels | list) and list(self) == list(other)

    def take(self, rows: Array) -> Labels:
        return Labels(self.distinct, self.codes[rows])

    def among(self, wanted: Collection[str]) -> Array:
        """For each row, whether its label is one of these."""
        found: Array = np.array([label in wanted for label in self.distinct], bool)[self.codes]
        return found

    @property
    def present(self) -> list[str]:
        return [self.distinct[code] for code in np.flatnonzero(np.bincount(self.codes)).tolist()]
