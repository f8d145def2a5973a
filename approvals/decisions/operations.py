"""What people can do about an action. Pages and the API both go through `perform`, and offer what `available` lists."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals import jobs, states
from approvals.catalogue import WRITE_TOOLS, moves_money_out
from approvals.catalogue.base import LocalTool
from approvals.decisions.deciding import decide, expire_if_due
from approvals.models import Action, Channel, Dispatch, Movement, Signoff
from approvals.people import counts_as_approver, standing_approvers
from approvals.selectors import fresh
from approvals.states import State
from approvals.transitions import amend, log, move, set_movements, sign_off
from audit import chain
from merchants.errors import Conflict, Invalid, NotAllowed, Refused
from merchants.jobs.scheduling import schedule
from merchants.models import Member
from merchants.roles import Permission, Role
from merchants.services import logging_refusals

MAX_NOTE = 2000


@dataclass(frozen=True)
class Operation:
    states: Set[State]
    who: Callable[[Action, Member], None]  # Raises NotAllowed.
    apply: Callable[[Action, Member, str], None]
    ready: Callable[[Action, Member], None] = lambda action, member: None  # Raises Conflict.


def perform(
    name: str,
    *,
    member: Member,
    action_id: UUID,
    note: str = "",
    terms_hash: str | None = None,
    identity_is_proven: bool = False,
) -> Action:
    """Returns the action as it now stands, which the new decision may have denied.

    Approving one's own request needs `identity_is_proven`: by a token, or by the password given just now.
    """
    operation = OPERATIONS[name]
    with logging_refusals(member, operation=name, subject=str(action_id)):
        with chain.locked(member.shop_id):
            action = fresh(action_id)
            # Read again under the lock: a removal may have landed since the request began.
            member = Member.objects.select_related("shop", "user").get(pk=member.pk)
            operation.who(action, member)
            if not expire_if_due(action):
                _check_ready(operation, action, member)
                if terms_hash not in {None, action.terms_hash}:
                    raise Conflict("terms_changed", _("These are not this request's terms. Look at it again."))
                if is_self_approval(name, action, member) and not identity_is_proven:
                    raise NotAllowed("password_required", _("Give your password to approve your own request."))
                operation.apply(action, member, note.strip())
                return action
        # Outside the transaction, so that the expiry is kept.
        raise Conflict("wrong_state", _("This request has expired. Ask again."))


def is_self_approval(name: str, action: Action, member: Member) -> bool:
    return name == "approve" and member.pk == action.requester_id


def available(action: Action, member: Member) -> list[str]:
    if action.state in states.EXPIRING and action.expires_at <= timezone.now():
        return []
    names = []
    for name, operation in OPERATIONS.items():
        try:
            _check_ready(operation, action, member)
            operation.who(action, member)
        except Refused:
            continue
        names.append(name)
    return names


def _check_ready(operation: Operation, action: Action, member: Member) -> None:
    if action.state not in operation.states:
        message = _("That cannot be done now. This request's state is: {state}.")
        raise Conflict("wrong_state", message.format(state=State(action.state).label))
    operation.ready(action, member)


def _any_member(action: Action, member: Member) -> None:
    member.require(Permission.ASK)


def _the_requester(action: Action, member: Member) -> None:
    if member.pk != action.requester_id:
        raise NotAllowed("forbidden", _("Only the person who asked can confirm this."))


def _a_manager(action: Action, member: Member) -> None:
    member.require(Permission.APPROVE)


def _requester_or_manager(action: Action, member: Member) -> None:
    member.require(Permission.ASK if member.pk == action.requester_id else Permission.APPROVE)


def _another_manager(action: Action, member: Member) -> None:
    member.require(Permission.APPROVE)
    if member.pk == action.requester_id:
        raise NotAllowed(
            "own_request", _("This is your own request, so someone else has to decide. You can cancel it.")
        )


def _an_approver(action: Action, member: Member) -> None:
    counts = counts_as_approver(member, action=action, role=action.approver_role)
    if counts and member.pk == action.requester_id:
        if len(standing_approvers(action)) < action.approvals_needed - 1:
            raise NotAllowed("own_request", _("You can approve your own request only after the others have."))
        return
    _another_manager(action, member)
    if member.pk == action.stands_for_id:
        raise NotAllowed("own_request", _("You run the agent that asked, so someone else has to approve this."))
    if not counts:
        raise NotAllowed("forbidden", _("The policy asks for an owner's approval of this."))


def _owner_or_another_manager(action: Action, member: Member) -> None:
    (_a_manager if member.role == Role.OWNER else _another_manager)(action, member)


def _not_stopped(action: Action, member: Member) -> None:
    if action.requester.is_paused and action.channel != Channel.SYSTEM:
        raise Conflict("agent_paused", _("The agent that asked is paused. An owner can resume it."))
    if action.shop.is_frozen and moves_money_out(action):
        raise Conflict("frozen", _("The shop is frozen, so no money may leave. An owner can lift the freeze."))


def _not_yet_approved(action: Action, member: Member) -> None:
    _not_stopped(action, member)
    given = (one for one in action.signoffs.all() if one.kind == Signoff.Kind.APPROVED and one.stands)
    if any(approval.member_id == member.pk for approval in given):
        raise Conflict("already_approved", _("You have approved this already. It needs another person too."))


def _may_be_resent(action: Action, member: Member) -> None:
    _not_stopped(action, member)
    if action.paypal_id:
        raise Conflict("wrong_state", _("PayPal has a record of this, so it must not be sent again."))
    if not action.waits_for_a_person:
        raise Conflict("wrong_state", _("This is being tried again already."))


def _is_at_paypal(action: Action, member: Member) -> None:
    if isinstance(WRITE_TOOLS.get(action.tool), LocalTool):
        raise Conflict("wrong_state", _("This changed only the shop's own records, so PayPal has nothing to show."))


def _not_dismissed(action: Action, member: Member) -> None:
    if action.dismissed or action.settled_by_hand or (action.state == State.SUCCEEDED and not action.notice):
        raise Conflict("wrong_state", _("Someone has dealt with this already."))


def _record(kind: Signoff.Kind, action: Action, member: Member, note: str) -> None:
    log(action, kind.value, actor=member.actor, data=sign_off(action, kind, member=member, note=note))


def _confirm(action: Action, member: Member, note: str) -> None:
    _record(Signoff.Kind.CONFIRMED, action, member, note)
    decide(action)


def _approve(action: Action, member: Member, note: str) -> None:
    data = sign_off(action, Signoff.Kind.APPROVED, member=member, note=note)
    own = {"self_approved": True} if member.pk == action.requester_id else {}
    log(action, Signoff.Kind.APPROVED.value, actor=member.actor, data=data | own)
    decide(action, approver=member)


def _release(action: Action, member: Member, note: str) -> None:
    _record(Signoff.Kind.RELEASED, action, member, note)
    decide(action, released=True)


def _end_as(state: State, kind: Signoff.Kind) -> Callable[[Action, Member, str], None]:
    def end(action: Action, member: Member, note: str) -> None:
        move(action, state, actor=member.actor, data=sign_off(action, kind, member=member, note=note))

    return end


def _settle_as(state: State) -> Callable[[Action, Member, str], None]:
    def settle(action: Action, member: Member, note: str) -> None:
        if not note:
            raise Invalid(
                "note_required", _("Say in a note how you know the outcome."), fields={"reason": _("This is required.")}
            )
        data = sign_off(action, Signoff.Kind.SETTLED, member=member, note=note) | {"by_hand": True}
        move(action, state, actor=member.actor, data=data, settled_by_hand=True)
        if action.paypal_id:
            # While PayPal has a live record, the money counts against limits whatever anyone says.
            set_movements(action, Movement.State.SENT)

    return settle


def _resend(action: Action, member: Member, note: str) -> None:
    _record(Signoff.Kind.RESENT, action, member, note)
    Dispatch.objects.filter(action=action).update(resend_asked=True)
    schedule(jobs.ADVANCE, shop_id=action.shop_id, subject=str(action.pk))


def _dismiss(action: Action, member: Member, note: str) -> None:
    _record(Signoff.Kind.DISMISSED, action, member, note)
    amend(action, dismissed=True)


def _reconcile(action: Action, member: Member, note: str) -> None:
    schedule(jobs.RECONCILE, shop_id=action.shop_id, subject=str(action.pk))


OPERATIONS = {
    "confirm": Operation({State.AWAITING_CONFIRMATION}, _the_requester, _confirm),
    "approve": Operation({State.PENDING_APPROVAL}, _an_approver, _approve, _not_yet_approved),
    "reject": Operation({State.PENDING_APPROVAL}, _another_manager, _end_as(State.REJECTED, Signoff.Kind.REJECTED)),
    "release": Operation({State.AWAITING_RELEASE}, _a_manager, _release, _not_stopped),
    "cancel": Operation(states.CANCELLABLE, _requester_or_manager, _end_as(State.CANCELLED, Signoff.Kind.CANCELLED)),
    "reconcile": Operation(states.SENT, _any_member, _reconcile, _is_at_paypal),
    "resend": Operation({State.UNCERTAIN}, _owner_or_another_manager, _resend, _may_be_resent),
    "settle_succeeded": Operation(states.IN_FLIGHT, _owner_or_another_manager, _settle_as(State.SUCCEEDED)),
    "settle_failed": Operation(states.IN_FLIGHT, _owner_or_another_manager, _settle_as(State.FAILED)),
    "dismiss": Operation({State.FAILED, State.REVERSED, State.SUCCEEDED}, _a_manager, _dismiss, _not_dismissed),
}
