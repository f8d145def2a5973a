"""Who hears about an action, and when."""

from collections.abc import Iterable
from datetime import timedelta

from approvals import phrases, states
from approvals.alerts.phrases import IS_DONE, WAS_CANCELLED
from approvals.alerts.waiting import WATCH, begin_waiting
from approvals.catalogue import sentence_of
from approvals.models import Action, Channel
from approvals.states import State
from audit.chain import Actor
from merchants.jobs.scheduling import unschedule
from merchants.models import Member
from merchants.notifications import mark_moot, notify, post_to_chats
from merchants.roles import Permission
from merchants.selectors import members_who_can
from merchants.wording import Phrase

_FOR_THE_REQUESTER = {
    State.SUCCEEDED: IS_DONE,
    State.DENIED: phrases.WAS_DENIED,
    State.REJECTED: phrases.WAS_REJECTED,
    State.CANCELLED: WAS_CANCELLED,
    State.EXPIRED: phrases.HAS_EXPIRED,
}
_FOR_EVERYONE = {State.FAILED: phrases.HAS_FAILED, State.REVERSED: phrases.WAS_REVERSED}
# For this long after their own last step, a person is taken to be looking at the card.
_STILL_LOOKING = timedelta(minutes=1)


def announce(action: Action, *, origin: State, actor: Actor) -> None:
    state = State(action.state)
    if origin in states.WAITING:
        mark_moot(path=action.get_absolute_url())
        unschedule(WATCH, subject=str(action.pk))
    if state in states.WAITING:
        begin_waiting(action)
    elif state in _FOR_EVERYONE:
        tell_everyone(_FOR_EVERYONE[state], action)
    elif state == State.DENIED and action.channel == Channel.SYSTEM:
        tell_everyone(phrases.WAS_DENIED, action)
    elif state in _FOR_THE_REQUESTER and (asker := _asker(action)) and _is_news(action, asker, origin, actor):
        tell([asker], _FOR_THE_REQUESTER[state], action)


def tell_everyone(news: Phrase, action: Action) -> None:
    tell([*filter(None, [_asker(action)]), *members_who_can(Permission.APPROVE)], news, action)
    post_to_chats(message=news(action=sentence_of(action)), path=action.get_absolute_url())


def tell(members: Iterable[Member], news: Phrase, action: Action) -> None:
    notify(members=members, message=news(action=sentence_of(action)), path=action.get_absolute_url())


def _asker(action: Action) -> Member | None:
    """An agent follows its own feed, so the news goes to whoever runs it."""
    return action.requester.agent.run_by if action.requester.is_agent else action.requester


def _is_news(action: Action, asker: Member, origin: State, actor: Actor) -> bool:
    match action.state:
        case State.SUCCEEDED:
            # Something else tells of a part that failed, and of what the system collected.
            return not action.notice and action.channel != Channel.SYSTEM and not _was_in_sight(action, asker)
        case State.DENIED:
            is_a_first_decision = origin in {State.CHECKING, State.AWAITING_CONFIRMATION} and not action.notice
            return not (is_a_first_decision and _was_in_sight(action, asker))
        case State.CANCELLED:
            # When the system cancels, it says why in words of its own.
            return actor.kind == "person" and actor != asker.actor
        case _:
            return actor != asker.actor


def _was_in_sight(action: Action, asker: Member) -> bool:
    last = action.signoffs.order_by("pk").last()
    if action.requester.is_agent:
        # What it does within its mandate, or is refused outright, is no news to anyone.
        return last is None or last.member_id in {asker.pk, action.requester_id}
    is_their_step = last is None or last.member_id == asker.pk
    return is_their_step and action.moved_at - (last.at if last else action.created_at) < _STILL_LOOKING
