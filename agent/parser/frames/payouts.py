"""Pairs each amount of a payout with its payee. Where the pairs are not certain, it leaves a question."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from agent.parser.batches import Line
from agent.parser.drafts import Draft
from agent.parser.frames.arguments import check_text, is_a_plain_name
from agent.parser.frames.pieces import Kind, Piece
from agent.parser.frames.words import AND, COMMA, DASH
from agent.parser.tokens import GLUE, LINKS, Amount, Role, any_has
from merchants.text import fold

_TIMES = (Role.CALENDAR, Role.DAY, Role.MONTH, Role.PERIOD)


@dataclass
class _Term:
    """An amount or a payee, with what was said next to it."""

    piece: Piece
    gap: int  # from the term before
    is_a_choice: bool
    extras: list[Piece] = field(default_factory=list)

    @property
    def is_amount(self) -> bool:
        return self.piece.kind is Kind.TERM


def place(draft: Draft, pieces: Sequence[Piece]) -> list[Piece]:
    """Returns the pieces that found no place."""
    terms, heading, left = _terms(pieces)
    draft.has_unread_words |= any(_cuts_a_name_short(*pair) for pair in pairwise(pieces))
    draft.has_unread_words |= bool(terms) and _may_be_the_subject(terms[0].piece)
    groups = _pairs(draft, terms) or _groups(terms)
    lines = [line for group in groups for line in _line(draft, group).spread()] or [Line()]
    for piece in heading:
        _describe(draft, lines, piece)
    last = [piece for term in terms[-1:] for piece in term.extras if piece.kind is Kind.PURPOSE]
    if last and _is_a_time(last[0]) and sum("purpose" in line.values for line in lines) == 1:
        _describe(draft, lines, last[0])  # "... and $30 to B for last week"
    draft.batch.lines = lines
    payments = [(fold(" ".join(line.payees)), *line.values.values()) for line in lines]
    draft.has_unread_words |= len(set(payments)) < len(payments)
    return left


def _cuts_a_name_short(name: Piece, after: Piece) -> bool:
    is_stray = after.kind is Kind.LOOSE and not after.gap and after.word.has(Role.PARTY, Role.NOUN, Role.FILLER)
    return name.kind is Kind.NAME and is_stray and not after.word.has(*LINKS, Role.POSSESSIVE, Role.CUE)


def _may_be_the_subject(first: Piece) -> bool:
    """In Arabic, a name straight after the verb may be who paid: "أرسل أحمد ١٨ دولار"."""
    follows_the_verb = bool(first.lead.text) and not (first.gap or first.lead.has(Role.TO))
    return first.kind is Kind.NAME and follows_the_verb and not first.word.text.islower()


def _terms(pieces: Sequence[Piece]) -> tuple[list[_Term], list[Piece], list[Piece]]:
    terms: list[_Term] = []
    waiting: list[Piece] = []
    heading: list[Piece] = []
    left = []
    gap, is_a_choice = 0, False
    for piece in pieces:
        if piece.kind is Kind.LOOSE:
            is_a_choice |= piece.word.has(Role.OR, Role.CORRECTION, Role.NEGATION, Role.NO)
            continue
        if waiting and piece.gap and (not terms or piece.gap >= COMMA):
            (terms[-1].extras if terms else heading).extend(waiting)
            waiting = []
        gap = max(gap, piece.gap)
        if piece.kind in {Kind.VALUE, Kind.PURPOSE} or piece.word.has(Role.EACH):
            (terms[-1].extras if terms and gap < COMMA else waiting).append(piece)
        elif piece.word.roles.get(Role.CALENDAR) == "today":
            continue
        elif not _is_a_term(piece, terms, gap):
            left.append(piece)
        elif terms and _labels(terms[-1].piece, piece, gap) and not is_a_choice:
            terms[-1].piece, gap = piece, 0
        else:
            terms.append(_Term(piece, gap, is_a_choice and bool(terms), waiting))
            gap, is_a_choice, waiting = 0, False, []
    (terms[-1].extras if terms else heading).extend(waiting)
    return terms, heading, left


def _is_a_term(piece: Piece, terms: Sequence[_Term], gap: int) -> bool:
    if piece.lead.has(Role.FROM) and not piece.word.amount and not piece.lead.has(Role.TO):
        return False
    if piece.kind is not Kind.NAME:
        return piece.kind is Kind.ADDRESS or piece.word.amount is not None
    if piece.lead.has(Role.LINK) and not piece.lead.has(Role.TO):
        return False
    follows_a_payee = bool(terms) and not terms[-1].is_amount
    return bool(gap) or not follows_a_payee or piece.lead.has(Role.TO, Role.OR)


def _labels(name: Piece, address: Piece, gap: int) -> bool:
    """True in "the courier at courier@example.com"."""
    is_second = address.lead.has(Role.TO) and not name.lead.has(Role.TO)
    return (
        name.kind is Kind.NAME
        and address.kind is Kind.ADDRESS
        and gap <= DASH
        and not is_second
        and is_a_plain_name(name.words)
    )


def _pairs(draft: Draft, terms: Sequence[_Term]) -> list[Sequence[_Term]]:
    """The terms two by two, if each pair has an amount and a payee, and no punctuation suggests other pairs."""
    pairs = [terms[index : index + 2] for index in range(0, len(terms), 2)]
    if len(terms) % 2 or any(term.is_a_choice for term in terms) or any(a.is_amount == b.is_amount for a, b in pairs):
        return []
    within = max((second.gap for _, second in pairs), default=0)
    between = min((first.gap for first, _ in pairs[1:]), default=AND)
    is_regular = len({first.is_amount for first, _ in pairs}) == 1
    if within >= AND or within > between or (within == between and not is_regular):
        return []
    draft.has_unread_words |= within == between != 0
    return pairs


def _groups(terms: Sequence[_Term]) -> list[Sequence[_Term]]:
    """Parts the terms at commas. A payee with no amount joins the side that it may share one with."""
    groups: list[list[_Term]] = []
    for term in terms:
        if not groups or (term.gap >= COMMA and not term.is_a_choice):
            groups.append([])
        groups[-1].append(term)
    joined: list[list[_Term]] = []
    is_awaited = False  # The payees so far have no amount yet.
    for group in groups:
        has_an_amount = any(term.is_amount for term in group)
        shares_the_last = bool(joined) and not has_an_amount and (joined[-1][0].is_amount or group is groups[-1])
        if is_awaited or shares_the_last:
            joined[-1] += group
        else:
            joined.append(group)
        is_awaited = not has_an_amount and (is_awaited or not shares_the_last)
    return [*joined]


def _line(draft: Draft, terms: Sequence[_Term]) -> Line:
    amounts = [term.piece.word.amount for term in terms]
    line = Line(
        amounts=[Amount() if one.share or one.rest else one for one in amounts if one],
        payees=list(dict.fromkeys(str(term.piece.value) for term in terms if not term.is_amount)),
        is_a_choice=any(term.is_a_choice for term in terms),
    )
    for term in terms:
        draft.has_unread_words |= term.piece.kind is Kind.NAME and not is_a_plain_name(term.piece.words)
        draft.has_unread_words |= term.is_amount and term.piece.lead.has(Role.RATE, Role.OUT_OF)
        for piece in term.extras:
            _describe(draft, [line], piece)
    draft.has_unread_words |= line.is_for_each and "invoice_ref" in line.values
    return line


def _describe(draft: Draft, lines: Sequence[Line], piece: Piece) -> None:
    if piece.kind is Kind.TERM:
        for line in lines:
            line.is_for_each = True
        return
    if piece.kind is Kind.PURPOSE:
        check_text(draft, piece.words)
        may_be_a_payee = piece.lead.has(Role.TO) and not piece.lead.has(Role.ARTICLE) and piece.word.is_free
        draft.has_unread_words |= may_be_a_payee  # "ل" is both "to" and "for".
    draft.has_unread_words |= piece.kind is Kind.VALUE and len(lines) > 1
    for line in lines:
        draft.has_unread_words |= line.values.setdefault(piece.argument or "purpose", piece.value) != piece.value


def _is_a_time(piece: Piece) -> bool:
    return any_has(piece.words, *_TIMES) and all(word.has(*_TIMES, *GLUE) for word in piece.words)
