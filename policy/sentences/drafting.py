"""Turns clauses, whoever read them, into edits of the policy's source."""

from collections.abc import Sequence
from dataclasses import dataclass

from policy.compiler import compile_policy
from policy.editing import SECTIONS, Editor
from policy.entries import entry_of
from policy.language import Limit, Policy, Rule
from policy.sentences.clauses import MAX_CHARACTERS, NotUnderstood, Reading, Span, Unread, Why
from policy.sentences.mandating import MandateMerger, MandateWishes, only_forbids
from policy.sentences.merging import Merger, implied_by, strictness
from policy.sentences.regions import Regions, amounts, qualifiers
from policy.sentences.splitting import qualifies_the_last
from policy.sentences.tokens import tokens
from policy.sentences.wishes import Wish, Wishes
from policy.vocabulary import Vocabulary


@dataclass(frozen=True, kw_only=True)
class Understood:
    span: Span
    ids: tuple[str, ...]  # The rules and limits that it became.
    exceptions: tuple[str, ...]  # Those that can still be stricter with some of its requests.


@dataclass(frozen=True, kw_only=True)
class Change:
    id: str
    before: Rule | None  # None for one that was added.
    after: Rule | None  # None for one that was removed.


@dataclass(frozen=True, kw_only=True)
class Draft:
    source: str
    understood: tuple[Understood, ...]
    not_understood: tuple[Unread, ...]
    changes: tuple[Change, ...]


def draft(reading: Reading, *, source: str, vocabulary: Vocabulary) -> Draft:
    """Raises InvalidPolicy if `source` is not valid, or would grow too long."""
    policy, regions = compile_policy(source, vocabulary), Regions(vocabulary)
    wishes, unread = _wishes(reading, policy, regions)
    merger = (MandateMerger if reading.dialect.is_mandate else Merger)(policy, regions)
    ids = _merge(wishes, merger)
    before = {entry.id: entry_of(entry) for entry in (*policy.rules, *policy.limits)}
    after = {entry.id: entry_of(entry) for entry in (*merger.rules, *merger.limits)}
    old, new = ({one.id: one for one in (*side.rules, *side.limits)} for side in (policy, merger))

    editor = Editor(source)
    written = {name: editor.entry(name) for name in before}
    for name in before:
        editor.remove(name)
    for section in SECTIONS:
        for name in (entry.id for entry in getattr(merger, section)):
            editor.add(section, written[name] if before.get(name) == after[name] else after[name])

    understood = []
    for span, wish in wishes.items():
        # A later clause may have swallowed this one's rule, and then speaks for it.
        became = [name for name in ids[span] if name in new] or [
            other.id for rule in wish.rules for other in merger.rules if regions.covers(other.when, rule.when)
        ]
        stricter = [name for rule in wish.rules for name in merger.exceptions(rule) if name not in became]
        understood.append(Understood(span=span, ids=_once(became), exceptions=_once(stricter)))
    changed = (name for name in before | after if before.get(name) != after.get(name))
    return Draft(
        source=editor.source(),
        understood=tuple(understood),
        not_understood=tuple(unread),
        changes=tuple(Change(id=name, before=old.get(name), after=new.get(name)) for name in changed),
    )


def _wishes(reading: Reading, policy: Policy, regions: Regions) -> tuple[dict[Span, Wish], list[Unread]]:
    found = tokens(reading.sentence[:MAX_CHARACTERS], reading.dialect)
    named = {name for token in found if (name := token.value if token.kind == "C" else token.currency)}
    maker = Wishes(policy.currencies, regions, named_currencies=named)
    if reading.dialect.is_mandate:
        maker = MandateWishes(reading, policy, regions, named_currencies=named)
    wishes: dict[Span, Wish] = {}
    unread, previous = [], None
    for part in reading.parts:
        try:
            if isinstance(part, Unread):
                raise NotUnderstood(part.why)
            previous = wishes[part.span] = maker.of(part.clause, previous)
        except NotUnderstood as error:
            if previous and qualifies_the_last(found, start=part.span.start, end=part.span.end):
                unread.append(Unread(wishes.popitem()[0], Why.QUALIFIED))
            previous = None  # What goes on from an unread clause cannot be read either.
            unread.append(Unread(part.span, error.why))
    if unread and reading.dialect.is_mandate:
        # The unread part may be the guard on what the rest allows, and no person sees an agent's allowed request.
        kept = {span: wish for span, wish in wishes.items() if only_forbids(wish)}
        return kept, [*unread, *(Unread(span, Why.WITHHELD) for span in wishes if span not in kept)]
    return wishes, unread


def _merge(wishes: dict[Span, Wish], merger: Merger) -> dict[Span, list[str]]:
    """From the general to the particular, so that a particular clause is an exception to a general one."""
    ids: dict[Span, list[str]] = {span: [] for span in wishes}
    said = [(span, rule, False) for span, wish in wishes.items() for rule in wish.rules]
    implied = [(span, more, True) for span, rule, _implied in said if (more := implied_by(rule))]
    for span, rule, is_implied in sorted(said + implied, key=lambda step: _order(step[1], implied=step[2])):
        made = merger.add_limit(rule) if isinstance(rule, Limit) else merger.add_rule(rule, implied=is_implied)
        outright = is_implied and any(
            strictness(other) >= strictness(rule) and merger.regions.covers(other.when, rule.when)
            for _span, other, _implied in said
            if not isinstance(other, Limit)
        )
        if not outright:
            ids[span] += made
            kept = {entry.id for entry in (*merger.rules, *merger.limits) if strictness(entry) == strictness(rule)}
            merger.settled.update(kept.intersection(made))
    return ids


def _order(rule: Rule, *, implied: bool) -> tuple[object, ...]:
    if isinstance(rule, Limit):
        return (True,)
    return False, bool(qualifiers(rule.when)), bool(amounts(rule.when)), not implied, strictness(rule)


def _once(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
