"""Taking back an item that nobody has claimed."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from approvals.catalogue.arguments import PayPalId, WriteArguments
from approvals.catalogue.base import Assessment, Check, Line, Outcome, WriteTool
from approvals.catalogue.payouts.outcomes import item_summary
from approvals.models import Action
from approvals.states import IN_FLIGHT, State
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Mirrored, Payout, PayoutItem
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import mirrored

_SENTENCE = phrase("cancel_payout_item", _("Cancel the unclaimed payout {payout_item_id}"))
_UNKNOWN = phrase("check.unknown_payout_item", _("This shop has no payout item {id}. Check the id, and ask again."))
_NOT_UNCLAIMED = phrase(
    "check.not_unclaimed", _("PayPal shows this item as {status}. Only one that is not claimed yet can be cancelled.")
)
_TAKEN_BACK = {"RETURNED", "CANCELED"}


class CancelArguments(WriteArguments):
    payout_item_id: PayPalId


class CancelPayoutItem(WriteTool[CancelArguments]):
    name = "cancel_payout_item"
    description = _("Take back a payout that its recipient has not claimed.")
    arguments = CancelArguments
    has_amount = False

    def sentence(self, arguments: CancelArguments) -> Message:
        return _SENTENCE(payout_item_id=arguments.payout_item_id)

    def assess(self, action: Action, arguments: CancelArguments) -> Assessment:
        item = mirrored(PayoutItem, action.connection, arguments.payout_item_id)
        exists = Check("not_found", item is not None, _UNKNOWN(id=arguments.payout_item_id), look_up_first=True)
        if item is None:
            return Assessment(checks=[exists])
        message = _NOT_UNCLAIMED(status=status_in_words(item.status))
        unclaimed = Check("not_unclaimed", item.status == PayoutItem.UNCLAIMED, message, look_up_first=True)
        return Assessment(checks=[exists, unclaimed], lines=[Line()])

    def refresh(self, paypal: PayPal, arguments: CancelArguments) -> None:
        reads.read_payout_item(paypal, arguments.payout_item_id)

    def request(self, action: Action, arguments: CancelArguments) -> Request:
        return writes.cancel_payout_item(payout_item_id=arguments.payout_item_id)

    def store_answer(self, action: Action, arguments: CancelArguments, answer: Json, *, read_at: datetime) -> str:
        known = PayoutItem.objects.get(connection=action.connection, paypal_id=arguments.payout_item_id)
        return mirror.store_payout_item(known.payout, wire.PayoutItem.read(answer), read_at=read_at).paypal_id

    def read_back(self, paypal: PayPal, action: Action, arguments: CancelArguments) -> None:
        if action.paypal_id:
            reads.read_payout_item(paypal, action.paypal_id)

    def outcome(self, action: Action, arguments: CancelArguments) -> Outcome | None:
        item = mirrored(PayoutItem, action.connection, arguments.payout_item_id)
        # Only PayPal's answer gives the action an id. Without one, an item that is not back proves nothing.
        if item is None or not (action.paypal_id or item.status in _TAKEN_BACK):
            return None
        state, notice = State.SUBMITTED, None
        if item.status in PayoutItem.VOID:
            state = State.SUCCEEDED
        elif item.status == PayoutItem.PAID:
            state, notice = State.FAILED, _NOT_UNCLAIMED(status=status_in_words(item.status))
        result = item_summary(item) | {"payout_batch_id": item.payout.paypal_id}
        return Outcome(state=state, paypal_id=item.paypal_id, result=result, notice=notice)

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        if not isinstance(row, Payout | PayoutItem):
            return ()
        # An item that changed along with others is announced by its batch.
        ids = list(row.items.values_list("paypal_id", flat=True)) if isinstance(row, Payout) else [row.paypal_id]
        unsettled = Q(state__in=IN_FLIGHT) | Q(settled_by_hand=True)
        theirs = Action.objects.filter(unsettled, connection=row.connection_id, tool=self.name)
        return [action for action in theirs if action.arguments["payout_item_id"] in ids]
