"""Compares a cart with the instruction that it is meant to fulfil."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from policy.signals.cart.instructions import Wish, read_instruction
from policy.signals.cart.lexicon import lexicon
from policy.signals.cart.quantities import adds_up, amount, asked, is_near
from policy.signals.cart.stems import is_arabic
from policy.signals.cart.terms import Term
from policy.signals.cart.titles import Title, read_title

# Every item is held against every wish, so these bounds keep the time linear.
_MOST_WISHES = 40
_MOST_DETAILS = 12
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class CartItem:
    name: str
    quantity: int


@dataclass(frozen=True)
class Mismatch:
    """`position` is the item's index, from 0. A wrong quantity without one is a thing that the cart lacks."""

    kind: Literal["other_thing", "wrong_quantity", "extra_item", "unclear"]
    position: int | None = None
    asked: int | None = None


def mismatches(instruction: str, items: Sequence[CartItem]) -> list[Mismatch]:
    """Empty when the cart holds what the instruction asks for, and nothing else."""
    read = read_instruction(instruction)
    wishes = [wish for wish in read if wish.head and not wish.is_refused]
    refusals = [wish for wish in read if wish.is_refused]
    is_too_long = len(read) > _MOST_WISHES or any(len(one.details | one.modifiers) > _MOST_DETAILS for one in read)
    if not wishes or not items or is_too_long:
        return [Mismatch("unclear")]
    titles = [read_title(item.name) for item in items]
    answers: dict[int, list[int]] = defaultdict(list)
    strays = []
    for position, title in enumerate(titles):
        answered = [] if any(_is_refused(title, wish) for wish in refusals) else _answered(title, wishes, answers)
        for index in answered:
            answers[index].append(position)
        if not answered:
            strays.append(position)
    lacking = [wish for index, wish in enumerate(wishes) if index not in answers and _is_needed(wish)]
    if not answers and not any(_are_comparable(wish, title) for wish in wishes for title in titles):
        return [Mismatch("unclear")]
    found = [Mismatch("other_thing" if lacking or not answers else "extra_item", position) for position in strays]
    for index, positions in answers.items():
        if not adds_up(wishes[index], [(titles[position], items[position].quantity) for position in positions]):
            found.append(Mismatch("wrong_quantity", positions[0], asked(wishes[index])))
    if not strays:
        found += [Mismatch("wrong_quantity", None, asked(wish)) for wish in lacking]
    return found


def _answered(title: Title, wishes: list[Wish], taken: dict[int, list[int]]) -> list[int]:
    """The wish that each thing in the title answers, or none if one of them answers no wish."""
    chosen = set()
    for found in title.heads:
        fitting = [index for index, wish in enumerate(wishes) if _is_same(wish, found) and _agrees(wish, title)]
        if not fitting:
            return []
        chosen.add(max(fitting, key=lambda index: (_closeness(wishes[index], title), index not in taken)))
    return sorted(chosen)


def _closeness(wish: Wish, title: Title) -> int:
    if wish.head and wish.head.role == "general":
        return -1
    return sum(term.key in title.keys for term in wish.modifiers | wish.details)


def _is_same(wish: Wish, found: Term) -> bool:
    if wish.head is None:
        return False
    if wish.head.role == "general":
        return found.key in lexicon().sections[wish.head.group] or found.key == wish.head.key
    broader = lexicon().broader
    if broader.get(found.key) == wish.head.key or broader.get(wish.head.key) == found.key:
        return True
    # "Beans" is in no list, and is still the head of "coffee beans".
    is_unlisted = "unknown" in (wish.head.role, found.role)
    return wish.head.key == found.key or (is_unlisted and wish.head.word == found.word)


def _agrees(wish: Wish, title: Title) -> bool:
    """False when both say which kind, colour, size or model, and differ. Silence is no disagreement."""
    is_unmentioned = not any(term.key in title.keys for term in wish.modifiers)
    if is_unmentioned and any(_can_differ(one, other) for one in wish.modifiers for other in title.modifiers):
        return False
    for group in {_group(detail) for detail in wish.details - {amount(wish)}}:
        wanted = [detail for detail in wish.details if _group(detail) == group]
        offered = [detail for detail in title.details if _group(detail) == group]
        if offered and not any(_is_alike(one, other) for one in wanted for other in offered):
            return False
    return True


def _group(detail: Term) -> str:
    """Model codes are comparable when they differ only in their digits, like 26A and 58A."""
    return detail.group or _DIGITS.sub("0", detail.key)


def _is_alike(one: Term, other: Term) -> bool:
    return is_near(one.value, other.value) if one.role == "measure" else one.key == other.key


def _is_refused(title: Title, refusal: Wish) -> bool:
    has_details = all(term.key in title.keys for term in refusal.details | refusal.modifiers)
    if refusal.head is None:
        return bool(refusal.details) and has_details
    return has_details and any(_is_same(refusal, found) for found in title.heads)


def _is_needed(wish: Wish) -> bool:
    """Unknown words with no verb or number may be no order at all: "thanks, Sam"."""
    if wish.is_optional or wish.head is None or wish.head.role == "general":
        return False
    return wish.head.role == "thing" or wish.is_ordered or wish.count is not None


def _are_comparable(wish: Wish, title: Title) -> bool:
    return wish.head is not None and any(_can_differ(wish.head, found) for found in title.heads)


def _can_differ(one: Term, other: Term) -> bool:
    """An unknown word cannot be held against a word of the other language."""
    return is_arabic(one.word) == is_arabic(other.word) or "unknown" not in (one.role, other.role)
