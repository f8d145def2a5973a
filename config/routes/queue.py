"""Actions, and working through those that wait."""

from django.urls import path

from approvals.api import actions as api
from approvals.decisions.operations import OPERATIONS
from approvals.views import actions, lists
from config.routes.base import Routes

ROUTES = Routes(
    in_a_shop=[
        path("approvals", lists.approvals, name="approvals"),
        path("attention", lists.attention, name="attention"),
        path("cards", lists.cards, name="cards"),
        path("actions/<uuid:action_id>", actions.action, name="action"),
        path("actions/<uuid:action_id>/history", actions.history, name="action_history"),
    ],
    api=[
        path("actions", api.Actions.as_view(), name="actions"),
        path("actions/<uuid:action_id>", api.OneAction.as_view(), name="action"),
        path("dry-run", api.DryRun.as_view(), name="dry_run"),
        path("feed", api.Feed.as_view(), name="feed"),
        *(
            path(
                f"actions/<uuid:action_id>/{name}",
                api.ActionOperation.as_view(operation=name, is_open_to_agents=name == "cancel"),
                name=name,
            )
            for name in OPERATIONS
        ),
    ],
)
