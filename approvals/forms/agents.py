"""An owner's forms for agents and teams."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from merchants.agents import LONGEST_NAME
from merchants.forms import PageForm
from merchants.models import Member, Team
from merchants.money import EXPONENTS
from merchants.roles import Permission
from merchants.selectors import members_who_can
from policy.forms.fields import AmountField
from policy.mandates import Mandate

NO_MANDATE = "none"


def _name() -> forms.CharField:
    return forms.CharField(label=_("Name"), max_length=LONGEST_NAME, widget=forms.TextInput(attrs={"dir": "auto"}))


class AgentForm(PageForm):
    run_by = forms.ChoiceField(
        label=_("Run by"),
        required=False,
        help_text=_("They count as the one who asked, so they cannot approve what the shop's policy holds."),
    )
    team = forms.ChoiceField(label=_("Team"), required=False, help_text=_("A team's agents share one budget."))
    sees_third_party = forms.BooleanField(
        label=_("Let it read what customers wrote"),
        required=False,
        help_text=_("Such as names, notes and dispute messages. An agent may obey instructions hidden in them."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._people = {str(member.pk): member for member in members_who_can(Permission.ASK)}
        self._teams = {str(team.pk): team for team in Team.objects.order_by("name")}
        for name, nobody, rows in (("run_by", _("Nobody"), self._people), ("team", _("No team"), self._teams)):
            self.fields[name].choices = [("", nobody), *((key, row.name) for key, row in rows.items())]  # type: ignore[attr-defined]

    def clean_run_by(self) -> Member | None:
        return self._people.get(self.cleaned_data["run_by"])

    def clean_team(self) -> Team | None:
        return self._teams.get(self.cleaned_data["team"])

    @property
    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("run_by", "team", "sees_third_party")}


class NewAgentForm(AgentForm):
    name = _name()
    mandate = forms.ChoiceField(choices=[(value, value) for value in (*Mandate, NO_MANDATE)])


class TeamForm(PageForm):
    name = _name()
    currency = forms.ChoiceField(label=_("Currency"), choices=[(code, code) for code in sorted(EXPONENTS)])
    period = forms.ChoiceField(label=_("Period"), choices=Team.Period.choices)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        currency = self.data.get("currency", "")
        self.fields["budget"] = AmountField(currency if currency in EXPONENTS else "USD", label=_("Budget"))
        self.order_fields(["name", "budget"])
