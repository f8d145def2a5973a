"""Findings as sentences in the reader's language. Only rules and limits go by their ids."""

from collections.abc import Mapping
from datetime import timedelta

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, npgettext

from merchants.money import Money
from merchants.wording import as_written
from policy import vocabulary as v
from policy.analysis.findings import Change, Direction, Example, SettingChange, Undecided, Unlisted, Unreachable
from policy.analysis.requests import SOMEONE
from policy.evaluator import Verdict
from policy.language import Decision, OneOf
from policy.plain import label
from policy.plain.conditions import clauses
from policy.plain.words import all_of, length

_MOST_NAMES = 5
_OF_A_PAYEE = [fact.name for fact in (v.PAYEE_LISTED, v.HAS_INVOICE_REF, v.CATEGORY, v.MERCHANT_CATEGORY_CODE)]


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


def sentence(change: Change, descriptions: Mapping[str, object] | None = None) -> str:
    if isinstance(change, SettingChange):
        return _setting(change, descriptions or {})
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
    asked, amount = label(str(facts["tool"]), {}), facts.get(v.AMOUNT.name)
    if isinstance(amount, Money):
        asked = _("{what} of {bounds}").format(what=asked, bounds=as_written(amount.display()))
    mixed = [name for name in _OF_A_PAYEE if len({item.facts.get(name) for item in request.items}) > 1]
    telling = (name for name in request.telling if name in facts and name not in mixed)
    # A running total that is just the amount says nothing more.
    details = [_detail(name, facts[name]) for name in telling if facts[name] != amount]
    if (count := len(request.items)) > 1:
        details.append(ngettext("it goes to {count} payee", "it goes to {count} payees", count).format(count=count))
    details += _shares(request, mixed) if mixed else []
    if details:
        asked = _("{request}, when {conditions}").format(request=asked, conditions=all_of(details))
    if not request.earlier:
        return f"{capfirst(asked)}."
    spent: dict[str, int] = {}
    for earlier in request.earlier:
        for part in (item.amount for item in earlier.items if item.amount):
            spent[part.currency] = spent.get(part.currency, 0) + earlier.times * part.minor
    count = sum(earlier.times for earlier in request.earlier)
    before = ngettext("{count} earlier request", "{count} earlier requests", count).format(count=count)
    if spent:
        total = all_of(as_written(Money(minor, currency).display()) for currency, minor in spent.items())
        before = _("{requests} for {total} in all").format(requests=before, total=total)
    return _("{request}, after {earlier}.").format(request=capfirst(asked), earlier=before)


def outcome(decision: Decision, *, count: int, role: str) -> str:
    if decision is not Decision.NEEDS_APPROVAL:
        return _("allowed") if decision is Decision.ALLOW else _("denied")
    if role == "owner":
        return ngettext("needs approval by an owner", "needs {count} owners", count).format(count=count)
    return npgettext("outcome", "needs approval", "needs {count} approvers", count).format(count=count)


def verdict(given: Verdict) -> str:
    said, causes = verdict_in_parts(given)
    return f"{said} ({', '.join(causes)})" if causes else said


def verdict_in_parts(given: Verdict) -> tuple[str, list[str]]:
    """The outcome, and what gave it."""
    if given.tool_off:
        return _("the tool is off"), []
    rules = [*given.rules, *(excess.limit for excess in given.excesses)]
    causes = [rule.id for rule in rules if rule and rule.then is given.decision]
    if None in given.rules:
        causes.append(_("no rule matches"))
    elif given.unlisted_currency and (given.decision is not Decision.DENY or not causes):
        causes.append(_("{currency} is not listed").format(currency=given.unlisted_currency))
    said = outcome(given.decision, count=given.approvers.count, role=given.approvers.role)
    return said, list(dict.fromkeys(causes))


def _setting(change: SettingChange, descriptions: Mapping[str, object]) -> str:
    if isinstance(change.before, timedelta) and isinstance(change.after, timedelta):
        before, after = (length(int(wait.total_seconds())) for wait in (change.before, change.after))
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
        "tools_off": (_("Switched off: {tool}."), _("Switched on: {tool}.")),
    }[change.setting]
    return (when_on if change.after else when_off).format(tool=label(change.tool, descriptions))


def _shares(batch: Example, mixed: list[str]) -> list[str]:
    """How much goes to each kind of payee."""
    shares: dict[str, Money] = {}
    for item in batch.items:
        kind = all_of(_detail(name, item.facts[name]) for name in mixed)
        if item.amount:
            shares[kind] = shares[kind] + item.amount if kind in shares else item.amount
    form = _("for {amount} of it {conditions}")
    return [form.format(amount=as_written(amount.display()), conditions=kind) for kind, amount in shares.items()]


def _detail(name: str, value: v.Value) -> str:
    if isinstance(value, Money):
        return _("it makes a running total of {amount}").format(amount=as_written(value.display()))
    if value in {"", SOMEONE}:
        others = {
            v.REQUESTER.name: _("it is asked for by someone whom no rule names"),
            v.LOOKS_LIKE.name: _("no item looks like a risky kind"),
            v.CATEGORY.name: _("no rule names the payee's category"),
            v.MERCHANT_CATEGORY_CODE.name: _("no rule names the payee's merchant category code"),
        }
        if name in others:
            return others[name]
    if isinstance(value, bool | str):
        return clauses([OneOf(name, frozenset([value]))], effects=v.EFFECTS)[0]
    if name == v.HOURS.name:
        return _("it is asked for at {time}").format(time=as_written(v.clock_text(value)))
    if name == v.REFUNDED_SHARE.name:
        share = as_written(f"{value / v.PERCENT:g}%")
        return _("it brings the refunded share of the payment to {bounds}").format(bounds=share)
    if name == v.PAYMENT_AGE.name:
        return _("the payment's age is {bounds}").format(bounds=_age(value))
    return _("the number of the customer's other refunds is {bounds}").format(bounds=value)


def _age(seconds: int) -> str:
    """An example stands on a boundary, or a second to one side of it."""
    if seconds % 60 == 0:
        return length(seconds)
    form = _("just over {length}") if seconds % 60 < 30 else _("just under {length}")
    return form.format(length=length(round(seconds / 60) * 60))
