from django import template

from merchants.proof import lacks_second_factor

register = template.Library()
register.filter(lacks_second_factor)
