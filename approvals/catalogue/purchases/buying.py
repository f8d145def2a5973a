"""The tool: three layers of checks over either way of paying."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Protocol

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from approvals import jobs
from approvals.catalogue.base import Assessment, Line, Opinion, Outcome, ToolFact, WriteTool
from approvals.catalogue.payouts import CreatePayout
from approvals.catalogue.purchases import from_suppliers, from_wallets
from approvals.catalogue.purchases.arguments import PurchaseArguments
from approvals.catalogue.purchases.firewall import first_injection, injection_check, intent_checks
from approvals.catalogue.purchases.tasks import task_checks
from approvals.catalogue.references import makers_of
from approvals.models import Action, CartScore
from approvals.states import State
from merchants.jobs.scheduling import JobType, schedule
from merchants.roles import Permission
from merchants.wording import Message, phrase
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Mirrored, Order, Payment, Payout, PayoutItem, Refund
from policy.signals.cart import risky_kinds
from policy.vocabulary import ALL_IT_LOOKS_LIKE, LOOKS_LIKE, PURCHASE

_FROM_A_SUPPLIER = phrase("request_purchase.supplier", _("Buy for {amount} from a supplier"))
_FROM_THE_WALLET = phrase("request_purchase.wallet", _("Buy for {amount} with the wallet"))
_LOOKS_LIKE = ToolFact(
    LOOKS_LIKE,
    phrase("fact.looks_like", _("what an item looks like")),
    wording_by_choice={
        "gift_card": phrase("fact.looks_like.gift_card", _("an item looks like a gift card")),
        "subscription": phrase("fact.looks_like.subscription", _("an item looks like a subscription")),
        "crypto": phrase("fact.looks_like.crypto", _("an item looks like cryptocurrency")),
    },
)


class _Way(Protocol):
    def assess(self, action: Action, arguments: PurchaseArguments) -> Assessment: ...
    def request(self, action: Action, arguments: PurchaseArguments) -> Request: ...
    def store_answer(self, action: Action, arguments: PurchaseArguments, answer: Json, *, read_at: datetime) -> str: ...
    def read_back(self, paypal: PayPal, action: Action, arguments: PurchaseArguments) -> None: ...
    def outcome(self, action: Action, arguments: PurchaseArguments) -> Outcome | None: ...


class RequestPurchase(WriteTool[PurchaseArguments]):
    name = PURCHASE
    description = _("Buy a cart of items, from a supplier or with the owner's wallet. For agents only.")
    permission = Permission.PURCHASE
    arguments = PurchaseArguments
    facts = (*CreatePayout.facts, _LOOKS_LIKE)
    effects = frozenset({"payout", ""})

    def effect(self, arguments: PurchaseArguments) -> str:
        return "payout" if arguments.supplier else ""

    def spends(self, arguments: PurchaseArguments) -> bool:
        return True

    def sentence(self, arguments: PurchaseArguments) -> Message:
        return (_FROM_A_SUPPLIER if arguments.supplier else _FROM_THE_WALLET)(amount=arguments.total)

    def prepare(self, arguments: PurchaseArguments) -> None:
        first_injection(arguments)

    def assess(self, action: Action, arguments: PurchaseArguments) -> Assessment:
        paying = _way(arguments).assess(action, arguments)
        return replace(
            paying,
            checks=[
                *paying.checks,
                *task_checks(action),
                *intent_checks(action, arguments),
                injection_check(action, arguments),
            ],
            lines=[one for line in paying.lines for one in _for_each_kind(line, arguments)],
        )

    def awaits(self, action: Action, arguments: PurchaseArguments) -> Opinion | None:
        if not settings.LLM.model or CartScore.objects.filter(action=action).exists():
            return None
        return Opinion(
            job=jobs.SCORE_CART,
            patience=timedelta(seconds=2 * settings.LLM.timeout),
            give_up=CartScore(shop_id=action.shop_id, action_id=action.pk, is_overdue=True).save,
        )

    def escalation(self, arguments: PurchaseArguments) -> JobType | None:
        return None if arguments.supplier else jobs.ASK_THE_HOLDER

    def refresh(self, paypal: PayPal, arguments: PurchaseArguments) -> None:
        """No check depends on anything at PayPal."""

    def request(self, action: Action, arguments: PurchaseArguments) -> Request:
        return _way(arguments).request(action, arguments)

    def store_answer(self, action: Action, arguments: PurchaseArguments, answer: Json, *, read_at: datetime) -> str:
        return _way(arguments).store_answer(action, arguments, answer, read_at=read_at)

    def read_back(self, paypal: PayPal, action: Action, arguments: PurchaseArguments) -> None:
        _way(arguments).read_back(paypal, action, arguments)

    def outcome(self, action: Action, arguments: PurchaseArguments) -> Outcome | None:
        return _way(arguments).outcome(action, arguments)

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        made = _made_with(row)
        return makers_of(made, tool=self.name) if made else ()

    def follow(self, row: Mirrored) -> None:
        for purchase in makers_of(row, tool=self.name) if isinstance(row, Order) else ():
            if purchase.state == State.PENDING_APPROVAL:
                schedule(jobs.ASK_THE_HOLDER, shop_id=purchase.shop_id, subject=str(purchase.pk))


def _way(arguments: PurchaseArguments) -> _Way:
    if arguments.supplier:
        return from_suppliers
    return from_wallets


def _for_each_kind(whole: Line, arguments: PurchaseArguments) -> list[Line]:
    """The whole cart is judged once as each kind that it shows, plain items being one. Its money moves once."""
    shown = [risky_kinds(item.name) for item in arguments.items]
    risky = sorted(frozenset[str]().union(*shown))
    plain: list[dict[str, str]] = [] if all(shown) else [{}]
    first, *rest = plain + [{LOOKS_LIKE.name: kind} for kind in risky]
    every = {ALL_IT_LOOKS_LIKE: " ".join(risky)} if rest else {}
    return [
        replace(whole, facts={**whole.facts, **first, **every}),
        *(Line(facts={**whole.facts, **kind}) for kind in rest),
    ]


def _made_with(row: Mirrored) -> Order | Payout | None:
    if isinstance(row, PayoutItem):
        return row.payout
    if isinstance(row, Payment | Refund):
        capture_id = row.paypal_id if isinstance(row, Payment) else row.capture_id
        return Order.objects.filter(connection=row.connection_id, capture_id=capture_id).exclude(capture_id="").first()
    return row if isinstance(row, Order | Payout) else None
