"""Holding a request against what left in a gap."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from approvals.catalogue import declared, moves_money_out
from approvals.catalogue.base import Assessment, Check, Line
from approvals.catalogue.payouts.directory import Directory
from approvals.models import Action, Restore
from approvals.recovery import phrases
from approvals.recovery.gaps import in_doubt_since, is_covered
from approvals.recovery.outflows import Outflow, outflows
from paypal_gateway.event_codes import Kind
from policy.language import Decision

GAP = "restore"  # The check's code. Only an owner may approve what fails it.
MATCHED_FOR = timedelta(days=90)
UNLISTED_FOR = timedelta(days=7)


def held_against_gaps(action: Action, assessment: Assessment) -> Assessment:
    """For an action that spends. An approval that was given before a match was known does not cover it."""
    restores = list(Restore.objects.filter(restored_at__gt=action.created_at - MATCHED_FOR))
    if not restores:
        return assessment
    if alike := _alike(action, assessment.lines, restores):
        message = phrases.MATCHES_THE_GAP(amount=alike[0].amount, at=alike[0].at)
        seen = {f"gap:{one.paypal_id}" for one in alike}
    elif seen := {f"gap:unlisted:{one.pk}" for one in restores if _is_blind(action, one)}:
        message = phrases.GAP_UNKNOWN()
    else:
        return assessment
    check = Check(GAP, False, message, Decision.NEEDS_APPROVAL)
    return replace(assessment, checks=[*assessment.checks, check], seen=assessment.seen | seen)


def needs_an_owner(action: Action) -> bool:
    tool, arguments = declared(action)
    if not tool.spends(arguments) or not Restore.objects.exists():
        return False
    return bool(held_against_gaps(action, Assessment(lines=tool.assess(action, arguments).lines)).checks)


def perhaps_sent_since(action: Action) -> datetime | None:
    """None when the action was surely never sent: it is from no backup, or the transactions would show its money."""
    since = in_doubt_since(action)
    if since is None or not moves_money_out(action):
        return since
    tool, arguments = declared(action)
    restores = list(Restore.objects.filter(restored_at__gte=since))
    is_listed = all(is_covered(one, action.connection) for one in restores)
    # What has no key, such as an offer in a dispute, can take effect with no transaction to show for it.
    would_show = is_listed and tool.request(action, arguments).has_key
    return None if would_show and not _alike(action, tool.assess(action, arguments).lines, restores) else since


def _is_blind(action: Action, restore: Restore) -> bool:
    is_soon_after = restore.reviewed_at is None or action.created_at < restore.reviewed_at + UNLISTED_FOR
    return is_soon_after and not is_covered(restore, action.connection)


def _alike(action: Action, lines: Sequence[Line], restores: list[Restore]) -> list[Outflow]:
    lost, directory = outflows(restores, action.connection.environment, with_recovered=True), Directory()

    def target(one: Line | Outflow) -> str:
        """Blank for the wallet."""
        return one.capture_id or (one.payee and directory.identity(one.payee))

    asked = {(target(line), line.amount) for line in lines}
    paid_out = {line.amount for line in lines if line.payee}
    listed = set(map(directory.identity, directory.listed))

    def is_alike(one: Outflow) -> bool:
        if one.kind is Kind.PAYOUT and target(one) not in listed:
            # It could be anyone's: PayPal may name no address, another of the payee's, or one that the gap brought.
            return one.amount in paid_out
        return (target(one), one.amount) in asked

    return list(filter(is_alike, lost))
