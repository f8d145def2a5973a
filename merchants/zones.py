"""Time zones as people know them: by country and city, in their own language."""

from functools import cache
from typing import Any, cast
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.core import get_global
from babel.dates import get_timezone_location
from django import forms
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from merchants.text import fold


def zone_in_words(name: str) -> str:
    if name == "UTC":
        return _("Universal time (UTC)")
    return _places(translation.get_language()).get(_usual_name(name), name)


class ZoneSelect(forms.Select):
    """Lists each place once, under whichever of its names the shop has."""

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        names = {usual: usual for usual in ["UTC", *_places(translation.get_language())]}
        if value in known_zones():
            names[_usual_name(value)] = value
        self.choices = [(one, zone_in_words(one)) for one in names.values()]
        return super().get_context(name, value, attrs)


def zone_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=gettext_lazy("Time zone"), choices=lambda: [(name, name) for name in known_zones()], widget=ZoneSelect
    )


@cache
def known_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime"})


def _usual_name(name: str) -> str:
    return name if name == "UTC" else cast(str, get_global("zone_aliases").get(name, name))


@cache
def _places(language: str) -> dict[str, str]:
    locale, countries = Locale.parse(language), get_global("zone_territories")
    places = {}
    for name in {_usual_name(name) for name in known_zones()} & known_zones():
        if (country := countries.get(name, "001")) != "001":
            city = get_timezone_location(ZoneInfo(name), locale, return_city=True)
            places[name] = f"{locale.territories[country]} ({city})"
    return dict(sorted(places.items(), key=lambda place: fold(place[1])))
