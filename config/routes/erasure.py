"""Erasing a customer."""

from django.urls import path

from config.routes.base import Routes
from config.views import erasure

ROUTES = Routes(in_a_shop=[path("erasure", erasure.erasure, name="erasure")])
