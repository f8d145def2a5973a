"""The Arabic catalogue against the source. `make messages` adds what is missing."""

import io
import re
from pathlib import Path

import pytest
from babel.messages.extract import extract
from babel.messages.pofile import read_po
from django.utils import translation
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
PACKAGES = ("agent", "approvals", "audit", "config", "merchants", "paypal_gateway", "policy")
KEYWORDS = {
    **dict.fromkeys(("_", "gettext", "gettext_lazy", "gettext_noop")),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), (1, 2)),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ((1, "c"), 2)),
    **dict.fromkeys(("npgettext", "npgettext_lazy"), ((1, "c"), 2, 3)),
}
PLACEHOLDER = re.compile(r"\{\w*\}|%\(\w+\)[sd]")
# Arabic says none, one and two in words.
FORMS_WITHOUT_A_NUMBER = 3


def code():
    for package in PACKAGES:
        yield from (path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py"))
    for path in (ROOT / "templates").rglob("*.html"):
        yield "\n".join(line.strip() for line in templatize(path.read_text(encoding="utf-8")).splitlines())


@pytest.fixture(scope="module")
def catalogue():
    with (ROOT / "config/locale/ar/LC_MESSAGES/django.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@pytest.fixture(scope="module")
def messages(catalogue):
    return [message for message in catalogue if message.id]


def forms(value):
    return value if isinstance(value, tuple | list) else (value,)


def test_the_catalogue_has_every_string_of_the_source_and_no_other(messages):
    in_source = {
        (context, forms(text)[0])
        for source in code()
        for _, text, _, context in extract("python", io.BytesIO(source.encode()), KEYWORDS)
    }

    assert in_source == {(message.context, forms(message.id)[0]) for message in messages}


def test_every_string_is_in_arabic_and_none_is_fuzzy(messages):
    def is_translated(message):
        return not message.fuzzy and all(re.search("[ء-ي]", form) for form in forms(message.string))

    assert [message.id for message in messages if not is_translated(message)] == []


def test_plurals_have_six_forms(catalogue, messages):
    assert {catalogue.num_plurals, *(len(message.string) for message in messages if message.pluralizable)} == {6}


def test_placeholders_are_those_of_the_source(messages):
    def differs(message):
        wanted = set(PLACEHOLDER.findall(forms(message.id)[-1]))
        for number, form in enumerate(forms(message.string)):
            optional = {"%(count)s", "{count}"} if message.pluralizable and number < FORMS_WITHOUT_A_NUMBER else set()
            if not wanted - optional <= set(PLACEHOLDER.findall(form)) <= wanted:
                return True
        return False

    assert [message.id for message in messages if differs(message)] == []


def test_the_compiled_catalogue_is_up_to_date(messages):
    plain = [message for message in messages if not message.pluralizable and not message.context]
    with translation.override("ar"):
        stale = [message.id for message in plain if translation.gettext(message.id) != message.string]

    assert not stale, "Run `make messages`."
