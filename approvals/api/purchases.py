"""An agent's tasks, the wallet holder's link, and undoing a purchase."""

from datetime import datetime
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.documents import ActionDocument, action_document
from approvals.models import Channel
from approvals.purchases.escalating import order_to_approve
from approvals.purchases.tasks import open_tasks
from approvals.purchases.undoing import undo
from approvals.selectors import seen_by
from merchants.errors import NotFound
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission


class TaskDocument(BaseModel):
    id: UUID = Field(description="Give it to `request_purchase` as `task_id`.")
    instruction: str
    issued_at: datetime


class TaskList(BaseModel):
    results: list[TaskDocument]
    next: None = None


class ApprovalLinkDocument(BaseModel):
    order_id: str
    approval_url: str


class Tasks(ShopAPIView):
    """The caller's open tasks, oldest first. A person has none."""

    is_open_to_agents = True

    @extend_schema(operation_id="list_tasks", responses={200: TaskList, "default": Error})
    def get(self, request: Request) -> Response:
        tasks = [TaskDocument.model_validate(task, from_attributes=True) for task in open_tasks(self.member.pk)]
        return answer(TaskList(results=tasks))


class ApprovalLink(ShopAPIView):
    """Where the wallet's holder can approve a waiting purchase at PayPal. To anyone else it is 404."""

    @extend_schema(operation_id="get_approval_link", responses={200: ApprovalLinkDocument, "default": Error})
    def get(self, request: Request, action_id: UUID) -> Response:
        # The link approves, which is more than a token that only reads and asks may do.
        self.require_power(Permission.APPROVE)
        order = order_to_approve(seen_by(self.member, action_id), member=self.member)
        if order is None:
            raise NotFound("not_found", _("There is no link at which you could approve this now."))
        return answer(ApprovalLinkDocument(order_id=order.paypal_id, approval_url=order.approval_url))


class Undo(ShopAPIView):
    """Asks for the refund or the cancellation that takes a purchase back."""

    needs = Permission.ASK

    @extend_schema(
        operation_id="undo_purchase",
        request=None,
        responses={200: ActionDocument, 201: ActionDocument, "default": Error},
    )
    def post(self, request: Request, action_id: UUID) -> Response:
        proposal = undo(member=self.member, purchase=seen_by(self.member, action_id), channel=Channel.API)
        return answer(action_document(proposal.action, reader=self.member), status=201 if proposal.is_new else 200)
