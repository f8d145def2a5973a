"""An action as the API shows it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from approvals.catalogue import sentence_of
from approvals.decisions.offers import open_offer
from approvals.decisions.successors import successor_of
from approvals.models import Action, Reason, Signoff
from approvals.states import EXPIRING, State
from approvals.third_party import as_seen_by
from merchants.models import Member
from merchants.wording import render
from policy.language import Decision

READ_WITH_A_LIST = ("signoffs", "questions", "offers", "followed_by__later")


class Explanation(BaseModel):
    code: str
    message: str

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        return cls(code=stored["code"], message=render(stored["message"]))

    @classmethod
    def of_reasons(cls, reasons: Sequence[Reason]) -> list[Self]:
        """In a denial, a rule that allows the request must not read as if it had decided."""
        explained = [cls.of(reason) for reason in reasons]
        if any(reason["decision"] == Decision.DENY for reason in reasons):
            for reason, one in zip(reasons, explained, strict=True):
                if reason["decision"] != Decision.DENY:
                    one.message = _("Overruled by a stricter reason: {reason}").format(reason=one.message)
        return explained


class Requester(BaseModel):
    id: str
    name: str
    is_agent: bool


class QuestionDocument(BaseModel):
    question: str
    asked_at: datetime
    answer: str | None = Field(description="While it is null, the requester may `POST actions/<id>/answer`.")


class OfferDocument(BaseModel):
    amount: str
    currency: str
    reason: str | None


class ActionDocument(BaseModel):
    id: UUID
    tool: str
    arguments: dict[str, Any]
    summary: str
    terms_hash: str
    requester: Requester
    decision: Decision | None
    reasons: list[Explanation]
    warnings: list[str]
    policy_version: int
    mandate_version: int | None
    state: State
    notice: Explanation | None
    rejection_reason: str | None
    questions: list[QuestionDocument]
    offer: OfferDocument | None = Field(description="The requester may `POST actions/<id>/accept_offer`.")
    replaced_by: UUID | None
    paypal_id: str | None
    result: dict[str, Any] | None
    settled_by_hand: bool
    created_at: datetime
    expires_at: datetime | None


def action_document(action: Action, *, reader: Member | None = None) -> ActionDocument:
    requester, offer, successor = action.requester, open_offer(action), successor_of(action)
    return ActionDocument(
        id=action.pk,
        tool=action.tool,
        arguments=action.arguments,
        summary=render(sentence_of(action)),
        terms_hash=action.terms_hash,
        requester=Requester(id=str(action.requester_id), name=requester.name, is_agent=requester.is_agent),
        decision=Decision(action.decision) if action.decision else None,
        reasons=Explanation.of_reasons(action.reasons),
        warnings=[render(warning) for warning in action.warnings],
        policy_version=action.policy_version.number,
        mandate_version=action.mandate_version.number if action.mandate_version else None,
        state=State(action.state),
        notice=Explanation.of(action.notice) if action.notice else None,
        rejection_reason=_rejection_reason(action),
        questions=[
            QuestionDocument(question=one.text, asked_at=one.at, answer=one.answer if one.answered_at else None)
            for one in action.questions.all()
        ],
        offer=OfferDocument(amount=offer.amount.amount, currency=offer.currency, reason=offer.note or None)
        if offer
        else None,
        replaced_by=successor.pk if successor else None,
        paypal_id=action.paypal_id or None,
        result=as_seen_by(reader, action.result) if reader and action.result else action.result,
        settled_by_hand=action.settled_by_hand,
        created_at=action.created_at,
        expires_at=action.expires_at if action.state in EXPIRING else None,
    )


def _rejection_reason(action: Action) -> str | None:
    signoffs = action.signoffs.all() if action.state == State.REJECTED else ()
    return next((one.note for one in signoffs if one.kind == Signoff.Kind.REJECTED and one.note), None)
