"""Getting in, and what frames every page."""

from django.urls import path

from config import api
from config.routes.base import Routes
from config.views import entrance, status
from merchants.views import own

ROUTES = Routes(
    outside=[
        path("", entrance.home, name="home"),
        path("sign-in/demo", entrance.demo_sign_in, name="demo_sign_in"),
        path("language", own.choose_language, name="language"),
    ],
    in_a_shop=[
        path("", entrance.shop, name="shop"),
        path("status", status.status, name="status"),
    ],
    api=[
        path("schema", api.Schema.as_view(), name="schema"),
    ],
)
