"""A purchase at this shop, paid from the owner's wallet.

It is sent in one of two ways: as a charge of the wallet, or as the capture of the order that the wallet's holder
approved. An action has one frozen request, so it takes one way. Both bear one invoice id, so PayPal refuses a second.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Q, Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from approvals import phrases
from approvals.catalogue.base import Assessment, Check, Line, Outcome
from approvals.catalogue.orders import outcome_of_capture
from approvals.catalogue.payouts.history import DAY
from approvals.catalogue.payouts.spelling import invoice_key, is_same_invoice
from approvals.catalogue.purchases.arguments import PurchaseArguments
from approvals.catalogue.wallet_links import order_of_link
from approvals.models import Action, Movement, Wallet
from approvals.states import State
from merchants.money import Money
from merchants.roles import Permission
from merchants.wording import phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Order, Payment, Refund
from policy.vocabulary import PURCHASE, Value

LONGEST_DESCRIPTION = 127  # PayPal's limit.
# An order that may be about to lapse is left alone, and the wallet is charged instead.
_SURELY_CAPTURED_WITHIN = Order.SHORTEST_LIFE - timedelta(minutes=10)

_NO_WALLET = phrase(
    "check.no_wallet",
    _("No wallet is linked, so nothing can pay for this. Name a supplier, or have an owner link one."),
)
_HOLDER_GONE = phrase(
    "check.holder_gone", _("The wallet's holder is no longer an owner here. An owner can link another wallet.")
)
_PAID_BEFORE = phrase("check.wallet_paid_before", _("Another purchase from the wallet has paid this invoice."))
_NEEDS_THE_HOLDER = phrase(
    "purchase.needs_the_holder",
    _("PayPal would not charge the wallet without its holder. They can look at their account, or link it again."),
)
REFUNDED = phrase("purchase.refunded", _("Undone: PayPal refunded the wallet, and the budget has it back."))


def linked_wallet(connection_id: int) -> Wallet | None:
    wallets = Wallet.objects.filter(connection=connection_id, state=Wallet.State.LINKED)
    return wallets.select_related("holder__user", "holder__shop").first()


def wallet_facts(wallet: Wallet) -> dict[str, Value]:
    """The wallet as a policy sees it, which is as a listed payee."""
    code = {"merchant_category_code": wallet.merchant_category_code} if wallet.merchant_category_code else {}
    return {"payee_listed": True, "category": wallet.category, **code}


def is_holders_approval(order: Order, wallet: Wallet, arguments: PurchaseArguments) -> bool:
    """Anyone who has the link can approve it with an account of their own."""
    is_the_holder = bool(order.payer_id) and order.payer_id == wallet.payer_id
    return order.status == "APPROVED" and is_the_holder and order.amount == arguments.total


def assess(action: Action, arguments: PurchaseArguments) -> Assessment:
    wallet = linked_wallet(action.connection_id)
    if wallet is None or not wallet.holder.can(Permission.MANAGE):
        return Assessment(checks=[Check("wallet", False, _HOLDER_GONE() if wallet else _NO_WALLET())])
    key = invoice_key(arguments.invoice_ref)
    others = Movement.objects.filter(
        action__tool=PURCHASE,
        effect="",
        state__in=Movement.COUNTING,
        connection__environment=action.connection.environment,
    ).exclude(action=action.pk)
    today = others.filter(Q(sent_at=None) | Q(sent_at__gt=timezone.now() - DAY), currency=arguments.currency)
    spent = Money(today.aggregate(minor=Sum("amount_minor", default=0))["minor"], arguments.currency)
    invoices_paid = others.exclude(invoice_key="").values_list("invoice_key", flat=True) if key else ()
    facts: dict[str, Value] = {
        **wallet_facts(wallet),
        "has_invoice_ref": bool(key),
        "running_total": spent + arguments.total,
    }
    return Assessment(
        checks=[
            Check("wallet", True, _NO_WALLET()),
            Check("paid_before", not any(is_same_invoice(key, other) for other in invoices_paid), _PAID_BEFORE()),
        ],
        lines=[Line(amount=arguments.total, facts=facts, invoice_key=key)],
        # An approval covers this wallet, as it was described then.
        seen=frozenset({f"wallet:{wallet.pk}:{wallet.category}:{wallet.merchant_category_code}"}),
    )


def request(action: Action, arguments: PurchaseArguments) -> Request:
    wallet = Wallet.objects.get(connection=action.connection_id, state=Wallet.State.LINKED)
    order = order_of_link(action)
    is_fresh = order is not None and timezone.now() < order.created_at + _SURELY_CAPTURED_WITHIN
    if order and is_fresh and is_holders_approval(order, wallet, arguments):
        return writes.capture_order(order_id=order.paypal_id, reference=action.reference)
    return writes.charge_wallet(
        vault_id=wallet.vault_id,
        amount=arguments.total,
        description=arguments.summary(LONGEST_DESCRIPTION),
        reference=action.reference,
    )


def store_answer(action: Action, arguments: PurchaseArguments, answer: Json, *, read_at: datetime) -> str:
    return mirror.store_order(action.connection, wire.Order.read(answer), read_at=read_at).paypal_id


def read_back(paypal: PayPal, action: Action, arguments: PurchaseArguments) -> None:
    # Orders cannot be listed, so a charge whose answer was lost is found by a replay, a webhook, or hours later by
    # its sale among the transactions.
    for sale in Payment.objects.filter(connection=action.connection_id, invoice_id=action.reference, order_id=""):
        reads.read_payment(paypal, sale.paypal_id)
    if order := _order_of(action) or order_of_link(action):
        reads.read_order(paypal, order.paypal_id)


def outcome(action: Action, arguments: PurchaseArguments) -> Outcome | None:
    order = _order_of(action)
    if order is None:
        return None
    if order.status == "PAYER_ACTION_REQUIRED":
        # Nothing captures it, and its id is as good as its link, which the agent may not have.
        return Outcome(state=State.FAILED, paypal_id="", result={}, notice=_NEEDS_THE_HOLDER())
    found = outcome_of_capture(order)
    if found is None:
        return None
    found = replace(found, bears_reference=True)
    if found.state != State.FAILED and order.amount != arguments.total:
        return replace(found, state=State.UNCERTAIN, notice=phrases.MISMATCH(found=order.amount))
    refunds = Refund.objects.filter(connection=order.connection_id, capture_id=order.capture_id, status="COMPLETED")
    if found.state == State.SUCCEEDED and sum(refund.amount_minor for refund in refunds) >= order.amount_minor:
        return replace(found, state=State.FAILED, notice=REFUNDED(), was_asked_for=True)
    return found


def _order_of(action: Action) -> Order | None:
    """The link's order bears the same invoice id, and is the purchase's own only once it is captured."""
    ours = Q(paypal_id=action.paypal_id) if action.paypal_id else Q(invoice_id=action.reference) & ~Q(capture_id="")
    return Order.objects.filter(ours, connection=action.connection_id).first()
