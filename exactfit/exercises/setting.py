"""exercise, and what it returns."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from exactfit.errors import OutputError
from exactfit.exercises import moodle
from exactfit.exercises.assignment import ExerciseOptions
from exactfit.exercises.drawing import drawn_variants
from exactfit.exercises.plan import planned
from exactfit.exercises.sheets import Sheets
from exactfit.explain.steps import Step
from exactfit.i18n import _, current_language
from exactfit.options import checked, declared, in_language, one_of, refuse_unknown, signature_with
from exactfit.problem.request import formula_text
from exactfit.progress import tracked
from exactfit.render import Document
from exactfit.render.files import DOCUMENTS, PathLike, write_whole, writing

EXTENSIONS = {format: extension for extension, format in DOCUMENTS.items()}
KEY = "key.toml"


class Exercise:
    """The variants, and the documents about them. Solutions are worked out when they are first wanted."""

    def __init__(self, sheets: Sheets) -> None:
        self._sheets, self.lang = sheets, current_language()
        self.variants = list(sheets.variants)
        self.problems, self.answers = Document(*sheets.problems()), Document(*sheets.answer_table())
        self._solved = [self._solution(0)]  # a method or a step that does not suit is refused now

    def _solution(self, place: int) -> tuple[Step, ...]:
        style, sheets = self._sheets.plan.assignment.style, self._sheets
        further = list(sheets.figures)[len(self.variants[place].fit.params) :]
        return self.variants[place].fit.derive(**vars(style), stats=further).steps

    @property
    def _solutions(self) -> list[tuple[Step, ...]]:
        for place in tracked(range(len(self._solved), len(self.variants)), _("Solving")):
            self._solved.append(self._solution(place))
        return self._solved

    @cached_property
    def solutions(self) -> Document:
        """Each variant's starts a page."""
        with in_language(self.lang):
            openings = (
                Step("variant", self._sheets.name(each), self._sheets.intro, "page") for each in self.variants
            )
            pairs = zip(openings, self._solutions, strict=True)
            return Document(None, [step for opening, steps in pairs for step in (opening, *steps)])

    @cached_property
    def key(self) -> str:
        """The answer key in TOML, for `verify` and `mark`."""
        title = self._sheets.plan.assignment.title
        lines = ["format = 1", *([f"title = {_toml(title)}"] if title else [])]
        for variant, figures in zip(self.variants, self._sheets.answers, strict=True):
            answer = {name: str(getattr(figure, "name", figure)) for name, figure in figures.items()}
            entries = {"id": str(variant.number), **variant.entries, "answer": answer}
            lines += ["", "[[problem]]", *(f"{name} = {_toml(value)}" for name, value in entries.items())]
        return "\n".join([*lines, ""])

    @cached_property
    def moodle(self) -> str:
        """The questions in Moodle's XML."""
        with in_language(self.lang):
            return moodle.quiz(self._sheets, self._solutions)

    @checked
    def files(self, format: str = "latex") -> dict[str, bytes]:
        """All that `save` writes, by name."""
        extension = EXTENSIONS[one_of("format", format, EXTENSIONS)]
        names = ("problems", "answers", "solutions")
        documents = {name + extension: getattr(self, name).content(format) for name in names}
        return {KEY: self.key.encode(), **documents, "moodle.xml": self.moodle.encode()}

    @checked
    def save(self, folder: PathLike, format: str = "latex") -> list[Path]:
        """Write all the files or none, into a new or empty folder or one that has this very exercise.

        No file is ever changed.
        """
        folder = Path(folder)
        with writing(folder):
            is_new = not folder.exists()
            if not is_new and any(folder.iterdir()) and not _holds(folder / KEY, self.key.encode()):
                raise OutputError(
                    _("{path} has other work in it; choose a new or empty folder.", path=folder)
                )
            files = {folder / name: data for name, data in self.files(format).items()}
            missing = {path: data for path, data in files.items() if not _holds(path, data)}
            if other := next((path for path in missing if path.exists() or path.is_symlink()), None):
                raise OutputError(
                    _(
                        "{path} differs from what would be written; remove it, or choose another folder.",
                        path=other,
                    )
                )
            folder.mkdir(exist_ok=True)
            try:
                for path, data in missing.items():
                    write_whole(path, data)
            except BaseException:
                with suppress(OSError):
                    for path in missing:
                        path.unlink(missing_ok=True)
                    if is_new:
                        folder.rmdir()
                raise
        return list(files)

    def __repr__(self) -> str:
        return f"{self.problems}\n\n{self.answers}"


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = (
            f"{name if re.fullmatch('[A-Za-z0-9_]+', name) else _toml(name)} = {_toml(item)}"
            for name, item in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, Decimal):
        return f"{value:f}"
    source = json.dumps(value, ensure_ascii=False)  # TOML has JSON's escapes, and bans a little more
    return re.sub("[\ud800-\udfff]", "\ufffd", source).replace("\x7f", r"\u007f")


@checked
def exercise(model: Any, *, lang: str | None = None, **options: Any) -> Exercise:
    """Variants of a problem on `model`: an equation, a family's name, or "Ax=b".

    The `options` have the names of the command's, as in rows=6, values={"x": "1..6"}. See docs/exercises.md.
    """
    refuse_unknown(options, declared(ExerciseOptions))
    plan = planned(ExerciseOptions(formula_text(model), **options))
    return Exercise(Sheets(plan, *drawn_variants(plan)))


exercise.__signature__ = signature_with(exercise, ExerciseOptions)  # type: ignore[attr-defined]
