"""Disputes."""

from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from approvals.access import tools_for
from approvals.areas.base import Area, Detail, Document, Offer, Row
from approvals.areas.dispute_panels import card_panel, detail_panel, draft_panel
from approvals.catalogue.disputes.acting import has_instructing_text
from approvals.catalogue.disputes.answering import ProvideDisputeEvidence, SendDisputeMessage, kinds_taken
from approvals.catalogue.disputes.case import FULFILMENT, REFUND
from approvals.catalogue.disputes.claims import AcceptDisputeClaim
from approvals.catalogue.disputes.offers import MakeDisputeOffer
from approvals.catalogue.disputes.reading import DraftDisputeResponse, GetDispute, ListDisputes
from approvals.reading import read_or_look_up
from merchants.models import Member
from merchants.money import Money
from merchants.wording import render, show_time
from paypal_gateway.dispute_words import EVIDENCE_LABELS, outcome_in_words, reason_in_words
from paypal_gateway.models import Dispute
from paypal_gateway.phrases import status_in_words
from paypal_gateway.writes.carriers import carrier_name

# Evidence is first, since a message or an offer can block it.
_WRITES = (
    (ProvideDisputeEvidence, _("Submit evidence")),
    (SendDisputeMessage, _("Send a message")),
    (MakeDisputeOffer, _("Make an offer")),
    (AcceptDisputeClaim, _("Accept the claim")),
)


def _row(dispute: Document) -> Row:
    texts, due, is_open = dispute["third_party"], dispute["respond_by"], dispute["status"] != Dispute.CLOSED
    has_outcome = dispute["outcome"] and not is_open
    status = render(outcome_in_words(dispute["outcome"]) if has_outcome else status_in_words(dispute["status"]))
    return Row(
        id=dispute["id"],
        title=texts["buyer_name"] or dispute["id"],
        amount=Money.parse(dispute["amount"], dispute["currency"]),
        about=render(reason_in_words(dispute["reason"])).capitalize(),
        at=None if due else datetime.fromisoformat(dispute["created_at"]),
        status=_("Answer by {time}").format(time=show_time(datetime.fromisoformat(due))) if due else status,
        tone="wait" if due else "busy" if is_open else "idle",
        has_instructing_text=has_instructing_text(texts["buyer_name"], texts["messages"]),
    )


def _detail(member: Member, dispute_id: str) -> Detail:
    may_draft = any(tool.name == DraftDisputeResponse.name for tool in tools_for(member))
    named, tool_name = {"dispute_id": dispute_id}, DraftDisputeResponse.name if may_draft else GetDispute.name
    dispute = read_or_look_up(member=member, tool_name=tool_name, arguments=named)
    filled = {ProvideDisputeEvidence.name: _at_hand(dispute), MakeDisputeOffer.name: {"currency": dispute["currency"]}}
    return Detail(
        row=_row(dispute),
        panel=detail_panel(dispute),
        offers=[
            Offer(tool.name, label, named | filled.get(tool.name, {}))
            for tool, label in _WRITES
            if tool.needs in dispute["allowed_actions"]
        ],
        actions=Q(arguments__dispute_id=dispute_id),
    )


def _at_hand(dispute: Document) -> dict[str, str]:
    """The best evidence that the shop has, of what PayPal takes."""
    kinds = kinds_taken([item["evidence_type"] for item in dispute["checklist"]])
    trackers, refunds = dispute["third_party"]["trackers"], dispute["refunds"]
    if trackers and FULFILMENT in kinds:
        number, carrier = trackers[-1]["number"], carrier_name(trackers[-1]["carrier"])
        return {"evidence_type": FULFILMENT, "tracking_number": number, "carrier": carrier}
    if refunds and REFUND in kinds:
        return {"evidence_type": REFUND, "refund_id": refunds[-1]["refund_id"]}
    return {"evidence_type": next((kind for kind in kinds if kind != REFUND), REFUND)}


_BOTH_SEE = _("PayPal and the buyer may see this.")

AREAS = (
    Area(
        slug="disputes",
        label=_("Disputes"),
        icon="scales",
        empty=_("When a buyer opens a dispute at PayPal, it appears here and everyone is told."),
        list_tool=ListDisputes.name,
        reads=[GetDispute.name, DraftDisputeResponse.name],
        row=_row,
        detail=_detail,
        filters=[(_("Still open"), {"open_only": True}), (_("All"), {})],
        card_panels={tool.name: card_panel for tool, _label in _WRITES},
        chat_panels={DraftDisputeResponse.name: draft_panel},
        labels={
            "dispute_id": _("Dispute"),
            "evidence_type": _("Kind of evidence"),
            "files": _("Files"),
            "refund_id": _("The refund's reference"),
            f"{SendDisputeMessage.name}.message": _("Message to the buyer"),
            f"{MakeDisputeOffer.name}.note": _("Note to the buyer"),
            f"{AcceptDisputeClaim.name}.note": _("Note to PayPal"),
            f"{ProvideDisputeEvidence.name}.notes": _("Note to PayPal"),
            **{f"{ProvideDisputeEvidence.name}.{kind}": label for kind, label in EVIDENCE_LABELS.items()},
        },
        hints={
            f"{AcceptDisputeClaim.name}.note": _BOTH_SEE,
            f"{ProvideDisputeEvidence.name}.notes": _BOTH_SEE,
            f"{ProvideDisputeEvidence.name}.tracking_number": _("For proof of shipment."),
            "refund_id": _("For proof of a refund."),
        },
        checks={
            "dispute_action": _("PayPal allows this in the dispute now"),
            "disputed_payment": _("PayPal shows the disputed payment"),
            "dispute_under_way": _("No other offer or acceptance is in its way"),
            "claim_amount": _("The claim's amount has not changed"),
            "offer_amount": _("The offer is within the disputed amount"),
            "evidence_type": _("PayPal takes this kind of evidence"),
            "evidence_refund": _("The refund is of the disputed payment"),
            "evidence_files": _("The files are uploaded, and small enough"),
        },
    ),
)
