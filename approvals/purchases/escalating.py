"""A wallet's holder can approve a waiting purchase at PayPal. It counts exactly as their approval on the page would."""

from contextlib import suppress
from datetime import timedelta

from approvals import states
from approvals.catalogue.orders import CreateOrder
from approvals.catalogue.purchases import PurchaseArguments
from approvals.catalogue.purchases.from_wallets import LONGEST_DESCRIPTION, is_holders_approval, linked_wallet
from approvals.catalogue.purchases.news import LINK_IS_READY, NO_LONGER_WAITS
from approvals.catalogue.wallet_links import link_of, order_of_link
from approvals.decisions.deciding import GUARD
from approvals.decisions.operations import available, perform
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel, Wallet
from approvals.people import counts_as_approver, standing_approvers
from approvals.selectors import fresh
from approvals.states import State
from approvals.transitions import move
from audit import chain
from audit.chain import system
from audit.selectors import entries
from merchants.errors import Refused
from merchants.models import Member, Notification, Shop
from merchants.notifications import notify
from paypal_gateway.models import Order
from policy.vocabulary import PURCHASE

_APPROVED = "purchase.approved_at_paypal"
_LOOK_AGAIN = timedelta(minutes=1)


def ask_the_holder(shop: Shop, subject: str) -> timedelta | None:
    """The job that runs when the purchase comes to wait, and whenever its link's order changes."""
    with chain.locked(shop.pk):
        purchase = fresh(subject)
        link, wallet = link_of(purchase), linked_wallet(purchase.connection_id)
        if purchase.state != State.PENDING_APPROVAL or wallet is None:
            if link and link.state in states.CANCELLABLE:
                notice = {"code": "purchase_gone", "message": NO_LONGER_WAITS()}
                move(fresh(link.pk), State.CANCELLED, actor=GUARD, notice=notice)
            return None
        if not _is_wanted(wallet.holder, purchase):
            return None
        arguments = PurchaseArguments.read(purchase.arguments)
        link = link or _ask_for_a_link(purchase, wallet, arguments)
        order = order_of_link(purchase)
        if order is None:
            # The policy may hold the link's own action, which must not outlive the purchase.
            return _LOOK_AGAIN if link and link.state in states.CANCELLABLE else None
        if is_holders_approval(order, wallet, arguments):
            return _count(order, wallet.holder, purchase)
        if order.expires_at:
            _tell_once(wallet.holder, purchase, arguments)
        return None


def order_to_approve(purchase: Action, *, member: Member) -> Order | None:
    """The order whose link this member may be shown."""
    if (purchase.tool, purchase.state) != (PURCHASE, State.PENDING_APPROVAL):
        return None
    wallet, order = linked_wallet(purchase.connection_id), order_of_link(purchase)
    is_theirs = wallet is not None and wallet.holder_id == member.pk
    return order if is_theirs and order and order.expires_at and order.approval_url else None


def _is_wanted(holder: Member, purchase: Action) -> bool:
    counts = counts_as_approver(holder, action=purchase, role=purchase.approver_role)
    return counts and holder not in standing_approvers(purchase)


def _ask_for_a_link(purchase: Action, wallet: Wallet, arguments: PurchaseArguments) -> Action | None:
    terms = {
        "amount": arguments.total.amount,
        "currency": arguments.currency,
        "description": arguments.summary(LONGEST_DESCRIPTION),
        "buyer_email": wallet.payer_email or None,
    }
    try:
        return propose(
            member=purchase.requester,
            tool_name=CreateOrder.name,
            arguments=terms,
            idempotency_key=purchase.reference,
            origin=Origin(channel=Channel.SYSTEM),
        ).action
    except Refused:
        # The refusal is in the log, and the purchase can still be approved on the page.
        return None


def _count(order: Order, holder: Member, purchase: Action) -> timedelta | None:
    """Once: an approval that newer facts have withdrawn must not come back because the order is still approved."""
    if entries(purchase.shop_id).filter(subject=purchase.reference, type=_APPROVED).exists():
        return None
    if "approve" not in available(purchase, holder):
        return _LOOK_AGAIN  # A pause or a freeze may end before the purchase expires.
    data = {"paypal_id": order.paypal_id, "amount": order.amount.amount, "currency": order.currency}
    chain.record(purchase.shop_id, _APPROVED, actor=system("paypal"), subject=purchase.reference, data=data)
    # Signing in at PayPal was their proof. A refusal is logged, and the purchase goes on waiting.
    with suppress(Refused):
        perform("approve", member=holder, action_id=purchase.pk, terms_hash=purchase.terms_hash, was_proven_lately=True)
    return None


def _tell_once(holder: Member, purchase: Action, arguments: PurchaseArguments) -> None:
    path = purchase.get_absolute_url()
    if not Notification.objects.filter(member=holder, path=path, message__phrase=LINK_IS_READY.key).exists():
        notify(members=[holder], message=LINK_IS_READY(amount=arguments.total), path=path)
