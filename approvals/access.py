"""Which tools a member may use: their role allows it, and neither the shop nor a mandate has switched it off."""

from typing import Any

from django.utils.translation import gettext as _

from approvals.catalogue import TOOLS, VOCABULARY
from approvals.catalogue.base import Tool
from merchants.errors import NotAllowed
from merchants.models import Member
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.language import Policy
from policy.models import PolicyVersion
from policy.services import active_mandate, active_version


def active_policy() -> Policy:
    return policy_of(active_version())


def policy_of(version: PolicyVersion) -> Policy:
    """One that no longer compiles has no rules, and so allows no write."""
    try:
        return compile_policy(version.source, VOCABULARY)
    except InvalidPolicy:
        return Policy(currencies=(), rules=(), limits=())


def tools_for(member: Member) -> list[Tool[Any]]:
    off = active_policy().tools_off | _off_for(member)
    return [tool for tool in TOOLS.values() if member.can(tool.permission) and tool.name not in off]


def require_switched_on(tool: Tool[Any], *, member: Member | None = None) -> None:
    if tool.name in active_policy().tools_off:
        message = _("This shop has switched this tool off. An owner can switch it on in the policy.")
        raise NotAllowed("tool_off", message)
    if member and tool.name in _off_for(member):
        raise NotAllowed("tool_off", _("This agent's mandate switches this tool off."))


def _off_for(member: Member) -> frozenset[str]:
    mandate = active_mandate(member)
    return policy_of(mandate).tools_off if mandate else frozenset()
