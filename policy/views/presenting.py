"""Policies, tools and changes, as the templates show them."""

from dataclasses import dataclass
from difflib import unified_diff
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.catalogue import TOOLS, VOCABULARY
from approvals.categories import listed_categories
from merchants.text import isolate
from policy import plain
from policy.analysis import Change, Direction, VerdictChange, is_looser, unreachable_rules, wording
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.evaluator import Verdict
from policy.language import Decision, OneOf, Policy
from policy.models import PolicyVersion
from policy.services import changes_from
from policy.vocabulary import CATEGORY

DESCRIPTIONS = {name: tool.description for name, tool in TOOLS.items()}


@dataclass(frozen=True)
class Look:
    label: StrOrPromise
    tone: str


LOOKS = {
    Decision.ALLOW: Look(capfirst(_("allowed")), "good"),
    Decision.NEEDS_APPROVAL: Look(capfirst(_("needs approval")), "wait"),
    Decision.DENY: Look(capfirst(_("denied")), "bad"),
}


def number(text: str) -> int:
    """Of a version or a sentence. None of them has 0."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def tool_name(tool: str) -> str:
    return str(capfirst(plain.label(tool, DESCRIPTIONS)))


def statements(policy: Policy) -> dict[str, dict[str, Any]]:
    return apart(in_words(policy))


def apart(words: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The rules and limits by id, each worded to be read without its neighbours."""
    return {one["id"]: one | {"text": one["alone"]} for one in (*words["rules"], *words["limits"])}


def in_words(policy: Policy, *, is_mandate: bool = False, with_warnings: bool = False) -> dict[str, Any]:
    words = plain.describe(policy, VOCABULARY, DESCRIPTIONS, is_mandate=is_mandate)
    warnings = _warnings(policy) if with_warnings else {}
    rules, limits = (
        [
            {
                "id": one.id,
                "text": one.text,
                "alone": one.alone,
                "look": LOOKS[one.decision],
                "warnings": warnings.get(one.id, []),
            }
            for one in section
            if one.decision
        ]
        for section in (words.rules, words.limits)
    )
    return {"plain": words, "rules": rules, "limits": limits}


def _warnings(policy: Policy) -> dict[str, list[str]]:
    """By id. A category that nothing has is told once, at the last rule that names it."""
    found = {finding.rule.id: [wording.warning(finding)] for finding in unreachable_rules(policy, VOCABULARY)}
    named = {
        str(category): rule.id
        for rule in (*policy.limits, *policy.rules)
        for condition in rule.when
        if isinstance(condition, OneOf) and condition.fact == CATEGORY.name
        for category in condition.values
    }
    form = _("No listed payee or wallet has the category “{category}”, so nothing matches it yet.")
    for category in sorted(named.keys() - listed_categories()) if named else []:
        found.setdefault(named[category], []).append(form.format(category=isolate(category)))
    return found


def comparison(active: PolicyVersion, policy: Policy) -> dict[str, Any]:
    changes = changes_from(active, policy, vocabulary=VOCABULARY)
    groups = [
        {
            "heading": wording.heading(direction),
            "tone": "wait" if direction in {Direction.LOOSER, Direction.MAY_BE_LOOSER} else "busy",
            "changes": found,
        }
        for direction in Direction
        if (found := [_change(change) for change in changes if change.direction is direction])
    ]
    return {"groups": groups, "is_looser": is_looser(changes)}


def numbered(source: str, remarks: list[tuple[int, str, str]] | None = None) -> list[dict[str, Any]]:
    """Each line, with the remarks on it. A remark is a line's number, a tone and a message."""
    lines: list[dict[str, Any]] = [
        {"text": line, "is_comment": line.lstrip().startswith("#"), "remarks": []}
        for line in source.rstrip().split("\n")
    ]
    for line_number, tone, message in remarks or []:
        lines[min(line_number, len(lines)) - 1]["remarks"].append({"tone": tone, "message": message})
    return lines


def difference(old: str, new: str) -> list[tuple[str, str]]:
    """Lines, each with `+`, `-`, a space, or `@` for a gap."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), n=2, lineterm=""))[3:]
    return [(line[0], "…" if line[0] == "@" else line) for line in lines]


def reworded(old: str, new: str) -> list[dict[str, Any]]:
    """The rules and limits that `new` adds or changes."""
    try:
        before, after = (compile_policy(source, VOCABULARY) for source in (old, new))
    except InvalidPolicy:
        return []
    words, kept = statements(after), (*before.rules, *before.limits)
    return [words[rule.id] for rule in (*after.rules, *after.limits) if rule not in kept]


def _change(change: Change) -> dict[str, Any]:
    if not isinstance(change, VerdictChange):
        return {"text": wording.sentence(change, DESCRIPTIONS)}
    return {"text": wording.example(change.example), "before": _side(change.before), "after": _side(change.after)}


def _side(verdict: Verdict) -> dict[str, Any]:
    said, causes = wording.verdict_in_parts(verdict)
    return {"text": capfirst(said), "causes": causes, "tone": LOOKS[verdict.decision].tone}
