"""Actions, and working through those that wait."""

from django.urls import path

from approvals.api import actions as api
from approvals.api import queue
from approvals.decisions.operations import OF_THE_REQUESTER, OPERATIONS
from approvals.views import actions, batches, delegation, freeze, lists
from config.routes.base import Routes

_OPEN_TO_AGENTS = OF_THE_REQUESTER - {"confirm"}

ROUTES = Routes(
    in_a_shop=[
        path("approvals", lists.approvals, name="approvals"),
        path("approvals/several", batches.several, name="approve_several"),
        path("attention", lists.attention, name="attention"),
        path("requests", lists.own, name="own_requests"),
        path("cards", lists.cards, name="cards"),
        path("actions/<uuid:action_id>", actions.action, name="action"),
        path("actions/<uuid:action_id>/attachments", actions.attach, name="attach"),
        path("actions/<uuid:action_id>/history", actions.history, name="action_history"),
        path("delegation", delegation.delegation, name="delegation"),
        path("delegation/<int:delegation_id>/end", delegation.end, name="end_delegation"),
        path("freeze", freeze.freeze, name="freeze"),
        path("freeze/lift", freeze.lift, name="lift_freeze"),
    ],
    api=[
        path("actions", api.Actions.as_view(), name="actions"),
        path("actions/approve", queue.ApproveSeveral.as_view(), name="approve_several"),
        path("actions/<uuid:action_id>", api.OneAction.as_view(), name="action"),
        path("actions/<uuid:action_id>/attachments", queue.Attachments.as_view(), name="attach"),
        path("delegations", queue.Delegations.as_view(), name="delegations"),
        path("delegations/<int:delegation_id>", queue.OneDelegation.as_view(), name="delegation"),
        path("dry-run", api.DryRun.as_view(), name="dry_run"),
        path("feed", api.Feed.as_view(), name="feed"),
        path("freeze", queue.Freeze.as_view(), name="freeze"),
        *(
            path(
                f"actions/<uuid:action_id>/{name}",
                api.ActionOperation.as_view(operation=name, is_open_to_agents=name in _OPEN_TO_AGENTS),
                name=name,
            )
            for name in OPERATIONS
        ),
    ],
)
