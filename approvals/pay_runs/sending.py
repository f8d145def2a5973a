"""Sending exactly what was shown. The page carries the checked run, signed, so nothing is stored until it is sent."""

from datetime import timedelta
from uuid import uuid4

from django.core import signing
from django.utils.translation import gettext as _

from approvals.catalogue.payouts import CreatePayout, PayoutArguments
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel
from approvals.pay_runs.repeats import last_like
from audit import chain
from merchants.errors import Conflict, Invalid
from merchants.models import Member
from paypal_gateway.connections import active_connection, connection_mark

GOOD_FOR = timedelta(hours=1)


def seal(arguments: PayoutArguments, *, member: Member, earlier: Action | None) -> str:
    shown = {"arguments": arguments.stored(), "key": str(uuid4()), "earlier": earlier and str(earlier.pk)}
    return signing.dumps(shown | {"drawn_for": connection_mark()}, salt=_salt(member), compress=True)


def send(sealed: str, *, member: Member, is_deliberate_repeat: bool) -> Action:
    try:
        shown = signing.loads(sealed, salt=_salt(member), max_age=GOOD_FOR)
    except signing.BadSignature:
        raise Invalid(
            "stale_run", _("This check is no longer fresh, so nothing was sent. Choose the file again.")
        ) from None
    arguments = CreatePayout().parse(shown["arguments"])
    with chain.locked(member.shop_id):
        active_connection(drawn_for=shown["drawn_for"])
        is_sent = Action.objects.filter(requester=member, channel=Channel.FORM, idempotency_key=shown["key"]).exists()
        if not is_sent and (earlier := last_like(arguments)):
            if str(earlier.pk) != shown["earlier"]:
                problem = _("These payouts were asked for while this page was open, so they were not sent again.")
                raise Conflict("repeated_run", problem)
            if not is_deliberate_repeat:
                problem = _("These payouts were asked for before. To pay them again, choose the file and tick the box.")
                raise Conflict("repeated_run", problem)
        return propose(
            member=member,
            tool_name=CreatePayout.name,
            arguments=shown["arguments"],
            idempotency_key=shown["key"],
            origin=Origin(channel=Channel.FORM),
        ).action


def _salt(member: Member) -> str:
    return f"pay run of member {member.pk}"
