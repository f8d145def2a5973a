"""The order by which a wallet's holder approves a purchase at PayPal.

The system asks for it with `create_order`, under the purchase's id as its key. It is no checkout: nobody is shown it
but the holder, and only its purchase captures it.
"""

from django.db.models import Q

from approvals.catalogue.references import makers_of
from approvals.models import Action, Channel
from paypal_gateway.models import Order
from policy.vocabulary import PURCHASE

WALLET_LINKS = Q(tool="create_order", channel=Channel.SYSTEM)


def is_wallet_link(action: Action) -> bool:
    return (action.tool, action.channel) == ("create_order", Channel.SYSTEM)


def link_of(purchase: Action) -> Action | None:
    links = Action.objects.filter(WALLET_LINKS, requester=purchase.requester_id, idempotency_key=purchase.reference)
    return links.first()


def order_of_link(purchase: Action) -> Order | None:
    link = link_of(purchase)
    return Order.objects.filter(connection=link.connection_id, paypal_id=link.paypal_id).first() if link else None


def is_for_the_holder_alone(order: Order) -> bool:
    return not order.capture_id and bool(makers_of(order, tool=PURCHASE))


def sellers_of(order: Order) -> list[Action]:
    """The actions that made it as a checkout for a buyer."""
    return [maker for maker in makers_of(order, tool="create_order") if not is_wallet_link(maker)]
