"""The one function behind the page, on this computer and in the browser alike."""

from __future__ import annotations

import base64
import json
import traceback
from collections.abc import Iterator
from functools import partial
from typing import Any

from exactfit.errors import ExactFitError, LimitError, OptionError
from exactfit.i18n import LANGUAGES, Setting, _, language, options_spelt
from exactfit.render import Document
from exactfit.render.files import DOCUMENTS
from exactfit.web.edits import changed, followed
from exactfit.web.examples import CHECKED, said
from exactfit.web.faults import fault_parts
from exactfit.web.fields import FIELDS, Field, setting_label
from exactfit.web.form import Form
from exactfit.web.limits import MOST_BYTES, TOO_LARGE
from exactfit.web.markup import node
from exactfit.web.teaching import exercise_view, marks_view
from exactfit.web.views import VIEWS, View

_TASK_VIEWS = {"exercise": exercise_view, "mark": marks_view}


def reply(request: str) -> str:
    """JSON in, JSON out.

    A request has `form`, the text of each field, and may have `changes` to the table or a file to
    `download`. A reply has `parts`, HTML by the id of its place, any `file`, and fields to `set`.
    The reply to `changes` only sets fields, so that they are kept even if the fit is then cancelled.
    """
    asked = json.loads(request)
    form = Form.of(asked["form"])
    with language(form.lang if form.lang in LANGUAGES else "en"), options_spelt(partial(_spelt, form)):
        if len(request) > MOST_BYTES:
            return json.dumps({"parts": fault_parts(LimitError(TOO_LARGE), form)})
        try:
            return json.dumps(_answer(form, asked))
        except Exception as error:  # a fault of ours must not pass for a lost connection
            traceback.print_exc()
            message = _(
                "exactfit has failed on this input, by a fault of its own: {cause}", cause=repr(error)
            )
            return json.dumps({"parts": fault_parts(ExactFitError(message), form), "crashed": True})


def _spelt(form: Form, setting: Setting) -> str:
    field = FIELDS.get(form.on_page(setting.option), Field(setting.option))
    return _("“{text}”", text=setting_label(field, setting.value))


def _answer(form: Form, asked: dict[str, Any]) -> dict[str, Any]:
    view, answer = View(form, bool(asked.get("download"))), dict[str, Any]()
    fault, refused_edit, document = None, None, None
    if asked.get("changes"):
        try:
            return {"set": changed(form, asked["changes"])}
        except ExactFitError as error:
            refused_edit = error
    try:
        if form.task == "solve":
            moved = followed(form, view.solving.request)
            if moved := {name: text for name, text in moved.items() if text != form[name]}:
                view.form, answer["set"] = form.having(moved), moved
        document = _TASK_VIEWS.get(form.task, VIEWS.get(form["view"], VIEWS["fit"]))(view)
    except ExactFitError as error:
        fault = error
    except MemoryError:
        fault = LimitError(_("There is not enough memory for this problem."))
    parts = view.parts
    if form.task == "solve":
        parts |= view.solving.parts(fault.place if fault else None)
    if fault:
        parts["result"] = node("p.note", _("The answer will be here once the input is settled."))
    if shown := fault or refused_edit:
        is_of_view = shown is fault and view.solving.is_solved  # the problem itself is sound
        parts |= fault_parts(shown, form, "result" if is_of_view else None)
    if asked.get("download"):
        try:
            answer["file"] = _file(view, document, asked["download"])
        except ExactFitError as error:
            parts |= fault_parts(error, form, "download-fault")
    return {**answer, "parts": parts}


def _file(view: View, document: Document | None, name: str) -> dict[str, str]:
    """`name` is that of one of the view's own files, or else an extension for its document."""
    if name in view.files:
        content = view.files[name]()
    elif document is not None and name in DOCUMENTS:
        content, name = document.content(DOCUMENTS[name]), (view.form["view"] or "marks") + name
    else:
        raise OptionError(_("There is nothing to save yet."))
    return {"name": name, "content": base64.b64encode(content).decode()}


def warming_up() -> Iterator[str]:
    """A reply for each tab, so that the user's first one does not wait for imports."""
    for view in VIEWS:
        yield reply(json.dumps({"form": {**said(CHECKED), "view": view}}))
