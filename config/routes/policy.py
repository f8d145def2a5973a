"""The policy, agents' mandates, and the workbench."""

from django.urls import path

from config.routes.base import Routes
from policy import api, views

ROUTES = Routes(
    in_a_shop=views.urlpatterns,
    api=[
        path("policy", api.ShopPolicy.as_view(), name="policy"),
        path("agents/<int:agent_id>/mandate", api.AgentMandate.as_view(), name="mandate"),
    ],
)
