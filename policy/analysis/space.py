"""All requests in one currency, cut into cells at every boundary that the policies name.

No policy can tell two values of one cell apart. A box is a set of cells for each fact, packed into one integer: a
field of bits for each fact, with a spare bit above it. So `a & b` is where two boxes meet.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from merchants.money import Money
from policy.language import Comparison, Condition, During, NumberThreshold, OneOf, Policy, Threshold
from policy.vocabulary import AMOUNT, MINUTES_A_DAY, OF_EVERY_REQUEST, PERCENT, Fact, ToolProfile, Value, Vocabulary

Box = int
Range = tuple[int, int]  # Both ends are in it.
OTHER = ""  # Stands for every word that no policy names, and for none.
KIND = "kind"

_BEYOND_ANY_BOUND = 10**15
_EXTENTS = {"amount": (1, _BEYOND_ANY_BOUND), "share": (1, 100 * PERCENT), "time": (0, MINUTES_A_DAY - 1)}


class TooIntricate(Exception):
    """The search has gone on for long enough."""


class Budget:
    """In steps and not seconds, so that the same policies always get the same answer."""

    def __init__(self, steps: int = 3_000_000) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooIntricate


@dataclass(frozen=True)
class Kind:
    tool: ToolProfile
    effect: str

    @property
    def is_batch(self) -> bool:
        """Its items may go to different payees."""
        return self.tool.several_items and self.effect == "payout"

    def gives(self, fact: Fact) -> bool:
        return fact in self.tool.facts or fact in OF_EVERY_REQUEST


class Space:
    """Without a currency, it is of the tools that have no amount."""

    def __init__(self, vocabulary: Vocabulary, policies: Sequence[Policy], currency: str, budget: Budget) -> None:
        self.currency, self.budget = currency, budget
        tools = [tool for tool in vocabulary.writes if (AMOUNT in tool.facts) == bool(currency)]
        self.kinds = [Kind(tool, effect) for tool in tools for effect in sorted(tool.effects)]
        self.facts = {fact.name: fact for fact in vocabulary.facts if fact.name not in {"tool", "effect"}}
        self.words: dict[str, list[Value]] = {}
        self.ranges: dict[str, list[Range]] = {}
        self._cut_into_cells(policies)

        self._fields: dict[str, tuple[int, Box]] = {}
        sizes = {KIND: len(self.kinds)} | {name: len(cells) for name, cells in (self.words | self.ranges).items()}
        self.everything = self._spare_bits = shift = 0
        for name, size in sizes.items():
            self._fields[name] = shift, ((1 << size) - 1) << shift
            self.everything |= self._fields[name][1]
            self._spare_bits |= 1 << (shift + size)
            shift += size + 1

    def _cut_into_cells(self, policies: Sequence[Policy]) -> None:
        named: dict[str, set[str]] = defaultdict(set)
        cuts: dict[str, set[int]] = defaultdict(set)
        for policy in policies:
            for condition in (one for rule in (*policy.rules, *policy.limits) for one in rule.when):
                if isinstance(condition, OneOf):
                    named[condition.fact].update(map(str, condition.values))
                else:
                    cuts[condition.fact].update(self._cuts(condition))
            sums = (limit.max for limit in policy.limits if limit.max and self.currency in limit.max)
            cuts[AMOUNT.name].update(most[self.currency].minor + 1 for most in sums)
        for name, fact in self.facts.items():
            if fact.kind == "flag":
                self.words[name] = [False, True]
            elif fact.kind == "choice":
                rest = [OTHER] if fact.may_be_none or not fact.choices else []
                self.words[name] = [*rest, *sorted(fact.choices or named[name] - {OTHER})]
            else:
                least, most = _EXTENTS.get(fact.kind, (0, _BEYOND_ANY_BOUND))
                edges = [least, *sorted(cut for cut in cuts[name] if least < cut <= most), most + 1]
                self.ranges[name] = [(start, end - 1) for start, end in pairwise(edges)]

    def _cuts(self, condition: Threshold | NumberThreshold | During) -> list[int]:
        if isinstance(condition, During):
            return [minute for span in condition.spans for minute in span]
        if isinstance(condition, NumberThreshold):
            return [condition.comparison.cut(condition.bound)]
        bound = condition.bounds.get(self.currency)
        return [condition.comparison.cut(bound.minor)] if bound else []

    def box(self, when: Iterable[Condition]) -> Box:
        box = self.everything
        for condition in when:
            name = condition.fact
            if name not in self.facts:
                box &= self.of_kinds(condition.holds({"tool": k.tool.name, "effect": k.effect}) for k in self.kinds)
                continue
            values = self.words.get(name) or [self.value(name, start) for start, _ in self.ranges[name]]
            self.budget.spend(len(values) * (len(condition.spans) if isinstance(condition, During) else 1))
            box &= self._where(name, (condition.holds({name: value}) for value in values))
            box &= self.of_kinds(kind.gives(self.facts[name]) for kind in self.kinds)
        return box

    def over(self, amount: Money) -> Box:
        return self.box([Threshold(AMOUNT.name, Comparison.OVER, {amount.currency: amount})])

    def value(self, name: str, number: int) -> Value:
        return Money(number, self.currency) if self.facts[name].kind == "amount" else number

    def of_kinds(self, wanted: Iterable[bool]) -> Box:
        return self._where(KIND, wanted)

    def of_kind(self, kind: Kind) -> Box:
        return self.of_kinds(one is kind for one in self.kinds)

    def only(self, box: Box, names: Collection[str]) -> Box:
        """Without what the box says of any other fact."""
        return box | sum(self._fields[name][1] for name in self.facts if name not in names)

    def of_word(self, name: str, word: Value) -> Box:
        return self._where(name, (one == word for one in self.words[name]))

    def _where(self, name: str, wanted: Iterable[bool]) -> Box:
        shift, field = self._fields[name]
        return self.everything & ~field | sum(1 << cell for cell, is_in in enumerate(wanted) if is_in) << shift

    def cells(self, box: Box, name: str) -> list[int]:
        shift, field = self._fields[name]
        return [cell for cell, bit in enumerate(reversed(f"{(box & field) >> shift:b}")) if bit == "1"]

    def kinds_in(self, box: Box) -> list[Kind]:
        return [self.kinds[cell] for cell in self.cells(box, KIND)]

    def words_in(self, box: Box, name: str) -> list[Value]:
        return [self.words[name][cell] for cell in self.cells(box, name)]

    def ranges_in(self, box: Box, name: str) -> list[Range]:
        merged: list[Range] = []
        for start, end in (self.ranges[name][cell] for cell in self.cells(box, name)):
            merged.append((merged.pop()[0] if merged and merged[-1][1] + 1 == start else start, end))
        return merged

    def narrows(self, box: Box, name: str) -> bool:
        return bool(self._fields[name][1] & ~box)

    def is_inhabited(self, box: Box) -> bool:
        # Adding a full field to one that has any cell carries into its spare bit.
        return (box + self.everything) & self._spare_bits == self._spare_bits

    def outside(self, box: Box, others: Sequence[Box]) -> Iterator[Box]:
        """Boxes that together are all of `box` that is in none of the others."""
        pending = [(box, others)] if self.is_inhabited(box) else []
        while pending:
            box, others = pending.pop()
            self.budget.spend(2 * len(others) + 20)
            others = [other for other in others if self.is_inhabited(box & other)]
            if not others:
                yield box
                continue
            # The one that leaves the fewest pieces, which is none where it holds the whole box.
            fields = [(((box & ~other) + self.everything) & self._spare_bits).bit_count() for other in others]
            closest = others[fields.index(min(fields))]
            for _, field in reversed(self._fields.values()):
                if box & field & ~closest:
                    pending.append((box & ~(field & closest), others))
                    box &= closest | ~field

    def sorted_by(self, box: Box, others: Sequence[Box]) -> list[tuple[Box, frozenset[int]]]:
        """The pieces of `box`, each with the positions of the others that hold it."""
        pieces = [(box, frozenset[int]())] if self.is_inhabited(box) else []
        for position, other in enumerate(others):
            if not self.is_inhabited(box & other):
                continue
            inside = [(piece & other, held | {position}) for piece, held in pieces if self.is_inhabited(piece & other)]
            pieces = [(rest, held) for piece, held in pieces for rest in self.outside(piece, [other])] + inside
        return pieces
