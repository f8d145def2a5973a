"""Listing tools, and running those that read."""

import json
from typing import Any, Literal
from urllib.parse import urlencode

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.access import tools_for
from approvals.catalogue import WRITE_TOOLS
from approvals.reading import read_or_look_up
from merchants.rest import Error, ShopAPIView, answer, parse_json
from merchants.services import logging_refusals


class ToolDocument(BaseModel):
    name: str
    description: str
    kind: Literal["read", "write"]
    can_move_money_out: bool
    arguments_schema: dict[str, Any] = Field(serialization_alias="schema")


class ToolList(BaseModel):
    results: list[ToolDocument]
    next: None = None


class Tools(ShopAPIView):
    is_open_to_agents = True

    @extend_schema(operation_id="list_tools", responses={200: ToolList, "default": Error})
    def get(self, request: Request) -> Response:
        tools = [
            ToolDocument(
                name=tool.name,
                description=str(tool.description),
                kind="write" if tool.name in WRITE_TOOLS else "read",
                can_move_money_out=tool.name in WRITE_TOOLS and any(WRITE_TOOLS[tool.name].effects),
                arguments_schema=tool.arguments.model_json_schema(),
            )
            for tool in tools_for(self.member)
        ]
        return answer(ToolList(results=tools))


class RunTool(ShopAPIView):
    is_open_to_agents = True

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
