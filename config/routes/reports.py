"""The overview, the statement and the table of movements."""

from config.routes.base import Routes

ROUTES = Routes()
