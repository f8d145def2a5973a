"""Who may do what about an action, and whether it is ready for that. The first raise NotAllowed, the rest Conflict."""

from django.utils.translation import gettext as _

from approvals.catalogue import WRITE_TOOLS, moves_money_out
from approvals.catalogue.base import LocalTool
from approvals.models import Action, Channel
from approvals.people import approvals_given, askers_of, standing_approvers, voice_counts, voice_of
from approvals.recovery.gaps import awaits_review
from approvals.recovery.matching import needs_an_owner
from approvals.states import State
from merchants.errors import Conflict, NotAllowed
from merchants.models import Member
from merchants.roles import Permission, Role


def anyone_who_may_ask(action: Action, member: Member) -> None:
    member.require(Permission.ASK)


def the_requester(action: Action, member: Member) -> None:
    member.require(Permission.ASK)
    if member.pk != action.requester_id:
        raise NotAllowed("forbidden", _("Only the person who asked can do this."))


def a_manager(action: Action, member: Member) -> None:
    member.require(Permission.APPROVE)


def requester_or_manager(action: Action, member: Member) -> None:
    member.require(Permission.ASK if member.pk == action.requester_id else Permission.APPROVE)


def owner_or_another_manager(action: Action, member: Member) -> None:
    member.require(Permission.APPROVE)
    if member.role != Role.OWNER:
        _not_the_requester(action, member)


def another_decider(action: Action, member: Member) -> None:
    """A manager, an owner or a delegate."""
    delegation = None if member.can(Permission.APPROVE) else voice_of(member, action).delegation
    if delegation is None:
        member.require(Permission.APPROVE)
    _not_the_requester(action, member)
    if delegation and delegation.delegator_id == action.requester_id:
        raise _for_one_who_asked()


def an_approver(action: Action, member: Member) -> None:
    voice = voice_of(member, action)
    counts = voice_counts(voice, action=action, role=action.approver_role)
    if counts and member.pk == action.requester_id:
        if len(standing_approvers(action)) < action.approvals_needed - 1:
            raise NotAllowed("own_request", _("You can approve your own request only after the others have."))
        return
    another_decider(action, member)
    if member.pk == action.stands_for_id:
        raise NotAllowed("own_request", _("You run the agent that asked, so someone else has to approve this."))
    if member.pk in askers_of(action):
        raise NotAllowed("own_request", _("Your delegate asked for this, so someone else has to approve it."))
    if not voice.people.isdisjoint(askers_of(action)):
        raise _for_one_who_asked()
    if not counts:
        raise NotAllowed("forbidden", _("The policy asks for an owner's approval of this."))


def not_stopped(action: Action, member: Member) -> None:
    if action.requester.is_paused and action.channel != Channel.SYSTEM:
        raise Conflict("agent_paused", _("The agent that asked is paused. An owner can resume it."))
    if action.shop.is_frozen and moves_money_out(action):
        raise Conflict("frozen", _("The shop is frozen, so no money may leave. An owner can lift the freeze."))
    if awaits_review(action):
        raise Conflict("frozen", _("This comes from a backup, and waits until an owner has reviewed the restore."))


def not_yet_approved(action: Action, member: Member) -> None:
    not_stopped(action, member)
    given = approvals_given(action)
    if any(one.member.pk == member.pk for one in given):
        raise Conflict("already_approved", _("You have approved this already. It needs another person too."))
    counting = [one for one in given if one.reaches(action.approver_role)]
    if any(one.people & voice_of(member, action).people for one in counting):
        problem = _("A delegate and their delegator count as one, and one has approved this. It needs another person.")
        raise Conflict("already_approved", problem)


def may_be_resent(action: Action, member: Member) -> None:
    not_stopped(action, member)
    if action.paypal_id:
        raise Conflict("wrong_state", _("PayPal has a record of this, so it must not be sent again."))
    if not action.waits_for_a_person:
        raise Conflict("wrong_state", _("This is being tried again already."))
    if member.role != Role.OWNER and needs_an_owner(action):
        raise Conflict("restored", _("A restore may have lost a payment like this one, so only an owner can send it."))


def is_at_paypal(action: Action, member: Member) -> None:
    if isinstance(WRITE_TOOLS.get(action.tool), LocalTool):
        raise Conflict("wrong_state", _("This changed only the shop's own records, so PayPal has nothing to show."))


def not_dismissed(action: Action, member: Member) -> None:
    if action.dismissed or action.settled_by_hand or (action.state == State.SUCCEEDED and not action.notice):
        raise Conflict("wrong_state", _("Someone has dealt with this already."))


def _not_the_requester(action: Action, member: Member) -> None:
    if member.pk == action.requester_id:
        raise NotAllowed(
            "own_request", _("This is your own request, so someone else has to decide. You can cancel it.")
        )


def _for_one_who_asked() -> NotAllowed:
    return NotAllowed("own_request", _("You stand in for someone who counts as having asked, so another must decide."))
