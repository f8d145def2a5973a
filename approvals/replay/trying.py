"""What a draft would say of one imagined request, asked now."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from approvals.decisions.explaining import explain
from approvals.decisions.mandates import Finding, is_own, judge_agent, team_policy
from approvals.decisions.spending import asking_facts, spent_since
from approvals.models import Reason
from approvals.replay.running import Outcome
from merchants.errors import invalid_field
from merchants.models import Member
from merchants.money import Money
from paypal_gateway.connections import active_connection
from policy import vocabulary as v
from policy.evaluator import Item, Verdict, evaluate, horizon
from policy.language import Policy

_ORDINARY: dict[v.Fact, v.Value] = {
    v.REPEAT: False,
    v.PAYMENT_AGE: 0,
    v.REFUNDED_SHARE: 100 * v.PERCENT,
    v.CUSTOMER_REFUNDS: 0,
    v.PAYEE_LISTED: True,
    v.HAS_INVOICE_REF: True,
}


@dataclass(frozen=True, kw_only=True)
class Trial:
    outcome: Outcome
    verdict: Verdict  # The policy's.
    of_the_mandate: Verdict | None
    reasons: list[Reason]
    facts: v.Facts  # All that was judged, with what was assumed.


def try_request(policy: Policy, *, member: Member, tool: str, facts: v.Facts, mandate: Policy | None = None) -> Trial:
    """Facts that the tool lacks are ignored. Those left out are an ordinary request's by `member`.

    Limits count what the shop has really spent. The fixed checks need a real payment, so they are not made.
    An agent is also held to `mandate`, and to its team's budget.
    """
    profile = next((one for one in VOCABULARY.writes if one.name == tool), None)
    if profile is None:
        raise invalid_field("tool", _("There is no such tool."), code="unknown_tool")
    amount = facts.get(v.AMOUNT.name)
    if v.AMOUNT not in profile.facts:
        amount = None
    elif not isinstance(amount, Money) or amount.minor <= 0:
        raise invalid_field(v.AMOUNT.name, _("Give an amount above zero."))

    now, zone = timezone.now(), member.shop.zone
    ordinary = _ORDINARY | ({v.RUNNING_TOTAL: amount} if amount else {})
    names = {fact.name for fact in (*profile.facts, *v.OF_EVERY_REQUEST)}
    assumed = {**{fact.name: value for fact, value in ordinary.items()}, **asking_facts(member, now)}
    judged = {name: _folded(value) for name, value in {**assumed, **facts}.items() if name in names}
    effect = facts["effect"] if facts.get("effect") in profile.effects else max(profile.effects)
    items = [Item(amount=amount, facts=judged | {"tool": tool, "effect": effect})]

    team = member.agent.team if member.is_agent else None
    bounds = filter(None, (policy, mandate, team_policy(team) if team else None))
    start = min(filter(None, (horizon(bound, items, now=now, zone=zone) for bound in bounds)), default=None)
    spent = spent_since(start, environment=active_connection().environment) if start else []
    verdict = evaluate(policy, items, spent=spent, now=now, zone=zone)
    finding = judge_agent(member, mandate, items, spent=spent, now=now) if member.is_agent else Finding()
    reasons, own = [*explain(verdict, items), *finding.reasons], [one for one in spent if is_own(member, one)]
    return Trial(
        outcome=Outcome.given(reasons, verdict.approvers.and_also(finding.approvers)),
        verdict=verdict,
        of_the_mandate=evaluate(mandate, items, spent=own, now=now, zone=zone) if mandate else None,
        reasons=reasons,
        facts=items[0].facts,
    )


def _folded(value: v.Value) -> v.Value:
    return value.strip().lower() if isinstance(value, str) else value
