"""What the cross-check found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from exactfit.i18n import localised


def all_hold(*outcomes: bool | None) -> bool | None:
    return False if False in outcomes else None if None in outcomes else True


@dataclass(frozen=True)
class Finding:
    """`ok` is None where a path cannot judge the fit, as floating point never can."""

    name: str
    ok: bool | None
    text: str
    digits: int | None = None  # how many agree with the exact coefficients, at the worst of them
    brief: str = ""  # `text` in a few words


@dataclass(frozen=True)
class Check:
    proofs: tuple[Finding, ...]  # exact tests of the solution
    high_precision: Finding | None = None
    floats: tuple[Finding, ...] = ()
    condition: str | None = None  # of the design matrix; a floating-point estimate
    brief: str | None = None  # the judging paths in one line, for a check that passed

    @property
    def judging(self) -> list[Finding]:
        """The paths that can fail the fit."""
        return [*self.proofs, self.high_precision] if self.high_precision else list(self.proofs)

    @property
    def findings(self) -> list[Finding]:
        return [*self.judging, *self.floats]

    @property
    def ok(self) -> bool | None:
        """None where nothing failed, but a path that should judge the fit could not."""
        return all_hold(*(finding.ok for finding in self.judging))

    def to_dict(self) -> dict[str, Any]:
        findings = {
            each.name: {"ok": each.ok, "text": str(localised(each.text)), "digits": each.digits}
            for each in self.findings
        }
        return {"ok": self.ok, **findings, "condition_number_float": self.condition}

    def __repr__(self) -> str:
        return "\n".join(localised(finding.text) for finding in self.findings)
