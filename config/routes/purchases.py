"""Wallets, tasks and undoing a purchase."""

from django.urls import path

from approvals.api import purchases as api
from approvals.views import purchases
from config.routes.base import Routes

ROUTES = Routes(
    in_a_shop=[
        path("wallet", purchases.wallet, name="wallet"),
        path("wallet/<uuid:wallet_id>/progress", purchases.wallet_progress, name="wallet_progress"),
        path("wallet/<uuid:wallet_id>/unlink", purchases.unlink_wallet, name="unlink_wallet"),
        path("agents/<int:agent_id>/tasks", purchases.agent_tasks, name="agent_tasks"),
        path("tasks/<uuid:task_id>/withdraw", purchases.withdraw_task, name="withdraw_task"),
        path("actions/<uuid:action_id>/undo", purchases.undo, name="undo"),
    ],
    api=[
        path("tasks", api.Tasks.as_view(), name="tasks"),
        path("actions/<uuid:action_id>/approval-link", api.ApprovalLink.as_view(), name="approval_link"),
        path("actions/<uuid:action_id>/undo", api.Undo.as_view(), name="undo"),
    ],
)
