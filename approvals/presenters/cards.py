"""The card: an action as one member sees it, the same on every page and for every tool."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self
from uuid import UUID

from django.db.models import Max, Prefetch, QuerySet
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals import jobs, states
from approvals.areas import CARD_PANELS, CARD_PANELS_AT_ONCE, CHECKS, label_of
from approvals.areas.base import Panel
from approvals.attaching import with_attachments
from approvals.catalogue import is_readable, sentence_of
from approvals.decisions.operations import available, is_self_approval
from approvals.models import Action, Offer, Question, Signoff
from approvals.people import approvers_lacking, read_bench
from approvals.presenters.buttons import APPROVE_OWN, BUTTONS, Button
from approvals.presenters.exchanges import Exchange, Signature, exchange_of, signatures_of
from approvals.presenters.payments import Sale, sales_of
from approvals.presenters.standing import advice_for, tone_of, verdict_of
from approvals.presenters.terms import Term, terms_of
from approvals.selectors import needing_attention
from approvals.states import State
from audit.selectors import entries
from merchants.jobs.scheduling import scheduled_subjects
from merchants.models import Member
from merchants.pages import version_of
from merchants.roles import Role
from merchants.wording import Message
from paypal_gateway.models import Order, Payment

_CHECKS: dict[str, StrOrPromise] = {
    "terms": _("The terms are as they were asked"),
    "requester": _("The person may ask for this"),
    "provenance": _("No term comes from an outsider's text"),
    "frozen": _("No freeze stops it"),
    "not_found": _("It is this shop's"),
    "currency": _("The currency matches"),
    "not_paid": _("The payment has cleared"),
    "balance": _("Enough of the payment is left"),
    "dispute": _("No other dispute is open"),
}


@dataclass(frozen=True, kw_only=True)
class Card:
    id: UUID
    url: str
    language: str
    version: str
    pace: str  # How often it is worth asking about: "fast", "slow", or not at all.

    sentence: Message
    terms: list[Term]
    terms_hash: str
    is_to_confirm: bool
    sale: Sale | None
    panel: Panel | None
    warnings: list[Message]
    checks: list[tuple[StrOrPromise, bool]]

    requester: str
    words: str
    asked_at: datetime
    exchange: Exchange

    state: State
    tone: str
    verdict: StrOrPromise
    reasons: list[Message]
    notice: Message | None
    advice: StrOrPromise
    approvals_missing: int  # Zero also when the reader's own approval is all that it needs.
    needs_an_owner: bool
    approvers_lacking: int  # People whom it needs, and the shop does not have.
    is_the_owners_own: bool
    needs_a_password: bool  # The reader could approve their own request, if they had one.
    expires_at: datetime | None
    signatures: list[Signature]
    paypal_id: str
    is_being_checked: bool
    checked_at: datetime | None
    buttons: list[Button]

    @property
    def can_be_approved(self) -> bool:
        return BUTTONS["approve"] in self.buttons

    @property
    def waits_for_the_reader(self) -> bool:
        """As its requester."""
        return any(button.operation in {"confirm", "answer", "accept_offer"} for button in self.buttons)

    def in_language(self, language: str) -> Self:
        return replace(self, language=language)


def cards_of(actions: QuerySet[Action], *, member: Member) -> list[Card]:
    """`actions` comes from `approvals.selectors`."""
    signoffs = Prefetch(
        "signoffs", Signoff.objects.select_related("member__user", "delegation__delegator__user").order_by("pk")
    )
    questions = Prefetch("questions", Question.objects.select_related("asker__user"))
    offers = Prefetch("offers", Offer.objects.select_related("offerer__user", "delegation__delegator__user"))
    joined = actions.select_related("dispatch", "followed_by__later", "follows", "requester__agent__run_by__user")
    rows = list(joined.prefetch_related(signoffs, questions, offers, with_attachments()))
    if not rows:
        return []
    around = _Surroundings(rows, shop_id=member.shop_id)
    return [_card(action, member, around) for action in rows]


class _Surroundings:
    """What the cards show beyond their own rows, read once for all of them."""

    def __init__(self, actions: Sequence[Action], *, shop_id: str) -> None:
        ids = [action.pk for action in actions]
        self.needing_attention = set(needing_attention().filter(pk__in=ids).values_list("pk", flat=True))
        any_pending = any(action.state == State.PENDING_APPROVAL for action in actions)
        bench = read_bench(since=min(action.created_at for action in actions)) if any_pending else None
        for action in actions:
            action.bench = bench
        self.being_checked = scheduled_subjects(jobs.RECONCILE)
        checks = entries(shop_id).filter(subject__in=map(str, ids), type="action.reconciled")
        self.checked_at = dict(checks.order_by().values_list("subject").annotate(Max("at")))
        self.panels = _panels(actions)
        orders = Order.objects.filter(paypal_id__in=_each("order_id", actions))
        self._orders = {(order.connection_id, order.paypal_id): order for order in orders}
        capture_ids = _each("capture_id", actions) | {order.capture_id for order in orders}
        payments = list(Payment.objects.filter(paypal_id__in=capture_ids))
        keys = ((payment.connection_id, payment.paypal_id) for payment in payments)
        self._sales = dict(zip(keys, sales_of(payments), strict=True))

    def sale_of(self, action: Action) -> Sale | None:
        order = self._orders.get((action.connection_id, _named("order_id", action)))
        sale = self._sales.get((action.connection_id, order.capture_id if order else _named("capture_id", action)))
        return sale and sale.apart_from(action.pk)


def _panels(actions: Sequence[Action]) -> dict[UUID, Panel | None]:
    shown = [one for one in actions if one.tool in CARD_PANELS.keys() | CARD_PANELS_AT_ONCE.keys() and is_readable(one)]
    panels = {action.pk: CARD_PANELS[action.tool](action) for action in shown if action.tool in CARD_PANELS}
    for tool, panels_of in CARD_PANELS_AT_ONCE.items():
        if theirs := [action for action in shown if action.tool == tool]:
            panels |= panels_of(theirs)
    return panels


def _named(name: str, action: Action) -> str:
    return action.arguments.get(name) or (action.result or {}).get(name) or ""


def _each(name: str, actions: Iterable[Action]) -> set[str]:
    return {_named(name, action) for action in actions} - {""}


def _card(action: Action, member: Member, around: _Surroundings) -> Card:
    state, operations, sale = State(action.state), available(action, member), around.sale_of(action)
    is_to_confirm = "confirm" in operations
    needs_attention, is_being_checked = action.pk in around.needing_attention, str(action.pk) in around.being_checked
    checked_at = around.checked_at.get(str(action.pk))
    signoffs = list(action.signoffs.all())
    approvals = sum(one.kind == Signoff.Kind.APPROVED and one.stands for one in signoffs)
    missing = max(action.approvals_needed - approvals, 1) if state == State.PENDING_APPROVAL else 0
    lacking = approvers_lacking(action) if missing else 0
    buttons = [
        APPROVE_OWN if is_self_approval(name, action, member) else button
        for name, button in BUTTONS.items()
        if name in operations
    ]
    needs_a_password = APPROVE_OWN in buttons and not member.user.has_usable_password()
    panel = around.panels.get(action.pk)
    is_live = panel is not None and panel.is_live
    exchange = exchange_of(action, member)
    terms = terms_of(action, in_full=is_to_confirm, only_reason=panel is not None and panel.replaces_terms)
    if exchange.agents_words:
        terms = [term for term in terms if term.label != label_of(action.tool, "reason")]
    row = (
        state,
        action.moved_at,
        panel,
        action.warnings,
        action.reasons,
        action.notice,
        action.paypal_id,
        [one.stands for one in signoffs],
        exchange,
        lacking,
    )
    return Card(
        id=action.pk,
        url=action.get_absolute_url(),
        language=member.language,
        version=version_of(row, operations, sale, needs_attention, is_being_checked, checked_at),
        pace=_pace(state, waits=needs_attention or is_live, is_being_checked=is_being_checked),
        sentence=sentence_of(action),
        terms=terms,
        terms_hash=action.terms_hash,
        is_to_confirm=is_to_confirm,
        sale=sale,
        panel=panel,
        warnings=action.warnings,
        checks=[(label, action.checks[code]) for code, label in (_CHECKS | CHECKS).items() if code in action.checks],
        requester=action.requester.name,
        words=action.words,
        asked_at=action.created_at,
        exchange=exchange,
        state=state,
        tone=tone_of(state),
        verdict=verdict_of(action),
        reasons=[reason["message"] for reason in action.reasons if reason["decision"] == action.decision],
        notice=action.notice["message"] if action.notice else None,
        advice=advice_for(action) if needs_attention else "",
        approvals_missing=0 if missing == 1 and "approve" in operations else missing,
        needs_an_owner=action.approver_role == Role.OWNER,
        approvers_lacking=lacking,
        is_the_owners_own=action.requester.role == Role.OWNER,
        needs_a_password=needs_a_password,
        expires_at=action.expires_at if state in states.WAITING else None,
        signatures=signatures_of(action),
        paypal_id=action.paypal_id,
        is_being_checked=is_being_checked,
        checked_at=checked_at,
        buttons=[button for button in buttons if not (needs_a_password and button.asks_password)],
    )


def _pace(state: State, *, waits: bool, is_being_checked: bool) -> str:
    if waits or state in states.WAITING:
        return "slow"
    return "fast" if state in states.OPEN or is_being_checked else ""
