"""What left in a gap, as limits count it. PayPal says where the money went, but not who asked."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q

from approvals.balances import balances_of
from approvals.catalogue.payments import refund_facts
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.reviewing import payee_digest
from approvals.catalogue.purchases.from_wallets import wallet_facts
from approvals.models import Movement, Restore, Wallet
from approvals.recovery.outflows import Outflow, outflows
from merchants.models import Agent, Member
from merchants.roles import Role
from paypal_gateway.event_codes import Kind
from paypal_gateway.models import Payment
from policy.vocabulary import PURCHASE, Facts, Value


def spent_in_gaps(start: datetime, *, environment: str) -> Iterator[tuple[Outflow, Facts, Member | None]]:
    """Each with its facts, and the agent that it is put down to, if any."""
    restores = list(Restore.objects.filter(Q(reviewed_at=None) | Q(reviewed_at__gte=start)))
    lost = [one for one in outflows(restores, environment) if one.at >= start]
    if not lost:
        return
    directory = Directory()
    wallet = Wallet.objects.filter(connection__environment=environment).order_by("created_at").last()
    payments = Payment.objects.filter(
        connection__environment=environment, paypal_id__in={one.capture_id for one in lost}
    )
    balances = {one.payment.paypal_id: one for one in balances_of(list(payments))}
    buyers = _last_buyers(lost, environment, before=max(one.restored_at for one in restores))
    for one in lost:
        facts: dict[str, Value] = {"amount": one.amount, "running_total": one.amount}
        buyer = None if one.kind is Kind.REFUND else buyers.get(one.payee)
        if one.kind is Kind.PAYOUT:
            facts |= {"tool": PURCHASE if buyer else "create_payout", "effect": "payout", **_of_payee(one, directory)}
        elif one.kind is Kind.PURCHASE:
            facts |= {"tool": PURCHASE, "effect": "", "payee_listed": True}
            if wallet:
                facts |= wallet_facts(wallet)
        else:
            facts |= {"tool": "create_refund", "effect": "refund"}
            if balance := balances.get(one.capture_id):
                others = len(balance.ours) + len(balance.outside) - 1
                facts |= refund_facts(
                    balance.payment,
                    running_total=balance.returned,
                    repeat=others > 0,
                    customer_refunds=others,
                    at=one.at,
                )
        yield one, facts, buyer


def _of_payee(outflow: Outflow, directory: Directory) -> dict[str, Value]:
    identity = directory.identity(outflow.payee)
    payee = next((one for address, one in directory.listed.items() if directory.identity(address) == identity), None)
    known = (
        {"category": payee.category.lower(), "merchant_category_code": payee.merchant_category_code} if payee else {}
    )
    given = {name: value for name, value in known.items() if value}
    return {"payee": payee_digest(identity), "payee_listed": payee is not None, **given}


def _last_buyers(lost: list[Outflow], environment: str, *, before: datetime) -> dict[str, Member]:
    """By payee, the wallet being blank: the agent whose request was the last to name them."""
    from_the_wallet = Q(action__tool=PURCHASE, effect="")
    naming = Q(payee__in={one.payee for one in lost} - {""}) | from_the_wallet
    movements = Movement.objects.filter(naming, connection__environment=environment, action__created_at__lt=before)
    last = dict(movements.order_by("action__created_at").values_list("payee", "action__requester"))
    agents = Member.objects.filter(role=Role.AGENT).select_related("shop", "user", "agent").in_bulk()
    # Only agents buy from the wallet.
    if "" not in last and len(standing := list(Agent.objects.filter(member__is_active=True)[:2])) == 1:
        last[""] = standing[0].pk
    return {payee: agents[member_id] for payee, member_id in last.items() if member_id in agents}
