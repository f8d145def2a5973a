"""Reading the mirror."""

from django.db.models import QuerySet

from paypal_gateway.mirror import Row
from paypal_gateway.models import Connection, Dispute, Payment, Refund


def mirrored(model: type[Row], connection: Connection, paypal_id: str) -> Row | None:
    return model.objects.filter(connection=connection, paypal_id=paypal_id).first()


def refunds_of(payment: Payment) -> QuerySet[Refund]:
    return Refund.objects.filter(connection=payment.connection_id, capture_id=payment.paypal_id).order_by("created_at")


def disputes_of(payment: Payment) -> QuerySet[Dispute]:
    return Dispute.objects.filter(connection=payment.connection_id, capture_id=payment.paypal_id).order_by("created_at")
