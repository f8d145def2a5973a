"""The first run, and the connection to PayPal."""

from config.routes.base import Routes

ROUTES = Routes()
