"""How a purchase can be taken back now, and whether someone has asked for that."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from approvals import states
from approvals.balances import balances_of
from approvals.catalogue.payments import CreateRefund
from approvals.catalogue.payouts.cancelling import CancelPayoutItem
from approvals.models import Action
from approvals.selectors import actions
from approvals.states import State
from paypal_gateway.models import Payment, PayoutItem
from policy.vocabulary import PURCHASE


@dataclass(frozen=True, kw_only=True)
class WayBack:
    tool: str
    arguments: dict[str, str] | None  # None while there is nothing to ask for.
    under_way: UUID | None  # The action that is taking it back, or took it.
    is_pending: bool
    tries: int


def ways_back(purchases: Sequence[Action]) -> dict[UUID, WayBack]:
    """For those that PayPal has a record of, in a fixed number of queries."""
    targets = {one.pk: target for one in purchases if one.tool == PURCHASE and (target := _target(one))}
    if not targets:
        return {}
    ids = list(targets.values())
    named = Q(tool=CreateRefund.name, arguments__capture_id__in=ids) | Q(
        tool=CancelPayoutItem.name, arguments__payout_item_id__in=ids
    )
    earlier = list(actions().filter(named).order_by("created_at"))
    payments = list(Payment.objects.filter(paypal_id__in=ids, status__in=Payment.PAID))
    left = {(one.payment.connection_id, one.payment.paypal_id): one.left for one in balances_of(payments)}
    found = {}
    for purchase in (one for one in purchases if one.pk in targets):
        target, arguments = targets[purchase.pk], None
        tries = [one for one in earlier if target in one.arguments.values()]
        standing = [one for one in tries if one.state in states.OPEN | {State.SUCCEEDED}]
        is_pending = any(one.state in states.OPEN for one in tries)
        is_free = purchase.connection.is_active and not is_pending
        if "supplier" in purchase.arguments:
            tool = CancelPayoutItem.name
            if is_free and not standing and (purchase.result or {})["items"][0]["status"] == PayoutItem.UNCLAIMED:
                arguments = {"payout_item_id": target}
        else:
            tool, rest = CreateRefund.name, left.get((purchase.connection_id, target))
            if is_free and purchase.state == State.SUCCEEDED and rest and rest.minor:
                arguments = {"capture_id": target, "amount": rest.amount, "currency": rest.currency}
        under_way = standing[-1].pk if standing else None
        found[purchase.pk] = WayBack(
            tool=tool, arguments=arguments, under_way=under_way, is_pending=is_pending, tries=len(tries)
        )
    return found


def _target(purchase: Action) -> str:
    """The id of its capture, or of its payout's item."""
    result = purchase.result or {}
    return str(result["items"][0]["payout_item_id"] if result.get("items") else result.get("capture_id") or "")
