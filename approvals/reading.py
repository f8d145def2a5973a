"""Running read tools, which make no action and skip the policy."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Lock
from time import monotonic, sleep
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from approvals.access import require_switched_on
from approvals.catalogue import READ_TOOLS, WRITE_TOOLS
from approvals.catalogue.base import NotInMirror
from approvals.third_party import as_seen_by
from audit import chain
from merchants.errors import Busy, Invalid, NotFound
from merchants.models import Member
from merchants.services import logging_refusals
from paypal_gateway.connections import active_connection
from paypal_gateway.reads import is_looking_up, request_look_up

LOOK_UP_PATIENCE = timedelta(seconds=5)

_waiting: Counter[str] = Counter()
_counting = Lock()


def read(*, member: Member, tool_name: str, arguments: object) -> dict[str, Any]:
    """Answer from the mirror as it is. Raises NotInMirror."""
    with logging_refusals(member, operation="read"):
        if tool_name in WRITE_TOOLS:
            raise Invalid("not_a_read_tool", _("This tool changes something. Propose it as an action."))
        tool = READ_TOOLS.get(tool_name)
        if tool is None:
            raise NotFound("not_found", _("There is no such tool."))
        member.require(tool.permission)
        require_switched_on(tool, member=member)
        parsed = tool.parse(arguments)
    result = tool.run(active_connection(), parsed)
    data = {"tool": tool.name, "arguments": parsed.for_the_log()}
    chain.record(member.shop_id, "tool.read", actor=member.actor, data=data)
    return as_seen_by(member, result)


def read_or_look_up(*, member: Member, tool_name: str, arguments: object) -> dict[str, Any]:
    """For a request, never a job: it waits while the executor looks up an id that the mirror lacks."""
    try:
        return read(member=member, tool_name=tool_name, arguments=arguments)
    except NotInMirror as missing:
        wanted = (active_connection(), missing.model, missing.paypal_id)
    request_look_up(*wanted)
    deadline = monotonic() + LOOK_UP_PATIENCE.total_seconds()
    with _a_place_to_wait(member.shop_id):
        while is_looking_up(*wanted) and monotonic() < deadline:
            sleep(0.1)
    try:
        return read(member=member, tool_name=tool_name, arguments=arguments)
    except NotInMirror:
        if is_looking_up(*wanted):
            raise NotFound("not_found", _("PayPal has not answered about this id yet. Try again shortly.")) from None
        raise NotFound("not_found", _("This shop has nothing with that id at PayPal.")) from None


@contextmanager
def _a_place_to_wait(shop_id: str) -> Iterator[None]:
    """A waiting request holds a thread. One shop may hold half of the server's, and all shops three quarters."""
    with _counting:
        if _waiting[shop_id] >= settings.WEB_THREADS // 2 or _waiting.total() >= settings.WEB_THREADS * 3 // 4:
            raise Busy("busy", _("Too many look-ups are waiting for PayPal. Try again shortly."))
        _waiting[shop_id] += 1
    try:
        yield
    finally:
        with _counting:
            _waiting[shop_id] -= 1
