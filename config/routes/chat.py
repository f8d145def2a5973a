"""The chat and its planner."""

from django.urls import path

from agent import api, views
from config.routes.base import Routes

ROUTES = Routes(
    in_a_shop=[
        path("chat", views.chat, name="chat"),
        path("chat/new", views.chat, {"anew": True}, name="new_chat"),
        path("chat/<uuid:conversation_id>", views.chat, name="conversation"),
        path("conversations", views.earlier, name="conversations"),
        path("planner", views.planner, name="planner"),
        path("turns/<uuid:turn_id>", views.turn, name="turn"),
    ],
    api=[
        path("chat", api.Chat.as_view(), name="chat"),
        path("chat/<uuid:turn_id>", api.OneTurn.as_view(), name="turn"),
    ],
)
