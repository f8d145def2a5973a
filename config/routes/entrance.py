"""Getting in, and what frames every page."""

from django.urls import path

from config import api
from config.routes.base import Routes
from config.views import browsers, entrance, status
from merchants.views import own

ROUTES = Routes(
    outside=[
        path("", entrance.home, name="home"),
        path("sign-in/demo", entrance.demo_sign_in, name="demo_sign_in"),
        path("sign-in/check", browsers.signed_in_as, name="signed_in_as"),
        path("manifest.webmanifest", browsers.manifest, name="manifest"),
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
