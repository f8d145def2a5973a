"""An action as the API shows it."""

from datetime import datetime
from typing import Any, Self
from uuid import UUID

from pydantic import BaseModel

from approvals.catalogue import sentence_of
from approvals.models import Action
from approvals.states import EXPIRING, State
from merchants.wording import render
from policy.language import Decision


class Explanation(BaseModel):
    code: str
    message: str

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Self:
        return cls(code=stored["code"], message=render(stored["message"]))


class Requester(BaseModel):
    id: str
    name: str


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
    state: State
    notice: Explanation | None
    paypal_id: str | None
    result: dict[str, Any] | None
    settled_by_hand: bool
    created_at: datetime
    expires_at: datetime | None


def action_document(action: Action) -> ActionDocument:
    return ActionDocument(
        id=action.pk,
        tool=action.tool,
        arguments=action.arguments,
        summary=render(sentence_of(action)),
        terms_hash=action.terms_hash,
        requester=Requester(id=str(action.requester_id), name=action.requester.name),
        decision=Decision(action.decision) if action.decision else None,
        reasons=[Explanation.of(reason) for reason in action.reasons],
        warnings=[render(warning) for warning in action.warnings],
        policy_version=action.policy_version.number,
        state=State(action.state),
        notice=Explanation.of(action.notice) if action.notice else None,
        paypal_id=action.paypal_id or None,
        result=action.result,
        settled_by_hand=action.settled_by_hand,
        created_at=action.created_at,
        expires_at=action.expires_at if action.state in EXPIRING else None,
    )
