"""Listing and showing disputes, and drafting an answer to one."""

from datetime import datetime
from typing import Any

from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from approvals.catalogue import documents
from approvals.catalogue.arguments import Arguments, HyphenatedId, Paged
from approvals.catalogue.base import ReadTool
from approvals.catalogue.disputes import drafting
from approvals.catalogue.disputes.case import Case
from audit.format import timestamp
from merchants.wording import Message, phrase
from paypal_gateway.dispute_words import reason_in_words
from paypal_gateway.models import Connection, Dispute

NEW_DISPUTE = phrase("news.dispute", _("A buyer has opened a dispute over {amount}: {reason}."))
_LISTED = phrase("list_disputes", _("Disputes: {count}, in order of deadline."))
_NONE = phrase("list_disputes.none", _("There are no disputes to show."))
_HIDDEN = phrase(
    "list_disputes.hidden", _("This PayPal app cannot read disputes. An owner can enable Disputes for the app.")
)
_DISPUTE = phrase("get_dispute", _("Dispute {id} over {amount}, {reason}: {status}."))
_DUE = phrase("get_dispute.due", _("Dispute {id} over {amount}, {reason}: answer by {due}."))
_DRAFTED = phrase("draft_dispute_response", _("Here is a draft answer to dispute {id}. Nothing has been sent."))


def dispute_summary(dispute: Dispute) -> dict[str, Any]:
    is_due = dispute.is_open and dispute.respond_by
    return documents.common(dispute) | {
        "dispute_id": dispute.paypal_id,
        "capture_id": dispute.capture_id or None,
        "reason": dispute.reason or "OTHER",
        "stage": dispute.stage or None,
        "respond_by": timestamp(is_due) if is_due else None,
        "outcome": dispute.outcome or None,
        "refunded": dispute.refunded and dispute.refunded.amount,
        "third_party": {"buyer_name": dispute.buyer_name, "messages": dispute.messages},
    }


def dispute_in_full(case: Case) -> dict[str, Any]:
    dispute, summary = case.dispute, dispute_summary(case.dispute)
    texts = {"offers": dispute.offers, "evidence": dispute.evidence, "trackers": case.trackers}
    return summary | {
        "allowed_actions": dispute.allowed_actions,
        "buyer_asks": dispute.buyer_asks and dispute.buyer_asks.amount,
        "checklist": case.checklist,
        "refunds": [documents.refund_summary(refund) for refund in case.refunds],
        "third_party": summary["third_party"] | texts,
    }


class DisputeFilter(Paged):
    open_only: bool = Field(False, description="Leave out those that are closed.")


class ListDisputes(ReadTool[DisputeFilter]):
    name = "list_disputes"
    description = _("List disputes, soonest deadline first.")
    arguments = DisputeFilter

    def run(self, connection: Connection, arguments: DisputeFilter) -> dict[str, Any]:
        disputes = Dispute.objects.filter(connection=connection).alias(is_closed=Q(status=Dispute.CLOSED))
        if arguments.open_only:
            disputes = disputes.exclude(status=Dispute.CLOSED)
        ordered = disputes.order_by("is_closed", F("respond_by").asc(nulls_last=True), "-created_at", "-pk")
        about = {"count": disputes.count(), "can_read_disputes": connection.can_read_disputes}
        return documents.page_of(ordered, arguments, dispute_summary) | about

    def sentence(self, result: dict[str, Any]) -> Message:
        if not result["can_read_disputes"]:
            return _HIDDEN()
        return _LISTED(count=result["count"]) if result["count"] else _NONE()


class DisputeId(Arguments):
    dispute_id: HyphenatedId


class GetDispute(ReadTool[DisputeId]):
    name = "get_dispute"
    description = _("Show a dispute, with its messages, offers and evidence.")
    arguments = DisputeId

    def run(self, connection: Connection, arguments: DisputeId) -> dict[str, Any]:
        return dispute_in_full(Case.of(self.need(Dispute, connection, arguments.dispute_id)))

    def sentence(self, result: dict[str, Any]) -> Message:
        values = documents.in_words(result) | {"reason": reason_in_words(result["reason"])}
        due = result["respond_by"]
        return _DUE(**values, due=datetime.fromisoformat(due)) if due else _DISPUTE(**values)


class DraftDisputeResponse(ReadTool[DisputeId]):
    name = "draft_dispute_response"
    description = _("Draft an answer to a dispute, with an evidence checklist. It sends nothing.")
    arguments = DisputeId

    def run(self, connection: Connection, arguments: DisputeId) -> dict[str, Any]:
        case = Case.of(self.need(Dispute, connection, arguments.dispute_id))
        document = dispute_in_full(case)
        document["third_party"] |= {"draft": drafting.draft(case), "for_the_writer": drafting.for_the_writer(case)}
        return document | {"language": drafting.buyers_language(case)}

    def sentence(self, result: dict[str, Any]) -> Message:
        return _DRAFTED(id=result["id"])
