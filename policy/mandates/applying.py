"""A mandate as it really acts, beyond what its text says."""

from dataclasses import replace

from policy.language import Approvers, CalendarWindow, Decision, Limit, OneOf, Policy, Rule
from policy.vocabulary import ASKED_BY, LOOKS_LIKE, REQUESTER, ROLE

# Settings that have no effect in a mandate, and facts that are the same for all that one agent asks.
NOT_OF_A_MANDATE = frozenset({"approval.self_approval", "signals.anomaly", ROLE.name, REQUESTER.name, ASKED_BY.name})


def unnamed_kinds(mandate: Policy) -> frozenset[str]:
    """The risky kinds that no rule speaks of. A purchase of one waits for approval."""
    conditions = (condition for rule in mandate.rules for condition in rule.when if isinstance(condition, OneOf))
    named = {kind for condition in conditions if condition.fact == LOOKS_LIKE.name for kind in condition.values}
    return frozenset(kind for kind in LOOKS_LIKE.choices or () if kind not in named)


def as_applied(mandate: Policy) -> Policy:
    """Without the settings that have no effect, and with the wait for unnamed kinds as a limit of none."""
    kinds = unnamed_kinds(mandate)
    wait = Limit(
        id=LOOKS_LIKE.name,
        when=(OneOf(LOOKS_LIKE.name, kinds),),
        then=Decision.NEEDS_APPROVAL,
        approvers=Approvers(),
        window=CalendarWindow("day"),
        per=None,
        max=None,
        max_count=0,
    )
    limits = (*mandate.limits, wait) if kinds else mandate.limits
    return replace(mandate, limits=limits, self_approval=False, anomaly_signal=False)


def everything_waits(currencies: tuple[str, ...]) -> Policy:
    """What holds for an agent with no mandate."""
    rule = Rule(id="no_mandate", when=(), then=Decision.NEEDS_APPROVAL, approvers=Approvers())
    return Policy(currencies=currencies, rules=(rule,), limits=())
