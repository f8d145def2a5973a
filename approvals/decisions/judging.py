"""Judging an action as things stand: the fixed checks, then the policy. It writes nothing."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from approvals import phrases
from approvals.catalogue import VOCABULARY, declared
from approvals.catalogue.base import Assessment, Check
from approvals.decisions.explaining import explain, reason
from approvals.decisions.habits import unusual_about
from approvals.decisions.spending import items_of, spent_since
from approvals.models import Action, Provenance, Reason
from approvals.terms import has_ended, hash_terms
from merchants.wording import Message
from policy.compiler import compile_policy
from policy.evaluator import Item, evaluate, horizon
from policy.language import Approvers, Decision, Policy
from policy.models import PolicyVersion

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Judgement:
    assessment: Assessment
    checks: Sequence[Check]
    reasons: Sequence[Reason]
    items: Sequence[Item] = ()
    unusual: Sequence[Message] = ()
    approvers: Approvers = field(default_factory=Approvers)

    @property
    def decision(self) -> Decision:
        """The strictest reason decides. With no reason at all, nothing has allowed it."""
        decisions = [Decision(one["decision"]) for one in self.reasons]
        return Decision.strictest(*decisions) if decisions else Decision.DENY

    @property
    def failed_checks(self) -> list[Reason]:
        return _failed(self.checks)

    @property
    def hinges_on_look_up(self) -> bool:
        denials = [check for check in self.checks if not check.passed and check.then is Decision.DENY]
        return bool(denials) and all(check.look_up_first for check in denials)


def compiled(version: PolicyVersion) -> Policy:
    return compile_policy(version.source, VOCABULARY)


def judge(action: Action, *, version: PolicyVersion, now: datetime) -> Judgement:
    intact = Check("terms", hash_terms(action) == action.terms_hash and not has_ended(action), phrases.TERMS_CHANGED())
    if not intact.passed:
        return Judgement(assessment=Assessment(), checks=[intact], reasons=_failed([intact]))
    tool, arguments = declared(action)
    effect = tool.effect(arguments)
    assessment = tool.assess(action, arguments)
    checks = [
        intact,
        Check("requester", action.requester.can(tool.permission), phrases.REQUESTER_GONE()),
        Check("connection", action.connection.is_active, phrases.CONNECTION_CHANGED()),
        Check("frozen", not (effect and action.shop.is_frozen), phrases.FROZEN()),
        Check("provenance", action.provenance != Provenance.UNTRACED, phrases.UNTRACED()),
        *assessment.checks,
    ]
    failed = _failed(checks)
    judgement = Judgement(assessment=assessment, checks=checks, reasons=failed)
    if not assessment.lines:
        return judgement

    items = items_of(action, assessment.lines, effect=effect)
    unusual = unusual_about(action, items)
    judgement = replace(judgement, items=items, unusual=unusual)
    try:
        policy, zone = compiled(version), action.shop.zone
        start = horizon(policy, items, now=now, zone=zone)
        spent = spent_since(start, environment=action.connection.environment, leaving_out=action) if start else []
        replaced = set(map(str, assessment.replaces))
        spent = [one for one in spent if one.request not in replaced]
        verdict = evaluate(policy, items, spent=spent, now=now, zone=zone, unusual=bool(unusual))
        reasons = list(explain(verdict, items, unusual=unusual))
    except Exception:
        logger.exception("The policy of %s could not be applied.", action.shop_id)
        return replace(judgement, reasons=[*failed, reason("policy_error", Decision.DENY, phrases.POLICY_ERROR())])
    return replace(judgement, reasons=[*failed, *reasons], approvers=verdict.approvers)


def _failed(checks: Sequence[Check]) -> list[Reason]:
    return [reason(check.code, check.then, check.message) for check in checks if not check.passed]
