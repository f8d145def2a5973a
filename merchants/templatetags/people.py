from django import template

from merchants.delegations import held_by
from merchants.models import Member
from merchants.proof import lacks_second_factor
from merchants.roles import Permission

register = template.Library()


@register.filter
def needs_second_factor(member: Member) -> bool:
    return lacks_second_factor(member) and (member.can(Permission.APPROVE) or held_by(member) is not None)
