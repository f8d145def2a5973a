"""Filters and tags that every template has."""

import re
from datetime import datetime

from django import template
from django.template.defaultfilters import stringfilter
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from merchants.money import Money
from merchants.wording import Message, render, show_time
from merchants.zones import zone_in_words

register = template.Library()

_PAYPAL_ID = re.compile(r"\b([A-Z0-9]{17}|(?:PP|INV2|PROD|P|I)-[A-Z0-9-]{5,45})\b")
_IN_SETTINGS = "alerts connection delegation leave people planner settings setup tokens wallet"
_REACHED_FROM = {
    "conversations": "chat",
    "requests": "approvals",
    "exports": "overview",
    "statement": "overview",
    "pay-run": "records/payouts",
    **dict.fromkeys(_IN_SETTINGS.split(), "manage"),
}
# What templates/frame/more.html leads to.
_BEHIND_MORE = {"records", "agents", "overview", "audit", "policy", "manage"}


@register.filter
def say(message: Message) -> str:
    return render(message)


@register.filter
@stringfilter
def with_ids(sentence: str) -> SafeString:
    """Set PayPal's ids apart from the words around them."""
    parts = _PAYPAL_ID.split(sentence)
    return format_html_join("", "{}", ((code(part) if index % 2 else part,) for index, part in enumerate(parts)))


@register.filter
def code(value: object) -> SafeString:
    return format_html('<bdi class="code" dir="ltr">{}</bdi>', value)


@register.filter
def person(name: str) -> SafeString:
    return format_html("<bdi>{}</bdi>", name)


@register.filter
def money(amount: Money) -> SafeString:
    return format_html('<bdi class="money" dir="ltr">{}</bdi>', amount.display())


@register.filter
def when(moment: datetime) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(timespec="seconds"), show_time(moment))


@register.filter
def zone(name: str) -> SafeString:
    return person(zone_in_words(name))


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("icons.svg")
    return format_html('<svg class="icon icon-{}" aria-hidden="true"><use href="{}#{}"/></svg>', name, sprite, name)


@register.simple_tag
def language_attributes() -> SafeString:
    direction = "rtl" if translation.get_language_bidi() else "ltr"
    return format_html('lang="{}" dir="{}"', translation.get_language(), direction)


@register.simple_tag(takes_context=True)
def section_link(context: template.RequestContext, route: str, *parts: str) -> SafeString:
    """The attributes of a link to one of the shop's sections, which is current on every page under it."""
    url = reverse(route, args=[context["shop"].pk, *parts])
    section, place = url.split("/", 3)[-1], _place(context)
    if f"{place}/".startswith(f"{section}/"):
        return format_html('href="{}" aria-current="page"', url)
    is_behind_it = route == "more" and place.partition("/")[0] in _BEHIND_MORE
    return format_html('href="{}" aria-current="true"' if is_behind_it else 'href="{}"', url)


def _place(context: template.RequestContext) -> str:
    """The page's path within the shop, or that of the section which it is reached from."""
    path: str = context["request"].path.split("/", 3)[-1]
    first = path.partition("/")[0]
    # Whoever may not ask has the exports where others have the chat.
    if first in {"exports", "statement"} and not context["member"].may["ask"]:
        return "exports"
    return _REACHED_FROM.get(first, path)
