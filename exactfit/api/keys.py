"""verify_key, and what it returns."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from exactfit.api.verdicts import ClaimVerdict, Report, Verdicts
from exactfit.errors import ExactFitError
from exactfit.explain.display import DIGITS
from exactfit.explain.records import JSON_DIGITS
from exactfit.explain.verdicts import sheets
from exactfit.i18n import _
from exactfit.numbers.digits import checked_digits
from exactfit.options import checked, in_language
from exactfit.progress import listener, tracked
from exactfit.render import Document
from exactfit.stats.statistics import statistics_for
from exactfit.verify.judging import judge_claims
from exactfit.verify.keys import JudgedProblem, KeyEntry, read_key


@dataclass(frozen=True)
class KeyProblem:
    id: str
    ok: bool
    verdicts: Verdicts | None
    error: str | None  # why the problem could not be checked

    @property
    def claims(self) -> list[ClaimVerdict]:
        return [] if self.verdicts is None else self.verdicts.claims


class KeyVerdicts(Report):
    """The verdicts on an answer key. Its document is the errata sheet."""

    def __init__(self, title: str | None, judged: Sequence[JudgedProblem], inputs: Iterable[Any]) -> None:
        super().__init__(inputs)
        self._title, self._judged = title, judged
        self.problems = [
            KeyProblem(
                each.id,
                each.ok,
                Verdicts(each.judgement, self.inputs) if each.judgement else None,
                str(each.error) if each.error else None,
            )
            for each in judged
        ]

    @property
    def ok(self) -> bool:
        return all(problem.ok for problem in self.problems)

    @property
    def count(self) -> str:
        """The closing count of problems and figures."""
        with in_language(self.lang):
            return str(sheets.key_tally(self._judged))

    @checked
    def to_dict(self, digits: int = JSON_DIGITS, *, exact: bool = False) -> dict[str, Any]:
        """What --json prints."""

        def record(problem: KeyProblem) -> dict[str, Any]:
            if problem.verdicts is None:
                return {"id": problem.id, "ok": False, "claims": [], "unread": [], "error": problem.error}
            return {"id": problem.id, **problem.verdicts.to_dict(digits, exact=exact)}

        return {"ok": self.ok, "problems": list(map(record, self.problems))}

    @checked
    def document(self, digits: int = DIGITS) -> Document:
        steps = sheets.errata_steps(self._judged, checked_digits(digits))
        return Document(sheets.errata_title(self._title), steps, inputs=self.inputs)


def _judge(entry: KeyEntry, causes: bool) -> JudgedProblem:
    source = str(entry.fields.get("source", "")) or None
    silenced = listener.set(None)  # the bar counts problems, not the steps of each
    try:
        request, answer = entry.request(), entry.answer
        return JudgedProblem(entry.id, source, judge_claims(statistics_for(request), answer, causes))
    except ExactFitError as error:
        return JudgedProblem(entry.id, source, error=error)
    finally:
        listener.reset(silenced)


@checked
def verify_key(path: str | os.PathLike[str], *, lang: str | None = None, causes: bool = True) -> KeyVerdicts:
    """Judge every problem of an answer key in TOML. See docs/verifying.md."""
    title, entries = read_key(path)
    judged = [_judge(entry, causes) for entry in tracked(entries, _("Verifying"))]
    return KeyVerdicts(title, judged, [path, *(entry.file for entry in entries if entry.file)])
