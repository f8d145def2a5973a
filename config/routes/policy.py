"""The policy, and the workbench."""

from django.urls import path

from config.routes.base import Routes
from policy import api, views

ROUTES = Routes(
    in_a_shop=[
        *views.urlpatterns,
    ],
    api=[
        path("policy", api.ShopPolicy.as_view(), name="policy"),
    ],
)
