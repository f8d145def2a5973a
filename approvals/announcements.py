"""Who hears about an action, and when."""

from collections.abc import Iterable

from approvals import phrases
from approvals.catalogue import sentence_of
from approvals.models import Action, Channel
from approvals.people import possible_approvers
from approvals.states import State
from merchants.models import Member
from merchants.notifications import mark_moot, notify
from merchants.roles import Permission
from merchants.selectors import members_who_can
from merchants.wording import Phrase

_ASKING = {State.PENDING_APPROVAL: phrases.NEEDS_APPROVAL, State.AWAITING_RELEASE: phrases.NEEDS_RELEASE}
_FOR_THE_REQUESTER = {State.REJECTED: phrases.WAS_REJECTED, State.EXPIRED: phrases.HAS_EXPIRED}
_FOR_EVERYONE = {State.FAILED: phrases.HAS_FAILED, State.REVERSED: phrases.WAS_REVERSED}


def announce(action: Action, *, origin: State) -> None:
    state = State(action.state)
    if origin in _ASKING:
        mark_moot(news=_ASKING[origin], path=action.get_absolute_url())
    if state == State.PENDING_APPROVAL:
        tell(possible_approvers(action), phrases.NEEDS_APPROVAL, action)
    elif state == State.AWAITING_RELEASE:
        tell(members_who_can(Permission.APPROVE), phrases.NEEDS_RELEASE, action)
    elif state in _FOR_THE_REQUESTER:
        tell([action.requester], _FOR_THE_REQUESTER[state], action)
    elif state in _FOR_EVERYONE:
        tell_everyone(_FOR_EVERYONE[state], action)
    elif state == State.DENIED and action.channel == Channel.SYSTEM:
        tell_everyone(phrases.WAS_DENIED, action)
    elif state == State.DENIED and (origin != State.CHECKING or action.notice):
        # A first decision is on the requester's screen; a later one is not.
        tell([action.requester], phrases.WAS_DENIED, action)


def tell_everyone(news: Phrase, action: Action) -> None:
    tell([action.requester, *members_who_can(Permission.APPROVE)], news, action)


def tell(members: Iterable[Member], news: Phrase, action: Action) -> None:
    notify(members=members, message=news(action=sentence_of(action)), path=action.get_absolute_url())
