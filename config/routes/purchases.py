"""Wallets, tasks and undoing a purchase."""

from config.routes.base import Routes

ROUTES = Routes()
