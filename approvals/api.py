import json
from typing import Any, Literal
from urllib.parse import urlencode
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from approvals.access import tools_for
from approvals.catalogue import WRITE_TOOLS
from approvals.decisions.operations import MAX_NOTE, perform
from approvals.decisions.proposing import Origin, propose
from approvals.documents import ActionDocument, action_document
from approvals.models import Action, Channel
from approvals.reading import read_or_look_up
from approvals.selectors import fresh, newest_first
from approvals.states import State
from merchants.errors import NotFound, invalid_field
from merchants.rest import Error, ShopAPIView, answer, parse_json
from merchants.schemas import Strict
from merchants.services import logging_refusals

PAGE_SIZE = 100


class NewAction(Strict):
    tool: str
    arguments: dict[str, Any] = Field(description="As the tool's schema in `GET tools` says.")


class OperationBody(Strict):
    reason: str | None = Field(None, max_length=MAX_NOTE)
    terms_hash: str | None = None


class ActionList(BaseModel):
    results: list[ActionDocument]
    next: str | None


class ToolDocument(BaseModel):
    name: str
    description: str
    kind: Literal["read", "write"]
    arguments_schema: dict[str, Any] = Field(serialization_alias="schema")


class ToolList(BaseModel):
    results: list[ToolDocument]
    next: None = None


class Actions(ShopAPIView):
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
            listed = newest_first(after=_action_named_by(request.query_params.get("cursor")))
        found = list((listed.filter(state__in=wanted) if wanted else listed)[: PAGE_SIZE + 1])
        page, here = found[:PAGE_SIZE], request.build_absolute_uri()
        following = replace_query_param(here, "cursor", str(page[-1].pk)) if len(found) > PAGE_SIZE else None
        return answer(ActionList(results=[action_document(action) for action in page], next=following))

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
        return answer(action_document(proposal.action), status=201 if proposal.is_new else 200)


class OneAction(ShopAPIView):
    @extend_schema(responses={200: ActionDocument, "default": Error})
    def get(self, request: Request, action_id: UUID) -> Response:
        return answer(action_document(fresh(action_id)))


class ActionOperation(ShopAPIView):
    operation = ""

    @extend_schema(request=OperationBody, responses={200: ActionDocument, "default": Error})
    def post(self, request: Request, action_id: UUID) -> Response:
        body = self.read_body(OperationBody, operation=self.operation)
        action = perform(
            self.operation,
            member=self.member,
            action_id=action_id,
            note=body.reason or "",
            terms_hash=body.terms_hash,
            identity_is_proven=True,
        )
        return answer(action_document(action))


class Tools(ShopAPIView):
    @extend_schema(operation_id="list_tools", responses={200: ToolList, "default": Error})
    def get(self, request: Request) -> Response:
        tools = [
            ToolDocument(
                name=tool.name,
                description=str(tool.description),
                kind="write" if tool.name in WRITE_TOOLS else "read",
                arguments_schema=tool.arguments.model_json_schema(),
            )
            for tool in tools_for(self.member)
        ]
        return answer(ToolList(results=tools))


class RunTool(ShopAPIView):
    @extend_schema(
        operation_id="run_read_tool",
        request=OpenApiTypes.OBJECT,
        responses={200: OpenApiTypes.OBJECT, "default": Error},
    )
    def post(self, request: Request, name: str) -> Response:
        return self._run(name, self.read_json(operation="read"))

    @extend_schema(
        operation_id="next_page_of_read_tool",
        parameters=[OpenApiParameter("arguments", description="JSON, as a list's `next` gives it.")],
        responses={200: OpenApiTypes.OBJECT, "default": Error},
    )
    def get(self, request: Request, name: str) -> Response:
        with logging_refusals(self.member, operation="read"):
            arguments = parse_json(request.query_params.get("arguments", "").encode())
        return self._run(name, arguments)

    def _run(self, name: str, arguments: object) -> Response:
        result = read_or_look_up(member=self.member, tool_name=name, arguments=arguments)
        if following := result.get("next"):
            result["next"] = self.request.build_absolute_uri(f"?{urlencode({'arguments': json.dumps(following)})}")
        return Response(result)


def _action_named_by(cursor: str | None) -> Action | None:
    try:
        return None if cursor is None else fresh(UUID(cursor))
    except (ValueError, NotFound):
        raise invalid_field("cursor", _("Use the address in “next” as it is.")) from None
