"""The one door: every write, from any channel, starts here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.access import require_switched_on
from approvals.catalogue import READ_TOOLS, WRITE_TOOLS
from approvals.catalogue.base import WriteTool
from approvals.catalogue.terms import flatten
from approvals.decisions.deciding import decide, expiry
from approvals.erased import erased_key, require_no_alias
from approvals.models import Action, Channel, Provenance
from approvals.selectors import fresh
from approvals.terms import hash_terms
from approvals.transitions import log
from audit import chain
from audit.chain import Personal
from merchants.errors import Conflict, Invalid, invalid_field
from merchants.models import Member
from merchants.services import logging_refusals
from merchants.wording import Message
from paypal_gateway.connections import active_connection
from policy.services import active_mandate, active_version

_KEY = re.compile(r"[ -~]{1,255}")


@dataclass(frozen=True, kw_only=True)
class Origin:
    """How a request arrived. A form or a person's token is their own words; the chat has to show that it is."""

    channel: Channel
    provenance: Provenance = Provenance.OWN_WORDS
    words: str = ""
    sources: Mapping[str, Message] = field(default_factory=dict)
    warnings: Sequence[Message] = ()


@dataclass(frozen=True)
class Proposal:
    action: Action
    is_new: bool


def propose(*, member: Member, tool_name: str, arguments: object, idempotency_key: str, origin: Origin) -> Proposal:
    """Store the action, its decision, its reservation, its log entries and its job, all or none."""
    with logging_refusals(member, operation="propose"):
        if not _KEY.fullmatch(idempotency_key):
            raise Invalid("idempotency_key", _("Send an Idempotency-Key header of up to 255 ASCII characters."))
        tool, parsed = admit(member=member, tool_name=tool_name, arguments=arguments, channel=origin.channel)
    tool.prepare(parsed)

    with chain.locked(member.shop_id):
        theirs = Action.objects.filter(requester=member, channel=origin.channel).values_list("pk", flat=True)
        if earlier_id := theirs.filter(idempotency_key__in=[idempotency_key, erased_key(idempotency_key)]).first():
            earlier = fresh(earlier_id)
            is_here = earlier.connection.environment == active_connection().environment
            if not is_here or (earlier.tool, earlier.arguments) != (tool.name, parsed.stored()):
                raise Conflict("idempotency_conflict", _("This key was used for another request. Use a new key."))
            return Proposal(earlier, is_new=False)

        now, version = timezone.now(), active_version()
        # Read again under the lock: a freeze or a removal may have landed since the request began.
        requester = Member.objects.select_related("shop", "user").get(pk=member.pk)
        action = Action(
            shop=requester.shop,
            connection=active_connection(),
            requester=requester,
            tool=tool.name,
            arguments=parsed.stored(),
            channel=origin.channel,
            idempotency_key=idempotency_key,
            words=origin.words,
            provenance=origin.provenance,
            sources=dict(origin.sources),
            source_warnings=list(origin.warnings),
            policy_version=version,
            created_at=now,
            expires_at=min(expiry(one, now=now) for one in (version, active_mandate(requester) or version)),
        )
        action.terms_hash = hash_terms(action)
        action.save(force_insert=True)
        data = {
            "tool": tool.name,
            "arguments": parsed.for_the_log(),
            "terms_hash": action.terms_hash,
            "channel": origin.channel.value,
            "provenance": origin.provenance.value,
        }
        log(
            action,
            "proposed",
            actor=member.actor,
            data=data | ({"words": Personal(origin.words)} if origin.words else {}),
        )
        decide(action)
    return Proposal(action, is_new=True)


def admit(*, member: Member, tool_name: str, arguments: object, channel: Channel) -> tuple[WriteTool[Any], Any]:
    """The tool and its parsed arguments, if this member may ask for it at all."""
    tool = WRITE_TOOLS.get(tool_name)
    if tool is None:
        is_read = tool_name in READ_TOOLS
        problem = _("This tool only reads, and makes no action.") if is_read else _("There is no such tool.")
        raise invalid_field("tool", problem, code="unknown_tool")
    parsed = tool.parse(arguments)
    require_no_alias({term.path: term.value for term in flatten(parsed)})
    member.require(tool.permission)
    # Nobody would see a refusal of the system's own request. The policy denies it, and people are told.
    if channel != Channel.SYSTEM:
        require_switched_on(tool, member=member)
    return tool, parsed
