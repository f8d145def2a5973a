from typing import Any
from uuid import UUID

from django.utils import translation
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from agent.models import Turn
from agent.replies import reply_to
from agent.selectors import turn_of
from agent.services import MAX_MESSAGE, start_turn
from approvals.catalogue.documents import payment_summary
from approvals.documents import ActionDocument, action_document
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission
from merchants.schemas import Strict
from merchants.wording import render
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Payment
from paypal_gateway.selectors import mirrored


class NewTurn(Strict):
    message: str = Field(max_length=MAX_MESSAGE)
    customer_text: str | None = Field(None, max_length=MAX_MESSAGE, description="Never read as an instruction.")
    conversation: UUID | None = Field(None, strict=False)


class TurnDocument(BaseModel):
    id: UUID
    conversation: UUID
    status: Turn.Status
    planner: Turn.Planner
    fallback: str | None = Field(description="Why the built-in planner answered in the model's place.")
    language: str
    reply: str
    actions: list[ActionDocument]
    results: list[dict[str, Any]] = Field(description="What each read tool answered.")
    candidates: list[dict[str, Any]] = Field(description="Payments to pick from, by sending a `capture_id`.")


class Chat(ShopAPIView):
    needs = Permission.ASK

    @extend_schema(request=NewTurn, responses={202: TurnDocument, "default": Error})
    def post(self, request: Request) -> Response:
        body = self.read_body(NewTurn, operation="chat")
        turn = start_turn(
            member=self.member,
            message=body.message,
            customer_text=body.customer_text or "",
            conversation_id=body.conversation,
        )
        return answer(_document(turn), status=202)


class OneTurn(ShopAPIView):
    @extend_schema(responses={200: TurnDocument, "default": Error})
    def get(self, request: Request, turn_id: UUID) -> Response:
        return answer(_document(turn_of(self.member, turn_id)))


def _document(turn: Turn) -> TurnDocument:
    steps = list(turn.steps.all())
    payments = (mirrored(Payment, active_connection(), capture_id) for capture_id in turn.candidates)
    with translation.override(turn.language):
        actions = [action_document(action) for action in dict.fromkeys(step.action for step in steps) if action]
        fallback = render(turn.fallback) if turn.fallback else None
    return TurnDocument(
        id=turn.pk,
        conversation=turn.conversation_id,
        status=Turn.Status(turn.status),
        planner=Turn.Planner(turn.planner),
        fallback=fallback,
        language=turn.language,
        reply=reply_to(turn),
        actions=actions,
        results=[step.result for step in steps if step.result is not None],
        candidates=[payment_summary(payment) for payment in payments if payment],
    )
