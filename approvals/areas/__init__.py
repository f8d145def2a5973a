"""The back office's areas, in the menu's order."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.access import tools_for
from approvals.areas import checkouts, disputes, invoices, payees, payouts, subscriptions, tracking
from approvals.areas.base import BUYER_SEES, Area
from merchants.models import Member

_MODULES = (checkouts, disputes, payouts, payees, invoices, subscriptions, tracking)
_DECLARED: list[Area] = [area for module in _MODULES for area in module.AREAS]
_COMMON_LABELS = {
    "amount": _("Amount"),
    "currency": _("Currency"),
    "capture_id": _("Payment"),
    "order_id": _("Order"),
    "description": _("What is sold"),
    "reason": _("Reason"),
    "note_to_payer": _("Note to the buyer"),
}
_COMMON_HINTS = {"reason": _("It stays inside the shop."), "note_to_payer": BUYER_SEES, "description": BUYER_SEES}

AREAS = {area.slug: area for area in _DECLARED}
AREA_OF_READ = {tool: area for area in _DECLARED for tool in (area.list_tool, *area.reads)}
CARD_PANELS = {tool: panel for area in _DECLARED for tool, panel in area.card_panels.items()}
CARD_PANELS_AT_ONCE = {tool: panels for area in _DECLARED for tool, panels in area.card_panels_at_once.items()}
CHAT_PANELS = {tool: panel for area in _DECLARED for tool, panel in area.chat_panels.items()}
CHECKS = {code: label for area in _DECLARED for code, label in area.checks.items()}
_LABELS = _COMMON_LABELS | {name: label for area in _DECLARED for name, label in area.labels.items()}
_HINTS = _COMMON_HINTS | {name: hint for area in _DECLARED for name, hint in area.hints.items()}


def areas_for(member: Member) -> list[Area]:
    usable = {tool.name for tool in tools_for(member)}
    return [area for area in _DECLARED if area.list_tool in usable]


def label_of(tool: str, name: str) -> StrOrPromise:
    """Of an argument or a choice. An area may label a name for one tool alone, as "tool.name"."""
    return _LABELS.get(f"{tool}.{name}") or _LABELS.get(name) or name.replace("_", " ").capitalize()


def value_in_words(tool: str, value: str) -> StrOrPromise:
    """Choices are in capitals. Anything else is someone's own word, and stays as it was written."""
    return (_LABELS.get(f"{tool}.{value}") or _LABELS.get(value, value)) if value.isupper() else value


def hint_of(tool: str, name: str) -> StrOrPromise:
    return _HINTS.get(f"{tool}.{name}") or _HINTS.get(name, "")
