"""The Arabic catalogue against the source. `make messages` adds what is missing."""

import io
import re
from pathlib import Path

import pytest
from babel.messages.catalog import Message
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
NOT_PROSE = re.compile(
    r"""\{%\ (blocktranslate|comment|block(?=\ main_class))\b.*?\{%\ end\1\ %\} | <(code|pre)\b.*?</\2>
    | \{%.*?%\} | \{\{.*?\}\} | \{\#.*?\#\} | &\w+; | [\w.]+\.com\b""",
    re.DOTALL | re.VERBOSE,
)
NAMES = {"Tillguard", "PayPal", "CSV", "JSON", "Lines", "Excel", "XLSX", "YAML"}


def templates():
    return {path.relative_to(ROOT): path.read_text(encoding="utf-8") for path in (ROOT / "templates").rglob("*.html")}


def as_code(template):
    return "\n".join(line.strip() for line in templatize(template).splitlines())


def code():
    for package in PACKAGES:
        yield from (path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py"))
    yield from map(as_code, templates().values())


def marked_in(sources):
    return {
        (context, forms(text)[0])
        for source in sources
        for _, text, _, context in extract("python", io.BytesIO(source.encode()), KEYWORDS)
    }


def unmarked_in(template):
    """The words that a reader would get whatever their language."""
    html = NOT_PROSE.sub(" ", template)
    labels = re.findall(r'\b(?:aria-label|title|alt|placeholder)="([^"]*)"', html)
    text = re.sub(r'<[^>]*>|[\w-]+="[^"]*"', " ", html)
    return set(re.findall("[A-Za-z]{2,}", " ".join([*labels, text]))) - NAMES


def untranslated(messages):
    def is_translated(message):
        return not message.fuzzy and all(re.search("[ء-ي]", form) for form in forms(message.string))

    return [message.id for message in messages if not is_translated(message)]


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
    assert marked_in(code()) == {(message.context, forms(message.id)[0]) for message in messages}


def test_every_string_is_in_arabic_and_none_is_fuzzy(messages):
    assert untranslated(messages) == []


def test_no_template_has_words_that_are_not_marked_for_translation():
    assert {str(path): words for path, template in templates().items() if (words := unmarked_in(template))} == {}


def test_each_way_of_leaving_english_in_is_noticed():
    template = '<p title="Hint">{% translate "New" %} Bare {{ value }}{% blocktranslate %}Long{% endblocktranslate %}'
    careless = [
        Message("Empty"),
        Message("Copied", "Copied"),
        Message("Guessed", "تخمين", flags=["fuzzy"]),
        Message(("Day", "Days"), ("يوم",) * 5 + ("",)),
    ]

    assert marked_in([as_code(template), 'phrase("key", _("Newer"))']) == {
        (None, "New"),
        (None, "Long"),
        (None, "Newer"),
    }
    assert unmarked_in(template) == {"Hint", "Bare"}
    assert untranslated([*careless, Message("Done", "تم")]) == [message.id for message in careless]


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
