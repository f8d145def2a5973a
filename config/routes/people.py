"""Signing in, and a shop's people and their tokens."""

from allauth.account import views as allauth
from django.contrib.auth.views import LogoutView
from django.urls import path

from config.routes.base import Routes

ROUTES = Routes(
    outside=[
        path("sign-in", allauth.login, name="account_login"),
        path("sign-in/inactive", allauth.account_inactive, name="account_inactive"),
        path("sign-out", LogoutView.as_view(next_page="account_login"), name="account_logout"),
        path("sign-in/again", allauth.reauthenticate, name="account_reauthenticate"),
    ],
)
