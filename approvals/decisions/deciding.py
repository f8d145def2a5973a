"""Storing a judgement and moving the action to whoever must act next. Only `web` can, since it signs the grant."""

from datetime import datetime, timedelta

from django.utils import timezone

from approvals import jobs, states
from approvals.catalogue import declared
from approvals.catalogue.base import Opinion
from approvals.decisions.judging import Judgement, compiled, judge
from approvals.decisions.spending import replace_movements, stored_items
from approvals.models import Action, Provenance, Ruling, Signoff
from approvals.people import standing_approvers
from approvals.recovery.gaps import awaits_review, in_doubt_since
from approvals.selectors import fresh
from approvals.states import State
from approvals.terms import hash_terms, sign_grant
from approvals.transitions import amend, log, move, withdraw_approvals
from audit import chain
from audit.chain import system
from merchants.jobs.scheduling import schedule
from merchants.models import Member, Shop
from merchants.money import Money
from policy.document import InvalidPolicy
from policy.language import Decision
from policy.models import PolicyVersion
from policy.services import active_version

GUARD = system("guard")


def decide(action: Action, *, approver: Member | None = None, released: bool = False) -> None:
    """The caller holds the lock, and read the action under it. `approver` is whoever is approving right now."""
    now, version = timezone.now(), active_version()
    judgement = judge(action, version=version, now=now)
    if judgement.hinges_on_look_up and action.state == State.CHECKING and not action.looked_up:
        schedule(jobs.ADVANCE, shop_id=action.shop_id, subject=str(action.pk))
        return
    if action.state == State.CHECKING and judgement.decision is not Decision.DENY and (opinion := _awaited(action)):
        if (left := action.moved_at + opinion.patience - now) > timedelta(0):
            schedule(opinion.job, shop_id=action.shop_id, subject=str(action.pk))
            schedule(jobs.DECIDE, shop_id=action.shop_id, subject=str(action.pk), after=left)
            return
        opinion.give_up()
        judgement = judge(action, version=version, now=now)

    if judgement.assessment.observations - set(action.observations):
        # A card follows the payment as it changes, but shows a warning only once it has been decided.
        shown = [*(one["message"] for one in action.reasons), *action.warnings]
        flags = [*(one["message"] for one in judgement.failed_checks), *judgement.assessment.warnings]
        is_newly_flagged = any(flag not in shown for flag in flags)
        withdraw_approvals(action, but_not=None if is_newly_flagged else approver)
    _store(action, judgement, version, now)
    approvers = standing_approvers(action)
    target = _next_state(action, approvals=len(approvers), released=released)
    if target == State.QUEUED:
        grant = sign_grant(action, approver_ids=[member.pk for member in approvers], now=now)
        move(action, target, actor=GUARD, data={"approvers": grant["approvers"]}, grant=grant)
        schedule(jobs.ADVANCE, shop_id=action.shop_id, subject=str(action.pk))
    elif target != action.state:
        # What sent it back for a new decision is still worth knowing, and whoever releases must know of a restore.
        is_kept = action.state == State.CHECKING or (target in states.WAITING and in_doubt_since(action))
        move(action, target, actor=GUARD, notice=action.notice if is_kept else None)
    if target == State.PENDING_APPROVAL:
        _escalate(action)


def decide_checked(shop: Shop, subject: str) -> None:
    """The job that follows a look-up, or an opinion that was waited for."""
    _prepare(fresh(subject))
    with chain.locked(shop.pk):
        action = fresh(subject)
        if action.state != State.CHECKING or expire_if_due(action):
            return
        if awaits_review(action):
            # The freeze would deny it, though PayPal may have paid it.
            schedule(jobs.DECIDE, shop_id=shop.pk, subject=subject, after=timedelta(minutes=1))
        else:
            decide(action)


def expire_if_due(action: Action) -> bool:
    is_due = action.state in states.EXPIRING and action.expires_at <= timezone.now()
    if is_due:
        move(action, State.EXPIRED, actor=GUARD)
    return is_due


def expiry(version: PolicyVersion, *, now: datetime) -> datetime:
    try:
        return now + compiled(version).expires_after
    except InvalidPolicy:
        # Judging will deny it, and say why.
        return now + timedelta(hours=24)


def _prepare(action: Action) -> None:
    # Terms that were changed may not parse, and judging will deny them.
    if action.state == State.CHECKING and hash_terms(action) == action.terms_hash:
        tool, arguments = declared(action)
        tool.prepare(arguments)


def _awaited(action: Action) -> Opinion | None:
    tool, arguments = declared(action)
    return tool.awaits(action, arguments)


def _escalate(action: Action) -> None:
    tool, arguments = declared(action)
    if job := tool.escalation(arguments):
        schedule(job, shop_id=action.shop_id, subject=str(action.pk))


def _store(action: Action, judgement: Judgement, version: PolicyVersion, now: datetime) -> None:
    decision = judgement.decision
    amend(
        action,
        decision=decision.value,
        reasons=judgement.reasons,
        checks={check.code: check.passed for check in judgement.checks},
        warnings=[*action.source_warnings, *judgement.assessment.warnings],
        policy_version=version,
        mandate_version=judgement.mandate_version,
        stands_for=_stands_for(action) if judgement.shop_asks_for_approval else None,
        approver_role=judgement.approvers.role,
        approvals_needed=judgement.approvers.count if decision is Decision.NEEDS_APPROVAL else 0,
        observations=sorted(judgement.assessment.observations),
    )
    replace_movements(action, judgement.assessment.lines, judgement.items)
    Ruling.objects.create(
        shop_id=action.shop_id,
        action=action,
        at=now,
        time_zone=action.shop.time_zone,
        items=stored_items(judgement.items),
        failed_checks=judgement.failed_checks,
        of_the_policy=judgement.of_the_policy,
        of_the_mandate=judgement.of_the_mandate,
        unusual=judgement.unusual,
        replaces=sorted(map(str, judgement.assessment.replaces)),
        decision=action.decision,
        approver_role=action.approver_role,
        approvals_needed=action.approvals_needed,
    )
    data = {
        "tool": action.tool,
        "decision": decision.value,
        "policy_version": version.number,
        "checks": action.checks,
        "reasons": judgement.reasons,
    } | ({"warnings": action.warnings} if action.warnings else {})
    mandate = {"mandate_version": action.mandate_version.number} if action.mandate_version else {}
    total = judgement.items[0].facts.get("amount") if judgement.items else None
    money = {"amount": total.amount, "currency": total.currency} if isinstance(total, Money) else {}
    log(action, "decided", actor=GUARD, data=data | mandate | money)


def _stands_for(action: Action) -> Member | None:
    """Once barred, always: naming someone else to run the agent does not free whoever ran it when it asked."""
    return action.stands_for or (action.requester.agent.run_by if action.requester.is_agent else None)


def _next_state(action: Action, *, approvals: int, released: bool) -> State:
    if action.decision == Decision.DENY:
        return State.DENIED
    if action.provenance == Provenance.TRACED and not _is_confirmed(action):
        return State.AWAITING_CONFIRMATION
    if approvals < action.approvals_needed:
        return State.PENDING_APPROVAL
    is_by_hand = any(compiled(version).manual_release for version in action.versions)
    if not released and (is_by_hand or in_doubt_since(action)):
        return State.AWAITING_RELEASE
    return State.QUEUED


def _is_confirmed(action: Action) -> bool:
    return Signoff.objects.filter(action=action, kind=Signoff.Kind.CONFIRMED, terms_hash=action.terms_hash).exists()
