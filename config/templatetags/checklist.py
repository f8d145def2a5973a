from django import template

from config.starting.checklist import next_step

register = template.Library()
register.simple_tag(next_step)
