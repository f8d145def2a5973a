"""What a dispute's page, its draft and the cards of its requests show."""

from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from approvals.areas.base import Document, Panel
from approvals.areas.tracking import trackers_shown
from approvals.catalogue import declared
from approvals.catalogue.disputes.case import FULFILMENT, NOT_AS_DESCRIBED, NOT_RECEIVED, OTHER, REFUND
from approvals.catalogue.disputes.claims import claimed_amount
from approvals.catalogue.files import uploads_of
from approvals.models import Action
from approvals.states import State
from merchants.money import Money
from paypal_gateway.dispute_words import evidence_in_words, reason_in_words, stage_in_words
from paypal_gateway.models import Dispute, DisputeAction
from paypal_gateway.selectors import mirrored

_WHO = {"BUYER": _("The buyer"), Dispute.SHOP: _("The shop")}
_OFFER_STEPS = {
    "PROPOSED": pgettext_lazy("offer", "Made an offer"),
    "ACCEPTED": pgettext_lazy("offer", "Accepted the offer"),
    "DENIED": pgettext_lazy("offer", "Declined the offer"),
}
_HINTS = {
    FULFILMENT: _("The carrier and the tracking number."),
    REFUND: _("The refund's reference, if you have refunded."),
    OTHER: _("The receipt, and your messages with the buyer."),
}
_OTHER_HINTS = {
    NOT_RECEIVED: _("A delivery confirmation, or the buyer's word that it arrived."),
    NOT_AS_DESCRIBED: _("The listing, photos of the item, and your return policy."),
}


def draft_panel(dispute: Document) -> Panel:
    return Panel("areas/disputes/draft.html", _advice(dispute))


def detail_panel(dispute: Document) -> Panel:
    amounts = {
        name: dispute[name] and Money.parse(dispute[name], dispute["currency"]) for name in ("refunded", "buyer_asks")
    }
    facts = {
        "capture_id": dispute["capture_id"],
        "reason": reason_in_words(dispute["reason"]),
        "stage": dispute["stage"] and stage_in_words(dispute["stage"]),
        "respond_by": _moment(dispute["respond_by"]),
        "is_open": dispute["status"] != Dispute.CLOSED,
        "trackers": trackers_shown(dispute["third_party"]["trackers"]),
        "story": _story(dispute["third_party"]),
    }
    return Panel("areas/disputes/detail.html", _advice(dispute) | amounts | facts)


def card_panel(action: Action) -> Panel:
    _tool, arguments = declared(action)
    dispute = mirrored(Dispute, action.connection, arguments.dispute_id)
    about = dispute and {
        "url": reverse("record", args=[action.shop_id, "disputes", dispute.paypal_id]),
        "buyer": dispute.buyer_name,
        "amount": dispute.amount,
        "reason": reason_in_words(dispute.reason or "OTHER"),
        "respond_by": dispute.respond_by if dispute.is_open else None,
        "last_words": dispute.buyers_messages[-1:],
    }
    data: Document = {"dispute": about, "refunds": claimed_amount(action)}
    if action.state == State.AWAITING_CONFIRMATION:
        # The card itself then lists each term, with where it came from.
        return Panel("areas/disputes/card.html", data)
    files = getattr(arguments, "files", [])
    uploads = uploads_of(files)
    terms = arguments.stored()
    data |= {
        "terms": terms,
        "text": terms.get("message") or terms.get("note") or terms.get("notes"),
        "kind": "evidence_type" in terms and evidence_in_words(terms["evidence_type"]),
        "files": [
            {"name": file.name} | ({"url": kept.get_absolute_url(), "size": kept.size} if kept else {})
            for file, kept in ((file, uploads.get(file.sha256)) for file in files)
        ],
    }
    return Panel("areas/disputes/card.html", data, replaces_terms=True)


def _advice(dispute: Document) -> Document:
    hints = _HINTS | {OTHER: _OTHER_HINTS.get(dispute["reason"], _HINTS[OTHER])}
    checklist, allowed = dispute["checklist"], dispute["allowed_actions"]
    may_give_evidence = DisputeAction.PROVIDE_EVIDENCE in allowed
    return {
        "id": dispute["id"],
        "draft": dispute["third_party"].get("draft"),
        "language": dispute.get("language"),
        "may_send": DisputeAction.SEND_MESSAGE in allowed,
        "evidence_comes_first": may_give_evidence and not any(item["submitted"] for item in checklist),
        "asked_by_paypal": any(item["asked_by_paypal"] for item in checklist),
        "checklist": [
            item | {"label": evidence_in_words(item["evidence_type"]), "hint": hints.get(item["evidence_type"], "")}
            for item in checklist
        ],
    }


def _story(texts: Document) -> list[Document]:
    """Messages, offers and evidence, in the order in which they came."""
    offers = [
        one | {"did": _OFFER_STEPS.get(one["event"], ""), "amount": one["amount"] and Money.from_text(one["amount"])}
        for one in texts["offers"]
    ]
    evidence = [one | {"kind": evidence_in_words(one["type"])} for one in texts["evidence"]]
    steps = [
        one | {"who": _WHO.get(one["by"], "PayPal"), "at": _moment(one["at"])}
        for one in [*texts["messages"], *offers, *evidence]
    ]
    return sorted(steps, key=lambda step: step["at"].timestamp() if step["at"] else 0)


def _moment(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
