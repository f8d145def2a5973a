"""What each role may do."""

from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    CLERK = "clerk", _("Clerk")
    MANAGER = "manager", _("Manager")
    OWNER = "owner", _("Owner")


class Permission(StrEnum):
    READ = "read"
    ASK = "ask"
    APPROVE = "approve"
    SET_POLICY = "set_policy"
    EXPORT = "export"


PERMISSIONS: dict[str, frozenset[Permission]] = {
    Role.CLERK: frozenset({Permission.READ, Permission.ASK}),
    Role.MANAGER: frozenset({Permission.READ, Permission.ASK, Permission.APPROVE}),
    Role.OWNER: frozenset(Permission),
}

WHO_MAY = {
    Permission.READ: _("Only this shop's members may see this."),
    Permission.ASK: _("Only this shop's members may ask for this."),
    Permission.APPROVE: _("Only a manager or an owner may do this."),
    Permission.SET_POLICY: _("Only an owner may change the policy."),
    Permission.EXPORT: _("Only an owner may export the log."),
}
