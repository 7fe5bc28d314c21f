"""The table of the tests of a fit's assumptions, each with its decision."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import sympy

from exactfit.explain.decisions import residual_remarks, worded
from exactfit.explain.display import DIGITS, coarser, decimals
from exactfit.explain.remarks import level
from exactfit.explain.signs import sign_of, stated
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Table, paragraph
from exactfit.i18n import Message, _, filled, joined, later
from exactfit.stats import Statistics
from exactfit.stats.argument_kinds import DataFormula, Split
from exactfit.stats.autocorrelation import AUTOCORRELATION, BREUSCH_GODFREY, TURNING_POINTS
from exactfit.stats.catalogue import Reference, Trait, refer
from exactfit.stats.durbin_watson import DURBIN_WATSON
from exactfit.stats.heteroscedasticity import BREUSCH_PAGAN, GOLDFELD_QUANDT, SPEARMAN, WHITE
from exactfit.stats.hypotheses import Test, related
from exactfit.stats.normality import JARQUE_BERA, RANGE_RATIO
from exactfit.stats.propagation import of_parameters
from exactfit.stats.specification import LACK_OF_FIT, RESET

_TEST_DIGITS = 4
_OF_VARIANCE = (BREUSCH_PAGAN, WHITE, GOLDFELD_QUANDT, SPEARMAN)
_OF_ORDER = (DURBIN_WATSON, BREUSCH_GODFREY, AUTOCORRELATION, TURNING_POINTS)


def _variables(stats: Statistics) -> list[DataFormula]:
    """The regressors that put the rows in an order, which a dummy does not."""
    rows = stats.source.listed
    if rows is None:
        return []
    symbols = (symbol for symbol in map(sympy.Symbol, stats.model.regressors) if not rows.has_symbols(symbol))
    return [DataFormula(symbol, symbol) for symbol in symbols if len(set(rows.forms(symbol))) > 2]


class Diagnostic(NamedTuple):
    title: Message  # {name} stands for the arguments
    test: Test
    arguments: Callable[[Statistics], Sequence[tuple[Any, ...]]] = lambda stats: [()]  # of each of its rows


DIAGNOSTICS = [
    Diagnostic(_("RESET"), RESET),
    Diagnostic(_("Lack of fit"), LACK_OF_FIT),
    Diagnostic(_("Breusch–Pagan"), BREUSCH_PAGAN),
    Diagnostic(_("White"), WHITE),
    Diagnostic(
        later("Goldfeld–Quandt ({name})"),
        GOLDFELD_QUANDT,
        lambda stats: [(Split(x),) for x in _variables(stats)],
    ),
    Diagnostic(later("Spearman ({name})"), SPEARMAN, lambda stats: [(x,) for x in _variables(stats)]),
    Diagnostic(_("Durbin–Watson"), DURBIN_WATSON),
    Diagnostic(later("Breusch–Godfrey ({name})"), BREUSCH_GODFREY, lambda stats: [(1,)]),
    Diagnostic(later("Autocorrelation ({name})"), AUTOCORRELATION, lambda stats: [(1,)]),
    Diagnostic(_("Turning points"), TURNING_POINTS),
    Diagnostic(_("Jarque–Bera"), JARQUE_BERA),
    Diagnostic(_("R/S"), RANGE_RATIO),
]


_LEFT_OUT = later("{tests}: left out ({reason}).")
_NO_DECISION = later("{tests}: no decision ({reason}).")
_NO_P = later("{tests}: no p-value ({reason}).")

Case = tuple[Diagnostic, Reference]  # with the statistic of one row


def _cases(stats: Statistics) -> list[Case]:
    return [
        (entry, refer(entry.test.statistic, *arguments))
        for entry in DIAGNOSTICS
        if not (stats.problem.counts and entry.test in _OF_ORDER)  # a row's copies would pass for a run
        for arguments in entry.arguments(stats)
    ]


def _figures(test: Test, name: Reference) -> list[Reference]:
    """The statistic, its bounds, and its p-value."""
    return [name, *test.bounds_for(*name.arguments), related(test.p, name.arguments)]


def _robust_errors(stats: Statistics, cases: Sequence[Case]) -> list[Reference]:
    """They follow a rejection of constant variance."""
    if not any(
        entry.test in _OF_VARIANCE and entry.test.rejects(stats, *name.arguments) for entry, name in cases
    ):
        return []
    errors = (of_parameters(stats, refer("se_hc1", name)) for name in stats.estimate.params)
    return [error for error in errors if stats[error].defined]


def table_statistics(stats: Statistics) -> list[Reference]:
    cases = _cases(stats)
    figures = (figure for entry, name in cases for figure in _figures(entry.test, name))
    return [*figures, *_robust_errors(stats, cases)]


def _title(stats: Statistics, entry: Diagnostic, name: Reference) -> Message:
    return worded(stats, entry.title, name, partial(sign_of, stats))


def _row(stats: Statistics, entry: Diagnostic, name: Reference, digits: int) -> list[Content]:
    value, *bounds, p = (
        decimals(stats[figure], digits) if stats[figure].defined else "—"
        for figure in _figures(entry.test, name)
    )
    # Of many bounds, the two that are nearest to the value's zone.
    start = max(0, min((entry.test.zone(stats, *name.arguments) or 0) - 1, len(bounds) - 2))
    bounds = [bound for bound in bounds[start : start + 2] if bound != "—"] or ["—"]
    decision = entry.test.decision(stats, *name.arguments)
    clause = worded(stats, decision.clause, name, partial(sign_of, stats)) if decision else "—"
    return [_title(stats, entry, name), value, joined(bounds, "; ") if bounds[1:] else bounds[0], p, clause]


def _gaps(stats: Statistics, cases: Sequence[Case]) -> list[Message]:
    """Why a test has no row, no decision or no p-value: one sentence for each reason."""
    titles: dict[tuple[Message, str | None], list[Message]] = {}
    for entry, name in cases:
        figures = _figures(entry.test, name)
        if missing := next((figure for figure in figures if not stats[figure].defined), None):
            gap = _LEFT_OUT if missing == name else _NO_P if missing == figures[-1] else _NO_DECISION
            titles.setdefault((gap, stats[missing].reason), []).append(_title(stats, entry, name))
    return [filled(gap, tests=joined(tests), reason=reason) for (gap, reason), tests in titles.items()]


def table_blocks(stats: Statistics, digits: int = DIGITS) -> list[Block]:
    few, cases = coarser(digits, min(digits, _TEST_DIGITS)), _cases(stats)
    rows = [_row(stats, entry, name, few) for entry, name in cases if stats[name].defined]
    if not rows:
        return paragraph(_gaps(stats, cases))
    header = [
        _("test"),
        _("value"),
        _("table value"),
        sympy.Symbol("p"),
        _("decision at {level}", level=level(stats)),
    ]
    caveat = _(
        "Most of these tests are approximate in a small sample. "
        "Those of autocorrelation take the rows in the order given."
    )
    if stats.problem.counts:
        caveat = _(
            "Most of these tests are approximate in a small sample. "
            "Those of autocorrelation are left out, since counts do not keep the order of the observations."
        )
    blocks = [Table(header, rows), *paragraph([*residual_remarks(stats), caveat, *_gaps(stats, cases)])]
    if errors := _robust_errors(stats, cases):
        blocks.append(Paragraph(_("Constant variance is rejected, so use the robust standard errors:")))
        blocks.append(Chains([stated(stats, error, few, exact=False) for error in errors]))
        if curved := [sign_of(stats, error) for error in errors if error.has(Trait.APPROXIMATE)]:
            blocks.append(Paragraph(_("Approximate, by the delta method: {names}.", names=joined(curved))))
    return blocks
