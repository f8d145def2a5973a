"""Every movement of an account's money: PayPal's row, with what Tillguard knows of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django_scopes import scope

from approvals.decisions.judging import compiled
from approvals.decisions.spending import read_items
from approvals.models import Action, Movement, Signoff
from approvals.reports.accounts import Account
from approvals.reports.origins import Origin, kind, origins_of, reference_in
from merchants.models import Payee
from paypal_gateway.event_codes import PAID_TO_OTHERS, Kind
from paypal_gateway.models import Payment, Transaction
from policy.document import InvalidPolicy

BATCH_SIZE = 500
_INVOICE_PAYMENT = "T0007"


@dataclass(frozen=True, kw_only=True)
class Line:
    row: Transaction
    kind: Kind
    counterparty: str = ""
    order_number: str = ""
    invoice_reference: str = ""
    category: str = ""
    reason: str = ""
    action: Action | None = None
    movement: Movement | None = None
    approvals: Sequence[Signoff] = ()

    @property
    def rules(self) -> list[str]:
        """The rules and limits that its request's last decision named, without those of a batch's other items."""
        if self.action is None:
            return []
        codes = list(dict.fromkeys(reason["code"] for reason in self.action.reasons))
        if self.movement is None or len(codes) < 2 or len(self.action.arguments.get("items", ())) < 2:
            return codes
        try:
            policy = compiled(self.action.policy_version)
        except InvalidPolicy:
            return codes
        (item,) = read_items([{"amount": None, "facts": self.movement.facts}], self.action.requester.user.email)
        own = policy.index.first_match(item.facts)
        others = {rule.id for rule in policy.rules if rule != own}
        return [code for code in codes if code not in others]


def lines_of(account: Account, rows: QuerySet[Transaction]) -> Iterator[Line]:
    """Oldest first, a batch at a time. It holds no cursor or scope between batches, so a response can stream it."""
    after = Q()
    while account.book:
        with scope(shop=account.book.shop_id):
            batch = list(rows.filter(after).order_by("at", "pk")[:BATCH_SIZE])
            lines = _explained(account, batch) if batch else []
        yield from lines
        if len(batch) < BATCH_SIZE:
            return
        after = Q(at__gte=batch[-1].at) & (Q(at__gt=batch[-1].at) | Q(pk__gt=batch[-1].pk))


def _explained(account: Account, rows: Sequence[Transaction]) -> list[Line]:
    origins = origins_of(account, rows)
    # A release follows from a hold, which follows from the sale.
    earlier = Transaction.objects.filter(book=account.book, paypal_id__in={row.reference_id for row in rows})
    parents = dict(earlier.exclude(reference_id="").values_list("paypal_id", "reference_id"))
    trails = {row.pk: (row.paypal_id, row.reference_id, parents.get(row.reference_id, "")) for row in rows}
    sales = Payment.objects.filter(
        connection__in=account.connections, paypal_id__in={one for trail in trails.values() for one in trail}
    )
    payments = {one.paypal_id: one for one in sales.order_by("connection").defer("items", "note")}
    payees = {payee.address.lower(): payee for payee in Payee.objects.all()} if any(r.payee for r in rows) else {}
    return [
        _line(
            row,
            origins.get(row.pk),
            next((payments[one] for one in trails[row.pk] if one in payments), None),
            payees.get(row.payee.lower()),
        )
        for row in rows
    ]


def _line(row: Transaction, origin: Origin | None, payment: Payment | None, payee: Payee | None) -> Line:
    details: dict[str, Any] = {"counterparty": row.payee}
    if payee:
        details = {"counterparty": f"{payee.name} ({row.payee})", "category": payee.category}
    if kind(row) in PAID_TO_OTHERS:
        details["invoice_reference"] = "" if reference_in(row.invoice_id) else row.invoice_id
    elif payment:
        details["counterparty"] = payment.payer_name or payment.payer_email
        if row.code == _INVOICE_PAYMENT:
            details["invoice_reference"] = payment.invoice_id
        else:
            details["order_number"] = payment.invoice_id or payment.custom_id
    if origin:
        details |= {name: value for name, value in _as_asked(origin).items() if value}
    return Line(row=row, kind=kind(row), **details)


def _as_asked(origin: Origin) -> dict[str, Any]:
    action, movement = origin.action, origin.movement
    terms, items = action.arguments, action.arguments.get("items", [])
    if movement and movement.payee and movement.position < len(items):
        terms = terms | items[movement.position]
    return {
        "action": action,
        "movement": movement,
        "approvals": action.approvals,  # type: ignore[attr-defined]
        "invoice_reference": terms.get("invoice_ref"),
        "category": (movement and movement.facts.get("category")) or terms.get("category"),
        "reason": " · ".join(filter(None, map(terms.get, ("reason", "purpose", "instruction")))),
    }
