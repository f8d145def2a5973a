"""How an area of the catalogue looks. The list page, the detail page, the menu, the chat and the card use only this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.models import Action
from merchants.models import Member
from merchants.money import Money

Document = dict[str, Any]

BUYER_SEES = _("The buyer sees this.")


@dataclass(frozen=True, kw_only=True)
class Row:
    """One object in a few lines."""

    id: str  # As the detail page takes it.
    title: StrOrPromise
    amount: Money | None = None
    about: StrOrPromise = ""
    at: datetime | None = None
    status: StrOrPromise = ""
    tone: str = "idle"
    has_instructing_text: bool = False


@dataclass(frozen=True)
class Panel:
    """A template, which gets `data` as `panel.data`. A card is drawn again when the data's repr changes."""

    template: str = ""
    data: Any = None
    subjects: Sequence[str] = ()  # Whom a card is about, for under its title, which holds nobody's own text.
    replaces_terms: bool = False  # All but the reason.
    explains_verdict: bool = False  # It shows the reasons itself.
    is_live: bool = False  # It may change though its action has ended, so the card goes on asking.


@dataclass(frozen=True)
class Offer:
    """A link to a tool's form, with some arguments filled in. It is left out for whoever may not use the tool."""

    tool: str
    label: StrOrPromise
    arguments: Mapping[str, str] = field(default_factory=dict)
    route: str = ""  # A page of its own, in place of the form.


@dataclass(frozen=True, kw_only=True)
class Detail:
    row: Row
    panel: Panel
    offers: Sequence[Offer] = ()
    actions: Q  # Those that concern the object.


@dataclass(frozen=True, kw_only=True)
class Area:
    slug: str
    label: StrOrPromise
    icon: str
    empty: StrOrPromise  # What the list page says while it has nothing.
    list_tool: str  # While the owner has this switched off, the area is off.
    row: Callable[[Document], Row]
    detail: Callable[[Member, str], Detail]  # Raises NotFound.
    reads: Sequence[str] = ()  # Further read tools whose results `row` can show.
    filters: Sequence[tuple[StrOrPromise, Document]] = ()  # Arguments of the list tool. The first is the default.
    offers: Sequence[Offer] = ()
    card_panels: Mapping[str, Callable[[Action], Panel | None]] = field(default_factory=dict)  # By tool.
    # For a panel that reads the database, so that a page of cards costs the same as one.
    card_panels_at_once: Mapping[str, Callable[[Sequence[Action]], Mapping[UUID, Panel]]] = field(default_factory=dict)
    chat_panels: Mapping[str, Callable[[Document], Panel]] = field(default_factory=dict)
    labels: Mapping[str, StrOrPromise] = field(default_factory=dict)  # Of arguments, and of their choices, by name.
    hints: Mapping[str, StrOrPromise] = field(default_factory=dict)  # For under a form's fields, named as labels are.
    checks: Mapping[str, StrOrPromise] = field(default_factory=dict)  # What it means that each passed, by its code.
