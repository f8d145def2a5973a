"""Findings as sentences in the reader's language. Facts keep the names that they have in the YAML."""

from datetime import timedelta

from django.utils.translation import gettext as _

from merchants.money import Money
from policy.analysis.findings import Change, Direction, Example, SettingChange, Undecided, Unlisted, Unreachable
from policy.analysis.requests import SOMEONE
from policy.evaluator import Verdict
from policy.language import Decision
from policy.vocabulary import AMOUNT, HOURS, PAYMENT_AGE, PERCENT, REFUNDED_SHARE, Value

_MOST_NAMES = 5


def warning(finding: Unreachable) -> str:
    if not finding.shadowed_by:
        return _("The rule {rule} can never match: no request meets all its conditions.").format(rule=finding.rule.id)
    names = [rule.id for rule in finding.shadowed_by]
    return _("The rule {rule} can never match, because of the rules above it: {above}.").format(
        rule=finding.rule.id, above=", ".join(names[:_MOST_NAMES] + ["…"] * (len(names) > _MOST_NAMES))
    )


def heading(direction: Direction) -> str:
    return {
        Direction.LOOSER: _("Looser"),
        Direction.MAY_BE_LOOSER: _("May be looser"),
        Direction.TIGHTER: _("Tighter"),
        Direction.MAY_BE_TIGHTER: _("May be tighter"),
    }[direction]


def sentence(change: Change) -> str:
    if isinstance(change, SettingChange):
        return _setting(change)
    if isinstance(change, Unlisted):
        return _("There may be more changes like these than are listed.")
    if isinstance(change, Undecided):
        if change.about is None:
            return _("These policies are too intricate to compare in full.")
        return _("It could not be worked out what becomes of {rule} together with the limits.").format(
            rule=change.about.id
        )
    return _("{example} Before: {before}. After: {after}.").format(
        example=example(change.example), before=verdict(change.before), after=verdict(change.after)
    )


def example(request: Example) -> str:
    facts = request.items[0].facts
    shown = [name for name in dict.fromkeys((AMOUNT.name, *request.telling)) if name in facts]
    details = [f"{name}: {_value(name, facts[name])}" for name in shown]
    if len(request.items) > 1:
        details.append(_("payees: {count}").format(count=len(request.items)))
    asked = f"{facts['tool']} ({', '.join(details)})" if details else str(facts["tool"])
    if not request.earlier:
        return f"{asked}."
    spent: dict[str, int] = {}
    for earlier in request.earlier:
        for amount in (item.amount for item in earlier.items if item.amount):
            spent[amount.currency] = spent.get(amount.currency, 0) + earlier.times * amount.minor
    return _("{request}, after earlier requests (number: {count}, sum: {sum}).").format(
        request=asked,
        count=sum(earlier.times for earlier in request.earlier),
        sum=" + ".join(str(Money(minor, currency)) for currency, minor in spent.items()) or 0,
    )


def verdict(given: Verdict) -> str:
    if given.tool_off:
        return _("the tool is off")
    rules = [*given.rules, *(excess.limit for excess in given.excesses)]
    causes = [rule.id for rule in rules if rule and rule.then is given.decision]
    if None in given.rules:
        causes.append(_("no rule matches"))
    elif given.unlisted_currency and (given.decision is not Decision.DENY or not causes):
        causes.append(_("{currency} is not listed").format(currency=given.unlisted_currency))
    if given.decision is not Decision.NEEDS_APPROVAL:
        outcome = _("allowed") if given.decision is Decision.ALLOW else _("denied")
    elif given.approvers.role == "owner":
        outcome = _("needs approval by an owner") if given.approvers.count == 1 else _("needs {count} owners")
    else:
        outcome = _("needs approval") if given.approvers.count == 1 else _("needs {count} approvers")
    return f"{outcome.format(count=given.approvers.count)} ({', '.join(dict.fromkeys(causes))})"


def _setting(change: SettingChange) -> str:
    if isinstance(change.before, timedelta) and isinstance(change.after, timedelta):
        before, after = (_length(int(length.total_seconds())) for length in (change.before, change.after))
        return _("A request may wait for {after}, instead of {before}.").format(before=before, after=after)
    when_on, when_off = {
        "approval.self_approval": (
            _("An owner may approve their own request when no one else could."),
            _("An owner may no longer approve their own request."),
        ),
        "execution.release": (
            _("Nothing is sent until a person releases it."),
            _("Requests are sent without waiting to be released."),
        ),
        "execution.on_uncertain": (
            _("A request with an unknown outcome is sent again only when a person says so."),
            _("A request with an unknown outcome is safely sent again without a person."),
        ),
        "signals.anomaly": (_("Unusual requests need approval."), _("Unusual requests no longer need approval.")),
        "tools_off": (_("The tool {tool} is switched off."), _("The tool {tool} is switched on.")),
    }[change.setting]
    return (when_on if change.after else when_off).format(tool=change.tool)


def _value(name: str, value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, int):
        return _("any other") if value in {"", SOMEONE} else str(value)
    forms = {
        HOURS.name: f"{value // 60:02}:{value % 60:02}",
        REFUNDED_SHARE.name: f"{value / PERCENT:g}%",
        PAYMENT_AGE.name: _length(value),
    }
    return forms.get(name, str(value))


def _length(seconds: int) -> str:
    parts = {"d": seconds // 86_400, "h": seconds // 3600 % 24, "m": seconds // 60 % 60, "s": seconds % 60}
    return " ".join(f"{count}{unit}" for unit, count in parts.items() if count) or "0m"
