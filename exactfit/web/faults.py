"""An error on the page: its message, its place underlined, and a button for each way to settle it."""

from __future__ import annotations

from exactfit.errors import DataError, ExactFitError, ModelError, printable
from exactfit.i18n import Setting, localised
from exactfit.web.fields import OPTIONS, Field, setting_label
from exactfit.web.form import Form
from exactfit.web.markup import Html, markup, node, setter

_CONTEXT = 60  # characters shown on each side of a place that is in no field
_COLUMNS = {Setting("x", None), Setting("y", None)}  # these are chosen right under the model
_OWN_FIELDS = {
    "table": ("data",),
    "system": ("matrix", "right"),
    "interval": ("function", "variable", "low", "high"),
    "given": ("given",),
}


def fault_parts(error: ExactFitError, form: Form, where: str | None = None) -> dict[str, Html]:
    """`where` is the part that shows it; by default that beside the input at fault."""
    name, underlined = _in_field(error, form)
    buttons = [
        _button(each, field, form)
        for each in dict.fromkeys(error.settings)
        if (field := form.field(each.option)) and not (form.task == "solve" and each in _COLUMNS)
    ]
    box = node(
        "div.fault.question" if len(buttons) > 1 else "div.fault",
        node("p", _sentence(printable(localised(error.message)))),
        None if name == "model" else _excerpt(error),
        bool(buttons) and node("p.buttons", buttons),
    )
    marks = {f"{form.on_page(name)}-marks": underlined} if name else {}
    return {where or _beside(error, name, form): box, **marks}


def _beside(error: ExactFitError, name: str, form: Form) -> str:
    if form.task != "solve":
        return "result"
    if name in OPTIONS:
        return "options-fault"
    if isinstance(error, DataError) or form.kind == "system" or name in _OWN_FIELDS[form.kind]:
        return "data-fault"
    return (
        "model-fault"
        if isinstance(error, ModelError) or name == "model" or _COLUMNS & {*error.settings}
        else "result"
    )


def _sentence(text: str) -> str:
    """A reader's message is made to follow a file's name, which a pasted table has not."""
    first = text.partition(" ")[0].rstrip(",")
    return text[0].upper() + text[1:] if len(first) > 2 and first.isalpha() else text


def _button(setting: Setting, field: Field, form: Form) -> Html:
    name, value = setting
    label = setting_label(field, value)
    if value is None:
        return node("button", label, "…", type="button", data_focus=form.on_page(name))
    text = "\n".join([*form.lines(name), value]) if field.is_list and name != "x" else value
    return setter("button", label, {form.on_page(name): "on" if field.is_switch else text})


def _marked(text: str, start: int, end: int) -> Html:
    """Past the end of the text, the space after it is marked."""
    return markup(text[:start], node("mark", text[start:end] or "\u00a0"), text[end:])


def _excerpt(error: ExactFitError) -> Html | None:
    if error.source is None or error.span is None:
        return None
    start, end = error.span
    first = max(0, start - _CONTEXT)
    return node("p.excerpt", _marked(error.source[first : end + _CONTEXT], start - first, end - first))


def _in_field(error: ExactFitError, form: Form) -> tuple[str, Html]:
    """The field that holds the error's source, or is a part of it, and its text with the place marked."""
    if not (error.source and error.span):
        return "", Html()
    source, (start, end) = str(error.source), error.span
    idle = {name for kind, names in _OWN_FIELDS.items() if kind != form.kind for name in names}
    names = [name for name in ("model", *dict(form.texts)) if form[name] and name not in idle]
    names = [name for name in names if (field := form.field(name)) and not (field.choices or field.is_switch)]
    for name in sorted(names, key=lambda name: source.strip() not in (form[name].strip(), *form.lines(name))):
        text = form[name]
        if (at := text.find(source.strip())) >= 0:
            shift = at - (len(source) - len(source.lstrip()))
            return name, _marked(text, max(0, start + shift), end + shift)
        piece = text.rpartition("=")[2] if form.kind == "interval" and name in ("function", "model") else ""
        if piece and 0 <= (at := source.find(piece)) <= start <= at + len(piece):
            shift = len(text) - len(piece) - at
            return name, _marked(text, start + shift, end + shift)
    return "", Html()
