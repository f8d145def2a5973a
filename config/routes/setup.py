"""The first run, and the connection to PayPal."""

from django.urls import path

from config.routes.base import Routes
from config.views import connection, setup, starting

ROUTES = Routes(
    outside=[
        path("start", starting.first_run, name="first_run"),
        path("start/<slug:secret>", starting.first_run_link, name="first_run_link"),
        path("sign-up", starting.sign_up, name="sign_up"),
    ],
    in_a_shop=[
        path("setup", setup.setup, name="setup"),
        path("settings", setup.shop_settings, name="shop_settings"),
        path("connection", connection.connection, name="connection"),
        path("connection/progress", connection.progress, name="connection_progress"),
        path("connection/sandbox", connection.keys, name="connect_sandbox"),
        path("connection/live", connection.keys, {"is_live": True}, name="connect_live"),
        path("connection/practice", connection.practise, name="connect_practice"),
        path("connection/secret", connection.secret, name="connection_secret"),
    ],
)
