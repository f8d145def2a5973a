"""The verdict that a request would get now. No action is made, and nothing is reserved."""

from typing import Any

from django.utils import timezone

from approvals.decisions.judging import Judgement, judge
from approvals.decisions.proposing import admit
from approvals.models import Action, Channel, Provenance
from approvals.terms import hash_terms
from audit import chain
from merchants.models import Member
from merchants.services import logging_refusals
from paypal_gateway.connections import active_connection
from policy.services import active_version


def dry_run(*, member: Member, tool_name: str, arguments: object) -> Judgement:
    """It is logged, since an agent could otherwise feel out the limits unseen."""
    with logging_refusals(member, operation="dry_run"):
        tool, parsed = admit(member=member, tool_name=tool_name, arguments=arguments, channel=Channel.API)
    judgement = judge_unsaved(member=member, tool_name=tool.name, arguments=parsed.stored())
    data = {"tool": tool.name, "arguments": parsed.for_the_log(), "decision": judgement.decision.value}
    chain.record(member.shop_id, "tool.dry_run", actor=member.actor, data=data)
    return judgement


def judge_unsaved(*, member: Member, tool_name: str, arguments: dict[str, Any]) -> Judgement:
    action = Action(
        shop=member.shop,
        connection=active_connection(),
        requester=member,
        tool=tool_name,
        arguments=arguments,
        channel=Channel.API,
        provenance=Provenance.OWN_WORDS,
    )
    action.terms_hash = hash_terms(action)
    return judge(action, version=active_version(), now=timezone.now())
