"""The job that takes an action one step further at PayPal. It can be killed at any point and run again.

It runs once at a time for an action, under the job's lease. If a worker outlives its lease, the claim on the row stops
it from recording anything, and the frozen request id stops PayPal from acting twice.
"""

import uuid
from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from approvals import jobs, phrases, states
from approvals.announcements import tell
from approvals.catalogue import declared
from approvals.catalogue.base import LocalTool
from approvals.decisions.deciding import expiry
from approvals.decisions.explaining import reason
from approvals.execution import applying, gate, sending
from approvals.execution.settling import EXECUTOR, adopt, hold, read_back
from approvals.models import Action, Dispatch
from approvals.recovery.matching import perhaps_sent_since
from approvals.selectors import fresh
from approvals.states import State
from approvals.transitions import Overtaken, amend, log, move, withdraw_approvals
from audit import chain
from merchants.jobs.scheduling import TryLater, schedule
from merchants.models import Shop
from merchants.selectors import owners
from paypal_gateway.client import PayPal
from paypal_gateway.connections import open_secret
from paypal_gateway.errors import PayPalError, Rejected, SecretUnreadable, Unknown
from policy.language import Decision

WATCH_SETTLED_FOR = timedelta(days=30)
_SHORTEST_POLL, _LONGEST_POLL = timedelta(seconds=1), timedelta(minutes=15)


def advance(shop: Shop, subject: str) -> timedelta | None:
    # Only the row: a step reads the rest under the lock, and the joins cost more than all else before the first call.
    action = Action.objects.get(pk=subject)
    try:
        _STEPS.get(action.state, _watch)(action)
    except Overtaken:
        return timedelta(0)
    action.refresh_from_db(fields=["state", "moved_at", "settled_by_hand"])
    if action.state in {State.QUEUED, State.EXECUTING}:
        return timedelta(0)
    if _is_watched(action):
        return max(_SHORTEST_POLL, min((timezone.now() - action.moved_at) / 4, _LONGEST_POLL))
    return None


def _look_up(action: Action) -> None:
    if not action.looked_up:
        tool, arguments = declared(action)
        try:
            tool.refresh(PayPal(action.connection), arguments)
        except Unknown:
            pass
        except Rejected as error:
            with chain.locked(action.shop_id):
                _turn_back(_unmoved(action), gate.Stop("look_up_refused", error.hint))
            return
    with chain.locked(action.shop_id):
        amend(_unmoved(action), looked_up=True)
        schedule(jobs.DECIDE, shop_id=action.shop_id, subject=str(action.pk))


def _send_first(action: Action) -> None:
    try:
        # A host with the wrong keys would take every grant for a forgery, so it must not get to judge one.
        open_secret(action.connection)
        with chain.locked(action.shop_id):
            action = _unmoved(action)
            if _is_stopped(action):
                return
            tool, arguments = declared(action)
            if isinstance(tool, LocalTool):
                if _is_claimed_unchanged(action):
                    applying.apply(action, tool, arguments)
                return
        paypal = PayPal(action.connection)
        paypal.sign_in()
        tool.refresh(paypal, arguments)
    except PayPalError as error:
        may_pass = isinstance(error, TryLater | SecretUnreadable)
        with chain.locked(action.shop_id):
            (_note_delay if may_pass else _fail_unsent)(_unmoved(action), error)
        if may_pass:
            raise TryLater(retry_after=error.retry_after) from error
        return
    with chain.locked(action.shop_id):
        action = _unmoved(action)
        if _is_stopped(action) or not _is_claimed_unchanged(action):
            return
        if since := perhaps_sent_since(action):
            sending.presume_sent(action, since=since)
            return
        dispatch = sending.freeze(action)
    sending.send(paypal, action, dispatch)


def _is_stopped(action: Action) -> bool:
    if Dispatch.objects.filter(action=action).exists():
        # Only an edit to the row gets here. What was sent before is read back, not sent as new.
        _claim(action)
        move(action, State.UNCERTAIN, actor=EXECUTOR)
        return True
    stop = gate.stop_first_send(action)
    if stop:
        _turn_back(action, stop)
    return stop is not None


def _note_delay(action: Action, error: PayPalError) -> None:
    """Logged once, however long the outage."""
    notice = sending.notice_of(error)
    if action.notice is None:
        log(action, "delayed", actor=EXECUTOR, data={"tool": action.tool, "notice": notice} | sending.details_of(error))
    amend(action, notice=notice)


def _fail_unsent(action: Action, error: PayPalError) -> None:
    _claim(action)
    move(action, State.FAILED, actor=EXECUTOR, data=sending.details_of(error), notice=sending.notice_of(error))


def _is_claimed_unchanged(action: Action) -> bool:
    """False when it turns out to be done already, or has to be decided again."""
    _claim(action)
    tool, arguments = declared(action)
    if outcome := tool.outcome(action, arguments):
        adopt(action, outcome)
        return False
    if news := gate.news_about(action):
        withdraw_approvals(action)
        move(
            action,
            State.CHECKING,
            actor=EXECUTOR,
            data={"news": sorted(news)},
            notice={"code": "news_at_paypal", "message": phrases.NEWS_AT_PAYPAL()},
            decision="",
            looked_up=True,
            expires_at=expiry(action.policy_version, now=timezone.now()),
        )
        schedule(jobs.DECIDE, shop_id=action.shop_id, subject=str(action.pk))
        return False
    return True


def _take_over(action: Action) -> None:
    """This job holds the lease, so whoever claimed the action has lost it."""
    with chain.locked(action.shop_id):
        if Dispatch.objects.filter(action=action).exists():
            notice = {"code": "worker_stopped", "message": phrases.WORKER_STOPPED()}
            move(action, State.UNCERTAIN, actor=EXECUTOR, notice=notice)
        else:
            move(action, State.QUEUED, actor=EXECUTOR)


def _resolve(action: Action) -> None:
    """Read first: PayPal's record often settles it, and then nothing has to be sent."""
    try:
        action = read_back(action)
    except TryLater:
        with chain.locked(action.shop_id):
            _hold_if_overdue(_unmoved(action))
        raise
    if action.state != State.UNCERTAIN or action.paypal_id:
        return
    with chain.locked(action.shop_id):
        action = _unmoved(action)
        dispatch = Dispatch.objects.filter(action=action).first()
        if dispatch is None or (dispatch.is_held and not dispatch.resend_asked):
            return
        if stop := gate.stop_replay(action, dispatch):
            hold(action, notice=stop.notice)
            return
        if news := gate.news_about(action):
            # Whoever then says to resend has been told of this, and is stopped only by something newer.
            amend(action, observations=sorted({*action.observations, *news}))
            hold(action, notice={"code": "news_at_paypal", "message": phrases.NEWS_SINCE_SENDING()})
            return
        _claim(action)
        sending.count_replay(action, dispatch)
    sending.send(PayPal(action.connection), action, dispatch)


def _hold_if_overdue(action: Action) -> None:
    """People must hear of it even if PayPal never answers again."""
    dispatch = Dispatch.objects.filter(action=action, is_held=False).first()
    if dispatch and not dispatch.resend_asked and (stop := gate.stop_for_time(dispatch)):
        hold(action, notice=stop.notice)


def _watch(action: Action) -> None:
    if _is_watched(action):
        read_back(action)


def _is_watched(action: Action) -> bool:
    settled_lately = action.settled_by_hand and action.moved_at > timezone.now() - WATCH_SETTLED_FOR
    return action.state in states.IN_FLIGHT or settled_lately


def _claim(action: Action) -> None:
    move(action, State.EXECUTING, actor=EXECUTOR, claim=uuid.uuid4(), notice=action.notice)


def _turn_back(action: Action, stop: gate.Stop) -> None:
    if stop.back_to == State.DENIED:
        reasons = [reason(stop.code, Decision.DENY, stop.message)]
        move(action, State.DENIED, actor=EXECUTOR, data={"reasons": reasons}, decision="deny", reasons=reasons)
    else:
        expires_at = expiry(action.policy_version, now=timezone.now())
        move(action, stop.back_to, actor=EXECUTOR, notice=stop.notice, expires_at=expires_at)
    if stop is gate.NO_GRANT:
        tell(owners(), phrases.WAS_STOPPED, action)


def _unmoved(action: Action) -> Action:
    """The action as it is now, under the lock, provided that nobody has moved it."""
    current = fresh(action.pk)
    if (current.state, current.claim) != (action.state, action.claim):
        raise Overtaken
    return current


_STEPS: dict[str, Callable[[Action], None]] = {
    State.CHECKING: _look_up,
    State.QUEUED: _send_first,
    State.EXECUTING: _take_over,
    State.UNCERTAIN: _resolve,
}
