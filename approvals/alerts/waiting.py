"""Who hears that a request waits: managers first, then the owners, and everyone who can act before it expires.

Each step tells only those whom it has not told yet, so it is safe at any time and any number of times.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from approvals import states
from approvals.alerts.phrases import EXPIRES_SOON, WAS_PASSED_ON
from approvals.catalogue import sentence_of
from approvals.models import Action
from approvals.people import approvals_given, possible_approvers, voice_of
from approvals.phrases import NEEDS_APPROVAL, NEEDS_RELEASE
from approvals.selectors import every_action
from approvals.states import State
from audit import chain
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.models import Member, Shop
from merchants.notifications import notify, post_to_chats, standing_news
from merchants.roles import Permission, Role
from merchants.selectors import members_who_can
from merchants.wording import Message, Phrase

WATCH = JobType("approvals.alerts.waiting.watch", Queue.DECIDER, in_background=True)
CALLS_TO_ACT = (NEEDS_APPROVAL, NEEDS_RELEASE, WAS_PASSED_ON, EXPIRES_SOON)

# Neither is ever more than a quarter of the time that the request has.
PASS_ON_AFTER = timedelta(hours=1)
REMIND_BEFORE = timedelta(hours=2)


def begin_waiting(action: Action) -> None:
    """The caller holds the lock."""
    if action.state != State.AWAITING_CONFIRMATION:
        news = NEEDS_APPROVAL if action.state == State.PENDING_APPROVAL else NEEDS_RELEASE
        post_to_chats(message=news(action=sentence_of(action)), path=action.get_absolute_url())
        _tell_once(_first_to_hear(action), news, action)
    first_look = _within(action, PASS_ON_AFTER) if action.state == State.PENDING_APPROVAL else None
    after = first_look or _reminder_time(action) - timezone.now()
    schedule(WATCH, shop_id=action.shop_id, subject=str(action.pk), after=after)


def call_approvers(action: Action) -> None:
    """For when the shop's people have changed. The caller holds the lock."""
    if action.state == State.PENDING_APPROVAL:
        _tell_once(_first_to_hear(action), NEEDS_APPROVAL, action)


def watch(shop: Shop, subject: str) -> timedelta | None:
    with chain.locked(shop.pk):
        action, now = every_action().filter(pk=subject, state__in=states.WAITING).first(), timezone.now()
        if action is None or action.expires_at <= now:
            return None
        call_approvers(action)
        remind_at, patience = _reminder_time(action), _within(action, PASS_ON_AFTER)
        is_pending = action.state == State.PENDING_APPROVAL
        quiet_since = now if _waits_for_its_requester(action) else _last_heard_of(action)
        if is_pending and quiet_since < now and min(quiet_since + patience, remind_at) <= now:
            _pass_on(action)
        if remind_at <= now:
            _remind(action)
            return None
        look_again = quiet_since + patience
        return (min(look_again, remind_at) if is_pending and look_again > now else remind_at) - now


def who_can_act(action: Action) -> list[Member]:
    """The requester is among them when it waits for their word, or for an approval that nobody else can give."""
    if action.state not in states.WAITING or action.expires_at <= timezone.now():
        return []
    deciders = _deciders(action)
    return [*deciders, action.requester] if not deciders or _waits_for_its_requester(action) else deciders


def _deciders(action: Action) -> list[Member]:
    if action.state != State.PENDING_APPROVAL:
        return members_who_can(Permission.APPROVE) if action.state == State.AWAITING_RELEASE else []
    spoken_for = {person for voice in approvals_given(action) for person in voice.people}
    return [one for one in possible_approvers(action) if voice_of(one, action).people.isdisjoint(spoken_for)]


def _first_to_hear(action: Action) -> list[Member]:
    deciders = _deciders(action)
    if action.state != State.PENDING_APPROVAL or action.approver_role == Role.OWNER:
        return deciders
    managers = [one for one in deciders if one.role != Role.OWNER]
    voices = (voice_of(one, action) for one in managers)
    heads = {voice.delegation.delegator_id if voice.delegation else voice.member.pk for voice in voices}
    if len(heads) < max(1, action.approvals_needed - len(approvals_given(action))):
        return deciders
    runner = action.requester.agent.run_by if action.requester.is_agent else None
    return [one for one in deciders if one in managers or one == runner]


def _pass_on(action: Action) -> None:
    owners = [one for one in _deciders(action) if one.role == Role.OWNER]
    if told := _tell_once(owners, WAS_PASSED_ON, action):
        data = {"tool": action.tool, "members": [str(one.pk) for one in told]}
        chain.record(action.shop_id, "action.passed_on", actor=chain.system("clock"), subject=str(action.pk), data=data)
        post_to_chats(message=WAS_PASSED_ON(action=sentence_of(action)), path=action.get_absolute_url())


def _remind(action: Action) -> None:
    path = action.get_absolute_url()
    if standing_news(path, EXPIRES_SOON).exists():
        return
    message: Message = EXPIRES_SOON(time=action.expires_at, action=sentence_of(action))
    notify(members=who_can_act(action), message=message, path=path)
    if _deciders(action):
        post_to_chats(message=message, path=path)


def _tell_once(members: Iterable[Member], news: Phrase, action: Action) -> list[Member]:
    path = action.get_absolute_url()
    told = set(standing_news(path, *CALLS_TO_ACT).values_list("member", flat=True))
    untold = [one for one in members if one.pk not in told]
    notify(members=untold, message=news(action=sentence_of(action)), path=path)
    return untold


def _waits_for_its_requester(action: Action) -> bool:
    if action.state != State.PENDING_APPROVAL:
        return action.state == State.AWAITING_CONFIRMATION
    return action.questions.filter(answered_at=None).exists() or action.offers.exists()


def _last_heard_of(action: Action) -> datetime:
    answers = action.questions.values_list("answered_at", flat=True)
    return max([action.moved_at, *action.signoffs.values_list("at", flat=True), *filter(None, answers)])


def _reminder_time(action: Action) -> datetime:
    return action.expires_at - _within(action, REMIND_BEFORE)


def _within(action: Action, longest: timedelta) -> timedelta:
    return min(longest, (action.expires_at - action.moved_at) / 4)
