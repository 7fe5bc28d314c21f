"""The lecturer's two tasks on the page: setting an exercise, and marking a class."""

from __future__ import annotations

import io
from functools import lru_cache, partial
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from exactfit.data.options import name_list
from exactfit.data.readers.files import upload_text
from exactfit.i18n import _
from exactfit.render import Document
from exactfit.render.files import DOCUMENTS
from exactfit.web.examples import CLASS, said
from exactfit.web.fields import EXERCISE_OPTIONS
from exactfit.web.form import Form
from exactfit.web.markup import markup, node, setter
from exactfit.web.posing import model_of
from exactfit.web.views import View

if TYPE_CHECKING:
    from exactfit.exercises.setting import Exercise

SHEETS = {"problems": _("Problems"), "answers": _("Answers"), "solutions": _("Solutions")}


@lru_cache(maxsize=1)
def _exercise(form: Form) -> Exercise:
    from exactfit.exercises.setting import exercise

    options = form.options(EXERCISE_OPTIONS)
    options["like"] = form.upload("like")  # never text, which would be a path
    options |= {name: name_list(form[name]) for name in ("with_steps", "without_steps")}
    return exercise(model_of(form), **options)


def _archive(made: Exercise, format: str) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in made.files(format).items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return content.getvalue()


def exercise_view(view: View) -> Document:
    made = _exercise(view.form.without(["view"]))
    view.files = {f"exercise-{format}.zip": partial(_archive, made, format) for format in DOCUMENTS.values()}
    view.files |= {"key.toml": made.key.encode, "moodle.xml": lambda: made.moodle.encode()}
    to_marking = {"task": "mark", "mark.key": made.key, "mark.key_name": "", "mark.key_file": ""}
    view.parts["to-marking"] = setter("button", _("Mark a class with this key"), to_marking)
    return view.shown(getattr(made, view.form["view"] if view.form["view"] in SHEETS else "problems"))


def marks_view(view: View) -> Document | None:
    from exactfit.api.marking import mark_texts

    form = view.form
    key, table = form.upload("key"), form.upload("table")
    if not (key and table):
        hint = _("Give the key, and a table with the columns student, problem, and one for each figure.")
        example = None if key or table else setter("button.plain", _("Show an example"), said(CLASS))
        view.parts["result"] = node("p.note", hint, markup(" ", example))
        return None
    options = form.options(("tolerance", "notes", "sheet", "encoding"))
    marks = mark_texts(upload_text(key), table.content if table.name else form["table"], **options)
    view.files = {"marks.csv": marks.csv, "marks.xlsx": marks.xlsx}
    return view.shown(marks.document())
