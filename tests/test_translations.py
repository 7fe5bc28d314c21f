import io
import runpy
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.mofile import read_mo
from oracles import FIVE

import exactfit

TOOL = runpy.run_path(str(Path(__file__).parent.parent / "scripts" / "translations.py"))
CATALOGUES = {
    domain: catalogue for domain in TOOL["domains"]() if len(catalogue := TOOL["current_catalogue"](domain))
}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def messages_in(compiled):
    return [(message.id, message.string) for message in read_mo(io.BytesIO(compiled)) if message.id]


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_there_is_one_catalogue_for_each_package_that_speaks():
    assert sorted(path.stem for path in TOOL["FOLDER"].glob("*.mo")) == sorted(CATALOGUES)


@pytest.mark.parametrize("domain", CATALOGUES)
def test_the_catalogue_is_complete_current_and_compiled(domain):
    catalogue = CATALOGUES[domain]
    assert TOOL["untranslated"](catalogue) == []
    assert {message.id for message in TOOL["stored"]()[domain]} == {message.id for message in catalogue}
    assert messages_in((TOOL["FOLDER"] / f"{domain}.mo").read_bytes()) == messages_in(
        TOOL["compiled"](catalogue)
    )
    for message in filter(lambda message: message.id, catalogue):
        assert all(fields(text) == fields(forms(message.id)[-1]) for text in forms(message.string)), (
            message.id
        )


def test_one_message_has_one_translation():
    """The catalogues are chained, so the first that has a message would win."""
    translations = {}
    for catalogue in CATALOGUES.values():
        for message in filter(lambda message: message.id and message.string, catalogue):
            translations.setdefault(message.id, set()).add(tuple(forms(message.string)))
    assert {text: found for text, found in translations.items() if len(found) > 1} == {}


def test_what_was_computed_in_english_can_be_shown_in_russian():
    fit = exactfit.fit("linear", FIVE, weights="x - 1")
    assert "weight zero" in repr(fit)
    assert "нулевой вес" in fit.summary(lang="ru").text()


def test_errors_keep_the_language_that_was_asked_for():
    with pytest.raises(exactfit.ModelError) as caught:
        exactfit.fit("y = a + (b", FIVE, lang="ru")
    assert "скобка" in str(caught.value)
