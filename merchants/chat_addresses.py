"""Which chat addresses a shop may use.

Apprise's URLs can name any host, a file or a program. So none is passed on as it was typed: it must match one of a few
narrow patterns, with no options, and the URL for Apprise is built anew from the parts.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.core import checks

LONGEST = 500

_PART = "[A-Za-z0-9_-]+"
_NOTHING = "none"


@dataclass(frozen=True)
class Service:
    name: str
    example: str
    pattern: str
    url: str  # For Apprise, filled with the pattern's groups.


@dataclass(frozen=True)
class Address:
    service: str
    url: str = field(repr=False)


# Apprise knows each one's host, and no part of an address can change it.
_WELL_KNOWN = {
    "telegram": Service(
        "Telegram",
        "tgram://BOT_TOKEN/CHAT_ID",
        rf"tgram://(?:bot)?([0-9]+:{_PART})/(-?[0-9]+(?::[0-9]+)?)/?",
        "tgram://{}/{}",
    ),
    "slack": Service(
        "Slack",
        "https://hooks.slack.com/services/T…/B…/…",
        r"(?:https://hooks\.slack\.com/services/|slack://)(T[A-Z0-9]+/B[A-Z0-9]+/[A-Za-z0-9]+)/?",
        "slack://{}",
    ),
    "discord": Service(
        "Discord",
        "https://discord.com/api/webhooks/ID/TOKEN",
        rf"(?:https://discord(?:app)?\.com/api/webhooks/|discord://)([0-9]+/{_PART})/?",
        "discord://{}",
    ),
}
_SELF_HOSTED = {"json": "JSON", "mmost": "Mattermost", "gotify": "Gotify"}
_SERVER = re.compile(rf"({'|'.join(_SELF_HOSTED)})s?://[a-z0-9]+(?:[.-]+[a-z0-9]+)*(?::[0-9]{{1,5}})?(?:/{_PART})*")


def allowed_services() -> list[Service]:
    return [service for entry in settings.ALERT_DESTINATIONS if (service := service_of(entry))]


def service_of(entry: str) -> Service | None:
    """An entry of the host's list is a well-known service's name, or the start of the addresses on one server."""
    entry = entry.strip().removesuffix("/")
    if server := _SERVER.fullmatch(entry):
        return Service(_SELF_HOSTED[server[1]], f"{entry}/…", rf"({re.escape(entry)}(?:/{_PART})*)/?", "{}")
    return _WELL_KNOWN.get(entry)


def read_address(text: str, *, among: Iterable[Service]) -> Address | None:
    for service in among if len(text) <= LONGEST else ():
        if parts := re.fullmatch(service.pattern, text):
            return Address(service.name, service.url.format(*parts.groups()))
    return None


def check_the_hosts_list(**kwargs: Any) -> list[checks.CheckMessage]:
    hint = f"Use {', '.join(_WELL_KNOWN)}, {_NOTHING}, or a server such as mmosts://chat.example.com."
    return [
        checks.Warning(
            f"Entry {number} of TILLGUARD_ALERT_DESTINATIONS allows nothing.", hint=hint, id="tillguard.W010"
        )
        for number, entry in enumerate(settings.ALERT_DESTINATIONS, start=1)
        if entry.strip() != _NOTHING and service_of(entry) is None
    ]
