"""Approving several actions, attaching files, delegating, and the freeze."""

from datetime import datetime
from typing import Self
from uuid import UUID

from django.core.exceptions import SuspiciousOperation
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from pydantic import AwareDatetime, BaseModel, Field
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.attaching import attach
from approvals.decisions.batches import MOST_AT_ONCE, Shown, approve_several
from approvals.decisions.operations import MAX_NOTE
from approvals.delegating import delegate, end_delegation
from approvals.documents import READ_WITH_A_LIST, ActionDocument, Explanation, action_document
from approvals.freezing import freeze, lift_freeze
from approvals.selectors import actions
from merchants.delegations import running
from merchants.errors import invalid_field
from merchants.models import Delegation
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission
from merchants.schemas import Strict

_FILES = {"type": "object", "properties": {"file": {"type": "array", "items": {"type": "string", "format": "binary"}}}}


class Seen(Strict):
    id: UUID = Field(strict=False)
    terms_hash: str


class Batch(Strict):
    actions: list[Seen] = Field(min_length=1, max_length=MOST_AT_ONCE)


class BatchResult(BaseModel):
    id: UUID
    left_out: Explanation | None
    action: ActionDocument | None = Field(description="As it now stands, which a re-check may have denied.")


class BatchResults(BaseModel):
    results: list[BatchResult]
    next: None = None


class NewDelegation(Strict):
    delegate: str = Field(description="A member's email address.")
    until: AwareDatetime = Field(strict=False)


class DelegationDocument(BaseModel):
    id: int
    delegator: str
    delegate: str
    until: datetime
    ended_at: datetime | None

    @classmethod
    def of(cls, one: Delegation) -> Self:
        delegator, delegate = one.delegator.user.email, one.delegate.user.email
        return cls(id=one.pk, delegator=delegator, delegate=delegate, until=one.ends_at, ended_at=one.ended_at)


class DelegationList(BaseModel):
    results: list[DelegationDocument]
    next: None = None


class FreezeBody(Strict):
    reason: str | None = Field(None, max_length=MAX_NOTE)


class FreezeDocument(BaseModel):
    frozen: bool


class ApproveSeveral(ShopAPIView):
    @extend_schema(operation_id="approve_several", request=Batch, responses={200: BatchResults, "default": Error})
    def post(self, request: Request) -> Response:
        self.require_power(Permission.APPROVE)
        shown = [Shown(one.id, one.terms_hash) for one in self.read_body(Batch, operation="approve").actions]
        results = approve_several(member=self.member, shown=shown, is_proven=True)
        found = actions().filter(pk__in=[one.action_id for one in results]).prefetch_related(*READ_WITH_A_LIST)
        documents = {one.pk: action_document(one, reader=self.member) for one in found}
        lines = [
            BatchResult(
                id=one.action_id,
                left_out=Explanation(code=one.left_out.code, message=str(one.left_out.message))
                if one.left_out
                else None,
                action=documents.get(one.action_id),
            )
            for one in results
        ]
        return answer(BatchResults(results=lines))


class Attachments(ShopAPIView):
    needs = Permission.ASK
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="attach_files",
        request={MultiPartParser.media_type: _FILES},
        responses={200: ActionDocument, "default": Error},
    )
    def post(self, request: Request, action_id: UUID) -> Response:
        try:
            sent = request.FILES.getlist("file")
        except SuspiciousOperation:
            raise invalid_field("file", _("A request can carry 10 files at most.")) from None
        return answer(action_document(attach(member=self.member, action_id=action_id, sent=sent), reader=self.member))


class Delegations(ShopAPIView):
    @extend_schema(operation_id="list_delegations", responses={200: DelegationList, "default": Error})
    def get(self, request: Request) -> Response:
        return answer(DelegationList(results=[DelegationDocument.of(one) for one in running() if one.is_honoured]))

    @extend_schema(
        operation_id="delegate", request=NewDelegation, responses={201: DelegationDocument, "default": Error}
    )
    def post(self, request: Request) -> Response:
        self.require_power(Permission.APPROVE)
        body = self.read_body(NewDelegation, operation="delegate")
        return answer(
            DelegationDocument.of(delegate(member=self.member, to=body.delegate, until=body.until)), status=201
        )


class OneDelegation(ShopAPIView):
    @extend_schema(operation_id="end_delegation", responses={200: DelegationDocument, "default": Error})
    def delete(self, request: Request, delegation_id: int) -> Response:
        self.require_power(Permission.APPROVE)
        return answer(DelegationDocument.of(end_delegation(member=self.member, delegation_id=delegation_id)))


class Freeze(ShopAPIView):
    @extend_schema(operation_id="get_freeze", responses={200: FreezeDocument, "default": Error})
    def get(self, request: Request) -> Response:
        return answer(FreezeDocument(frozen=self.member.shop.is_frozen))

    @extend_schema(operation_id="freeze", request=FreezeBody, responses={200: FreezeDocument, "default": Error})
    def post(self, request: Request) -> Response:
        self.require_power(Permission.APPROVE)
        freeze(member=self.member, reason=self.read_body(FreezeBody, operation="freeze").reason or "")
        return answer(FreezeDocument(frozen=True))

    @extend_schema(operation_id="lift_freeze", responses={200: FreezeDocument, "default": Error})
    def delete(self, request: Request) -> Response:
        self.require_power(Permission.MANAGE)
        lift_freeze(member=self.member, reason=self.read_body(FreezeBody, operation="lift_freeze").reason or "")
        return answer(FreezeDocument(frozen=False))
