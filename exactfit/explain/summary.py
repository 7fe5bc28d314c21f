"""The one screen that `exactfit fit` prints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sympy

from exactfit.check.report import Check
from exactfit.explain import formulas as f
from exactfit.explain import remarks, tables
from exactfit.explain.display import DIGITS, shown
from exactfit.explain.equation import decimal_equation, exact_equation, model_equation, system_opening
from exactfit.explain.estimators import account_of
from exactfit.explain.given import figure_list
from exactfit.explain.signs import sign_of, stated
from exactfit.explain.steps import Block, Chains, Content, Paragraph, Step, Table, chain, elided, paragraph
from exactfit.i18n import Message, _, joined, ngettext
from exactfit.stats import Statistics
from exactfit.stats.catalogue import Named, Reference, refer
from exactfit.stats.selection import (
    affords_residuals,
    error_name,
    has_original_scale,
    landmarks,
)

_MOST_PROJECTED_ROWS = 20


def summary(
    stats: Statistics,
    check: Check | None,
    digits: int = DIGITS,
    asked: Mapping[str, Reference] = {},
    extra_tables: Sequence[str] = (),
) -> list[Step]:
    system = stats.problem.is_system
    has_tests = stats["s2"].defined and not stats["s2"].from_symbols and not system
    parts = {
        "problem": _problem(stats),
        "answer": [*([] if system else _equations(stats, digits)), *_answer(stats, digits, has_tests)],
        "method": account_of(stats).blocks(digits),
        "statistics": _projection(stats, digits) if system else _statistics(stats, digits, has_tests),
        "asked": [_asked(stats, each, digits) for each in asked.values()],
    }
    steps = [Step(kind, "", blocks) for kind, blocks in parts.items() if blocks]
    once = (kind for place, kind in enumerate(extra_tables) if kind not in extra_tables[:place])
    steps += [tables.table_step(stats, kind, digits) for kind in once]
    if check:
        steps.append(Step("check", "", list(map(Paragraph, remarks.check_remarks(check, brief=True)))))
    return steps


def _problem(stats: Statistics) -> list[Block]:
    problem, model, n = stats.problem, stats.model, stats.source.n or 0
    parameters = joined(model.parameters)
    if problem.is_system:
        opening = system_opening(stats)
    elif problem.over:
        interval = chain(
            f.ordered(problem.over.low), "≤", problem.over.variable, "≤", f.ordered(problem.over.high)
        )
        opening = _(
            "{model} on {interval}. Parameters: {parameters}.",
            model=model_equation(stats),
            interval=interval,
            parameters=parameters,
        )
    elif problem.given:
        opening = _(
            "{model} from given figures. Parameters: {parameters}.",
            model=model_equation(stats),
            parameters=parameters,
        )
    else:
        columns = joined(
            sympy.Symbol(name)
            if name == column
            else _("{name} (the column {column})", name=sympy.Symbol(name), column=column)
            for name, column in model.variables.items()
        )
        count = stats.source.listed.n if stats.source.listed else n
        opening = _(
            "{model} on {rows}. Data: {columns}. Parameters: {parameters}.",
            model=model_equation(stats),
            rows=ngettext("{n} row with a count", "{n} rows with counts", count)
            if problem.counts
            else ngettext("{n} row", "{n} rows", count),
            columns=columns,
            parameters=parameters,
        )
    notes = [*stats.estimate.notes, *remarks.weight_remarks(stats)]
    if problem.counts:
        notes.append(_("Observations in all: {count}.", count=stated(stats, "n")))
    data = [figure_list(problem.given)] if problem.given else tables.data_preview(stats)
    return [Paragraph(opening), *data, *map(Paragraph, notes)]


def _equations(stats: Statistics, digits: int) -> list[Block]:
    exact, decimal = exact_equation(stats), decimal_equation(stats, digits)
    # Fractions put into a nonlinear formula read badly, and the table has them.
    needless = decimal is not None and (decimal.relations == ("=",) or stats.scale.change != "none")
    return [equation for equation in (None if needless else exact, decimal) if equation]


def _answer(stats: Statistics, digits: int, has_tests: bool) -> list[Block]:
    estimate = stats.estimate
    blocks: list[Block] = list(map(Paragraph, remarks.scale_remarks(stats)))
    if any(value.defined for value in estimate.coefficients.values()):
        blocks.append(tables.coefficient_table(stats, digits, has_tests))
        blocks += tables.coefficient_footnotes(stats) if has_tests else []
    if estimate.underdetermined and estimate.least_squares:  # the whole family follows
        return blocks
    missing = [name for name, value in estimate.params.items() if not value.defined]
    return [*blocks, *(_asked(stats, refer("param", name), digits) for name in missing)]


def _statistics(stats: Statistics, digits: int, has_tests: bool) -> list[Block]:
    in_decimals = ["adj_r2", "s", "f", "p_f"] if has_tests else []
    if affords_residuals(stats) and not stats["rss"].from_symbols:
        in_decimals.append(error_name(stats))
        if has_original_scale(stats):
            in_decimals += ["rss_original", "r2_original"]
    main = ["rss", "r2"] if stats.estimate.least_squares else [stats.estimate.minimised]
    lines = [
        [stated(stats, name, digits, exact) for name in names if stats[name].defined]
        for names, exact in ((main, True), (in_decimals, False))
    ]
    lines.append(
        [stated(stats, name, digits) for name in landmarks(stats) if name != "zero" or stats["pole"].defined]
    )
    missing: dict[str | None, list[str]] = {}
    expected = [] if stats.source.size is None else ["s"]
    for name in [*main, *(in_decimals if has_tests else expected)]:
        if not stats[name].defined and not stats.estimate.no_inference:
            missing.setdefault(stats[name].reason, []).append(name)
    sentences = [_why_missing(stats, names) for names in missing.values()]
    if stats.estimate.least_squares:
        sentences += remarks.convention_remarks(stats)
    sentences += remarks.conclusions(stats) if has_tests else []
    if error_name(stats) in in_decimals:
        sentences += remarks.error_caveats(stats)
    return [*(Chains(line) for line in lines if line), *paragraph(sentences)]


def _projection(stats: Statistics, digits: int) -> list[Block]:
    rows = elided(range(1, (stats.source.n or 0) + 1), _MOST_PROJECTED_ROWS, 0)
    keys = ("observed", "fitted", "residual")
    body: list[Sequence[Content]] = [
        [row, *(shown(stats[key, row], digits) for key in keys)] if row else [f.DOTS] * 4 for row in rows
    ]
    table = Table([_("equation"), _("right side"), _("projection"), _("residual vector")], body)
    return [table, stated(stats, "rss", digits)]


def _why_missing(stats: Statistics, names: Sequence[Named]) -> Message:
    """For statistics that have no value, for one and the same reason."""
    value, signs = stats[names[0]], joined(sign_of(stats, name) for name in names)
    word = _("undecided") if value.undecided else _("undefined")
    return _("{name}: {word}, because {reason}.", name=signs, word=word, reason=value.reason)


def _asked(stats: Statistics, name: Reference, digits: int) -> Block:
    if not stats[name].defined:
        return Paragraph(_why_missing(stats, [name]))
    statement = remarks.labelled(stated(stats, name, digits), name)
    if notes := remarks.asked_remarks(stats, name):
        return Paragraph(joined([statement, joined(notes, " ")], ". "))
    return Paragraph(statement)
