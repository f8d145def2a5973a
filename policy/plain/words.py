"""Values inside a sentence."""

from collections.abc import Iterable, Mapping

from babel.lists import format_list
from django.utils import translation
from django.utils.translation import npgettext

from merchants.money import Money
from merchants.text import isolate
from merchants.wording import as_written, readers_locale


def any_of(words: Iterable[str]) -> str:
    return format_list(list(words), "or", locale=readers_locale())


def all_of(words: Iterable[str]) -> str:
    return format_list(list(words), locale=readers_locale())


def own_text(text: str) -> str:
    """Something that the shop wrote, in either script."""
    return isolate(text) if translation.get_language_bidi() or not text.isascii() else text


def money(amounts: Mapping[str, Money]) -> str:
    return any_of(as_written(amount.display().removesuffix(".00")) for amount in amounts.values())


def length(seconds: int) -> str:
    """It follows a preposition, which decides the case of an Arabic dual."""
    minutes, hours, days = seconds // 60, seconds // 3600, seconds // 86_400
    if days > 1 and not seconds % 86_400:
        return npgettext("after a preposition", "{count} day", "{count} days", days).format(count=days)
    if not seconds % 3600:
        return npgettext("after a preposition", "{count} hour", "{count} hours", hours).format(count=hours)
    return npgettext("after a preposition", "{count} minute", "{count} minutes", minutes).format(count=minutes)
