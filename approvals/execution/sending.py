"""One send of a frozen request, and what may be concluded from its answer."""

from copy import copy
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone

from approvals import phrases
from approvals.catalogue import declared
from approvals.decisions.deciding import expiry
from approvals.execution import gate
from approvals.execution.settling import EXECUTOR, adopt, hold
from approvals.models import Action, Dispatch, Movement
from approvals.recovery.phrases import MAY_BE_DONE
from approvals.states import State
from approvals.transitions import log, move, set_movements
from audit import chain
from paypal_gateway.client import PayPal, Request
from paypal_gateway.errors import AlreadyDone, PayPalError, Rejected, TurnedAway, Unanswered

# Every replay is logged for good, so a long refusal of writes is not met with one every few seconds.
_EAGER_FOR, _PATIENT_RETRY = timedelta(minutes=10), timedelta(minutes=2)


def freeze(action: Action) -> Dispatch:
    """Once this commits, the action counts as sent, whatever becomes of the worker."""
    dispatch = _frozen(action, first_sent_at=timezone.now())
    set_movements(action, Movement.State.SENT)
    _log_send(action, dispatch)
    return dispatch


def presume_sent(action: Action, *, since: datetime) -> None:
    """For one that a restore may have lost a send of. From here it is read, and replayed only while its key holds."""
    dispatch = _frozen(action, first_sent_at=since)
    notice = {"code": "restored", "message": MAY_BE_DONE()}
    move(action, State.UNCERTAIN, actor=EXECUTOR, notice=notice)
    if gate.stop_for_time(dispatch):
        hold(action, notice=notice)


def count_replay(action: Action, dispatch: Dispatch) -> None:
    Dispatch.objects.filter(pk=dispatch.pk).update(
        sends=F("sends") + 1, was_refused=False, is_held=False, resend_asked=False
    )
    dispatch.refresh_from_db()
    _log_send(action, dispatch)


def send(paypal: PayPal, action: Action, dispatch: Dispatch) -> None:
    """Leaves the action out of `executing`. Raises TryLater when it should be tried again."""
    tool, arguments = declared(action)
    sent_at = timezone.now()
    try:
        renew, contents = not gate.holds_for_a_person(action), tool.attachments(arguments)
        answer = paypal.send(Request(**dispatch.request), renew=renew, contents=contents)
        with chain.locked(action.shop_id):
            answered = copy(action)
            answered.paypal_id = tool.store_answer(action, arguments, answer, read_at=sent_at)
            outcome = tool.outcome(answered, arguments)
            if outcome is None:
                raise Unanswered
            adopt(action, outcome)
    except PayPalError as error:
        with chain.locked(action.shop_id):
            _record_error(action, dispatch, error)
        if timezone.now() - dispatch.first_sent_at > _EAGER_FOR:
            error.retry_after = max(error.retry_after, _PATIENT_RETRY)
        if not isinstance(error, Rejected):
            raise


def notice_of(error: PayPalError) -> dict[str, Any]:
    return {"code": error.issue or "paypal_error", "message": error.hint}


def details_of(error: PayPalError) -> dict[str, Any]:
    return {"paypal": {"status": error.status, "issue": error.issue, "debug_id": error.debug_id}}


def _frozen(action: Action, *, first_sent_at: datetime) -> Dispatch:
    tool, arguments = declared(action)
    request = asdict(tool.request(action, arguments))
    seal = gate.seal(action, request)
    return Dispatch.objects.create(
        shop_id=action.shop_id, action=action, request=request, seal=seal, first_sent_at=first_sent_at
    )


def _record_error(action: Action, dispatch: Dispatch, error: PayPalError) -> None:
    is_first, notice, data = dispatch.sends == 1, notice_of(error), details_of(error)
    if is_first and isinstance(error, TurnedAway):
        dispatch.delete()
        move(action, State.QUEUED, actor=EXECUTOR, data=data, notice=notice)
        if gate.holds_for_a_person(action):
            notice = {"code": "held", "message": phrases.NOT_RESENT(cause=error.hint)}
            expires_at = expiry(action.policy_version, now=timezone.now())
            move(action, State.AWAITING_RELEASE, actor=EXECUTOR, notice=notice, expires_at=expires_at)
    elif is_first and isinstance(error, Rejected) and not isinstance(error, AlreadyDone):
        move(action, State.FAILED, actor=EXECUTOR, data=data, notice=notice)
    else:
        # No answer to a replay says anything about the sends before it.
        move(action, State.UNCERTAIN, actor=EXECUTOR, data=data, notice=notice)
        if isinstance(error, Rejected):
            Dispatch.objects.filter(pk=dispatch.pk).update(was_refused=True)


def _log_send(action: Action, dispatch: Dispatch) -> None:
    data = {"tool": action.tool, "request_id": dispatch.request["request_id"], "attempt": dispatch.sends}
    log(action, "sent", actor=EXECUTOR, data=data)
