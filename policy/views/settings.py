"""A draft's settings, currencies and tool switches."""

from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from approvals.areas import AREAS
from approvals.catalogue import TOOLS
from merchants.errors import Refused
from merchants.pages import read_or_post
from policy.editing import Editor, listed
from policy.forms.settings import CurrenciesForm, KeptAmountsForm, SettingsForm
from policy.views import presenting
from policy.views.bench import Bench, draft_page

_LISTS_PAYMENTS = "list_transactions"


@dataclass
class _Switches:
    label: StrOrPromise
    icon: str
    list_tool: str
    offered: list[str]
    tools: list[str] = field(default_factory=list)


@read_or_post
@draft_page()
def settings(bench: Bench) -> HttpResponse:
    form = SettingsForm(bench.posted, editor=Editor(bench.draft.source), is_mandate=bench.is_mandate)
    if form.is_valid():
        try:
            with bench.editing() as editor:
                form.apply(editor)
        except Refused as refusal:
            form.add_refusal(refusal)
        else:
            return bench.saved("policy_form")
    return bench.page("settings", {"form": form})


@read_or_post
@draft_page()
def currencies(bench: Bench) -> HttpResponse:
    """First which, and then every amount in each of them."""
    now = bench.policy.currencies
    which = CurrenciesForm(bench.request.GET if "chosen" in bench.request.GET else None, initial={"currencies": now})
    if not which.is_valid():
        return bench.page("currencies", {"form": which})
    chosen = sorted(which.cleaned_data["currencies"], key=lambda code: [*now, code].index(code))
    places = Editor(bench.draft.source).parsed_amounts()
    form = KeptAmountsForm(bench.posted, names=places, currencies=chosen, known=places)
    if form.is_valid():
        try:
            with bench.editing() as editor:
                editor.set_currencies(chosen, amounts=form.amounts())
        except Refused as refusal:
            form.add_refusal(refusal)
        else:
            return bench.saved("policy_form")
    rules = presenting.statements(bench.policy)
    owners = {place: place.rsplit(".", 1 if place.endswith(".max") else 2)[0] for place in places}
    lines = [(rules[owners[place]]["text"], form.line(place), False) for place in places]
    return bench.page("amounts", {"form": form, "lines": lines})


@read_or_post
@draft_page()
def tools(bench: Bench) -> HttpResponse:
    areas, off = _by_area(), bench.policy.tools_off
    if (posted := bench.posted) is None:
        return bench.page("tools", {"groups": [_shown(area, off) for area in areas.values()], "off": sorted(off)})
    was_off, now_off = set(posted.getlist("was_off")), set(posted.getlist("shown")) - set(posted.getlist("on"))
    with bench.editing() as editor:
        # Only what was touched here, so that another tab's switches stay.
        wanted = set(listed(editor.setting("tools_off") or [])) - (was_off - now_off) | (now_off - was_off)
        if area := areas.get(posted.get("all_off", "")):
            wanted |= set(area.tools)
        if area := areas.get(posted.get("all_on", "")):
            wanted -= set(area.tools)
        editor.set("tools_off", wanted)
    return bench.saved("policy_tools")


def _by_area() -> dict[str, _Switches]:
    """A tool belongs to the area whose list, or else whose offers, are declared nearest to it."""
    areas = [
        _Switches(_("Payments"), "receipt", _LISTS_PAYMENTS, []),
        *(
            _Switches(one.label, one.icon, one.list_tool, [offer.tool for offer in one.offers])
            for one in AREAS.values()
        ),
    ]
    for name in TOOLS:
        nearness = [
            (_nearness(name, area.list_tool), max(_nearness(name, other) for other in (area.list_tool, *area.offered)))
            for area in areas
        ]
        areas[nearness.index(max(nearness))].tools.append(name)
    return {area.list_tool: area for area in areas}


def _nearness(*tools: str) -> int:
    one, other = (type(TOOLS[name]).__module__.split(".") for name in tools)
    return sum(takewhile(bool, map(eq, one, other)))


def _shown(area: _Switches, off: frozenset[str]) -> dict[str, Any]:
    switches = [
        {"name": name, "label": TOOLS[name].description, "is_on": name not in off, "is_list": name == area.list_tool}
        for name in area.tools
    ]
    return {"area": area, "switches": switches, "on": len(set(area.tools) - off)}
