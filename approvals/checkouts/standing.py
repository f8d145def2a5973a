"""Where a checkout stands with its buyer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from uuid import UUID

import segno
from django.utils import timezone
from django.utils.safestring import SafeString

from approvals.catalogue.wallet_links import is_wallet_link
from approvals.checkouts.links import links_by_sale, sale_of, successor
from approvals.models import Action
from approvals.states import State
from paypal_gateway.models import Order, Payment


@dataclass(frozen=True, kw_only=True)
class Standing:
    payment: str  # "awaited", "pending", "received" or "missed".
    link: str  # While the buyer should be given it.
    sure_until: datetime | None
    may_have_lapsed: bool
    is_renewal: bool
    renewal_url: str  # Of the action that replaces it.
    paid_elsewhere_url: str  # Of the action whose link was paid instead.
    can_be_renewed: bool

    @property
    def qr_code(self) -> SafeString:
        return _qr_code(self.link)


def standings_of(actions: Sequence[Action]) -> dict[UUID, Standing]:
    """For actions that make checkouts. One that has no order yet is left out."""
    made = [one for one in actions if one.state == State.SUCCEEDED and one.paypal_id and not is_wallet_link(one)]
    if not made:
        return {}
    links = links_by_sale(made)
    every = [one for same in links.values() for one in same]
    known = {
        (row.connection_id, row.paypal_id): row
        for row in Order.objects.filter(paypal_id__in={one.paypal_id for one in every})
    }
    orders = {one.pk: known[key] for one in every if (key := (one.connection_id, one.paypal_id)) in known}
    captures = Payment.objects.filter(paypal_id__in={order.capture_id for order in orders.values()})
    statuses = dict(captures.values_list("paypal_id", "status"))
    payments = {pk: payment_of(order.status, statuses.get(order.capture_id)) for pk, order in orders.items()}
    return {one.pk: _standing(one, orders[one.pk], links[sale_of(one)], payments) for one in made if one.pk in orders}


def payment_of(order_status: str, capture_status: str | None) -> str:
    """A COMPLETED order can hold a capture that is pending or declined."""
    if capture_status in Payment.PAID:
        return "received"
    if capture_status == "PENDING" or order_status == "APPROVED":
        return "pending"
    return "awaited" if order_status in Order.OPEN else "missed"


def _standing(action: Action, order: Order, links: Sequence[Action], payments: dict[UUID, str]) -> Standing:
    payment, renewal = payments[action.pk], successor(action, links)
    paid = next((one for one in links if one != action and payments.get(one.pk) in {"pending", "received"}), None)
    is_wanted = payment in {"awaited", "missed"} and not (renewal or paid)
    has_link = is_wanted and payment == "awaited" and order.approval_url.startswith(("https://", "http://"))
    return Standing(
        payment=payment,
        link=order.approval_url if has_link else "",
        sure_until=order.expires_at,
        may_have_lapsed=order.expires_at is not None and order.expires_at <= timezone.now(),
        is_renewal=links[0] != action,
        renewal_url=renewal.get_absolute_url() if renewal else "",
        paid_elsewhere_url=paid.get_absolute_url() if paid else "",
        can_be_renewed=is_wanted,
    )


@lru_cache(maxsize=256)
def _qr_code(link: str) -> SafeString:
    """Black on its own white margin in every theme, since many scanners read nothing else."""
    code = segno.make_qr(link, error="m")
    return SafeString(code.svg_inline(dark="#000", light="#fff", omitsize=True, svgclass=None, lineclass=None))
