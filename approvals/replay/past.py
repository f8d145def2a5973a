"""What happened, in order: each request's first decision, and each change in what counted against limits."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cache, reduce
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q

from approvals import states
from approvals.access import policy_of
from approvals.catalogue import sentence_of
from approvals.decisions.mandates import TEAM_BUDGET
from approvals.decisions.spending import read_items
from approvals.models import Action, Channel, Movement, Reason, Ruling
from approvals.states import State
from approvals.transitions import movement_state
from audit.models import Entry
from audit.selectors import entries
from merchants.models import Agent
from merchants.wording import Message
from policy.evaluator import Item, Spent
from policy.language import Approvers, Decision, Policy
from policy.models import PolicyVersion

_NO_RULES = Policy(currencies=(), rules=(), limits=())


@dataclass(frozen=True, kw_only=True)
class Asking:
    id: str
    at: datetime
    zone: tzinfo
    items: Sequence[Item]
    sentence: Message
    url: str = ""
    requester: str = ""
    settled: Sequence[Reason] = ()  # What all but the replayed rules said, which stands as it was.
    settled_approvers: Approvers = field(default_factory=Approvers)
    unusual: Sequence[Message] = ()
    replaces: Sequence[str] = ()  # The requests that do not count against it.
    decision: Decision | None = None  # None for what was done outside Tillguard.
    approver_role: str = "manager"
    approvals: int = 0


@dataclass(frozen=True, kw_only=True)
class Counting:
    """From here on, this is what the request really counted for."""

    id: str
    spent: Sequence[Spent]
    came_back: frozenset[int]  # The positions of items that PayPal did not pay, which no policy would have changed.


Happening = Asking | Counting


@dataclass
class _Course:
    action: Action
    rulings: list[Ruling]
    still_counts: bool
    is_for_its_mandate: bool
    rules_of: Callable[[int | None, int], Policy]  # By agent and version.
    items: list[Item] | None = None
    state: Movement.State = Movement.State.PROPOSED
    sent_at: datetime | None = None
    voided: set[int] = field(default_factory=set)  # The positions of items that failed by themselves.

    def follow(self, entry: Entry, *, is_last: bool) -> Iterator[Happening]:
        event = entry.type.removeprefix("action.")
        if event == "decided" and self.rulings:
            is_first, ruling = self.items is None, self.rulings.pop(0)
            self.items = read_items(ruling.items, self.action.requester.user.email)
            # No mandate judges what the system does next.
            if is_first and not (self.is_for_its_mandate and self.action.channel == Channel.SYSTEM):
                yield self._asking(ruling, self.items, _data(entry))
        elif event == "sent" or (event == State.FAILED and _is_still_live(entry)):
            self.state = Movement.State.SENT
        elif event == "lines_voided":
            self.voided.update(_data(entry)["positions"])
        elif event == "reconciled" and is_last and not self.still_counts:
            self.state = Movement.State.VOID  # PayPal has borne out a failure that was settled by hand.
        elif event in State.values and event != State.EXECUTING:
            self.state = movement_state(event)
        if self.state == Movement.State.SENT:
            self.sent_at = self.sent_at or entry.at
        elif self.state != Movement.State.VOID:
            self.sent_at = None
        follows_an_agent = self.action.channel == Channel.SYSTEM and self.action.requester.is_agent
        spent = [
            Spent(amount=item.amount, facts=item.facts, request=entry.subject, at=self.sent_at)
            for position, item in enumerate(self.items or [])
            if self.state in Movement.COUNTING and position not in self.voided and not follows_an_agent
        ]
        is_undone = not spent and event in {State.FAILED, State.REVERSED}
        came_back = frozenset(range(len(self.items or [])) if is_undone else self.voided)
        yield Counting(id=entry.subject, spent=spent, came_back=came_back)

    def _asking(self, ruling: Ruling, items: list[Item], logged: dict[str, Any]) -> Asking:
        if self.is_for_its_mandate:
            others, rules = ruling.of_the_policy, self.rules_of(None, logged["policy_version"])
            of_the_team = [one for one in ruling.of_the_mandate if one["code"] == TEAM_BUDGET]
        else:
            others, of_the_team, number = ruling.of_the_mandate, [], logged.get("mandate_version")
            rules = self.rules_of(self.action.requester_id, number) if number else _NO_RULES
        return Asking(
            id=str(self.action.pk),
            at=ruling.at,
            zone=ZoneInfo(ruling.time_zone),
            items=items,
            sentence=sentence_of(self.action),
            url=self.action.get_absolute_url(),
            requester=self.action.requester.name,
            settled=[*ruling.failed_checks, *others, *of_the_team],
            settled_approvers=_approvers_behind(others, rules),
            unusual=ruling.unusual,
            replaces=ruling.replaces,
            decision=Decision(ruling.decision),
            approver_role=ruling.approver_role,
            approvals=ruling.approvals_needed,
        )


def happenings(*, shop_id: str, environment: str, since: datetime, agent: Agent | None) -> Iterator[Happening]:
    """The whole course of every action that was alive at `since` or later. The log gives their exact order.

    With an agent, only its own, as its mandate meets them.
    """
    alive = Action.objects.filter(
        Q(moved_at__gte=since) | Q(state__in=states.OPEN), connection__environment=environment
    )
    alive = alive.filter(requester=agent.pk) if agent else alive
    rules_of = cache(lambda holder, number: policy_of(PolicyVersion.objects.get(agent=holder, number=number)))
    counting = set(
        Movement.objects.filter(action__in=alive, state__in=Movement.COUNTING).values_list("action", flat=True)
    )
    courses = {
        str(action.pk): _Course(
            action, [], still_counts=action.pk in counting, is_for_its_mandate=bool(agent), rules_of=rules_of
        )
        for action in alive.select_related("requester__user")
    }
    for ruling in Ruling.objects.filter(action__in=alive):
        if course := courses.get(str(ruling.action_id)):
            course.rulings.append(ruling)

    began = min((course.action.created_at for course in courses.values()), default=since)
    log = entries(shop_id).filter(at__gte=began, type__startswith="action.").order_by("seq")
    theirs = [entry for entry in log if entry.subject in courses]
    last = {entry.subject: entry.seq for entry in theirs}
    for entry in theirs:
        yield from courses[entry.subject].follow(entry, is_last=last[entry.subject] == entry.seq)


def _approvers_behind(reasons: Sequence[Reason], rules: Policy) -> Approvers:
    """A ruling holds only the approvers of both sets of rules together."""
    by_code = {"unlisted_currency": Approvers(role="owner")} | {
        one.id: one.approvers for one in (*rules.rules, *rules.limits)
    }
    return reduce(Approvers.and_also, (by_code[one["code"]] for one in reasons if one["code"] in by_code), Approvers())


def _is_still_live(entry: Entry) -> bool:
    """Settled as failed by hand while PayPal had a record of it, so it went on counting."""
    data = _data(entry)
    return bool(data.get("by_hand") and data.get("paypal_id"))


def _data(entry: Entry) -> Any:
    return json.loads(entry.line)["data"]
