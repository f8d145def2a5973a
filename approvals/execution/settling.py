"""Bringing a sent action into line with PayPal's record. Nothing here sends."""

from contextlib import suppress
from typing import Any

from approvals import phrases, states
from approvals.announcements import tell, tell_everyone
from approvals.catalogue import declared
from approvals.catalogue.base import PAID_AFTER_ALL, WAS_PAID_AFTER_ALL, Outcome
from approvals.models import Action, Dispatch, Movement, Signoff
from approvals.selectors import fresh
from approvals.states import State
from approvals.transitions import amend, log, move, movement_state, set_movements
from audit import chain
from audit.chain import system
from merchants.models import Shop
from merchants.selectors import owners
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Rejected

EXECUTOR = system("executor")


def reconcile(shop: Shop, subject: str) -> None:
    """The job behind "check with PayPal again"."""
    action = read_back(fresh(subject))
    tool, arguments = declared(action)
    # What PayPal shows, which after a settlement by hand need not be the action's state.
    outcome = tool.outcome(action, arguments)
    found = {"state": outcome.state.value, "paypal_id": outcome.paypal_id} if outcome else {"found_nothing": True}
    log(action, "reconciled", actor=EXECUTOR, data={"tool": action.tool, **found})


def read_back(action: Action) -> Action:
    tool, arguments = declared(action)
    # A read that PayPal refuses proves nothing.
    with suppress(Rejected):
        paypal = PayPal(action.connection)
        if not action.paypal_id:
            # It may be replayed, which needs facts as fresh as the first send did.
            tool.refresh(paypal, arguments)
        tool.read_back(paypal, action, arguments)
    with chain.locked(action.shop_id):
        action = fresh(action.pk)
        follow_record(action)
    return action


def follow_record(action: Action) -> None:
    """The caller holds the lock."""
    if action.state not in states.SENT:
        return
    tool, arguments = declared(action)
    outcome = tool.outcome(action, arguments)
    if outcome is None:
        return
    if action.settled_by_hand:
        _check_settlement(action, outcome)
    elif action.state in states.IN_FLIGHT:
        adopt(action, outcome)
    elif action.state == State.SUCCEEDED and outcome.state == State.FAILED:
        _move_by(outcome, action, State.REVERSED)
    elif action.state in {State.FAILED, State.REVERSED} and outcome.bears_reference:
        _recount(action, outcome)
        return
    # A batch that is done stays so while PayPal holds one of its paid items.
    is_held_again = (action.state, outcome.state) == (State.SUCCEEDED, State.SUBMITTED)
    if (action.state == outcome.state or is_held_again) and not action.settled_by_hand:
        _follow_lines(action, outcome, known=_void_lines(action, outcome))


def adopt(action: Action, outcome: Outcome) -> None:
    if outcome.state == State.UNCERTAIN:
        if action.state == State.EXECUTING:
            move(action, State.UNCERTAIN, actor=EXECUTOR)
        fields = _fields(outcome)
        if action.notice != fields["notice"]:
            amend(action, paypal_id=outcome.paypal_id, result=outcome.result)
            hold(action, notice=fields["notice"])
    elif outcome.state != action.state:
        known = _void_lines(action, outcome)  # Before the move, which takes every line along.
        _move_by(outcome, action, outcome.state)
        _follow_lines(action, outcome, known=known)


def _recount(action: Action, outcome: Outcome) -> None:
    """No move leads out of the action's state, but money that PayPal pays after all must count, and be known of."""
    fields, lines = _fields(outcome), Movement.objects.filter(action=action)
    paid = lines.none() if outcome.state == State.FAILED else lines.exclude(position__in=outcome.void_lines)
    if outcome.state != State.FAILED:
        fields["notice"] = {"code": "paid_after_all", "message": PAID_AFTER_ALL()}
    is_news = paid.filter(state=Movement.State.VOID).update(state=Movement.State.SENT)
    has_come_back = lines.exclude(pk__in=paid).filter(state=Movement.State.SENT).update(state=Movement.State.VOID)
    if is_news or has_come_back:
        amend(action, dismissed=False, **fields)
        data = {"tool": action.tool, "state": outcome.state.value, "paypal_id": outcome.paypal_id}
        log(action, "reconciled", actor=EXECUTOR, data=data)
        tell_everyone(WAS_PAID_AFTER_ALL if is_news else phrases.WAS_REVERSED, action)
    elif "items" in outcome.result and action.result != outcome.result:
        amend(action, **fields)


def _void_lines(action: Action, outcome: Outcome) -> set[int]:
    void = Movement.objects.filter(action=action, state=Movement.State.VOID)
    return set(void.values_list("position", flat=True)) if "items" in outcome.result else set()


def _follow_lines(action: Action, outcome: Outcome, *, known: set[int]) -> None:
    """The items of a batch end one by one, and one that was paid can still come back. `known` were void already."""
    if "items" not in outcome.result:
        return
    fields = _fields(outcome)
    if outcome.state != State.UNCERTAIN and (action.result, action.notice) != (fields["result"], fields["notice"]):
        amend(action, **fields)
    if outcome.state == State.FAILED:
        return
    lines = Movement.objects.filter(action=action)
    lines.filter(position__in=known - outcome.void_lines).update(state=Movement.State.SENT)
    lines.filter(position__in=outcome.void_lines, state__in=Movement.COUNTING).update(state=Movement.State.VOID)
    if positions := sorted(outcome.void_lines - known):
        amend(action, dismissed=False)
        log(action, "lines_voided", actor=EXECUTOR, data={"tool": action.tool, "positions": positions})
        tell_everyone(phrases.PARTLY_DONE, action)


def hold(action: Action, *, notice: dict[str, Any]) -> None:
    """From here on it is only read, until a person says otherwise."""
    Dispatch.objects.filter(action=action).update(is_held=True, resend_asked=False)
    amend(action, notice=notice)
    log(action, "held", actor=EXECUTOR, data={"tool": action.tool, "state": action.state, "notice": notice})
    tell_everyone(phrases.NEEDS_A_PERSON, action)


def _check_settlement(action: Action, outcome: Outcome) -> None:
    was_seen = outcome.paypal_id == action.paypal_id
    if outcome.state in states.IN_FLIGHT and was_seen:
        return  # The person settled it knowing of this very record.
    if outcome.state == action.state:
        set_movements(action, movement_state(action.state))
        amend(action, settled_by_hand=False, dismissed=True, **_fields(outcome))
        log(
            action,
            "reconciled",
            actor=EXECUTOR,
            data={"tool": action.tool, "state": action.state, "paypal_id": action.paypal_id},
        )
        return
    # Money is on its way even where the record does not match the terms.
    state = State.SUBMITTED if outcome.state == State.UNCERTAIN else outcome.state
    data = _receipt(outcome) | {"corrects_settlement": True}
    move(action, state, actor=EXECUTOR, data=data, settled_by_hand=False, **_fields(outcome))
    Signoff.objects.filter(action=action, kind=Signoff.Kind.SETTLED).update(stands=False)
    tell(owners(), phrases.WAS_CORRECTED, action)


def _move_by(outcome: Outcome, action: Action, to: State) -> None:
    move(action, to, actor=EXECUTOR, data=_receipt(outcome), dismissed=outcome.was_asked_for, **_fields(outcome))


def _receipt(outcome: Outcome) -> dict[str, Any]:
    """What PayPal's record shows, for the log."""
    shown = {name: value for name in ("status", "amount", "currency") if (value := outcome.result.get(name))}
    return {"paypal": shown} if shown else {}


def _fields(outcome: Outcome) -> dict[str, Any]:
    code = "mismatch" if outcome.state == State.UNCERTAIN else "paypal_status"
    notice = {"code": code, "message": outcome.notice} if outcome.notice else None
    return {"paypal_id": outcome.paypal_id, "result": outcome.result, "notice": notice}
