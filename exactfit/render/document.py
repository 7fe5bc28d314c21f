"""Document: steps with a title and a language, in any format."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from urllib.parse import quote

from exactfit.errors import OptionError, OutputError
from exactfit.explain.steps import Content, Step
from exactfit.i18n import LANGUAGES, _, current_language, joined, language
from exactfit.options import checked, one_of
from exactfit.render import text
from exactfit.render.files import PathLike, check_target, format_of, write_whole, writing

FORMATS = ("latex", "markdown", "html", "text")


class Document:
    """`lang` defaults to the language in force. `inputs` are files that `save` must never write over."""

    def __init__(
        self,
        title: Content | None = None,
        steps: Iterable[Step] = (),
        lang: str | None = None,
        inputs: Iterable[PathLike] = (),
    ) -> None:
        self.title: Content = "" if title is None else title
        self.steps = tuple(steps)
        self.lang = one_of("lang", lang or current_language(), LANGUAGES)
        self.inputs = tuple(Path(path).absolute() for path in inputs)

    def text(self) -> str:
        """Plain text with no closing newline. Plots are left out."""
        with language(self.lang):
            return text.document(self.title, self.steps)

    @checked
    def latex(self, fragment: bool = False) -> str:
        """A whole document, or a fragment for \\input that starts by naming the packages it needs."""
        from exactfit.render.latex import source

        with language(self.lang):
            return source.document(self.title, self.steps, fragment)

    def markdown(self) -> str:
        from exactfit.render import markdown

        with language(self.lang):
            return markdown.document(self.title, self.steps)

    def html(self) -> str:
        from exactfit.render import html

        with language(self.lang):
            return html.document(self.title, self.steps)

    @checked
    def render(self, format: str, fragment: bool = False) -> str:
        """The document in one of FORMATS, ending in a newline."""
        one_of("format", format, FORMATS)
        _check_fragment(format, fragment)
        source: str = self.latex(fragment) if format == "latex" else getattr(self, format)()
        return source.removesuffix("\n") + "\n"

    @checked
    def content(self, format: str, fragment: bool = False) -> bytes:
        """The bytes of a file in one of FORMATS, "pdf" or "docx"."""
        from exactfit.render import html, programs

        with language(self.lang):
            if format == "pdf":
                return programs.pdf(self.latex())
            if format == "docx":
                return programs.docx(html.body(self.title, self.steps, "png"))
        return self.render(format, fragment).encode()

    @checked
    def save(self, path: PathLike, format: str | None = None, fragment: bool = False) -> None:
        """Write the file whole or not at all, in `format` or else the one that its extension names."""
        with language(self.lang), writing(path):
            format = format or format_of(path)
            _check_fragment(format, fragment)
            if format == "pdf":
                data = self._pdf(Path(path))
            elif format == "markdown" and (Path(path).is_file() or not Path(path).exists()):
                data = self._markdown_with_pictures(Path(path))
            else:
                data = self.content(format, fragment)
            write_whole(path, data, self.inputs)

    def _markdown_with_pictures(self, path: Path) -> bytes:
        """They go into files beside `path`, as GitHub shows no picture that is embedded."""
        from exactfit.render import markdown

        check_target(path, self.inputs)
        numbers = count(1)

        def show(picture: bytes) -> str:
            file = path.with_name(f"{path.stem}-plot-{next(numbers)}.svg")
            write_whole(file, picture, self.inputs)
            return f"![]({quote(os.fsencode(file.name))})"

        return markdown.document(self.title, self.steps, show).encode()

    def _pdf(self, path: Path) -> bytes:
        """If TeX is absent or fails, the source is kept beside `path`, never over another text."""
        from exactfit.render import programs

        source = self.latex()
        try:
            return programs.pdf(source)
        except OutputError as error:
            kept, number = path.with_suffix(".tex"), 1
            while kept.exists() and not (kept.is_file() and kept.read_bytes() == source.encode()):
                number += 1
                kept = path.with_name(f"{path.stem}-{number}.tex")
            try:
                write_whole(kept, source.encode(), self.inputs)
            except OutputError as also:
                raise OutputError(joined([error.message, also.message], " ")) from None
            raise OutputError(
                _("{cause} The LaTeX source is in {path}.", cause=error.message, path=kept)
            ) from None

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _check_fragment(format: str, fragment: bool) -> None:
    if fragment and format != "latex":
        raise OptionError(_("Only LaTeX can be written as a fragment, not {format}.", format=format))
