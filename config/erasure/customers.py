"""Finding a customer, and the records that are theirs. A customer is an address: two people may share a name."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from approvals.erased import alias_of, is_alias
from approvals.models import Action
from config.erasure.mentions import Mentions
from merchants.digests import customer_digest
from merchants.errors import NotFound
from merchants.models import FormerAddress, Payee
from merchants.text import mailbox
from paypal_gateway.mirror.erased import PLACES, Record
from paypal_gateway.models import (
    Connection,
    Dispute,
    ErasureMark,
    Invoice,
    Order,
    Payment,
    PayoutItem,
    Subscription,
)
from paypal_gateway.search import find_payments

MOST_FOUND = 20
_NAMING: tuple[Any, ...] = (Payment, Invoice, Subscription, Dispute)


@dataclass(frozen=True, kw_only=True)
class Customer:
    address: str  # Blank where PayPal gave none, and once it is erased.
    digest: str
    alias: str
    is_a_payee: bool
    records: list[Record]

    @cached_property
    def names(self) -> list[str]:
        return sorted({name for record in self.records if (name := _name_on(record))})

    @cached_property
    def ids(self) -> set[str]:
        return {record.paypal_id for record in self.records}

    @cached_property
    def mentions(self) -> Mentions:
        phones = {record.payer_phone for record in self.records if isinstance(record, Payment)}
        return Mentions(address=self.address, names=self.names, phones=phones)


@dataclass(frozen=True, kw_only=True)
class Match:
    name: str
    address: str
    record_id: str  # Blank for an address that only requests or texts may hold.


def find_customers(query: str) -> list[Match]:
    """In every connection that the shop has had. Up to one more than MOST_FOUND."""
    records: list[Record] = [one for each in Connection.objects.order_by("-pk") for one in find_payments(each, query)]
    for model in _NAMING:
        places, fits = PLACES[model], Q(paypal_id=query.upper())
        for column in filter(None, (places.name, places.address)):
            fits |= Q(**{f"{column}__icontains": query})
        records += model.objects.filter(fits).order_by("-created_at")[: 10 * MOST_FOUND]
    found: dict[str, Match] = {}
    for record in records:
        sale = _sale_of(record)
        name, address = _name_on(sale) or _name_on(record), _address_on(sale)
        if name or address:
            found.setdefault(address or sale.paypal_id, Match(name=name, address=address, record_id=sale.paypal_id))
    if not found and _is_an_address(query):
        return [Match(name="", address=query.lower(), record_id="")]
    return list(found.values())[: MOST_FOUND + 1]


def customer_of_record(record_id: str) -> Customer:
    # A record that two connections have read may bear the address in only one.
    found = [record for model in _NAMING for record in model.objects.filter(paypal_id=record_id)]
    if not found:
        raise _unknown()
    if address := max(map(_address_on, found)):
        return customer_at(address)
    mark = ErasureMark.objects.filter(kind=ErasureMark.Kind.RECORD, key=record_id).first()
    if mark and mark.customer != customer_digest(""):
        return _customer(address="", digest=mark.customer, alias=mark.alias, ids=_erased_ids(mark.customer))
    return _customer(address="", digest=customer_digest(""), alias=alias_of(record_id), ids={record_id})


def customer_at(address: str) -> Customer:
    if not _is_an_address(address):
        raise _unknown()
    address, digest = address.lower(), customer_digest(address)
    listed = [
        *Payee.objects.values_list("address", flat=True),
        *FormerAddress.objects.values_list("address", flat=True),
    ]
    is_a_payee = mailbox(address) in set(map(mailbox, listed))
    ids = _erased_ids(digest)
    for model, places in PLACES.items():
        if places.address and not (is_a_payee and places.role == ErasureMark.Kind.RECEIVER):
            ids |= set(
                model.objects.filter(**{f"{places.address}__iexact": address}).values_list("paypal_id", flat=True)
            )
    ids |= set(Action.objects.filter(arguments__buyer_email=address).values_list("paypal_id", flat=True)) - {""}
    return _customer(address=address, digest=digest, alias=alias_of(mailbox(address)), ids=ids, is_a_payee=is_a_payee)


def _customer(*, address: str, digest: str, alias: str, ids: set[str], is_a_payee: bool = False) -> Customer:
    # Whoever paid their invoice or their link may be someone else, who is a customer in their own right.
    unnamed = Q(payer_email="") & (Q(subscription_id__in=ids) | Q(order_id__in=ids))
    ids = ids | set(Payment.objects.filter(unnamed).values_list("paypal_id", flat=True))
    ids |= set(PayoutItem.objects.filter(paypal_id__in=ids).values_list("transaction_id", flat=True)) - {""}
    return Customer(address=address, digest=digest, alias=alias, is_a_payee=is_a_payee, records=list(_records(ids)))


def _records(ids: set[str]) -> Iterator[Record]:
    orders = Payment.objects.filter(paypal_id__in=ids).values("order_id")
    for model, places in PLACES.items():
        theirs = Q(paypal_id__in=ids) | (Q(**{f"{places.parent}__in": ids}) if places.parent else Q())
        yield from model.objects.filter(theirs | Q(paypal_id__in=orders) if model is Order else theirs).order_by("pk")


def _erased_ids(digest: str) -> set[str]:
    marks = ErasureMark.objects.filter(kind=ErasureMark.Kind.RECORD, customer=digest)
    return set(marks.values_list("key", flat=True))


def _sale_of(record: Record) -> Record:
    if isinstance(record, Dispute):
        return Payment.objects.filter(connection=record.connection_id, paypal_id=record.capture_id).first() or record
    return record


def _name_on(record: Record) -> str:
    return str(getattr(record, PLACES[type(record)].name, ""))


def _address_on(record: Record) -> str:
    address = str(getattr(record, PLACES[type(record)].address, "")).lower()
    return "" if is_alias(address) else address


def _is_an_address(text: str) -> bool:
    name, _at, domain = text.rpartition("@")
    return bool(name) and "." in domain.strip(".") and len(text.split()) == 1 and not is_alias(text.lower())


def _unknown() -> NotFound:
    return NotFound("not_found", _("This shop has no such customer."))
