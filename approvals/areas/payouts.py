"""Batches of payouts."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from approvals.areas import purchases
from approvals.areas.base import Area, Detail, Document, Offer, Panel, Row
from approvals.areas.records import shown
from approvals.catalogue.payouts.cancelling import CancelPayoutItem
from approvals.catalogue.payouts.paying import CreatePayout
from approvals.catalogue.payouts.reading import GetPayout, ListPayouts
from approvals.models import Action
from approvals.presenters.payouts import batches_of, standing_of
from merchants.models import Member
from merchants.money import Money
from merchants.text import isolate
from merchants.wording import render
from paypal_gateway.models import Payout, PayoutItem
from paypal_gateway.phrases import batch_status_in_words
from paypal_gateway.selectors import mirrored
from policy.vocabulary import PURCHASE


def _row(batch: Document) -> Row:
    count = batch["item_count"]
    status, tone = _standing(batch)
    title = batch["third_party"]["first_recipient"] or _("Batch {id}").format(id=batch["id"])
    if count > 1:
        title = _("{recipient} and {count} more").format(recipient=isolate(title), count=count - 1)
    return Row(
        id=batch["id"],
        title=title,
        amount=Money.parse(batch["amount"], batch["currency"]) if "amount" in batch else None,
        about=_("Items paid: {paid} of {count}").format(paid=batch["paid"], count=count) if count > 1 else "",
        at=datetime.fromisoformat(batch["created_at"]),
        status=status,
        tone=tone,
    )


def _standing(batch: Document) -> tuple[str, str]:
    """By its items, since a batch that PayPal has processed may have paid nobody."""
    if not batch["item_count"] or batch["status"] in Payout.VOID:
        return render(batch_status_in_words(batch["status"])), "bad" if batch["status"] in Payout.VOID else "busy"
    if batch["in_flight"]:
        return str(_("Not finished")), "wait"
    if batch["not_paid"]:
        return str(_("Partly paid") if batch["paid"] else _("Nobody was paid")), "bad"
    return str(_("All paid")), "good"


def _detail(member: Member, payout_batch_id: str) -> Detail:
    batch = shown(GetPayout.name, payout_batch_id=payout_batch_id)
    items = [
        item["third_party"] | {"amount": Money.parse(item["amount"], item["currency"]), "standing": standing_of(item)}
        for item in sorted(batch["items"], key=lambda item: item["status"] == PayoutItem.PAID)
    ]
    data = {"id": payout_batch_id, "status": batch_status_in_words(batch["status"]), "items": items}
    return Detail(
        row=_row(batch),
        panel=Panel("areas/payouts/detail.html", data),
        actions=Q(tool__in=[CreatePayout.name, PURCHASE], paypal_id=payout_batch_id)
        | Q(tool=CancelPayoutItem.name, result__payout_batch_id=payout_batch_id),
    )


def _batch_panels(actions: Sequence[Action]) -> dict[UUID, Panel]:
    return {
        pk: Panel("areas/payouts/card.html", batch, subjects=batch.payees, replaces_terms=True)
        for pk, batch in batches_of(actions).items()
    }


def _cancel_panel(action: Action) -> Panel | None:
    item = mirrored(PayoutItem, action.connection, action.arguments["payout_item_id"])
    return Panel("areas/payouts/cancel.html", {"recipient": item.receiver, "amount": item.amount}) if item else None


AREAS = (
    Area(
        slug="payouts",
        label=_("Payouts"),
        icon="payout",
        empty=_("Money that the shop sends to its payees shows here."),
        list_tool=ListPayouts.name,
        reads=[GetPayout.name],
        row=_row,
        detail=_detail,
        offers=[
            Offer(CreatePayout.name, _("New payout")),
            Offer(CreatePayout.name, _("Pay from a file"), route="pay_run"),
        ],
        card_panels={CancelPayoutItem.name: _cancel_panel},
        card_panels_at_once={CreatePayout.name: _batch_panels, PURCHASE: purchases.purchase_panels},
        labels={
            "items": _("Items"),
            "create_payout.recipient": _("Recipient"),
            "invoice_ref": _("Invoice reference"),
            "purpose": _("Purpose"),
            "category": _("Category"),
            "part_payment": _("Part payment"),
            "payout_item_id": _("Payout item"),
            "payout_batch_id": _("Batch"),
        },
        hints={
            "create_payout.recipient": _("A listed payee's address, or another PayPal email address."),
            "invoice_ref": _("The number on the payee's bill. It stops the bill from being paid twice."),
            "purpose": _("The payee sees this."),
            "create_payout.category": _("Only a note. The policy takes the category from the payee list."),
            "part_payment": _("Tick this to pay more of an invoice that was paid in part. It needs approval."),
        },
        checks={
            "paid_before": _("No invoice was paid before"),
            "part_payment": _("Each invoice is paid for the first time"),
            "recent_buyer": _("No address is a recent buyer's"),
            "look_alike": _("No address imitates a payee's"),
            "address_changed": _("No payee's address has just changed"),
            "not_unclaimed": _("The item is not claimed yet"),
            **purchases.CHECKS,
        },
    ),
)
