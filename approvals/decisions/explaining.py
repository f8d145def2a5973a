"""A policy's verdict as reasons that people can act on."""

from collections.abc import Iterator, Sequence

from approvals import phrases
from approvals.catalogue import FACTS
from approvals.models import Reason
from merchants.money import Money
from merchants.wording import Message, Value
from policy.evaluator import Excess, Item, Verdict
from policy.language import Comparison, Condition, Decision, During, NumberThreshold, Rule, Threshold
from policy.vocabulary import ASKED_BY, PERCENT, REQUESTER, ROLE, WEEKDAY, Fact

_COMPARISONS = {
    Comparison.OVER: phrases.IS_OVER,
    Comparison.AT_LEAST: phrases.IS_AT_LEAST,
    Comparison.UP_TO: phrases.IS_UP_TO,
    Comparison.UNDER: phrases.IS_UNDER,
}


def reason(code: str, decision: Decision, message: Message) -> Reason:
    return {"code": code, "decision": decision.value, "message": message}


def explain(verdict: Verdict, items: Sequence[Item], *, unusual: Sequence[Message] = ()) -> Iterator[Reason]:
    if verdict.tool_off:
        yield reason("tool_off", Decision.DENY, phrases.TOOL_OFF())
        return
    for rule, item in _matches(verdict, items):
        yield _rule(rule, item) if rule else reason("no_rule", Decision.DENY, phrases.NO_RULE())
    if currency := verdict.unlisted_currency:
        yield reason("unlisted_currency", verdict.decision, phrases.UNLISTED_CURRENCY(currency=currency))
    yield from map(_excess, verdict.excesses)
    if verdict.unusual:
        yield from (reason("anomaly", Decision.NEEDS_APPROVAL, message) for message in unusual)


def _matches(verdict: Verdict, items: Sequence[Item]) -> list[tuple[Rule | None, Item]]:
    """Each rule once, however many items it matched."""
    return list({rule and rule.id: (rule, item) for rule, item in zip(verdict.rules, items, strict=True)}.values())


def _rule(rule: Rule, item: Item) -> Reason:
    if rule.then is Decision.ALLOW:
        return reason(rule.id, rule.then, phrases.RULE_ALLOWS(rule=rule.id))
    because = [_condition(condition, item) for condition in rule.when if condition.fact not in {"tool", "effect"}]
    if rule.then is Decision.DENY:
        wording = phrases.RULE_DENIES_BECAUSE if because else phrases.RULE_DENIES
    else:
        wording = phrases.RULE_ASKS_BECAUSE if because else phrases.RULE_ASKS
    return reason(rule.id, rule.then, wording(rule=rule.id, because=because))


def _condition(condition: Condition, item: Item) -> Message:
    value = item.facts[condition.fact]
    if isinstance(condition, During) and isinstance(value, int):
        return phrases.ASKED_AT(time=f"{value // 60:02}:{value % 60:02}")
    if condition.fact == WEEKDAY.name:
        return phrases.ASKED_ON(day=phrases.DAYS[str(value)]())
    if condition.fact in {ROLE.name, ASKED_BY.name}:
        return phrases.ASKED_BY[str(value)]()
    if condition.fact == REQUESTER.name:
        return phrases.ASKED_BY_THEM()
    given = FACTS[condition.fact]
    if isinstance(condition, Threshold) and isinstance(value, Money):
        return _COMPARISONS[condition.comparison](fact=given.wording(), bound=condition.bounds[value.currency])
    if isinstance(condition, NumberThreshold):
        return _COMPARISONS[condition.comparison](fact=given.wording(), bound=_number(given.fact, condition.bound))
    if given.wording_when_false:
        return given.wording() if value else given.wording_when_false()
    if clause := given.wording_by_choice.get(str(value)):
        return clause()
    return phrases.IS(fact=given.wording(), value=value)


def _number(fact: Fact, number: int) -> Value:
    if fact.kind == "duration":
        return next(words(count=number // unit) for unit, words in phrases.LENGTHS.items() if number % unit == 0)
    return f"{number // PERCENT}%" if fact.kind == "share" else number


def _excess(excess: Excess) -> Reason:
    limit = excess.limit
    if excess.fits_at is None:
        return reason(limit.id, limit.then, phrases.LIMIT_TOO_SMALL(limit=limit.id, allowed=excess.allowed))
    message = phrases.LIMIT_FREES(limit=limit.id, allowed=excess.allowed, used=excess.used, at=excess.fits_at)
    return reason(limit.id, limit.then, message)
