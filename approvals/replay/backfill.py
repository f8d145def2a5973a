"""A new shop has no requests yet, so its refunds at PayPal stand in, as though one clerk had asked for them."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from approvals.catalogue.payments import CreateRefund, refund_facts
from approvals.replay.past import Asking
from merchants.money import Money
from merchants.roles import Role
from merchants.wording import phrase
from paypal_gateway.models import Connection, Payment, Refund
from policy.evaluator import Item
from policy.vocabulary import clock_facts

_MADE_AT_PAYPAL = phrase("replay.refund", _("Refund {amount} of payment {capture_id}"))


def refunds_at_paypal(connection: Connection, *, since: datetime) -> Iterator[Asking]:
    refunds = Refund.objects.filter(connection=connection).exclude(status__in=Refund.VOID)
    refunded = Payment.objects.filter(connection=connection, paypal_id__in=refunds.values("capture_id"))
    payments, zone = {payment.paypal_id: payment for payment in refunded}, connection.shop.zone
    returned, by_customer = Counter[str](), Counter[str]()
    for refund in refunds.order_by("created_at", "pk"):
        payment, amount, at = payments.get(refund.capture_id), refund.amount, refund.created_at
        if payment is None or payment.currency != refund.currency:
            continue
        customer, before = payment.payer_email.casefold() or payment.paypal_id, returned[payment.paypal_id]
        total = Money(before, amount.currency) + amount
        facts = refund_facts(
            payment, running_total=total, repeat=before > 0, customer_refunds=by_customer[customer], at=at
        )
        returned[payment.paypal_id] = total.minor
        by_customer[customer] += 1
        if at >= since:
            asker = {"role": Role.CLERK.value, "requester": "", "asked_by": "person", **clock_facts(at, zone)}
            item = Item(
                amount=amount, facts={**facts, **asker, "tool": CreateRefund.name, "effect": "refund", "amount": amount}
            )
            sentence = _MADE_AT_PAYPAL(amount=amount, capture_id=payment.paypal_id)
            yield Asking(id=refund.paypal_id, at=at, zone=zone, items=[item], sentence=sentence)
