"""Asking for actions, following them, and deciding on them."""

import re
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from approvals.decisions.dry_runs import dry_run
from approvals.decisions.operations import MAX_NOTE, OF_THE_REQUESTER, perform
from approvals.decisions.proposing import Origin, propose
from approvals.documents import READ_WITH_A_LIST, ActionDocument, Explanation, action_document
from approvals.models import Action, Channel
from approvals.selectors import newest_first, seen_by, visible_to
from approvals.states import State
from merchants.errors import NotFound, invalid_field
from merchants.models import Member
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission
from merchants.schemas import Strict
from merchants.services import logging_refusals
from merchants.wording import render
from policy.language import Decision

PAGE_SIZE = 100


class NewAction(Strict):
    tool: str
    arguments: dict[str, Any] = Field(description="As the tool's schema in `GET tools` says.")


class OperationBody(Strict):
    reason: str | None = Field(None, max_length=MAX_NOTE)
    terms_hash: str | None = None
    amount: str | None = Field(None, description="For `offer`. For `accept_offer`, the amount that you expect.")


class ActionList(BaseModel):
    results: list[ActionDocument]
    next: str | None


class FeedPage(ActionList):
    cursor: str = Field(description="Send it next time, to get only what has moved since.")


class Verdict(BaseModel):
    decision: Decision | None = Field(description="Null when PayPal would first have to be asked about an id.")
    reasons: list[Explanation]
    warnings: list[str]


class Actions(ShopAPIView):
    is_open_to_agents = True

    @extend_schema(
        operation_id="list_actions",
        parameters=[OpenApiParameter("state", enum=State.values), OpenApiParameter("cursor")],
        responses={200: ActionList, "default": Error},
    )
    def get(self, request: Request) -> Response:
        with logging_refusals(self.member, operation="read"):
            wanted = request.query_params.getlist("state")
            if not set(wanted) <= set(State.values):
                raise invalid_field("state", _("Use one of: {choices}.").format(choices=", ".join(State.values)))
            listed = newest_first(
                member=self.member, after=_action_named_by(self.member, request.query_params.get("cursor"))
            )
        found = list(
            (listed.filter(state__in=wanted) if wanted else listed).prefetch_related(*READ_WITH_A_LIST)[: PAGE_SIZE + 1]
        )
        page, here = found[:PAGE_SIZE], request.build_absolute_uri()
        following = replace_query_param(here, "cursor", str(page[-1].pk)) if len(found) > PAGE_SIZE else None
        return answer(
            ActionList(results=[action_document(action, reader=self.member) for action in page], next=following)
        )

    @extend_schema(
        operation_id="propose_action",
        parameters=[OpenApiParameter("Idempotency-Key", location=OpenApiParameter.HEADER, required=True)],
        request=NewAction,
        responses={200: ActionDocument, 201: ActionDocument, "default": Error},
    )
    def post(self, request: Request) -> Response:
        body = self.read_body(NewAction, operation="propose")
        proposal = propose(
            member=self.member,
            tool_name=body.tool,
            arguments=body.arguments,
            idempotency_key=request.headers.get("Idempotency-Key", ""),
            origin=Origin(channel=Channel.API),
        )
        return answer(action_document(proposal.action, reader=self.member), status=201 if proposal.is_new else 200)


class DryRun(ShopAPIView):
    is_open_to_agents = True

    @extend_schema(operation_id="dry_run", request=NewAction, responses={200: Verdict, "default": Error})
    def post(self, request: Request) -> Response:
        body = self.read_body(NewAction, operation="dry_run")
        judgement = dry_run(member=self.member, tool_name=body.tool, arguments=body.arguments)
        verdict = Verdict(
            decision=None if judgement.hinges_on_look_up else judgement.decision,
            reasons=Explanation.of_reasons(judgement.reasons),
            warnings=list(map(render, judgement.assessment.warnings)),
        )
        return answer(verdict)


class Feed(ShopAPIView):
    """The caller's own actions, each as it now stands, in the order of their latest moves."""

    is_open_to_agents = True

    @extend_schema(
        operation_id="read_feed", parameters=[OpenApiParameter("cursor")], responses={200: FeedPage, "default": Error}
    )
    def get(self, request: Request) -> Response:
        cursor = request.query_params.get("cursor") or "0"
        if not re.fullmatch(r"[0-9]{1,15}", cursor):
            with logging_refusals(self.member, operation="read"):
                raise invalid_field("cursor", _("Use the cursor of the last answer as it is."))
        moved = visible_to(self.member).filter(requester=self.member, moved_seq__gt=int(cursor))
        found = list(moved.prefetch_related(*READ_WITH_A_LIST).order_by("moved_seq")[: PAGE_SIZE + 1])
        page = found[:PAGE_SIZE]
        cursor = str(page[-1].moved_seq) if page else cursor
        following = (
            replace_query_param(request.build_absolute_uri(), "cursor", cursor) if len(found) > PAGE_SIZE else None
        )
        results = [action_document(action, reader=self.member) for action in page]
        return answer(FeedPage(results=results, next=following, cursor=cursor))


class OneAction(ShopAPIView):
    is_open_to_agents = True

    @extend_schema(responses={200: ActionDocument, "default": Error})
    def get(self, request: Request, action_id: UUID) -> Response:
        return answer(action_document(seen_by(self.member, action_id), reader=self.member))


class ActionOperation(ShopAPIView):
    operation = ""

    @extend_schema(request=OperationBody, responses={200: ActionDocument, "default": Error})
    def post(self, request: Request, action_id: UUID) -> Response:
        body = self.read_body(OperationBody, operation=self.operation)
        if body.amount is not None and self.operation not in {"offer", "accept_offer"}:
            # Whoever approves with an amount means to approve less, and must not pay it all.
            with logging_refusals(self.member, operation=self.operation):
                raise invalid_field("amount", _("There is no such field."))
        is_own = seen_by(self.member, action_id).requester_id == self.member.pk
        if not (is_own and self.operation in OF_THE_REQUESTER) and self.operation != "reconcile":
            self.require_power(Permission.APPROVE)
        action = perform(
            self.operation,
            member=self.member,
            action_id=action_id,
            note=body.reason or "",
            amount=body.amount or "",
            terms_hash=body.terms_hash,
            identity_is_proven=True,
        )
        return answer(action_document(action, reader=self.member))


def _action_named_by(member: Member, cursor: str | None) -> Action | None:
    try:
        return None if cursor is None else seen_by(member, UUID(cursor))
    except (ValueError, NotFound):
        raise invalid_field("cursor", _("Use the address in “next” as it is.")) from None
