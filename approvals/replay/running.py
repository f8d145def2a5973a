"""Running a draft over the past, in order, with its limits filling up."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo

from django.utils import timezone

from approvals.access import active_policy
from approvals.decisions.explaining import explain
from approvals.decisions.mandates import TEAM_BUDGET, Finding, judge_agent
from approvals.models import Reason
from approvals.replay.backfill import done_at_paypal
from approvals.replay.past import Asking, Happening, happenings
from merchants.models import Agent
from merchants.wording import Message
from paypal_gateway.connections import active_connection
from policy.evaluator import Spent, evaluate
from policy.language import Approvers, Decision, Policy

PERIOD = timedelta(days=30)
_ZONES_DIFFER_BY = timedelta(days=2)


@dataclass(frozen=True)
class Outcome:
    decision: Decision
    approvals: int = 0
    approver_role: str = ""  # Blank unless it needs approval.

    @classmethod
    def of(cls, decision: Decision, count: int, role: str) -> "Outcome":
        return cls(decision, count, role) if decision is Decision.NEEDS_APPROVAL else cls(decision)

    @classmethod
    def given(cls, reasons: Sequence[Reason], approvers: Approvers) -> "Outcome":
        """The strictest reason decides. With none, nothing has allowed it."""
        decisions = [Decision(one["decision"]) for one in reasons] or [Decision.DENY]
        return cls.of(Decision.strictest(*decisions), approvers.count, approvers.role)


@dataclass(frozen=True, kw_only=True)
class Replayed:
    id: str
    at: datetime
    sentence: Message
    url: str  # Blank, like the requester, for what was done at PayPal.
    requester: str
    before: Outcome
    after: Outcome
    reasons: Sequence[Reason]  # Of `after`.

    @property
    def differs(self) -> bool:
        return self.before != self.after


@dataclass(frozen=True)
class Day:
    date: date
    before: Counter[Decision]
    after: Counter[Decision]


@dataclass(frozen=True, kw_only=True)
class Replay:
    is_backfill: bool  # Then `before` is what the active policy would have said.
    requests: list[Replayed]  # Oldest first.
    days: list[Day]  # Every day of the period, in the shop's zone.

    @property
    def changed(self) -> list[Replayed]:
        return [request for request in self.requests if request.differs]

    @property
    def before(self) -> Counter[Decision]:
        return Counter(request.before.decision for request in self.requests)

    @property
    def after(self) -> Counter[Decision]:
        return Counter(request.after.decision for request in self.requests)

    @property
    def approvals_added(self) -> int:
        """Below zero where the draft saves approvals."""
        return sum(request.after.approvals - request.before.approvals for request in self.requests)


def replay(
    draft: Policy, *, agent: Agent | None = None, since: datetime | None = None, until: datetime | None = None
) -> Replay:
    """By default, over the last 30 days. What came before `since` counts against limits as it really did.

    With an agent, the draft is of its mandate, and only its own requests are replayed.
    """
    connection, until = active_connection(), until or timezone.now()
    since, zone = since or until - PERIOD, connection.shop.zone
    start = _reach(draft, since, zone)
    past = happenings(shop_id=connection.shop_id, environment=connection.environment, since=start, agent=agent)
    requests = [
        _replayed(asking, Outcome.of(asking.decision, asking.approvals, asking.approver_role), outcome, reasons)
        for asking, outcome, reasons in _run(draft, past, since, until, agent=agent)
        if asking.decision
    ]
    is_backfill = not requests and agent is None
    if is_backfill:
        active = active_policy()
        done = done_at_paypal(connection, since=min(start, _reach(active, since, zone)))
        both = zip(_run(active, done, since, until), _run(draft, done, since, until), strict=True)
        requests = [_replayed(asking, before, after, reasons) for (asking, before, _), (_, after, reasons) in both]
    return Replay(is_backfill=is_backfill, requests=requests, days=_days(requests, since, until, zone))


def _run(
    policy: Policy, past: Iterable[Happening], since: datetime, until: datetime, *, agent: Agent | None = None
) -> Iterator[tuple[Asking, Outcome, list[Reason]]]:
    counting: dict[str, Sequence[Spent]] = {}
    rewritten: dict[str, dict[int, Spent]] = {}  # What counts, by position, of those that would have gone otherwise.
    for happening in past:
        if not isinstance(happening, Asking):
            if (items := rewritten.get(happening.id)) is None:
                counting[happening.id] = happening.spent
            else:
                for position in happening.came_back:
                    items.pop(position, None)
                counting[happening.id] = list(items.values())
            continue
        asking, at = happening, happening.at
        if at > until:
            return
        at_once = [Spent(amount=item.amount, facts=item.facts, request=asking.id, at=at) for item in asking.items]
        if at < since:
            counting[asking.id] = () if asking.decision else at_once
            continue
        start = _reach(policy, at, asking.zone)
        counting = {key: spent for key, spent in counting.items() if spent and (spent[0].at or at) >= start}
        others = [item for key, spent in counting.items() if key not in asking.replaces for item in spent]
        outcome, reasons = _judge(policy, asking, others, agent=agent)
        yield asking, outcome, reasons
        # One that newly waits is taken as approved at once, so if it really ran, it keeps its real course.
        if outcome.decision is Decision.DENY:
            rewritten[asking.id] = {}
        elif asking.decision not in {Decision.ALLOW, outcome.decision}:
            rewritten[asking.id] = dict(enumerate(at_once))
            counting[asking.id] = at_once


def _judge(
    policy: Policy, asking: Asking, spent: Sequence[Spent], *, agent: Agent | None
) -> tuple[Outcome, list[Reason]]:
    items, now, zone = asking.items, asking.at, asking.zone
    if agent:
        finding = judge_agent(agent.member, policy, items, spent=spent, now=now)
        # Its team's budget counted others too, and stands as it was.
        finding = replace(finding, reasons=[one for one in finding.reasons if one["code"] != TEAM_BUDGET])
    else:
        verdict = evaluate(policy, items, spent=spent, now=now, zone=zone, unusual=bool(asking.unusual))
        finding = Finding(list(explain(verdict, items, unusual=asking.unusual)), verdict.approvers)
    reasons = [*asking.settled, *finding.reasons]
    return Outcome.given(reasons, finding.approvers.and_also(asking.settled_approvers)), reasons


def _reach(policy: Policy, moment: datetime, zone: tzinfo) -> datetime:
    """Nothing sent before this counts at `moment` or later, even if the shop's zone changes."""
    return min((limit.window.start(moment - _ZONES_DIFFER_BY, zone) for limit in policy.limits), default=moment)


def _replayed(asking: Asking, before: Outcome, after: Outcome, reasons: list[Reason]) -> Replayed:
    return Replayed(
        id=asking.id,
        at=asking.at,
        sentence=asking.sentence,
        url=asking.url,
        requester=asking.requester,
        before=before,
        after=after,
        reasons=reasons,
    )


def _days(requests: Sequence[Replayed], since: datetime, until: datetime, zone: tzinfo) -> list[Day]:
    first, last = since.astimezone(zone).date(), until.astimezone(zone).date()
    days = [Day(first + timedelta(days=number), Counter(), Counter()) for number in range((last - first).days + 1)]
    for request in requests:
        day = days[(request.at.astimezone(zone).date() - first).days]
        day.before[request.before.decision] += 1
        day.after[request.after.decision] += 1
    return days
