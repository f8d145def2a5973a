"""Outside agents and their teams."""

from django.urls import path

from approvals.api import callers
from config.routes.base import Routes

ROUTES = Routes(
    api=[
        path("me", callers.Me.as_view(), name="me"),
        path("budgets", callers.MyBudgets.as_view(), name="budgets"),
    ],
)
