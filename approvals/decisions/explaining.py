"""A policy's verdict as reasons that people can act on."""

from collections.abc import Iterator, Sequence

from approvals import phrases
from approvals.catalogue import FACTS
from approvals.models import Reason
from merchants.money import Money
from merchants.wording import Message
from policy.evaluator import Excess, Item, Verdict
from policy.language import Condition, Decision, Rule, Threshold


def reason(code: str, decision: Decision, message: Message) -> Reason:
    return {"code": code, "decision": decision.value, "message": message}


def explain(verdict: Verdict, items: Sequence[Item]) -> Iterator[Reason]:
    for rule, item in _matches(verdict, items):
        yield _rule(rule, item) if rule else reason("no_rule", Decision.DENY, phrases.NO_RULE())
    if currency := verdict.unlisted_currency:
        yield reason("unlisted_currency", verdict.decision, phrases.UNLISTED_CURRENCY(currency=currency))
    yield from map(_excess, verdict.excesses)


def _matches(verdict: Verdict, items: Sequence[Item]) -> list[tuple[Rule | None, Item]]:
    """Each rule once, however many items it matched."""
    return list({rule and rule.id: (rule, item) for rule, item in zip(verdict.rules, items, strict=True)}.values())


def _rule(rule: Rule, item: Item) -> Reason:
    if rule.then is Decision.ALLOW:
        return reason(rule.id, rule.then, phrases.RULE_ALLOWS(rule=rule.id))
    because = [_condition(condition, item) for condition in rule.when if condition.fact in FACTS]
    if rule.then is Decision.DENY:
        wording = phrases.RULE_DENIES_BECAUSE if because else phrases.RULE_DENIES
    else:
        wording = phrases.RULE_ASKS_BECAUSE if because else phrases.RULE_ASKS
    return reason(rule.id, rule.then, wording(rule=rule.id, because=because))


def _condition(condition: Condition, item: Item) -> Message:
    fact, value = FACTS[condition.fact], item.facts[condition.fact]
    if isinstance(condition, Threshold) and isinstance(value, Money):
        comparison = phrases.IS_OVER if condition.over else phrases.IS_UP_TO
        return comparison(fact=fact.wording(), bound=condition.bounds[value.currency])
    if fact.wording_when_false:
        return fact.wording() if value else fact.wording_when_false()
    return phrases.IS(fact=fact.wording(), value=value)


def _excess(excess: Excess) -> Reason:
    limit = excess.limit
    if excess.fits_at is None:
        return reason(limit.id, limit.then, phrases.LIMIT_TOO_SMALL(limit=limit.id, allowed=excess.allowed))
    message = phrases.LIMIT_FREES(limit=limit.id, allowed=excess.allowed, used=excess.used, at=excess.fits_at)
    return reason(limit.id, limit.then, message)
