"""Reads an instruction: the things it asks for, how many, and what it rules out."""

from dataclasses import dataclass, field
from fractions import Fraction

from policy.signals.cart.nouns import PIECE, Count, ends_the_name, head, neighbours, with_packs_marked
from policy.signals.cart.stems import is_arabic
from policy.signals.cart.terms import Term, terms


@dataclass(frozen=True)
class Wish:
    head: Term | None
    modifiers: frozenset[Term]
    details: frozenset[Term]
    count: Count | None
    per_pack: Fraction | None
    is_refused: bool
    is_optional: bool
    is_ordered: bool


@dataclass
class _Clause:
    name: list[Term] = field(default_factory=list)
    is_refused: bool = False
    is_optional: bool = False
    is_ordered: bool = False  # It follows a verb such as "buy", or an "and"
    is_remark: bool = False  # "The printer is broken"
    is_closed: bool = False  # Past "for" or "with"


def read_instruction(text: str) -> list[Wish]:
    clauses = _clauses(with_packs_marked(terms(text)))
    asking = [clause for clause in clauses if not clause.is_remark]
    if not any(head(clause.name) for clause in asking if not clause.is_refused):
        asking = clauses
    merged: list[_Clause] = []
    for clause in asking:
        # "We are out of toner, order two" and "toner, black" go on about the same thing.
        if merged and not head(clause.name) and clause.is_refused == merged[-1].is_refused:
            merged[-1].name += [Term("pause", ","), *clause.name]
        elif clause.name:
            merged.append(clause)
    return [_wish(clause) for clause in merged]


def _clauses(row: list[Term]) -> list[_Clause]:
    clauses = [_Clause()]
    for before, term, after in neighbours(row):
        clause = clauses[-1]
        if term.role == "pause":
            clauses.append(_Clause())
        elif term.role in ("and", "or"):
            # "For the printer and the copier" is still about what it is for.
            if not (clause.is_closed and after.role == "the"):
                clause.is_optional |= term.role == "or"
                is_refused = clause.is_refused and after.role not in ("ask", "number")
                clauses.append(_Clause(is_refused=is_refused, is_optional=term.role == "or", is_ordered=True))
        elif term.role == "not":
            clauses.append(_Clause(is_refused=True))
        elif term.role == "ask" and before.role != "the":
            # What stands before the verb is who needs it: "the printer needs toner".
            clause.is_remark = True
            clauses.append(_Clause(is_refused=clause.is_refused and not clause.name, is_ordered=True))
        elif term.role == "state":
            clause.is_remark |= not clause.is_closed
            clause.is_closed |= bool(clause.name)
        elif ends_the_name(before, term):
            clause.is_closed = True
        elif (before.role, term.role) == ("times", "number"):
            # It counts the thing even in "toner for the printer x2".
            clause.name += [before, term] if clause.is_closed else [term]
        elif term.group == "animal" or not (clause.is_closed or term.role in ("filler", "the")):
            # "Food for cats" is cat food.
            clause.name.append(term)
    return clauses


def _wish(clause: _Clause) -> Wish:
    found = head(clause.name)
    count, per_pack = _count(clause.name)
    return Wish(
        head=found,
        modifiers=frozenset(term for term in clause.name if term.is_noun and term is not found),
        details=frozenset(term for term in clause.name if term.role in ("variant", "code", "measure")),
        count=count,
        per_pack=per_pack,
        is_refused=clause.is_refused,
        is_optional=clause.is_optional,
        is_ordered=clause.is_ordered,
    )


def _count(name: list[Term]) -> tuple[Count | None, Fraction | None]:
    """How many, and in "2 packs of 100" how many in each."""
    numbers: list[Fraction] = []
    unit, has_article = PIECE, False
    for before, term, after in neighbours(name):
        has_article |= term.role == "one"
        # A number after a brand, or between an English noun and its head, names a model: "Canon 545 ink".
        is_model = before.role == "brand" or (before.is_noun and after.is_noun and not is_arabic(before.word))
        if term.role == "number" and not is_model:
            numbers.append(term.value)
        elif term.is_dual and not numbers and term.role in ("thing", "pack"):
            numbers.append(Fraction(2))
        if term.role == "pack" and unit == PIECE:
            unit = term.key
            if not numbers and after.role == "of" and has_article:
                numbers.append(Fraction(1))
    if not numbers:
        return (Count(Fraction(1), unit) if has_article else None), None
    has_packs = unit != PIECE and len(numbers) > 1 and numbers[1] != numbers[0]
    return Count(numbers[0], unit), numbers[1] if has_packs else None
