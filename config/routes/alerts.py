"""Notifications, and where they are sent."""

from django.urls import path

from approvals.views import alerts
from config.routes.base import Routes
from merchants.views import own

ROUTES = Routes(
    in_a_shop=[
        path("notifications", own.notifications, name="notifications"),
        path("alerts", alerts.alerts, name="alerts"),
        path("alerts/progress", alerts.progress, name="chat_progress"),
        path("alerts/<int:chat_id>/test", alerts.test, name="test_chat"),
        path("alerts/<int:chat_id>/language", alerts.set_language, name="chat_language"),
        path("alerts/<int:chat_id>/remove", alerts.remove, name="remove_chat"),
    ],
)
