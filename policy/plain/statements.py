"""Each rule, limit and setting as a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, npgettext

from merchants.wording import as_written
from policy.language import CalendarWindow, Comparison, Condition, Decision, Limit, OneOf, Policy, Rule, Threshold
from policy.mandates.applying import NOT_OF_A_MANDATE, unnamed_kinds
from policy.plain.conditions import bounds, clauses
from policy.plain.tools import label
from policy.plain.words import all_of, any_of, length, money
from policy.vocabulary import AMOUNT, EFFECTS, LOOKS_LIKE, Vocabulary

Descriptions = Mapping[str, object]  # By tool, for those that have no words of their own.


@dataclass(frozen=True)
class Statement:
    id: str  # A setting's is its key in the YAML, such as `approval.expires_after`.
    text: str
    decision: Decision | None = None
    alone: str = ""  # For a rule or limit that is shown away from its neighbours.


@dataclass(frozen=True, kw_only=True)
class Plain:
    about_rules: str
    rules: tuple[Statement, ...]
    about_limits: str
    limits: tuple[Statement, ...]
    settings: tuple[Statement, ...]


def describe(
    policy: Policy, vocabulary: Vocabulary, descriptions: Descriptions | None = None, *, is_mandate: bool = False
) -> Plain:
    rules = []
    above: list[frozenset[str]] = []
    for rule in policy.rules:
        tools, form = _tools(rule, vocabulary), "{ruling}"
        if above and tools & above[-1]:
            form = _("otherwise, {ruling}")
        elif any(tools & earlier for earlier in above):
            form = _("unless a rule above applies, {ruling}")
        # Without its exceptions, an allowance would read wider than it is.
        has_exceptions = rule.then is Decision.ALLOW and any(tools & earlier for earlier in above)
        apart = _("unless an earlier rule applies, {ruling}") if has_exceptions else "{ruling}"
        text, alone = (_said(rule, vocabulary, descriptions or {}, one) for one in (form, apart))
        rules.append(Statement(rule.id, text, rule.then, alone))
        above.append(tools)
    limits = [(limit, sentence(limit, vocabulary, descriptions)) for limit in policy.limits]
    settings = _settings(policy, descriptions or {})
    about_limits = _("Limits apply after the rules, and can only make the answer stricter.")
    if is_mandate:
        settings = _of_a_mandate(settings, policy, descriptions or {})
        about_limits = _("Limits count only this agent's requests, and can only make the answer stricter.")
    return Plain(
        about_rules=_(
            "The rules are read from the top, and the first that fits a request decides. "
            "A request that fits none is refused."
        ),
        rules=tuple(rules),
        about_limits=about_limits,
        limits=tuple(Statement(limit.id, text, limit.then, text) for limit, text in limits),
        settings=tuple(Statement(*setting) for setting in settings.items()),
    )


def sentence(rule: Rule, vocabulary: Vocabulary, descriptions: Descriptions | None = None) -> str:
    """Of one rule or limit, without regard to the others."""
    return _said(rule, vocabulary, descriptions or {}, "{ruling}")


def _said(rule: Rule, vocabulary: Vocabulary, descriptions: Descriptions, form: str) -> str:
    what, rest = _subject(rule, descriptions)
    tools = _tools(rule, vocabulary)
    possible = frozenset(effect for tool in vocabulary.writes if tool.name in tools for effect in tool.effects)
    conditions = all_of(clauses(rest, effects=possible & (_chosen(rule, "effect") or EFFECTS)))
    ruling = _ruling(rule, what)
    if isinstance(rule, Limit):
        scope = _("This limit applies only if {conditions}.").format(conditions=conditions) if rest else ""
        return f"{capfirst(_limited(rule, ruling))}. {scope}".strip()
    if rest:
        ruling = _("{ruling} if {conditions}").format(ruling=ruling, conditions=conditions)
    return f"{capfirst(form.format(ruling=ruling))}."


def _chosen(rule: Rule, fact: str) -> frozenset[str]:
    return frozenset(str(x) for one in rule.when if isinstance(one, OneOf) and one.fact == fact for x in one.values)


def _tools(rule: Rule, vocabulary: Vocabulary) -> frozenset[str]:
    named, effects = _chosen(rule, "tool") or vocabulary.tools, _chosen(rule, "effect")
    return named & {tool.name for tool in vocabulary.writes if not effects or effects & tool.effects}


def _subject(rule: Rule, descriptions: Descriptions) -> tuple[str, Sequence[Condition]]:
    """What the rule is about, and the conditions that this leaves unsaid."""
    tools, effects = sorted(_chosen(rule, "tool")), _chosen(rule, "effect")
    ways = {"refund": _("any kind of refund"), "payout": _("any kind of payout")}
    names = [label(tool, descriptions) for tool in tools] or [ways[effect] for effect in ways if effect in effects]
    what = any_of(names) or _("any request")
    rest = [condition for condition in rule.when if condition.fact != ("tool" if tools else "effect")]
    amounts = [one for one in rest if isinstance(one, Threshold) and one.fact == AMOUNT.name]
    if not amounts or len(tools) != 1:
        return what, rest
    if [amount.comparison for amount in amounts] == [Comparison.OVER]:
        what = _("{what} over {value}").format(what=what, value=money(amounts[0].bounds))
    else:
        what = _("{what} of {bounds}").format(what=what, bounds=bounds(amounts))
    return what, [condition for condition in rest if condition not in amounts]


def _ruling(rule: Rule, what: str) -> str:
    if rule.then is Decision.ALLOW:
        return _("{what} goes ahead without approval").format(what=what)
    if rule.then is Decision.DENY:
        return _("{what} is refused").format(what=what)
    count = rule.approvers.count
    if rule.approvers.role == "owner":
        approval = ngettext("an owner's approval", "the approval of {count} owners", count)
    else:
        approval = ngettext("a manager's approval", "the approval of {count} managers", count)
    return _("{what} needs {approval}").format(what=what, approval=approval.format(count=count))


def _limited(limit: Limit, ruling: str) -> str:
    if isinstance(limit.window, CalendarWindow):
        period = {
            "day": _("in a calendar day"),
            "week": _("in a week that starts on Monday"),
            "month": _("in a calendar month"),
        }[limit.window.unit]
    else:
        period = _("within {length}").format(length=length(int(limit.window.length.total_seconds())))
    if limit.max:
        form, most = _("{ruling} once the total would pass {most} {period}"), money(limit.max)
    else:
        count = limit.max_count or 0
        form = _("{ruling} beyond {most} {period}")
        most = npgettext("as an object", "{count} request", "{count} requests", count).format(count=count)
    each = {
        "requester": _("{ruling}, counted for each person who asks"),
        "payee": _("{ruling}, counted for each payee"),
        "customer": _("{ruling}, counted for each customer"),
    }
    ruling = form.format(ruling=ruling, most=most, period=period)
    return each[limit.per].format(ruling=ruling) if limit.per else ruling


def _of_a_mandate(settings: dict[str, str], mandate: Policy, descriptions: Descriptions) -> dict[str, str]:
    kept = {name: text for name, text in settings.items() if name not in NOT_OF_A_MANDATE}
    if off := all_of(label(tool, descriptions) for tool in sorted(mandate.tools_off)):
        kept["tools_off"] = _("Switched off for this agent: {tools}.").format(tools=off)
    if kinds := unnamed_kinds(mandate):
        (looks,) = clauses([OneOf(LOOKS_LIKE.name, kinds)], effects=EFFECTS)
        form = _("A purchase that the rules allow still needs approval if {conditions}.")
        kept[LOOKS_LIKE.name] = form.format(conditions=looks)
    return kept


def _settings(policy: Policy, descriptions: Descriptions) -> dict[str, str]:
    off = all_of(label(tool, descriptions) for tool in sorted(policy.tools_off))
    return {
        "currencies": _(
            "The rules are written for {currencies}. In any other currency a payout or a purchase is refused, "
            "and any other request that is not refused needs an owner's approval."
        ).format(currencies=all_of(map(as_written, policy.currencies))),
        "approval.expires_after": _("A request that is still waiting after {length} expires.").format(
            length=length(int(policy.expires_after.total_seconds()))
        ),
        "approval.self_approval": (
            _("When no one else could approve, an owner may approve their own request by giving their password again.")
            if policy.self_approval
            else _("Nobody may approve their own request.")
        ),
        "execution.release": (
            _("Nothing is sent to PayPal until a manager or an owner releases it.")
            if policy.manual_release
            else _("A request is sent to PayPal as soon as it is allowed or approved.")
        ),
        "execution.on_uncertain": (
            _("If PayPal's answer is lost, the request is sent again only when a person says so.")
            if policy.hold_when_uncertain
            else _("If PayPal's answer is lost, the request is sent again in a way that cannot pay twice.")
        ),
        "signals.anomaly": (
            _("A request that is very unusual for the person who asks needs approval.")
            if policy.anomaly_signal
            else _("A request is not compared with the person's usual ones.")
        ),
        "tools_off": _("Switched off for everyone: {tools}.").format(tools=off)
        if off
        else _("No tool is switched off."),
    }
