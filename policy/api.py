from datetime import datetime

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.catalogue import VOCABULARY
from merchants.errors import NotFound
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission
from merchants.schemas import Strict
from merchants.services import logging_refusals
from policy.models import PolicyVersion
from policy.services import activate, active_mandate, active_version, agent_with


class NewPolicy(Strict):
    yaml: str
    version: int | None = Field(
        None, ge=0, description="The version that this replaces, or 0 for a first mandate. If it is stale, 409."
    )


class PolicyDocument(BaseModel):
    version: int
    yaml: str
    activated_at: datetime


class _Versioned(ShopAPIView):
    def require_owner(self) -> None:
        with logging_refusals(self.member, operation="set_policy"):
            self.member.require(Permission.SET_POLICY)

    def activate(self, agent_id: int | None = None) -> Response:
        self.require_power(Permission.SET_POLICY)
        self.require_owner()
        agent = None if agent_id is None else agent_with(agent_id)
        body = self.read_body(NewPolicy, operation="set_policy")
        return _response(
            activate(member=self.member, agent=agent, source=body.yaml, vocabulary=VOCABULARY, edited_from=body.version)
        )


class ShopPolicy(_Versioned):
    @extend_schema(responses={200: PolicyDocument, "default": Error})
    def get(self, request: Request) -> Response:
        return _response(active_version())

    @extend_schema(request=NewPolicy, responses={200: PolicyDocument, "default": Error})
    def put(self, request: Request) -> Response:
        return self.activate()


class AgentMandate(_Versioned):
    @extend_schema(responses={200: PolicyDocument, "default": Error})
    def get(self, request: Request, agent_id: int) -> Response:
        self.require_owner()
        if mandate := active_mandate(agent_with(agent_id).member):
            return _response(mandate)
        raise NotFound("no_mandate", _("This agent has no mandate, so everything that it asks for needs approval."))

    @extend_schema(request=NewPolicy, responses={200: PolicyDocument, "default": Error})
    def put(self, request: Request, agent_id: int) -> Response:
        return self.activate(agent_id)


def _response(version: PolicyVersion) -> Response:
    return answer(PolicyDocument(version=version.number, yaml=version.source, activated_at=version.created_at))
