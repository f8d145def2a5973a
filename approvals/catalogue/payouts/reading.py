"""Batches as the mirror has them."""

from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from approvals.catalogue import documents
from approvals.catalogue.arguments import Arguments, Paged, PayPalId
from approvals.catalogue.base import ReadTool
from approvals.catalogue.payouts.outcomes import item_summary
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Payout, PayoutItem
from paypal_gateway.phrases import batch_status_in_words
from paypal_gateway.selectors import items_of

_LIST = phrase("list_payouts", _("Batches of payouts shown: {count}."))
_ONE = phrase(
    "get_payout", _("Batch {id}: {status}. Items paid: {paid}. On their way: {in_flight}. Not paid: {not_paid}.")
)


def _batches(connection: Connection) -> QuerySet[Payout]:
    return Payout.objects.filter(connection=connection).annotate(
        item_count=Count("items"),
        paid=Count("items", filter=Q(items__status=PayoutItem.PAID)),
        not_paid=Count("items", filter=Q(items__status__in=PayoutItem.VOID)),
        first_recipient=Min("items__receiver"),
    )


def _summary(payout: Any) -> dict[str, Any]:
    """Of one of `_batches`."""
    return documents.common(payout) | {
        "payout_batch_id": payout.paypal_id,
        "item_count": payout.item_count,
        "paid": payout.paid,
        "not_paid": payout.not_paid,
        "in_flight": payout.item_count - payout.paid - payout.not_paid,
        "third_party": {"first_recipient": payout.first_recipient},
    }


class ListPayouts(ReadTool[Paged]):
    name = "list_payouts"
    description = _("List batches of payouts, newest first.")
    arguments = Paged

    def run(self, connection: Connection, arguments: Paged) -> dict[str, Any]:
        return documents.page_of(_batches(connection).order_by("-created_at", "-pk"), arguments, _summary)

    def sentence(self, result: dict[str, Any]) -> Message:
        return _LIST(count=len(result["results"]))


class BatchId(Arguments):
    payout_batch_id: PayPalId


class GetPayout(ReadTool[BatchId]):
    name = "get_payout"
    description = _("Show a batch of payouts, with the state of each item.")
    arguments = BatchId

    def run(self, connection: Connection, arguments: BatchId) -> dict[str, Any]:
        payout = self.need(Payout, connection, arguments.payout_batch_id)
        items = [
            item_summary(item) | {"third_party": {"recipient": item.receiver, "note": item.note}}
            for item in items_of(payout)
        ]
        return _summary(_batches(connection).get(pk=payout.pk)) | {"items": items}

    def sentence(self, result: dict[str, Any]) -> Message:
        counts = {name: result[name] for name in ("paid", "in_flight", "not_paid")}
        return _ONE(id=result["id"], status=batch_status_in_words(result["status"]), **counts)
