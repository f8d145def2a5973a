"""A form's field for each kind of argument. They only read what is typed: the tool says whether it is valid."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from pydantic import TypeAdapter

from agent.parser import read_amount
from approvals.areas import hint_of, label_of
from approvals.catalogue.arguments import Day
from approvals.catalogue.files import File
from approvals.catalogue.terms import Kind, kind_of
from merchants.forms import TextField
from merchants.text import ascii_digits, fold, isolate, without_marks

Choices = Sequence[tuple[str, StrOrPromise]]

_LONGEST_LINE = 255
_DAY = TypeAdapter(Day).json_schema()["pattern"]
_CODE = {"dir": "ltr", "autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


@dataclass(frozen=True, kw_only=True)
class Argument:
    """One property of a tool's JSON Schema."""

    name: str
    kind: Kind
    schema: dict[str, Any]
    is_required: bool

    @property
    def parts(self) -> list["Argument"]:
        """Of each item, if this is a list of items."""
        parts: list[Argument] = self.schema.get("parts", [])
        return parts


def arguments_in(schema: dict[str, Any], definitions: dict[str, Any]) -> list[Argument]:
    def resolved(part: dict[str, Any]) -> dict[str, Any]:
        part = part | next((one for one in part.get("anyOf", ()) if one.get("type") != "null"), {})
        return {**definitions.get(part.get("$ref", "").rpartition("/")[2], {}), **part}

    found = []
    for name, declared in schema.get("properties", {}).items():
        own = resolved(declared)
        if "items" in own:
            item = resolved(own["items"])
            own |= (
                {"type": "files"} if item.get("title") == File.__name__ else {"parts": arguments_in(item, definitions)}
            )
        found.append(
            Argument(name=name, kind=kind_of(name), schema=own, is_required=name in schema.get("required", ()))
        )
    # What it is about comes first, and what stays inside the shop last.
    return sorted(found, key=lambda one: (one.name == "reason", not (one.kind is Kind.ID and one.is_required)))


class IdField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        return fold(value or "").upper()


class CodeField(forms.CharField):
    """Latin text, which a phone set to Arabic types with its own digits, and copies with direction marks."""

    def to_python(self, value: str | None) -> str:
        return ascii_digits(without_marks(value or "")).strip()


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"})
    input_formats = ("%Y-%m-%d",)

    def clean(self, value: str | None) -> str | None:
        day: date | None = super().clean(value and ascii_digits(value))
        return day.isoformat() if day else None


class SuggestingInput(forms.TextInput):
    def __init__(self, attrs: dict[str, str], suggestions: Choices) -> None:
        super().__init__(attrs)
        self.suggestions = suggestions

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        field = super().render(name, value, (attrs or {}) | {"list": f"{name}-suggestions"}, renderer)
        options = format_html_join("", '<option value="{}">{}</option>', self.suggestions)
        return format_html('{}<datalist id="{}-suggestions">{}</datalist>', field, name, options)


def field_for(argument: Argument, *, tool: str, known: Choices, current: str) -> forms.Field:
    """`known` are the shop's own values for it. Nothing is required here, since an empty row is no mistake."""
    name, schema = argument.name, argument.schema
    is_optional = not (argument.is_required or schema.get("default") or schema.get("type") == "boolean")
    optional = _("Optional.") if is_optional else ""
    common: dict[str, Any] = {
        "label": label_of(tool, name),
        "required": False,
        "initial": schema.get("default"),
        "help_text": f"{optional} {hint_of(tool, name)}".strip(),
    }
    if schema.get("type") == "boolean":
        return forms.BooleanField(**common)
    if name == "category" and known:
        return forms.CharField(**common, widget=SuggestingInput({"dir": "auto", "autocomplete": "off"}, known))
    if argument.kind is Kind.ADDRESS:
        attrs = _CODE | {"inputmode": "email"}
        return CodeField(**common, widget=SuggestingInput(attrs, known) if known else forms.TextInput(attrs))
    if choices := list(known or ((one, label_of(tool, one)) for one in schema.get("enum", ()))):
        blank = [] if schema.get("default") or argument.kind is Kind.CURRENCY else [("", _("Choose…"))]
        unlisted = [(current, current)] if current and current not in dict(choices) else []
        return forms.CharField(**common, widget=forms.Select(choices=[*blank, *unlisted, *choices]))
    if argument.kind is Kind.AMOUNT:
        return forms.CharField(**common, max_length=40, widget=forms.TextInput(_CODE | {"inputmode": "decimal"}))
    if schema.get("type") == "integer":
        return forms.IntegerField(**common, widget=forms.TextInput(_CODE | {"inputmode": "numeric"}))
    if schema.get("pattern") == _DAY:
        return DayField(**common)
    if argument.kind is Kind.ID or "pattern" in schema:
        return (IdField if argument.kind is Kind.ID else CodeField)(**common, widget=forms.TextInput(_CODE))
    if schema.get("maxLength", 0) > _LONGEST_LINE:
        return TextField(**common, widget=forms.Textarea({"dir": "auto", "rows": 5 if argument.is_required else 2}))
    return forms.CharField(**common, widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}))


def plain_amount(text: str, *, currency: str, other_currency: StrOrPromise) -> str:
    amount = read_amount(text)
    if amount is None or amount.invalid or amount.in_words or amount.share or amount.rest:
        raise forms.ValidationError(_("Write an amount above zero, in digits, as in 12.50."))
    if amount.foreign or amount.currency not in {None, currency}:
        raise forms.ValidationError(other_currency.format(currency=isolate(currency)))
    if amount.value is None:
        raise forms.ValidationError(_("That can be read in more than one way. Write it as in 1250 or 12.50."))
    return f"{amount.value:f}"
