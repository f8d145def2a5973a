"""The filters of the log's page."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.presenters.sentences import (
    SENTENCES,
    agents,
    alerts,
    carts,
    guard,
    people,
    purchases,
    queue,
    records,
    reports,
    setup,
)
from audit.periods import BadPeriod, read_period
from audit.search import Wanted
from merchants.models import Member, Shop
from policy.language import Decision


def _types(*keys: Iterable[str]) -> list[str]:
    """A sentence's key is a type, and may go on with a detail."""
    return sorted({".".join(key.split(".")[:2]) for some in keys for key in some} - set(_REFUSALS))


def _of_actions(names: str) -> list[str]:
    return [f"action.{name}" for name in names.split()]


_REFUSALS = ["request.refused", "chat.override_refused"]
_EVENTS = {"webhook.received", "webhook.listed"}
TOPICS: dict[str, tuple[StrOrPromise, list[str]]] = {
    "requests": (_("Requests"), _of_actions("proposed")),
    "verdicts": (_("Verdicts"), _of_actions("decided")),
    "approvals": (
        _("Approvals and other decisions"),
        _of_actions("confirmed approved rejected released cancelled resent dismissed") + _types(queue.SENTENCES),
    ),
    "answers": (
        _("PayPal's answers"),
        _of_actions("submitted succeeded failed reversed uncertain delayed reconciled recovered matched lines_voided"),
    ),
    "events": (_("Events from PayPal"), [*sorted(_EVENTS), "refund.made_outside"]),
    "reads": (_("Look-ups"), ["tool.read", "tool.dry_run", "record.opened"]),
    "refusals": (_("Refusals"), _REFUSALS),
    "people": (_("People, sign-ins and tokens"), _types(people.SENTENCES)),
    "agents": (_("Agents"), _types(agents.SENTENCES, purchases.SENTENCES, carts.SENTENCES)),
    "policy": (_("Policy and payees"), _types(guard.SENTENCES)),
    "shop": (
        _("The shop's settings"),
        _types(setup.SENTENCES.keys() - _EVENTS, alerts.SENTENCES, ["restore.reviewed"]),
    ),
    "records": (_("Exports, checkpoints and erasures"), _types(records.SENTENCES, reports.SENTENCES)),
}
_ANY = ("", _("All"))


def _amount(label: StrOrPromise) -> forms.DecimalField:
    widget = forms.TextInput(attrs={"inputmode": "decimal", "dir": "ltr"})
    return forms.DecimalField(label=label, min_value=0, max_digits=15, decimal_places=2, widget=widget)


class LogFilters(forms.Form):
    paypal_id = forms.CharField(
        label=_("PayPal id"),
        max_length=64,
        widget=forms.TextInput(attrs={"type": "search", "dir": "ltr", "autocapitalize": "characters"}),
    )
    person = forms.ChoiceField(label=_("Person or agent"))
    type = forms.ChoiceField(label=_("Type"), choices=[_ANY, *((key, label) for key, (label, __) in TOPICS.items())])
    verdict = forms.ChoiceField(
        label=_("Verdict"),
        choices=[
            _ANY,
            (Decision.ALLOW.value, _("Allowed")),
            (Decision.NEEDS_APPROVAL.value, _("Needs approval")),
            (Decision.DENY.value, _("Not allowed")),
        ],
    )
    least = _amount(_("Smallest amount"))
    most = _amount(_("Largest amount"))

    def __init__(self, query: QueryDict, *, shop: Shop) -> None:
        super().__init__(query)
        self.zone = shop.zone
        for name, label in (("from", _("First day")), ("to", _("Last day"))):
            self.fields[name] = forms.CharField(label=label, widget=forms.TextInput(attrs={"type": "date"}))
        members = Member.objects.order_by("user__name").values_list("pk", "user__name")
        self.fields["person"].choices = [_ANY, *members]  # type: ignore[attr-defined]
        if (exact := query.get("type", "")) in _types(SENTENCES) + _REFUSALS:
            self.fields["type"].choices += [(exact, exact)]  # type: ignore[attr-defined]
        for field in self.fields.values():
            field.required = False

    def clean_paypal_id(self) -> str:
        """An id that is copied from a right-to-left page brings direction marks along."""
        return "".join(filter(str.isprintable, self.cleaned_data["paypal_id"])).strip().upper()

    def clean(self) -> dict[str, Any]:
        asked = self.cleaned_data
        try:
            asked["period"] = read_period(asked, zone=self.zone)
        except BadPeriod as problem:
            self.add_error(None, str(problem))
        if None not in (asked.get("least"), asked.get("most")) and asked["most"] < asked["least"]:
            self.add_error("most", _("This is less than the smallest amount."))
        return asked

    @property
    def wanted(self) -> Wanted:
        asked = self.cleaned_data
        topic = asked["type"]
        return Wanted(
            types=TOPICS[topic][1] if topic in TOPICS else [topic] if topic else [],
            decision=asked["verdict"],
            **{name: asked[name] for name in ("period", "person", "least", "most", "paypal_id")},
        )

    @property
    def in_use(self) -> dict[str, str]:
        return {name: self.data[name] for name in self.fields if self.data.get(name)}
