"""Judging an action as things stand: the fixed checks, the policy, then an agent's mandate. It writes nothing."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from approvals import phrases
from approvals.catalogue import VOCABULARY, declared
from approvals.catalogue.base import Assessment, Check
from approvals.decisions.explaining import explain, reason
from approvals.decisions.habits import unusual_about
from approvals.decisions.mandates import Finding, judge_agent, team_policy
from approvals.decisions.spending import items_of, spent_since
from approvals.models import Action, Channel, Provenance, Reason
from approvals.recovery.matching import GAP, held_against_gaps
from approvals.terms import has_ended, hash_terms
from merchants.wording import Message
from policy.compiler import compile_policy
from policy.evaluator import Item, evaluate, horizon
from policy.language import Approvers, Decision, Policy
from policy.models import PolicyVersion
from policy.services import active_mandate

logger = logging.getLogger(__name__)

_AN_OWNER = Approvers(role="owner")


@dataclass(frozen=True, kw_only=True)
class Judgement:
    assessment: Assessment
    checks: Sequence[Check]
    of_the_policy: Sequence[Reason] = ()
    of_the_mandate: Sequence[Reason] = ()
    mandate_version: PolicyVersion | None = None
    items: Sequence[Item] = ()
    unusual: Sequence[Message] = ()
    approvers: Approvers = field(default_factory=Approvers)

    @property
    def reasons(self) -> list[Reason]:
        return [*self.failed_checks, *self.of_the_policy, *self.of_the_mandate]

    @property
    def shop_asks_for_approval(self) -> bool:
        """As it would if whoever runs the agent had asked in person."""
        doubts = (check.then for check in self.checks if not check.passed and not check.is_about_the_agent)
        return Decision.NEEDS_APPROVAL in {*doubts, *(one["decision"] for one in self.of_the_policy)}

    @property
    def decision(self) -> Decision:
        """The strictest reason decides. With no reason at all, nothing has allowed it."""
        decisions = [Decision(one["decision"]) for one in self.reasons]
        return Decision.strictest(*decisions) if decisions else Decision.DENY

    @property
    def failed_checks(self) -> list[Reason]:
        return [reason(check.code, check.then, check.message) for check in self.checks if not check.passed]

    @property
    def hinges_on_look_up(self) -> bool:
        denials = [check for check in self.checks if not check.passed and check.then is Decision.DENY]
        return bool(denials) and all(check.look_up_first for check in denials)


def compiled(version: PolicyVersion) -> Policy:
    return compile_policy(version.source, VOCABULARY)


def judge(action: Action, *, version: PolicyVersion, now: datetime) -> Judgement:
    intact = Check("terms", hash_terms(action) == action.terms_hash and not has_ended(action), phrases.TERMS_CHANGED())
    if not intact.passed:
        return Judgement(assessment=Assessment(), checks=[intact])
    tool, arguments = declared(action)
    effect = tool.effect(arguments)
    assessment = tool.assess(action, arguments)
    if tool.spends(arguments):
        assessment = held_against_gaps(action, assessment)
    checks = [
        intact,
        Check("requester", action.requester.can(tool.permission), phrases.REQUESTER_GONE()),
        Check("connection", action.connection.is_active, phrases.CONNECTION_CHANGED()),
        Check("frozen", not (tool.spends(arguments) and action.shop.is_frozen), phrases.FROZEN()),
        Check("provenance", action.provenance != Provenance.UNTRACED, phrases.UNTRACED()),
        *assessment.checks,
    ]
    judgement = Judgement(assessment=assessment, checks=checks)
    if not assessment.lines:
        return judgement

    items = items_of(action, assessment.lines, effect=effect)
    # What the system asks for follows from something that the agent was allowed, and is not the agent's own doing.
    is_agents = action.requester.is_agent and action.channel != Channel.SYSTEM
    mandate_version = active_mandate(action.requester) if is_agents else None
    judgement = replace(judgement, items=items, unusual=unusual_about(action, items), mandate_version=mandate_version)
    try:
        return _by_the_rules(action, judgement, compiled(version), is_agents=is_agents, now=now)
    except Exception:
        logger.exception("The policy of %s could not be applied.", action.shop_id)
        return replace(judgement, of_the_policy=[reason("policy_error", Decision.DENY, phrases.POLICY_ERROR())])


def _by_the_rules(action: Action, judgement: Judgement, policy: Policy, *, is_agents: bool, now: datetime) -> Judgement:
    items, unusual, zone = judgement.items, judgement.unusual, action.shop.zone
    mandate = compiled(judgement.mandate_version) if judgement.mandate_version else None
    team = action.requester.agent.team if is_agents else None
    bounds = filter(None, (policy, mandate, team_policy(team) if team else None))
    start = min(filter(None, (horizon(bound, items, now=now, zone=zone) for bound in bounds)), default=None)
    spent = spent_since(start, environment=action.connection.environment, leaving_out=action) if start else []
    replaced = set(map(str, judgement.assessment.replaces))
    spent = [one for one in spent if one.request not in replaced]
    verdict = evaluate(policy, items, spent=spent, now=now, zone=zone, unusual=bool(unusual))
    finding = judge_agent(action.requester, mandate, items, spent=spent, now=now) if is_agents else Finding()
    may_be_a_repeat = any(check.code == GAP for check in judgement.checks)
    return replace(
        judgement,
        of_the_policy=list(explain(verdict, items, unusual=unusual)),
        of_the_mandate=finding.reasons,
        approvers=verdict.approvers.and_also(finding.approvers).and_also(_AN_OWNER if may_be_a_repeat else Approvers()),
    )
