"""Numbers that may stand for something else: −9999 for a missing value, 2022.4 for a quarter."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

import numpy as np
from flint import fmpq

from exactfit.data.cells import MISSING, is_number, read_number, unmarked
from exactfit.data.column_reader import Cells, LongText, spread_rows
from exactfit.data.dates.codes import DAY_HEADER, FIRST_YEAR, are_days_and_months, look_like_dates
from exactfit.data.options import ReadOptions
from exactfit.data.origin import Origin
from exactfit.errors import DataError, ExactFitError
from exactfit.i18n import _
from exactfit.numbers.columns import Array, Column, Scaled, nearest_float

# Runs of nines, and the fill values of loggers, well logs, integer rasters and NetCDF.
_CODE = re.compile(
    r"-?99+(?:\.9+)?|-9\.9+|-?999+[78]|-(?:888+|777+|[67]999)|-999\.25|-?(?:3276[78]|214748364[78])"
    r"|65535|4294967295|-?(?:1|9\.9\d*|3\.40\d*)e\+[23]\d|-?9\.2233720368\d*e\+18"
)
_LONG = 30  # rows; so many show the whole spread of a column
_NEIGHBOURS = 4000  # rows looked at for a value beside a code


def without_marks(cells: Cells, options: ReadOptions) -> Cells:
    """Without the words that --missing and --flag name."""
    words = {mark for mark in options.missing if mark not in MISSING and not is_number(mark)}
    if isinstance(cells, np.ndarray) or not (words or options.flag):
        return cells
    if isinstance(cells, LongText) and not options.flag:
        return cells.blanked(words)
    return [unmarked(cell, options) for cell in cells]


def marked_rows(column: Column, options: ReadOptions) -> list[int]:
    """The rows that hold a number which --missing names."""
    rows: list[int] = []
    for mark in options.missing:
        if mark.isalpha():
            continue
        try:
            code = read_number(mark, decimal=options.decimal)
        except ExactFitError:
            continue
        if not isinstance(code, fmpq):
            continue
        codes = [code]
        if options.floats == "binary" and abs(nearest_float(code)) < np.finfo(np.float32).max.item():
            codes += [fmpq(*kind(nearest_float(code)).as_integer_ratio()) for kind in (np.float32, float)]
        near = np.isclose(column.floats(), nearest_float(code), rtol=1e-6, atol=0)
        rows += [row for row in np.flatnonzero(near).tolist() if column[row] in codes]
    return rows


def refuse_codes(
    column: Column,
    beside: Iterable[Column],
    rows: Array | None,
    header: str,
    options: ReadOptions,
    origin: Origin,
) -> None:
    """`rows` are the column's places in the table, if some of the table's rows are left out."""
    low, high = _ends(column)
    code, known = None, {*options.missing, _printed(low), _printed(high)}
    if not options.keeps_codes and any(_may_be_stray(end, column, known) for end in (low, high)):
        code = _stray_code(column.floats(), list(beside), known)
    if code is not None:
        found = code
        problem = _(
            "{code} lies far outside its column, and may stand for a missing value; leave such rows"
            " out with {@missing=code}, or fit them with {@missing=none}",
            code=_printed(code),
        )
    elif (
        options.dates != "none"
        and FIRST_YEAR <= low <= high < 1e14
        and look_like_dates(_sample(column), header)
    ):
        found = low
        problem = _(
            "{cell} and the rest of its column look like dates or times, which are not evenly spaced as "
            "numbers; write them as 2022Q4, 2022-12 or 10:56:00, or fit the numbers with {@dates=none}",
            cell=_printed(low),
        )
    elif options.dates != "none" and DAY_HEADER.fullmatch(header) and are_days_and_months(_sample(column)):
        found = low
        problem = _(
            "{cell} and the rest of its column look like days and months; add the year, as in 28.01.2024, "
            "or fit the numbers with {@dates=none}",
            cell=_printed(low),
        )
    else:
        return
    row = int(np.isclose(column.floats(), found, rtol=1e-14).argmax())
    raise origin.cell_error(row if rows is None else int(rows[row]), header, DataError(problem))


def _ends(column: Column) -> tuple[float, float]:
    if isinstance(column, Scaled) and len(column.factors) == 1:  # spares a long column a copy
        values = column.factors[0].values
        low, high = (
            nearest_float(fmpq(int(end), column.denominator)) for end in (values.min(), values.max())
        )
        return low, high
    values = column.floats()
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


def _printed(value: float) -> str:
    return f"{value:.15g}"


def _is_code(value: float, known: Collection[str] = ()) -> bool:
    """Surveys count down from their nines, so 98 is a code where 99 is `known`."""
    text = _printed(value)
    nines = f"{text[:-1]}9" if text.endswith(("97", "98")) else text
    return bool(_CODE.fullmatch(nines if nines in known else text))


def _may_be_stray(end: float, column: Column, known: Collection[str]) -> bool:
    """A code with a plain value right beside it is not, and a sample spares a long column the search."""
    if not _is_code(end, known):
        return False
    sample = column.take(np.arange(0, len(column), len(column) // _NEIGHBOURS + 1)).floats()
    return all(_is_code(value, known) for value in np.unique(sample[np.isclose(sample, end, rtol=0.01)]))


def _stray_code(values: Array, beside: list[Column], known: Collection[str]) -> float | None:
    """A code at either end of the column that the other values come nowhere near."""
    plain, codes = np.isfinite(values), []
    while len(rest := values[plain]) and (
        ends := [float(end) for end in (rest.min(), rest.max()) if _is_code(end, known)]
    ):
        codes.append(ends[0])
        plain &= values != ends[0]
    for code in codes:
        stray, others = len(rest) > 1 and _is_far(code, rest), (other.floats() for other in beside)
        if stray and not any(_leads_to(code, rest, other[plain], other[values == code]) for other in others):
            return code
    return None


def _leads_to(code: float, rest: Array, other: Array, in_its_rows: Array) -> bool:
    """Whether another column lies far out in the code's rows too, and their line goes halfway to it."""
    with np.errstate(all="ignore"):
        centred, offsets = other - other.mean(), in_its_rows - other.mean()
        reached = offsets * (centred @ rest) / (centred @ centred) / (code - rest.mean())
        borne_out = (np.abs(offsets) > 2 * np.ptp(other)) & (reached > 0.5)
    return bool(borne_out.all()) and not any(map(_is_code, in_its_rows))


def _is_far(code: float, rest: Array) -> bool:
    low, high = float(rest.min()), float(rest.max())
    spread, long = high - low, len(rest) >= _LONG
    if code <= -99.9:  # unlike −99 and −9.9, seldom a measurement
        return code < 2 * low
    if code >= 999.9 and code > 5 * max(high, -low):
        return True
    if code > 0:  # 99 and 999 are also prices and counts, so they must be farther off
        return spread > 0 and code > 2 * high and code - high > spread * (1 if long else 10)
    if low >= 0 and code == -99:  # the only negative number, unless even steps lead to it
        return bool(np.ptp(np.diff(np.unique(rest), prepend=code)) > (low - code) / 10 or not spread)
    if low >= 0:
        return low - code > min(2 * spread, 3 * spread / (len(rest) - 1))
    return code < 2 * low and low - code > spread * (0.5 if long else 2)


def _sample(column: Column) -> Array:
    return np.unique(column.take(spread_rows(len(column))).floats())
