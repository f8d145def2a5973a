"""Outside agents and their teams."""

from django.urls import path

from approvals.api import callers
from approvals.views import agents, teams
from config.routes.base import Routes

ROUTES = Routes(
    in_a_shop=[
        path("agents", agents.listing, name="agents"),
        path("agents/new", agents.new, name="new_agent"),
        path("agents/<int:agent_id>", agents.detail, name="agent"),
        path("agents/<int:agent_id>/pause", agents.pause, name="pause_agent"),
        path("agents/<int:agent_id>/settings", agents.change, name="change_agent"),
        path("agents/teams/new", teams.team, name="new_team"),
        path("agents/teams/<int:team_id>", teams.team, name="team"),
    ],
    api=[
        path("me", callers.Me.as_view(), name="me"),
        path("budgets", callers.MyBudgets.as_view(), name="budgets"),
    ],
)
