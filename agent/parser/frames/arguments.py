"""Places the pieces of a command in its draft, as its tool's entry directs."""

import re
from collections.abc import Sequence
from datetime import date

from agent.parser import mood
from agent.parser.drafts import Draft
from agent.parser.frames.pieces import Kind, Piece
from agent.parser.frames.words import DASH, is_capture_id
from agent.parser.mood import Refused
from agent.parser.reading import Refusal
from agent.parser.scanner import kind_of
from agent.parser.tokens import GLUE, Amount, Role, Token, any_has, trim
from agent.parser.tools import Slot

_LONGEST_NAME = 4
_DUE = "due_date"
_PAYOUT_ID = re.compile(r"[A-Z]{13}")  # All letters, so only its place shows that it is an id.


def place(draft: Draft, pieces: Sequence[Piece]) -> list[Piece]:
    """Returns the pieces that found no place."""
    left = _place_addresses(draft, [piece for piece in pieces if piece.kind is Kind.ADDRESS])
    for piece in pieces:
        if piece.kind is Kind.VALUE:
            _place_value(draft, piece)
    places = {Kind.TERM: _place_term, Kind.NAME: _place_name, Kind.PURPOSE: _place_purpose}
    left += [piece for piece in pieces if piece.kind in places and not places[piece.kind](draft, piece)]
    return left


def check_text(draft: Draft, words: Sequence[Token]) -> None:
    """A text runs to the end of its clause, so a condition or an afterthought must not get lost in it."""
    plain = [word for word in words if not (word.capitalised and word.has(Role.CHOICE))]
    later = [word for word in plain[1:] if not word.has(Role.NARRATIVE, Role.CHOICE, Role.CAUSE)]
    if draft.tool.writes and any_has(later, Role.RETRACTION):
        raise Refused(Refusal.NEGATED)
    if draft.tool.writes and any_has(later, Role.CONDITION):
        raise Refused(Refusal.NOT_AN_INSTRUCTION)
    is_dated = any(word.roles.get(Role.DAY) == "" for word in later)
    draft.has_unread_words |= (
        mood.is_unsettling(plain) or is_dated or any_has(plain, Role.NEGATION, Role.NO, Role.REPORT)
    )


def is_a_plain_name(words: Sequence[Token]) -> bool:
    """Small letters after a capital are no part of a name: "to Layla sometime"."""
    trails_off = words[0].capitalised and words[-1].text.islower() and not words[-1].capitalised
    trails_off &= not any_has(words, Role.POSSESSIVE)
    return len(words) <= _LONGEST_NAME and not trails_off and not any_has(words, Role.HEDGE)


def _place_addresses(draft: Draft, addresses: Sequence[Piece]) -> list[Piece]:
    tool = draft.tool
    if not tool.addresses:
        is_clue = [Slot.SEARCH in tool.takes and not (tool.writes and piece.lead.has(Role.TO)) for piece in addresses]
        draft.search += [str(piece.value) for piece, clue in zip(addresses, is_clue, strict=True) if clue]
        return [piece for piece, clue in zip(addresses, is_clue, strict=True) if not clue]
    new = next((piece for piece in reversed(addresses) if tool.changes and piece.lead.has(Role.TO)), None)
    for piece in addresses:
        draft.set(tool.addresses[-1 if piece is new else 0], piece.value)
        draft.has_unread_words |= piece.lead.has(Role.FROM) and not tool.changes
    return []


def _place_value(draft: Draft, piece: Piece) -> None:
    if piece.argument == _DUE:
        place_due_date(draft, piece.words)
        return
    is_chosen = any(choice.startswith(piece.argument) for choice in piece.word.meanings(Role.CHOICE))
    if not (is_chosen or piece.word.has(Role.CODE)):
        check_text(draft, piece.words)
    draft.set(piece.argument, piece.value)


def place_due_date(draft: Draft, words: Sequence[Token]) -> bool:
    """Takes "in 14 days" or a date with its year first. Any other is asked for, since 3/4 has two readings."""
    words = trim(words, GLUE - {Role.EARLIER} | {Role.SEQUENCE}, GLUE - {Role.EARLIER})
    if len(words) == 1 and words[0].has(Role.PERIOD) and not words[0].has(Role.DAY, Role.CALENDAR):
        draft.days = int(words[0].roles[Role.PERIOD]) or None
        return True
    day = words[0].text if len(words) == 1 and words[0].has(Role.DAY) else ""
    try:
        draft.set(_DUE, date.fromisoformat(day).isoformat())
    except ValueError:
        draft.unclear.append(_DUE)
        return False
    return True


def _place_term(draft: Draft, piece: Piece) -> bool:
    word, takes = piece.word, draft.tool.takes
    if word.amount and word.amount.rest and not draft.tool.writes:
        return True  # "all invoices"
    if word.amount:
        if Slot.AMOUNT in takes:
            draft.amounts.append(word.amount if not (word.amount.share or word.amount.rest) else Amount())
            draft.needs_arithmetic |= piece.lead.has(Role.RATE) and Slot.DESCRIPTION in takes
        return Slot.AMOUNT in takes
    if word.has(Role.ID):
        return _place_id(draft, piece)
    if word.has(Role.CALENDAR, Role.PERIOD):
        return not (draft.period or draft.days) and _place_period(draft, piece)
    if word.has(Role.ORDINAL):
        return _place_position(draft, word)
    if word.has(Role.REFERENCE, Role.CODE) and Slot.SEARCH in takes:
        draft.search.append(str(piece.value))
        return True
    draft.needs_arithmetic |= word.has(Role.EACH)
    return False


def _place_period(draft: Draft, piece: Piece) -> bool:
    word, takes = piece.word, draft.tool.takes
    if word.has(Role.CALENDAR):
        draft.period = word.roles[Role.CALENDAR] if Slot.PERIOD in takes else None
    elif Slot.DAYS in takes and (piece.lead.has(Role.EARLIER) or " " in word.text):  # "past week", "7 days"
        draft.days = int(word.roles[Role.PERIOD]) or None
    return bool(draft.period or draft.days)


def _place_position(draft: Draft, word: Token) -> bool:
    if word.has(Role.EARLIER):
        return True  # "The last invoice" may be the newest and not the last one shown, so it names none.
    if Slot.ID not in draft.tool.takes or draft.position is not None:
        return False
    draft.position = int(word.roles[Role.ORDINAL])
    return True


def _place_id(draft: Draft, piece: Piece) -> bool:
    tool, kind, paypal_id = draft.tool, kind_of(piece.word), piece.word.roles[Role.ID]
    if not kind and "tracking_number" in tool.values and not is_capture_id(piece.word):
        draft.set("tracking_number", piece.value)
    elif not kind and tool.plain_id:
        draft.set(tool.plain_id, paypal_id)
    elif Slot.ID in tool.takes and kind in {tool.target, None}:
        draft.ids.append(paypal_id)
        draft.has_unread_words |= kind != tool.target and tool.writes
    else:
        return False
    return True


def _place_name(draft: Draft, piece: Piece) -> bool:
    tool = draft.tool
    if Slot.ID in tool.takes and not tool.target and _PAYOUT_ID.fullmatch(str(piece.value)):
        draft.ids.append(str(piece.value))
        return True
    argument = next((name for name in tool.words if not draft.mentions(name)), None)
    if argument is None or (argument != tool.words[0] and not (piece.gap or piece.lead.has(Role.LINK))):
        return False
    if argument == Slot.SEARCH and not tool.target and tool.addresses and draft.mentions(tool.addresses[0]):
        return piece.gap <= DASH and is_a_plain_name(piece.words) and piece.word.capitalised  # It labels the address.
    draft.set(argument, piece.value)
    draft.has_unread_words |= argument == Slot.SEARCH and not is_a_plain_name(piece.words)
    draft.has_loose_words |= argument == Slot.SEARCH
    return True


def _place_purpose(draft: Draft, piece: Piece) -> bool:
    tool = draft.tool
    check_text(draft, piece.words)
    is_a_person = tool.purpose == Slot.DESCRIPTION and all(word.capitalised and word.is_free for word in piece.words)
    if is_a_person and not draft.mentions("|".join([Slot.SEARCH, *tool.addresses])):
        draft.search.append(str(piece.value))
        return True
    if tool.purpose == Slot.SEARCH:
        words = trim(piece.words, [Role.ARTICLE, Role.NOUN], [Role.NOUN, Role.POSSESSIVE])
        offset = piece.word.start
        draft.search += [str(piece.value)[words[0].start - offset : words[-1].end - offset]] if words else []
        draft.has_loose_words |= bool(words)
    else:
        draft.set(tool.purpose or "", piece.value)
    return True
