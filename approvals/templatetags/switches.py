from django import template

from approvals.access import active_policy

register = template.Library()


@register.filter
def is_switched_on(tool: str) -> bool:
    return tool not in active_policy().tools_off
