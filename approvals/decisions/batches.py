"""Approving several requests at once. Each is decided on its own, and any that deserves a look is left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from approvals.catalogue import is_readable
from approvals.decisions.approving import require_proof
from approvals.decisions.circumstances import Circumstances, circumstances_of, totals_of
from approvals.decisions.offers import open_offer
from approvals.decisions.operations import perform, refusal_of
from approvals.decisions.questions import open_question
from approvals.models import Action, Movement
from approvals.people import may_decide
from approvals.presenters.payments import sales_by_id
from approvals.selectors import actions, seen_by
from audit import chain
from merchants.errors import Conflict, Refused
from merchants.models import Member
from merchants.roles import Permission
from merchants.services import logging_refusals

MOST_AT_ONCE = 30


@dataclass(frozen=True)
class Shown:
    """A request as the approver saw it."""

    action_id: UUID
    terms_hash: str
    circumstances: str | None = None


@dataclass(frozen=True)
class Result:
    action_id: UUID
    left_out: Refused | None = None


def require_decider(member: Member) -> None:
    if not may_decide(member):
        with logging_refusals(member, operation="approve"):
            member.require(Permission.APPROVE)


def vet(action: Action, member: Member) -> Shown:
    """Raises Refused if it does not belong in a batch."""
    if refusal := refusal_of("approve", action, member):
        raise refusal
    if member.pk == action.requester_id:
        raise Conflict("own_request", _("It is your own request. Approve it on its card."))
    if not is_readable(action) or _has_a_warning(action, circumstances := circumstances_of(action)):
        raise Conflict("has_a_warning", _("It has a warning. Read its card."))
    # A notice or a withdrawn approval means that it was sent back here.
    if circumstances.payment_has_changed or action.notice or action.signoffs.filter(stands=False).exists():
        raise _changed()
    if open_question(action) or open_offer(action):
        raise Conflict("in_discussion", _("A question or an offer is waiting for the person who asked."))
    return Shown(action.pk, action.terms_hash, circumstances.digest)


def approve_several(*, member: Member, shown: Sequence[Shown], is_proven: bool) -> list[Result]:
    """In the order given, a transaction each. Small amounts that add up to a large one need the same proof."""
    require_decider(member)
    once_each = {one.action_id: one for one in shown}
    movements = Movement.objects.filter(action__in=actions().filter(pk__in=once_each))
    with logging_refusals(member, operation="approve"):
        require_proof(member, totals_of(movements), is_proven=is_proven)
    return [_approve(member, one, is_proven=is_proven) for one in once_each.values()]


def _approve(member: Member, shown: Shown, *, is_proven: bool) -> Result:
    try:
        with chain.locked(member.shop_id):
            if shown.circumstances not in {None, vet(seen_by(member, shown.action_id), member).circumstances}:
                raise _changed()
            perform(
                "approve",
                member=member,
                action_id=shown.action_id,
                terms_hash=shown.terms_hash,
                was_proven_lately=is_proven,
            )
    except Refused as refusal:
        return Result(shown.action_id, left_out=refusal)
    return Result(shown.action_id)


def _has_a_warning(action: Action, circumstances: Circumstances) -> bool:
    assessment = circumstances.assessment
    sales = sales_by_id(action.connection, {line.capture_id for line in assessment.lines} - {""})
    return (
        bool(action.warnings or assessment.warnings)
        or not all(action.checks.values())
        or any(reason["code"] == "anomaly" for reason in action.reasons)
        or any(sale.has_instructing_text for sale in sales.values())
    )


def _changed() -> Conflict:
    return Conflict("changed", _("Its payment, or something else that it rests on, has changed. Read its card."))
