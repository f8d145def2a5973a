"""What people can do about an action. Pages and the API both go through `perform`, and offer what `available` lists."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals import jobs, states
from approvals.decisions import offers, questions, rights
from approvals.decisions.approving import Given, record_approval, require_proof
from approvals.decisions.circumstances import totals_of
from approvals.decisions.deciding import decide, expire_if_due
from approvals.decisions.successors import follow, may_be_followed, successor_of
from approvals.models import Action, Dispatch, Movement, Signoff
from approvals.people import voice_of
from approvals.selectors import fresh
from approvals.states import State
from approvals.transitions import amend, log, move, set_movements, sign_off
from audit import chain
from merchants.errors import Conflict, Invalid, NotAllowed, Refused
from merchants.jobs.scheduling import schedule
from merchants.models import Member
from merchants.proof import require_second_factor
from merchants.services import logging_refusals

MAX_NOTE = 2000

Apply = Callable[[Action, Member, Given], Action | None]  # Returns the action that takes this one's place, if any.


@dataclass(frozen=True)
class Operation:
    states: Set[State]
    who: Callable[[Action, Member], None]  # Raises NotAllowed.
    apply: Apply
    ready: Callable[[Action, Member], None] = lambda action, member: None  # Raises Conflict.
    is_followed_from: State | None = None  # A second tap finds the action in this state, and gets its successor.


def perform(
    name: str,
    *,
    member: Member,
    action_id: UUID,
    note: str = "",
    amount: str = "",
    terms_hash: str | None = None,
    identity_is_proven: bool = False,
    was_proven_lately: bool = False,
) -> Action:
    """Returns the action as it now stands, which the new decision may have denied, or the one that took its place.

    Approving one's own request needs `identity_is_proven`: by a token, or by the password given just now.
    For a large approval, `was_proven_lately` will do.
    """
    operation = OPERATIONS[name]
    given = Given(note=note.strip(), amount=amount, is_proven=identity_is_proven or was_proven_lately)
    with logging_refusals(member, operation=name, subject=str(action_id)):
        with chain.locked(member.shop_id):
            action = fresh(action_id)
            # Read again under the lock: a removal may have landed since the request began.
            member = Member.objects.select_related("shop", "user").get(pk=member.pk)
            operation.who(action, member)
            if action.state == operation.is_followed_from and (later := successor_of(action)):
                return fresh(later.pk)
            if not expire_if_due(action) or State.EXPIRED in operation.states:
                _check_ready(operation, action, member)
                if terms_hash not in {None, action.terms_hash}:
                    raise Conflict("terms_changed", _("These are not this request's terms. Look at it again."))
                if is_self_approval(name, action, member) and not identity_is_proven:
                    raise NotAllowed("password_required", _("Give your password to approve your own request."))
                return operation.apply(action, member, given) or action
        # Outside the transaction, so that the expiry is kept.
        raise Conflict("wrong_state", _("This request has expired. Ask again."))


def is_self_approval(name: str, action: Action, member: Member) -> bool:
    return name == "approve" and member.pk == action.requester_id


def available(action: Action, member: Member) -> list[str]:
    return [name for name in OPERATIONS if refusal_of(name, action, member) is None]


def refusal_of(name: str, action: Action, member: Member) -> Refused | None:
    if action.state in states.EXPIRING and action.expires_at <= timezone.now():
        return Conflict("wrong_state", _("This request has expired. Ask again."))
    try:
        _check_ready(OPERATIONS[name], action, member)
        OPERATIONS[name].who(action, member)
    except Refused as refusal:
        return refusal
    return None


def _check_ready(operation: Operation, action: Action, member: Member) -> None:
    if action.state not in operation.states:
        message = _("That cannot be done now. This request's state is: {state}.")
        raise Conflict("wrong_state", message.format(state=State(action.state).label))
    operation.ready(action, member)


def _record(kind: Signoff.Kind, action: Action, member: Member, given: Given) -> None:
    log(action, kind.value, actor=member.actor, data=sign_off(action, kind, member=member, note=given.note))


def _confirm(action: Action, member: Member, given: Given) -> None:
    _record(Signoff.Kind.CONFIRMED, action, member, given)
    decide(action)


def _approve(action: Action, member: Member, given: Given) -> None:
    require_proof(member, totals_of(action.movements.all()), is_proven=given.is_proven)
    record_approval(action, member, note=given.note)


def _reject(action: Action, member: Member, given: Given) -> None:
    delegation = voice_of(member, action).delegation
    data = sign_off(action, Signoff.Kind.REJECTED, member=member, note=given.note, delegation=delegation)
    move(action, State.REJECTED, actor=member.actor, data=data)


def _release(action: Action, member: Member, given: Given) -> None:
    require_second_factor(member)
    _record(Signoff.Kind.RELEASED, action, member, given)
    decide(action, released=True)


def _cancel(action: Action, member: Member, given: Given) -> None:
    data = sign_off(action, Signoff.Kind.CANCELLED, member=member, note=given.note)
    move(action, State.CANCELLED, actor=member.actor, data=data)


def _ask_again(action: Action, member: Member, given: Given) -> Action:
    later = follow(action, action.arguments)
    log(action, "asked_again", actor=member.actor, data={"tool": action.tool, "successor": str(later.pk)})
    return later


def _settle_as(state: State) -> Apply:
    def settle(action: Action, member: Member, given: Given) -> None:
        if not given.note:
            raise Invalid(
                "note_required", _("Say in a note how you know the outcome."), fields={"reason": _("This is required.")}
            )
        data = sign_off(action, Signoff.Kind.SETTLED, member=member, note=given.note) | {"by_hand": True}
        move(action, state, actor=member.actor, data=data, settled_by_hand=True)
        if action.paypal_id:
            # While PayPal has a live record, the money counts against limits whatever anyone says.
            set_movements(action, Movement.State.SENT)

    return settle


def _resend(action: Action, member: Member, given: Given) -> None:
    require_second_factor(member)
    _record(Signoff.Kind.RESENT, action, member, given)
    Dispatch.objects.filter(action=action).update(resend_asked=True)
    schedule(jobs.ADVANCE, shop_id=action.shop_id, subject=str(action.pk))


def _dismiss(action: Action, member: Member, given: Given) -> None:
    _record(Signoff.Kind.DISMISSED, action, member, given)
    amend(action, dismissed=True)


def _reconcile(action: Action, member: Member, given: Given) -> None:
    schedule(jobs.RECONCILE, shop_id=action.shop_id, subject=str(action.pk))


_PENDING = {State.PENDING_APPROVAL}
_ENDED = {State.FAILED, State.REVERSED, State.SUCCEEDED}

OPERATIONS = {
    "confirm": Operation({State.AWAITING_CONFIRMATION}, rights.the_requester, _confirm),
    "approve": Operation(_PENDING, rights.an_approver, _approve, rights.not_yet_approved),
    "reject": Operation(_PENDING, rights.another_decider, _reject),
    "ask": Operation(_PENDING, rights.another_decider, questions.ask, questions.has_no_open_question),
    "answer": Operation(_PENDING, rights.the_requester, questions.answer, questions.has_an_open_question),
    "offer": Operation(_PENDING, rights.another_decider, offers.offer, offers.may_be_lowered),
    "accept_offer": Operation(_PENDING, rights.the_requester, offers.accept, offers.has_an_offer, State.CANCELLED),
    "ask_again": Operation({State.EXPIRED}, rights.the_requester, _ask_again, may_be_followed, State.EXPIRED),
    "release": Operation({State.AWAITING_RELEASE}, rights.a_manager, _release, rights.not_stopped),
    "cancel": Operation(states.CANCELLABLE, rights.requester_or_manager, _cancel),
    "reconcile": Operation(states.SENT, rights.anyone_who_may_ask, _reconcile, rights.is_at_paypal),
    "resend": Operation({State.UNCERTAIN}, rights.owner_or_another_manager, _resend, rights.may_be_resent),
    "settle_succeeded": Operation(states.IN_FLIGHT, rights.owner_or_another_manager, _settle_as(State.SUCCEEDED)),
    "settle_failed": Operation(states.IN_FLIGHT, rights.owner_or_another_manager, _settle_as(State.FAILED)),
    "dismiss": Operation(_ENDED, rights.a_manager, _dismiss, rights.not_dismissed),
}
OF_THE_REQUESTER = frozenset({"confirm", "cancel", "answer", "accept_offer", "ask_again"})
