from fractions import Fraction

import pytest

from exactfit.data import ReadOptions, load


@pytest.fixture(scope="session")
def fractions():
    """fractions(dataset) is its columns as lists of Fraction."""
    return lambda dataset: [
        [Fraction(int(cell.p), int(cell.q)) for cell in column.cells()] for column in dataset.columns.values()
    ]


@pytest.fixture
def saved(tmp_path):
    """saved(text or bytes, **options) is the table that a file with this content gives."""

    def table(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, ReadOptions(**options))

    return table
