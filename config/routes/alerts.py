"""Notifications, and where they are sent."""

from django.urls import path

from config.routes.base import Routes
from merchants.views import own

ROUTES = Routes(
    in_a_shop=[
        path("notifications", own.notifications, name="notifications"),
    ],
)
