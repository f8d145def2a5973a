"""A purchase as its card shows it, in a fixed number of queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals import states
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.purchases import PurchaseArguments
from approvals.catalogue.purchases.firewall import INJECTION, INTENT, SCORE
from approvals.catalogue.wallet_links import WALLET_LINKS
from approvals.decisions.mandates import RISKY_KINDS
from approvals.models import Action, CartScore, Movement, Reason, Task, Wallet
from approvals.presenters.payouts import Standing, standing_of
from approvals.purchases.ways_back import WayBack, ways_back
from approvals.states import State
from merchants.money import Money
from merchants.wording import Message
from paypal_gateway.models import Order
from policy.language import Decision
from policy.signals.cart import risky_kinds

_VERDICTS = {
    Decision.ALLOW: ("good", _("Passed")),
    Decision.NEEDS_APPROVAL: ("wait", _("Needs a person")),
    Decision.DENY: ("bad", _("Blocked")),
}


@dataclass(frozen=True, kw_only=True)
class Layer:
    name: StrOrPromise
    tone: str
    verdict: StrOrPromise
    findings: Sequence[Message]
    otherwise: StrOrPromise  # What to say when it found nothing.
    score: int | None = None


@dataclass(frozen=True, kw_only=True)
class CartRow:
    name: str
    description: str
    quantity: int
    unit_amount: Money
    amount: Money
    kinds: Sequence[Message]


@dataclass(frozen=True, kw_only=True)
class Link:
    holder_id: int
    holder: str
    url: str  # For the holder's eyes alone. Blank once it is used or has lapsed.
    was_used_by_another: bool


@dataclass(frozen=True, kw_only=True)
class Purchase:
    instruction: str
    task_by: str  # Blank when the instruction is only the agent's word.
    cart: Sequence[CartRow]
    total: Money
    supplier: str
    supplier_name: str
    category: str
    invoice_ref: str
    layers: Sequence[Layer]
    is_unsent: bool
    link: Link | None
    payout: Standing | None
    way_back: WayBack | None


def purchases_of(actions: Sequence[Action]) -> dict[UUID, Purchase]:
    listed, ways, links = Directory().listed, ways_back(actions), _links(actions)
    named = Task.objects.filter(pk__in={one.arguments["task_id"] for one in actions if "task_id" in one.arguments})
    tasks = {(str(task.pk), task.agent_id): task for task in named.select_related("issued_by__user")}
    scores = dict(CartScore.objects.filter(action__in=actions).values_list("action", "score"))
    facts = dict(Movement.objects.filter(action__in=actions).values_list("action", "facts"))
    found = {}
    for action in actions:
        arguments = PurchaseArguments.read(action.arguments)
        task, payee = tasks.get((arguments.task_id or "", action.requester_id)), listed.get(arguments.supplier or "")
        at_paypal = (action.result or {}).get("items")
        found[action.pk] = Purchase(
            instruction=task.instruction if task else arguments.instruction,
            task_by=task.issued_by.name if task else "",
            cart=_cart(arguments),
            total=arguments.total,
            supplier=arguments.supplier or "",
            supplier_name=payee.name if payee else "",
            category=facts.get(action.pk, {}).get("category", ""),
            invoice_ref=arguments.invoice_ref or "",
            layers=_layers(action, arguments, scores.get(action.pk)) if INTENT in action.checks else (),
            is_unsent=action.state in states.CANCELLABLE,
            link=links.get(action.pk),
            payout=standing_of(at_paypal[0]) if at_paypal else None,
            way_back=ways.get(action.pk),
        )
    return found


def _cart(arguments: PurchaseArguments) -> list[CartRow]:
    return [
        CartRow(
            name=item.name,
            description=item.description or "",
            quantity=item.quantity,
            unit_amount=Money.parse(item.unit_amount, arguments.currency),
            amount=amount,
            kinds=[RISKY_KINDS[kind]() for kind in sorted(risky_kinds(item.name))],
        )
        for item, amount in zip(arguments.items, arguments.amounts, strict=True)
    ]


def _layers(action: Action, arguments: PurchaseArguments, score: int | None) -> list[Layer]:
    def layer(key: str, name: StrOrPromise, otherwise: StrOrPromise, score: int | None = None) -> Layer:
        own = [one for one in action.reasons if _layer_of(one) == key]
        # A later denial replaces the reasons, but what the check found stands.
        found = Decision.ALLOW if action.checks.get(key, True) else Decision.NEEDS_APPROVAL
        decision = Decision.strictest(found, *(Decision(one["decision"]) for one in own))
        tone, verdict = _VERDICTS[decision]
        findings = [one["message"] for one in own if one["decision"] == decision]
        return Layer(name=name, tone=tone, verdict=verdict, findings=findings, otherwise=otherwise, score=score)

    clean = (
        _("No orders to the agent were found in the items, or in the texts that it says it read.")
        if arguments.context
        else _("No orders to the agent were found in the items. It sent none of the texts that it read.")
    )
    matches = (
        _("The cart matches the instruction.")
        if action.checks[INTENT]
        else _("The cart does not match the instruction.")
    )
    return [
        layer("", _("Rules"), ""),
        layer(INTENT, _("Intent"), matches, score if action.checks.get(SCORE) else None),
        layer(INJECTION, _("Injected text"), clean),
    ]


def _layer_of(reason: Reason) -> str:
    """By its phrase, since a rule's id could be any word."""
    family = reason["message"]["phrase"].partition(".")[0]
    return family if family in {INTENT, INJECTION} else ""


def _links(actions: Sequence[Action]) -> dict[UUID, Link]:
    waiting = {one.reference: one for one in actions if one.state == State.PENDING_APPROVAL}
    if not waiting:
        return {}
    made = Action.objects.filter(WALLET_LINKS, idempotency_key__in=waiting).values("paypal_id")
    linked = Wallet.objects.filter(state=Wallet.State.LINKED).select_related("holder__user")
    wallets, found = {wallet.connection_id: wallet for wallet in linked}, {}
    for order in Order.objects.filter(paypal_id__in=made, invoice_id__in=waiting):
        if wallet := wallets.get(order.connection_id):
            found[waiting[order.invoice_id].pk] = Link(
                holder_id=wallet.holder_id,
                holder=wallet.holder.name,
                url=order.approval_url if order.expires_at else "",
                was_used_by_another=order.status == "APPROVED" and order.payer_id != wallet.payer_id,
            )
    return found
