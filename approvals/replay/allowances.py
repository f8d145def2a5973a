"""What is left of each limit now."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.utils import timezone

from approvals.access import policy_of
from approvals.decisions.mandates import is_own, spends, team_policy
from approvals.decisions.spending import asking_facts, spent_since
from merchants.models import Agent, Member
from merchants.money import Money
from paypal_gateway.connections import active_connection
from policy.evaluator import Spent, Weight, usage
from policy.language import Limit, Policy
from policy.services import active_mandate
from policy.vocabulary import REQUESTER


@dataclass(frozen=True, kw_only=True)
class Allowance:
    limit: Limit
    allowed: Money | int
    used: Money | int
    left: Money | int  # Never below zero, though approvals can take `used` past `allowed`.
    frees_at: datetime | None  # When the first of what is used stops counting.


def allowances(
    policy: Policy, *, member: Member, counts: Callable[[Spent], bool] = lambda spent: True
) -> list[Allowance]:
    """One for each limit and currency. Per requester it is this member's; per payee or customer, the most used."""
    if not policy.limits:
        return []
    now, zone = timezone.now(), member.shop.zone
    start = min(limit.window.start(now, zone) for limit in policy.limits)
    spent = list(filter(counts, spent_since(start, environment=active_connection().environment)))
    own = asking_facts(member, now)[REQUESTER.name]
    found = []
    for limit in policy.limits:
        buckets = usage(limit, spent, now=now, zone=zone)
        for currency in limit.max or [""]:
            shown = [
                weights
                for (holder, theirs), weights in buckets.items()
                if theirs == currency and (limit.per != REQUESTER.name or holder == own)
            ]
            found.append(_allowance(limit, currency, max(shown, key=_sum, default=[])))
    return found


def own_allowances(mandate: Policy, agent: Agent) -> list[Allowance]:
    return allowances(mandate, member=agent.member, counts=partial(is_own, agent.member))


def budgets_of(agent: Agent) -> list[Allowance]:
    """Its mandate's limits, which count only what it spent itself, and then its team's budget."""
    member, mandate = agent.member, active_mandate(agent.member)
    own = own_allowances(policy_of(mandate), agent) if mandate else []
    return own + (allowances(team_policy(agent.team), member=member, counts=spends) if agent.team else [])


def _allowance(limit: Limit, currency: str, weights: list[Weight]) -> Allowance:
    def measured(number: int) -> Money | int:
        return Money(number, currency) if currency else number

    allowed, used = limit.max[currency].minor if limit.max else limit.max_count or 0, _sum(weights)
    return Allowance(
        limit=limit,
        allowed=measured(allowed),
        used=measured(used),
        left=measured(max(allowed - used, 0)),
        frees_at=weights[0][0] if weights else None,
    )


def _sum(weights: list[Weight]) -> int:
    return sum(weight for _, weight in weights)
