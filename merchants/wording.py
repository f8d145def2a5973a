"""Messages that are stored as a key with values, and become a sentence in the language of whoever reads them.

Keys are stored, in the log too: a phrase may be reworded, but its key and its values' names stay.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, TypeAlias, TypedDict

from babel.dates import format_date, format_datetime
from babel.lists import format_list
from django.utils import timezone, translation
from django_stubs_ext import StrOrPromise

from audit.format import timestamp
from merchants.money import Money
from merchants.text import isolate

# A sentence that counts things is a function of its value `count`, and calls ngettext.
Template: TypeAlias = "StrOrPromise | Callable[[int], str]"
_TEMPLATES: dict[str, Template] = {}


class Message(TypedDict):
    phrase: str
    values: dict[str, Any]


# A plain string is an id or a code. People's own text does not belong in a message, which may go into the log.
Value = str | int | Money | date | Message | Sequence[Message]


@dataclass(frozen=True)
class Phrase:
    key: str

    def __call__(self, **values: Value) -> Message:
        return {"phrase": self.key, "values": {name: _stored(value) for name, value in values.items()}}


def phrase(key: str, template: Template) -> Phrase:
    if key in _TEMPLATES:
        raise ValueError(f"The phrase {key} is declared twice.")
    _TEMPLATES[key] = template
    return Phrase(key)


def render(message: Message) -> str:
    values = {name: _shown(value) for name, value in message["values"].items()}
    template = _TEMPLATES[message["phrase"]]
    return str(template(message["values"]["count"]) if callable(template) else template).format(**values)


def show_time(moment: datetime) -> str:
    zone = timezone.get_current_timezone()
    this_year = moment.astimezone(zone).year == timezone.localdate().year
    return format_datetime(
        moment, "EEE d MMM HH:mm" if this_year else "d MMM y HH:mm", tzinfo=zone, locale=readers_locale()
    )


def show_day(day: date) -> str:
    return format_date(day, "d MMMM y", locale=readers_locale())


def as_written(text: str) -> str:
    """Keeps an amount or an id in order inside an Arabic sentence."""
    return isolate(text, left_to_right=True) if translation.get_language_bidi() else text


def readers_locale() -> str:
    return translation.to_locale(translation.get_language() or "en")


def _stored(value: Value) -> Any:
    if isinstance(value, Money):
        return {"money": str(value)}
    if isinstance(value, datetime):
        return {"time": timestamp(value)}
    if isinstance(value, date):
        return {"day": value.isoformat()}
    return value


def _shown(value: Any) -> str:
    match value:
        case {"money": text}:
            return as_written(Money.from_text(text).display())
        case {"time": text}:
            return show_time(datetime.fromisoformat(text))
        case {"day": text}:
            return show_day(date.fromisoformat(text))
        case {"phrase": _}:
            return render(value)
        case [*messages]:
            return format_list([render(message) for message in messages], locale=readers_locale())
        case _:
            return as_written(str(value))
