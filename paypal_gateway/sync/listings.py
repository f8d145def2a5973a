"""The lists that cannot be asked for what has changed. Events keep these areas fresh, so they are read seldom."""

from abc import abstractmethod
from typing import Any, ClassVar

from django.utils import timezone

from paypal_gateway import mirror, wire
from paypal_gateway.models import Invoice, Mirrored, Plan, Product
from paypal_gateway.sync.paging import FeedReader, Query, Step
from paypal_gateway.sync.scheduling import POLLS_AN_HOUR, history_start
from paypal_gateway.sync.watching import read_soon


class _Listing(FeedReader):
    """A line of the list only says which object to read."""

    model: ClassVar[type[Mirrored]]
    path: ClassVar[str]
    key: ClassVar[str]
    page_size: ClassVar[int] = 20
    polls_apart = 6 * POLLS_AN_HOUR

    @abstractmethod
    def expected(self, lines: list[Any]) -> dict[str, dict[str, object]]:
        """What each row of the mirror should hold, by PayPal's id."""

    def first_query(self) -> Query:
        return {"page": "1", "page_size": str(self.page_size)}

    def read_page(self, query: Query) -> Step:
        answer = self.paypal.get(self.path, query)
        lines = answer.get(self.key)
        expected = self.expected(lines if isinstance(lines, list) else [])
        rows = self.model.objects.filter(connection=self.connection, paypal_id__in=expected)
        known = {row.paypal_id: row for row in rows}
        for paypal_id, fields in expected.items():
            row = known.get(paypal_id)
            if row is None or any(getattr(row, name) != value for name, value in fields.items()):
                read_soon(self.connection, self.model, paypal_id)
        return self.step_after(wire.Linked.read(answer))


class InvoiceList(_Listing):
    model, path, key = Invoice, "/v2/invoicing/invoices", "items"
    page_size = 100
    polls_apart = POLLS_AN_HOUR

    def expected(self, lines: list[Any]) -> dict[str, dict[str, object]]:
        """Those that closed before the shop's history begins are left out, unless the mirror holds them as open."""
        start, expected = history_start(self.connection), {}
        held = Invoice.objects.filter(connection=self.connection, status__in=Invoice.OPEN, created_at__lt=start)
        held_ids = set(held.values_list("paypal_id", flat=True))
        for line in self.readable(wire.Invoice, lines):
            fields: dict[str, object] = {"status": line.status, "amount_minor": line.amount.minor}
            if line.status == Invoice.PARTLY_PAID and line.due_amount:
                fields["due_minor"] = line.due_amount.minor
            if line.status in Invoice.OPEN or line.id in held_ids or (line.create_time or start) >= start:
                expected[line.id] = fields
        return expected


class ProductList(_Listing):
    model, path, key = Product, "/v1/catalogs/products", "products"

    def expected(self, lines: list[Any]) -> dict[str, dict[str, object]]:
        return {line.id: {"name": line.name} for line in self.readable(wire.Product, lines)}


class PlanList(_Listing):
    model, path, key = Plan, "/v1/billing/plans", "plans"

    def expected(self, lines: list[Any]) -> dict[str, dict[str, object]]:
        return {line.id: {"name": line.name, "status": line.status} for line in self.readable(wire.Plan, lines)}


class BalanceList(FeedReader):
    polls_apart = POLLS_AN_HOUR

    def first_query(self) -> Query:
        return {}

    def read_page(self, query: Query) -> Step:
        read_at = timezone.now()
        answer = wire.Balances.read(self.paypal.get("/v1/reporting/balances"))
        balances, as_of = list(self.readable(wire.Balance, answer.balances)), answer.as_of(read_at)
        mirror.store_balances(self.connection, balances, as_of=as_of, read_at=read_at)
        return Step(read_to=as_of)
