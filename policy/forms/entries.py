"""A rule or a limit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from merchants.forms import PageForm
from policy.editing import Entry
from policy.forms import conditions, fields
from policy.mandates.applying import NOT_OF_A_MANDATE
from policy.vocabulary import AMOUNT, Vocabulary

_STRICT = [("needs_approval", _("It waits for approval")), ("deny", _("It is refused"))]
_OTHER_HOLDERS = [("customer", _("Each customer")), ("payee", _("Each payee"))]


@dataclass(frozen=True)
class Group:
    label: StrOrPromise
    lines: list[list[forms.BoundField]]
    is_open: bool


class RuleForm(PageForm):
    then = forms.ChoiceField(label=_("What happens"), choices=[("allow", _("It goes ahead at once")), *_STRICT])
    approver = forms.ChoiceField(
        label=_("Who approves"), choices=[("manager", _("A manager or an owner")), ("owner", _("Only an owner"))]
    )
    approvals = fields.NumberField(label=_("How many people"), min_value=1, max_value=10)
    name = forms.CharField(
        label=_("A short name"),
        help_text=_("Cards and the log use it. Leave it empty to have one chosen."),
        required=False,
        max_length=64,
        widget=forms.TextInput(attrs={"dir": "auto", "autocapitalize": "off"}),
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self,
        data: Any,
        *,
        entry: Entry,
        seen: str,
        vocabulary: Vocabulary,
        currencies: Sequence[str],
        tools: Sequence[tuple[str, str]],
        is_mandate: bool,
    ) -> None:
        approvers = entry.get("approvers", {})
        initial = {
            "name": entry.get("id"),
            "then": entry.get("then", "needs_approval"),
            "approver": approvers.get("role", "manager"),
            "approvals": approvers.get("count", 1),
            "seen": seen,
        }
        super().__init__(data, initial=initial)
        self.currencies, self._written = currencies, entry.get("when", {})
        order = list(fields.LABELS)
        self._lines = {
            fact: conditions.lines_for(fact, self._written.get(fact.name), currencies=currencies, tools=tools)
            for fact in sorted(vocabulary.facts, key=lambda fact: [*order, fact.name].index(fact.name))
            if not is_mandate or fact.name not in NOT_OF_A_MANDATE or fact.name in self._written
        }
        self.fields |= {name: field for lines in self._lines.values() for line in lines for name, field in line.items()}
        self.entry: Entry = {}

    def groups(self) -> Iterator[Group]:
        for fact, lines in self._lines.items():
            bound = [[self[name] for name in line] for line in lines]
            is_touched = self.is_bound and any(name in self.changed_data for line in lines for name in line)
            is_usual = not self._written and fact.name in {"tool", AMOUNT.name}
            is_said = fact.name in self._written and fact.name != "tool"  # That list would push the rest off a phone.
            yield Group(fields.label_of(fact), bound, is_said or is_touched or is_usual)

    def clean(self) -> None:
        given, when = self.cleaned_data, dict(self._written)
        for fact, lines in self._lines.items():
            # The YAML can say more than the fields, such as two lower bounds, so what was not touched is copied.
            if any(name in self.changed_data for line in lines for name in line):
                when[fact.name] = conditions.condition_in(self, fact, self.currencies)
        approvers = {"role": given.get("approver"), "count": given.get("approvals")}
        self.entry = {
            "id": "-".join(given.get("name", "").split()),
            "when": when,
            **self._measure(),
            "then": given.get("then"),
            "approvers": approvers if given.get("then") == "needs_approval" else None,
        }

    def _measure(self) -> Entry:
        return {}


class LimitForm(RuleForm):
    then = forms.ChoiceField(label=_("What happens beyond the limit"), choices=_STRICT)
    max_count = fields.NumberField(label=_("Or a number of requests"), required=False)
    window = forms.ChoiceField(
        label=_("Period"),
        choices=[
            ("day", _("Each calendar day")),
            ("week", _("Each week, from Monday")),
            ("month", _("Each calendar month")),
            ("rolling", _("Any stretch of this length")),
        ],
    )
    length = fields.NumberField(label=_("Length"), min_value=1, required=False)
    unit = forms.ChoiceField(label=_("Unit"), choices=fields.UNITS, required=False)

    def __init__(self, data: Any, *, entry: Entry, **options: Any) -> None:
        super().__init__(data, entry=entry, **options)
        window = entry.get("window", "day")
        length, unit = fields.split_length(window if window[0].isdigit() else "24h")
        self.initial = {
            **self.initial,
            "window": "rolling" if window[0].isdigit() else window,
            "length": length,
            "unit": unit,
            "per": entry.get("per"),
            "max_count": entry.get("max_count"),
        }
        holders = [("", _("The whole shop")), ("requester", _("Each person who asks"))]
        choices = [*([("", _("This agent"))] if options["is_mandate"] else holders), *_OTHER_HOLDERS]
        self.fields["per"] = forms.ChoiceField(label=_("Counted for"), required=False, choices=choices)
        self.fields |= conditions.amount_fields("max", entry.get("max"), self.currencies)

    def maximums(self) -> list[forms.BoundField]:
        return [self[f"max-{currency}"] for currency in self.currencies]

    def _measure(self) -> Entry:
        given = self.cleaned_data
        most, window = conditions.amounts_in(self, "max", self.currencies), given.get("window")
        if not self.errors and (most is None) == (given["max_count"] is None):
            self.add_error("max_count", _("Give either an amount or a number of requests."))
        if window == "rolling":
            window = f"{given.get('length') or ''}{given.get('unit')}"
        return {"window": window, "per": given.get("per") or None, "max": most, "max_count": given.get("max_count")}
