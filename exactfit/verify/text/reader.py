"""From the statements of a text to claims, and to the figures that cannot be placed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise

from exactfit.errors import ExactFitError, LimitError, ModelError
from exactfit.i18n import _
from exactfit.problem.dates import MIRRORED
from exactfit.stats import Statistics
from exactfit.stats.catalogue import CATALOGUE, Trait
from exactfit.syntax import Vocabulary
from exactfit.syntax.nodes import Span
from exactfit.syntax.numerals import numeral_readings
from exactfit.verify.arrangements import printed_equation
from exactfit.verify.claim import Claim, Unread
from exactfit.verify.naming import claim_named, is_right
from exactfit.verify.text import wording
from exactfit.verify.text.context import errors_below, letters_in, remark_on_parameter
from exactfit.verify.text.groups import interval_claims, listed_claims
from exactfit.verify.text.leftovers import Leftovers, level_at, other_level
from exactfit.verify.text.notation import FAULT, plain_notation
from exactfit.verify.text.points import point_text, points_of, setting_in, subject_at, variable_called
from exactfit.verify.text.shapes import SIGN_BETWEEN_TERMS, has_figure, is_curve, is_working
from exactfit.verify.text.statements import WEAK_SIGNS, Phrase, Statement, statements
from exactfit.verify.text.subjects import Subject, subject_of, table_value_for
from exactfit.verify.text.terms import WORD, Scanner
from exactfit.verify.text.units import ending_of, with_printed
from exactfit.verify.text.vectors import entries_of
from exactfit.verify.text.working import faults_in

_AT_POINT = {
    key for key, entries in CATALOGUE.items() for each in entries if each.takes in ("point", "measurement")
}
_RECENT = 10  # claims that a bare figure may repeat
_NEAR = 100  # characters on each side of a figure that may say what it is
_TRANSFORM = re.compile(r"(?:ln|lg|log\w*|sqrt)\b|1/|√")


class Reader:
    def __init__(self, stats: Statistics, typed: str, tabled: Sequence[str] = ()) -> None:
        """`tabled` are the figures that have been read from its tables."""
        self._stats, self._tabled = stats, tabled
        self._text, self._faults = plain_notation(typed)
        self._is_alone = False  # one statement is all of the text
        self._scanner = Scanner(stats, self._text)
        self._claims: list[tuple[Span, Claim]] = []
        self._unread: list[Unread] = []
        self._taken: list[Span] = []
        self._settings: dict[str, str] = {}  # that hold at the statement being read
        self._offered: list[tuple[str, Span]] = []  # settings with no word such as "at", by their values
        self._used: set[str] = set()  # the values of settings that held at a claim
        self._letters: dict[str, str] = {}  # the parameters that the text has named otherwise
        self._until = 0  # the end of a list of figures that has been read

    def read(self) -> tuple[list[Claim], list[Unread]]:
        found = list(statements(self._text, self._scanner.segments()))
        self._is_alone = len(found) == 1 and not found[0].words and not self._tabled
        for statement, settings in zip(found, points_of(self._stats, found), strict=True):
            if statement.terms[-1].end > self._until:
                self._settings = settings
                self._attempt(statement)
        self._taken += [span for value, span in self._offered if value in self._used]
        self._refuse_other_levels()
        nameless = ModelError(_("No name that is known stands before it."))
        leftovers = Leftovers(self._stats, self._text, self._taken, self._tabled)
        self._unread += [Unread(span, nameless) for span in leftovers.unplaced()]
        as_typed = cache(self._text.as_typed)  # the entries of a long vector share one span
        claims = [claim.placed(as_typed(span)) for span, claim in self._claims]
        return claims, [self._placed(each) for each in sorted(self._unread, key=lambda each: each.span)]

    def _placed(self, unread: Unread) -> Unread:
        fault = self._text.find(FAULT, *unread.span)
        error = self._faults.get(self._text.places[fault][0], unread.error) if fault >= 0 else unread.error
        return Unread(self._text.as_typed(unread.span), error)

    def _attempt(self, statement: Statement) -> None:
        try:
            self._statement(statement)
        except ExactFitError as error:
            start, end = statement.span
            is_weak = statement.signs in ([], ["of"], [":"]) or (
                statement.in_words and statement.signs in (["<"], [">"])
            )
            if (
                not is_weak
                or (statement.unfinished and not statement.in_words)
                or isinstance(error, LimitError)
            ):
                self._unread.append(Unread((start, end), error))
                self._taken.append((start, end))

    def _take(self, start: int, end: int, claims: list[Claim]) -> None:
        self._claims += [((start, end), claim) for claim in claims]
        self._taken.append((start, end))
        if any(claim.key in _AT_POINT for claim in claims):
            self._used.update(self._settings.values())
        self._until = max(self._until, end)

    def _refuse_other_levels(self) -> None:
        """A table value for 1% is not wrong because the fit was asked for 5%."""
        stats = self._stats
        if not (error := other_level(stats, self._text)):
            return
        kept = []
        for span, claim in self._claims:
            of_level = claim.quantity.has(Trait.FROM_TABLE) or re.search("_crit|_low|_high|margin", claim.key)
            if not of_level or is_right(stats, claim):
                kept.append((span, claim))
            elif not self._unread or self._unread[-1].span != span:
                self._unread.append(Unread(span, error))
        self._claims = kept

    def _statement(self, statement: Statement) -> None:
        stats, terms, signs = self._stats, statement.terms, statement.signs
        before = self._text[max(terms[0].start - _NEAR, 0) : terms[0].start].rstrip()
        is_arithmetic = not any(re.search(WORD, each.text) for each in terms[1:])
        if len(signs) > 1 and signs[0] in WEAK_SIGNS and not is_arithmetic:  # “Answer: 2x − y + 3 = 0”
            words = [*statement.words, terms[0]]
            return self._statement(
                replace(statement, words=words, terms=terms[1:], signs=signs[1:], in_words=False)
            )
        if len(terms) > 2 and terms[0].text in ("α", "alpha") and wording.CONDITION.search(statement.lead):
            return self._condition(statement)
        if (parts := statement.interrupted(self._text)) and not variable_called(stats, terms[0].text):
            self._attempt(parts[0])
            return self._statement(parts[1])
        if signs and wording.OBSERVED.search(statement.lead) and variable_called(stats, terms[0].text):
            return None  # a cell of the data, or else left over
        if setting := setting_in(stats, statement):
            if self._settings.get(setting.variable) == setting.value:
                return self._condition(statement)
        elif wording.SUPPOSED.search(before) or "≠" in signs:
            return self._take(*statement.span, [])
        if statement.unfinished and not statement.in_words and not terms[-1].is_figure and len(terms) == 1:
            raise ModelError(_("The figure is missing."))
        if not signs:
            return self._lone(statement)
        point = point_text(self._settings)
        if found := interval_claims(stats, statement, point) or listed_claims(stats, statement):
            if found[2] and set(signs) <= {"=", ":", "∈"}:
                self._unread += faults_in(terms[1:-1], terms[-1])
            return self._take(*found)
        if set(signs) & MIRRORED.keys():
            return self._comparison(statement)
        return self._chain(statement)

    def _condition(self, statement: Statement) -> None:
        """x = 6 is no claim, but the sentence may go on: "the forecast for x = 6 is 15.1"."""
        terms, words = statement.terms, statement.words[:-1]
        if not wording.CONDITION.search(statement.lead):  # it is a point only if something is found there
            self._offered.append((terms[-1].text, statement.span))
        elif len(terms) > 2 and words and numeral_readings(terms[1].text):
            self._take(terms[0].start, terms[1].end, [])
            signs = statement.signs[1:]
            self._statement(replace(statement, words=words[:-1], terms=[words[-1], *terms[2:]], signs=signs))
        else:
            self._take(*statement.span, [])

    def _lone(self, statement: Statement) -> None:
        """A curve with no left side, a figure right after its name, or "explains 96% of the variation"."""
        stats, (term,), words = self._stats, statement.terms, statement.words
        if below := errors_below(stats, self._text, self._claims, statement.span):
            return self._take(term.start, *below)
        if (
            is_curve(stats, self._scanner, term.text)
            and has_figure(term.text)
            and (SIGN_BETWEEN_TERMS.search(term.text) or self._is_alone)
        ):
            return self._take(*statement.span, printed_equation(stats, None, term.text))
        before = re.split(r"[.;,]\s|\n", self._text[max(term.start - _NEAR, 0) : term.start])[-1]
        around = (
            before
            + re.split(r"[.;]\s|\n|,\s(?:and|while|а|и)\s", self._text[term.start : term.end + _NEAR])[0]
        )
        is_share = term.text.endswith("%") or wording.PERCENT.match(self._text, term.end)
        if is_share and wording.EXPLAINED.search(around) and wording.VARIATION.search(around):
            if not wording.UNEXPLAINED.search(around) and not level_at(self._text, term.start, term.end - 1):
                self._take(*statement.span, [self._figure(claim_named(stats, "r2"), term)])
        elif (
            self._claims
            and wording.INTERVAL.search(self._text, max(term.start - _NEAR, 0), term.start)
            and entries_of(term.text)
        ):
            name = replace(term, text=self._claims[-1][1].name)  # b = 1.7 ± 0.61, or (1.09, 2.31)
            if found := interval_claims(
                stats, replace(statement, words=[], terms=[name, term], signs=["∈"]), None
            ):
                self._take(*found)
        elif words and (len(words[-1].text) > 3 or words[-1].text == "SE") and term.is_figure:
            self._chain(
                replace(statement, words=words[:-1], terms=[words[-1], term], signs=[""], in_words=True)
            )

    def _comparison(self, statement: Statement) -> None:
        """Each side is a chain of its own. A name against a bare figure is a claim, as p < 0.001 is."""
        terms, signs, stats = statement.terms, statement.signs, self._stats
        if len(terms) == 2 and terms[0].is_figure != terms[1].is_figure:
            name, figure = terms[::-1] if terms[0].is_figure else terms
            if variable_called(stats, name.text) and name.text not in stats.places:
                return self._take(*statement.span, [])
            words = statement.words if name is terms[0] else []
            subject = subject_of(stats, [each.text for each in (*words, name)])
            sign = MIRRORED[signs[0]] if name is terms[1] else signs[0]
            return self._take(*statement.span, [self._figure(subject.claim, figure, sign)])
        if len(terms) == 2 and terms[0].is_figure:  # since 8.88 > 3.182
            for _span, claim in reversed(self._claims[-_RECENT:]):
                if claim.figure.text == terms[0].text:
                    return self._threshold(claim, terms[1])
        cuts = [0, *(at for at, sign in enumerate(signs, 1) if sign in MIRRORED), len(terms)]
        read = len(self._claims)
        for start, end in pairwise(cuts):
            words = statement.words if start == 0 else []
            if end - start > 1:
                self._attempt(
                    replace(statement, words=words, terms=terms[start:end], signs=signs[start : end - 1])
                )
            elif len(self._claims) > read and terms[start].is_figure:
                self._threshold(self._claims[-1][1], terms[start])

    def _threshold(self, claim: Claim, term: Phrase) -> None:
        """The 4.96 of F = 23.6 > 4.96 is a table value; the 0.7 of r = 0.84 > 0.7 is a rule of thumb."""
        if len(re.sub(r"\D", "", term.text).strip("0")) < 3:
            self._take(term.start, term.end, [])
        elif numeral_readings(term.text) and (limit := table_value_for(claim)):
            self._take(term.start, term.end, [self._figure(limit, term)])

    def _figure(self, claim: Claim, term: Phrase, sign: str = "=") -> Claim:
        return with_printed(self._stats, claim, term.text + ending_of(self._stats, self._text, term), sign)

    def _subject(self, statement: Statement) -> Subject:
        first = statement.terms[0]
        if remark := remark_on_parameter(self._text, self._claims, first.text, first.start):
            return Subject(claim_named(self._stats, remark), 0)
        return subject_at(self._stats, statement, self._letters.get(first.text, first.text), self._settings)

    def _chain(self, statement: Statement) -> None:
        """Equal terms: a name and its figure, with any working between them, or the fitted equation."""
        stats, terms = self._stats, statement.terms
        first, last = terms[0], terms[-1]
        is_weak = statement.signs[0] in WEAK_SIGNS
        is_level = (
            is_weak
            or first.text in ("P", "Р")
            or (wording.LEVEL_BEFORE.search(first.text) and first.text != "alpha")
        )
        is_ours = Vocabulary(whole=stats.places).spelling(first.text) in stats.places
        end_of_number = last.start + len(last.text.removesuffix("%"))
        if is_level and not is_ours and level_at(self._text, last.start, end_of_number):
            return None
        if is_weak and last.text.isdigit() and re.compile(rf" {WORD}").match(self._text, last.end):
            return None  # the mean of 3 readings
        if any(known.name == first.text for known in stats.model.constants):
            return self._take(*statement.span, [])
        failure: ExactFitError | None = None
        for name in (statement, *(replace(statement, words=[], terms=[each]) for each in terms[1:-1][:2])):
            try:
                if not (name is statement or name.terms[0].is_figure or len(name.terms[0].text) < 12):
                    continue
                subject = self._subject(name)
                start = (name.words[-subject.words] if subject.words else first).start
                return self._take_chain(start, subject.claim, terms[terms.index(name.terms[0]) + 1 :])
            except ExactFitError as error:
                failure = failure or error
                if name is statement and self._equation(statement):
                    return None
        if numeral_readings(first.text) and not numeral_readings(last.text):  # 4.96 = Fтабл
            with suppress(ExactFitError):
                return self._take(
                    *statement.span, [self._figure(subject_of(stats, [last.text]).claim, terms[-2])]
                )
        if not self._is_working(statement):
            raise failure or ModelError(_("The figure is missing."))
        return None

    def _take_chain(self, start: int, claim: Claim, terms: list[Phrase]) -> None:
        """Both figures of a = −3.946 ≈ −3.9 are claims. Arithmetic before a right figure must give it."""
        *steps, last = terms
        final = self._figure(claim, last)
        is_rescaled = last.text.endswith("%") and claim.quantity.has(Trait.PERCENT)  # Ā = 0.042 = 4.2%
        figures = [each for each in steps if re.fullmatch(r"[-−–]?\d+[.,]\d+", each.text) and not is_rescaled]
        self._take(start, last.end, [*(self._figure(claim, each) for each in figures), final])
        if len(steps) > len(figures) and is_right(self._stats, final):
            self._unread += faults_in([each for each in steps if each not in figures], last)

    def _is_working(self, statement: Statement) -> bool:
        return not self._is_alone and is_working(self._stats, self._scanner, statement)

    def _equation(self, statement: Statement) -> bool:
        """False if the statement is no equation of the curve."""
        stats, model, first, last = self._stats, self._stats.model, statement.terms[0], statement.terms[-1]
        variable = variable_called(stats, first.text)
        ends_in_curve = is_curve(stats, self._scanner, last.text)
        is_flat = variable and variable not in model.regressors and (self._is_alone or not model.regressors)
        is_call = re.match(r"\w+\([^()]*\)$", first.text) and not _TRANSFORM.match(first.text)
        is_side = not variable and not is_call and is_curve(stats, self._scanner, first.text)
        if first.text.strip("`") in stats.places or not (ends_in_curve or is_side or is_flat):
            return False
        has_left = (
            variable
            or is_side
            or _TRANSFORM.match(first.text)
            or re.search(r"[-+−–*/·^]\s*\d|^\d", first.text)
        )
        try:
            claims = printed_equation(stats, first.text.rstrip("'′") if has_left else None, last.text)
        except ExactFitError:
            if self._is_working(statement):
                self._letters = letters_in(stats, last.text) or self._letters
                return True
            if (
                variable
                or (ends_in_curve and last.is_figure)
                or (is_side and SIGN_BETWEEN_TERMS.search(first.text))
            ):
                raise
            return False
        for step in statement.terms[1:-1][-1:]:  # y = 10^0.47·x^2.01 = 2.95·x^2.01
            decimals = re.findall(r"\d[.,]\d", step.text)
            if len(decimals) == len(claims) and is_curve(stats, self._scanner, step.text):
                self._attempt(replace(statement, terms=[first, step], signs=statement.signs[:1]))
        self._take(last.start if statement.in_words and not has_left else first.start, last.end, claims)
        return True
