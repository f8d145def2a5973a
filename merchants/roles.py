"""What each role may do."""

from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    CLERK = "clerk", _("Clerk")
    MANAGER = "manager", _("Manager")
    OWNER = "owner", _("Owner")
    ACCOUNTANT = "accountant", _("Accountant")
    AGENT = "agent", _("Agent")


ROLES_OF_PEOPLE = [role for role in Role if role != Role.AGENT]


class Permission(StrEnum):
    READ = "read"
    ASK = "ask"
    PURCHASE = "purchase"
    APPROVE = "approve"
    SET_POLICY = "set_policy"
    MANAGE = "manage"  # People, agents, wallets, the connection, chat services and erasure.
    EXPORT = "export"


PERMISSIONS: dict[str, frozenset[Permission]] = {
    Role.CLERK: frozenset({Permission.READ, Permission.ASK}),
    Role.MANAGER: frozenset({Permission.READ, Permission.ASK, Permission.APPROVE}),
    Role.OWNER: frozenset(Permission) - {Permission.PURCHASE},
    Role.ACCOUNTANT: frozenset({Permission.READ, Permission.EXPORT}),
    Role.AGENT: frozenset({Permission.READ, Permission.ASK, Permission.PURCHASE}),
}
OF_A_LIMITED_TOKEN = frozenset({Permission.READ, Permission.ASK})

WHO_MAY = {
    Permission.READ: _("Only this shop's members may see this."),
    Permission.ASK: _("Your role may read, but may not ask for anything."),
    Permission.PURCHASE: _("Only an agent may request a purchase. People ask for a payout."),
    Permission.APPROVE: _("Only a manager or an owner may do this."),
    Permission.SET_POLICY: _("Only an owner may change the policy."),
    Permission.MANAGE: _("Only an owner may do this."),
    Permission.EXPORT: _("Only an owner or an accountant may export."),
}
