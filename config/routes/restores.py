"""The review that follows a restore."""

from django.urls import path

from approvals.views import restore
from config.routes.base import Routes

ROUTES = Routes(
    in_a_shop=[
        path("freeze/restore", restore.restore, name="restore"),
        path("freeze/restore/tokens/<int:token_id>/revoke", restore.revoke_token, name="revoke_restored_token"),
    ]
)
