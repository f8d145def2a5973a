"""What the guard still knows of a customer who was erased, so that erasing someone loosens no limit and no check."""

from collections.abc import Mapping

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from merchants.digests import customer_digest, stable_digest
from merchants.errors import invalid_field
from paypal_gateway.models import ErasureMark, Payment

_DOMAIN = "@erased.invalid"


def alias_of(mailbox: str) -> str:
    """An address that reaches nobody, and is always the same for one mailbox."""
    return stable_digest("alias", mailbox)[:20] + _DOMAIN


def is_alias(address: str) -> bool:
    return address.endswith(_DOMAIN)


def require_no_alias(terms: Mapping[str, object]) -> None:
    """By their paths. A renewal or a retry copies an earlier request's terms."""
    for path, value in terms.items():
        if isinstance(value, str) and is_alias(value):
            raise invalid_field(path, _("This address was erased. Make a new request with the real one."))


def erased_key(idempotency_key: str) -> str:
    """For a key that named the customer, which must still count as used."""
    return f"erased:{stable_digest('idempotency key', idempotency_key)}"


def mark_on(payment: Payment) -> ErasureMark | None:
    return None if payment.payer_email else _records().filter(key=payment.paypal_id).first()


def customer_of(payment: Payment) -> str:
    mark = mark_on(payment)
    return mark.customer if mark else customer_digest(payment.payer_email)


def known_customer(payment: Payment) -> str:
    """Blank for a buyer whom PayPal never named."""
    customer = customer_of(payment)
    return "" if customer == customer_digest("") else customer


def erased_payments_like(payment: Payment) -> list[Payment]:
    """Its buyer's other payments that no longer bear an address."""
    if not (customer := known_customer(payment)):
        return []
    theirs = _records().filter(customer=customer).exclude(key=payment.paypal_id).values("key")
    return list(Payment.objects.filter(connection=payment.connection_id, paypal_id__in=theirs))


def aliases_on(sales: QuerySet[Payment]) -> set[str]:
    is_one_of_them = Exists(sales.filter(paypal_id=OuterRef("key")))
    return set(_records().filter(is_one_of_them).values_list("alias", flat=True))


def _records() -> QuerySet[ErasureMark]:
    return ErasureMark.objects.filter(kind=ErasureMark.Kind.RECORD)
