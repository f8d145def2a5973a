from datetime import datetime

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.catalogue import VOCABULARY
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission
from merchants.schemas import Strict
from merchants.services import logging_refusals
from policy.models import PolicyVersion
from policy.services import activate, active_version


class NewPolicy(Strict):
    yaml: str


class PolicyDocument(BaseModel):
    version: int
    yaml: str
    activated_at: datetime


class ShopPolicy(ShopAPIView):
    @extend_schema(responses={200: PolicyDocument, "default": Error})
    def get(self, request: Request) -> Response:
        return _response(active_version())

    @extend_schema(request=NewPolicy, responses={200: PolicyDocument, "default": Error})
    def put(self, request: Request) -> Response:
        self.require_power(Permission.SET_POLICY)
        with logging_refusals(self.member, operation="set_policy"):
            self.member.require(Permission.SET_POLICY)
        body = self.read_body(NewPolicy, operation="set_policy")
        return _response(activate(member=self.member, source=body.yaml, vocabulary=VOCABULARY))


def _response(version: PolicyVersion) -> Response:
    return answer(PolicyDocument(version=version.number, yaml=version.source, activated_at=version.created_at))
