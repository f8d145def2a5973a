"""What an agent's mandate and its team's budget say of a request. They can only make the verdict stricter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.utils.translation import gettext_lazy as _

from approvals.decisions.explaining import explain, reason
from approvals.models import Reason
from merchants.models import Member, Team
from merchants.wording import phrase
from policy.evaluator import Item, Spent, evaluate
from policy.language import Approvers, CalendarWindow, Decision, Limit, OneOf, Policy, Rule
from policy.mandates.applying import unnamed_kinds
from policy.vocabulary import LOOKS_LIKE, PURCHASE, REQUESTER

_NO_MANDATE = phrase("mandate.none", _("This agent has no mandate, so everything that it asks for needs approval."))
_NOT_COVERED = phrase("mandate.not_covered", _("The agent's mandate does not cover this. An owner can widen it."))
_OF_THE_MANDATE = phrase("mandate.says", _("The agent's mandate: {reason}"))
_OF_THE_TEAM = phrase("mandate.team_says", _("The team's budget: {reason}"))
_OTHER_CURRENCY = phrase("mandate.team_currency", _("The team's budget is in {currency}, so it cannot pay for this."))
_UNNAMED_KIND = phrase(
    "mandate.unnamed_kind", _("An item looks like {kind}, and no rule of the mandate speaks of that.")
)
RISKY_KINDS = {
    "gift_card": phrase("kind.gift_card", _("a gift card")),
    "subscription": phrase("kind.subscription", _("a subscription")),
    "crypto": phrase("kind.crypto", _("cryptocurrency")),
}
TEAM_BUDGET = "team-budget"


@dataclass(frozen=True)
class Finding:
    reasons: Sequence[Reason] = ()
    approvers: Approvers = field(default_factory=Approvers)


def team_policy(team: Team) -> Policy:
    """It allows everything, up to the budget."""
    limit = Limit(
        id=TEAM_BUDGET,
        when=(OneOf("team", frozenset({str(team.pk)})),),
        then=Decision.DENY,
        approvers=Approvers(),
        window=CalendarWindow(team.period),
        per=None,
        max={team.currency: team.budget},
        max_count=None,
    )
    anything = Rule(id="team", when=(), then=Decision.ALLOW, approvers=Approvers())
    return Policy(currencies=(team.currency,), rules=(anything,), limits=(limit,))


def spends(item: Item) -> bool:
    return bool(item.facts.get("effect")) or item.facts.get("tool") == PURCHASE


def is_own(member: Member, item: Item) -> bool:
    return item.facts.get(REQUESTER.name) == member.user.email


def judge_agent(
    member: Member, mandate: Policy | None, items: Sequence[Item], *, spent: Sequence[Spent], now: datetime
) -> Finding:
    of_the_team = list(_team_reasons(member, items, spent, now))
    if mandate is None:
        return Finding([reason("no_mandate", Decision.NEEDS_APPROVAL, _NO_MANDATE()), *of_the_team])
    own = [one for one in spent if is_own(member, one)]
    verdict = evaluate(mandate, items, spent=own, now=now, zone=member.shop.zone)
    reasons = [
        reason("outside_mandate", Decision.DENY, _NOT_COVERED())
        if one["code"] in {"no_rule", "tool_off"}
        else reason(one["code"], Decision(one["decision"]), _OF_THE_MANDATE(reason=one["message"]))
        for one in explain(verdict, items)
    ]
    return Finding([*reasons, *_unnamed_kinds(mandate, items), *of_the_team], verdict.approvers)


def _unnamed_kinds(mandate: Policy, items: Sequence[Item]) -> Iterator[Reason]:
    for kind in sorted(unnamed_kinds(mandate)):
        if any(item.facts.get(LOOKS_LIKE.name) == kind for item in items):
            yield reason(LOOKS_LIKE.name, Decision.NEEDS_APPROVAL, _UNNAMED_KIND(kind=RISKY_KINDS[kind]()))


def _team_reasons(member: Member, items: Sequence[Item], spent: Sequence[Spent], now: datetime) -> Iterator[Reason]:
    team, spending = member.agent.team, [item for item in items if spends(item)]
    if team is None or not spending:
        return
    verdict = evaluate(team_policy(team), spending, spent=list(filter(spends, spent)), now=now, zone=member.shop.zone)
    if verdict.unlisted_currency:
        yield reason(TEAM_BUDGET, Decision.DENY, _OTHER_CURRENCY(currency=team.currency))
    for one in explain(verdict, spending):
        if one["code"] == TEAM_BUDGET:
            yield reason(TEAM_BUDGET, Decision.DENY, _OF_THE_TEAM(reason=one["message"]))
