"""Cuts the words of one command into the pieces that can be arguments. Any other word is loose."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from agent.parser.frames.words import AND, CODED, DASH, NOT_NOW, can_name, gap, is_in_a_name
from agent.parser.scanner import address_at
from agent.parser.tokens import COURTESY, GLUE, LINKS, Role, Token, any_has, as_typed, at, skip, trim
from agent.parser.tools import Slot, Tool

_LONGEST_TEXT = 24
_ENDS_A_TEXT = (Role.AMOUNT, Role.ID, Role.CONTACT, Role.OR, Role.CORRECTION, Role.QUOTED)


class Kind(Enum):
    TERM = auto()  # one token, known by its roles: an amount, an id, a position, a period
    ADDRESS = auto()
    NAME = auto()
    PURPOSE = auto()
    VALUE = auto()
    LOOSE = auto()


@dataclass(frozen=True)
class Piece:
    kind: Kind
    start: int
    words: Sequence[Token]
    gap: int  # the widest boundary since the piece before, loose words aside
    lead: Token  # the word before it, articles aside
    opens_a_clause: bool
    value: str | bool = ""
    argument: str = ""

    @property
    def word(self) -> Token:
        return self.words[0]


class Cutter:
    def __init__(self, message: str, tool: Tool, tokens: Sequence[Token], verb: int) -> None:
        self.message = message
        self.tool = tool
        self.tokens = tokens
        self.verb = verb
        self.pieces: list[Piece] = []
        self.gap = 0
        self.has_a_party = False  # in this clause, so that "ل" now means "for"
        self.changing: str | None = None  # the argument whose new value comes after "to"

    def run(self) -> list[Piece]:
        index = 0
        while index < len(self.tokens):
            if width := gap(self.tokens[index]):
                self.gap, self.has_a_party = max(self.gap, width), False
                index += 1
            else:
                index = self._cut(index)
        return self.pieces

    def _at(self, index: int) -> Token:
        return at(self.tokens, index)

    def _add(self, kind: Kind, start: int, end: int, value: str | bool = "", argument: str = "") -> int:
        words = self.tokens[start:end]
        lead = self._at(start - 1)
        if not lead.has(*LINKS):
            lead = self._at(skip(self.tokens, start - 1, [Role.ARTICLE, Role.NOUN], step=-1))
        opens = bool(gap(self._at(skip(self.tokens, start - 1, [Role.FILLER, *COURTESY], step=-1))))
        value = value or as_typed(self.message, words)
        self.pieces.append(Piece(kind, start, words, self.gap, lead, opens, value, argument))
        self.gap = self.gap if kind is Kind.LOOSE else 0
        self.has_a_party |= kind in {Kind.ADDRESS, Kind.NAME}
        self.has_a_party &= not (kind is Kind.LOOSE and any_has(words, Role.OR, Role.CORRECTION, Role.NEGATION))
        return end

    def _cut(self, index: int) -> int:
        word = self.tokens[index]
        cued = self._cued(index)
        if choices := self._choices(word):
            for argument, value in choices:
                self._add(Kind.VALUE, index, index + 1, value == "true" or value, argument)
        if cued or choices or index == self.verb:
            return cued or index + 1
        if word.is_address and (address := address_at(self.message, self.tokens, index)):
            return self._add(Kind.ADDRESS, index, index + 1, address)
        if word.has(
            Role.AMOUNT, Role.ID, Role.ORDINAL, Role.CALENDAR, Role.PERIOD, Role.EACH, Role.REFERENCE, Role.CODE
        ):
            return self._add(Kind.TERM, index, index + 1)
        if self.changing and word.has(Role.TO) and (end := self._end_of_text(index + 1)) > index + 1:
            argument, self.changing = self.changing, None
            return self._add(Kind.VALUE, index + 1, end, argument=argument)
        return self._purpose(index) or self._name(index) or self._add(Kind.LOOSE, index, index + 1)

    def _choices(self, word: Token) -> list[tuple[str, str]]:
        choices = (choice.partition("=") for choice in word.meanings(Role.CHOICE))
        return [(argument, value) for argument, _, value in choices if argument in self.tool.values]

    def _cue(self, word: Token) -> str | None:
        return next((argument for argument in word.meanings(Role.CUE) if argument in self.tool.values), None)

    def _cued(self, index: int) -> int | None:
        argument = self._cue(self.tokens[index])
        if argument is None:
            return None
        if argument in CODED and self._at(index + 1).has(Role.CODE):
            return self._add(Kind.VALUE, index + 1, index + 2, argument=argument)
        if self.tool.changes:
            self.changing = argument
            return index + 1
        start = skip(self.tokens, index + 1, [Role.COLON, Role.AUXILIARY])
        end = start if argument in CODED else self._end_of_text(start, is_cued=True)
        return self._add(Kind.VALUE, start, end, argument=argument) if end > start else None

    def _purpose(self, index: int) -> int | None:
        word = self.tokens[index]
        if not (self.tool.purpose and word.has(Role.FOR)):
            return None
        head = skip(self.tokens, index + 1, [Role.ARTICLE, Role.FILLER])
        says_what_for = self.tool.purpose == Slot.DESCRIPTION or Slot.ITEMS in self.tool.takes
        names_its_target = self.tool.target in self._at(head).meanings(Role.NOUN) and can_name(self._at(head + 1))
        if self._at(head).has(Role.NOUN) and not (says_what_for or names_its_target):
            return None  # "as a payee"
        names_a_party = word.has(Role.TO) and not self._at(head).has(Role.QUANTITY, Role.CALENDAR)
        if names_a_party and not self._knows_its_party(index):
            return None
        end = self._end_of_text(index + 1)
        if all(
            token.has(*GLUE, Role.PARTY) or (token.has(Role.PRONOUN) and not says_what_for)
            for token in self.tokens[index + 1 : end]
        ):
            return None
        return self._add(Kind.PURPOSE, index + 1, end)

    def _knows_its_party(self, index: int) -> bool:
        if Slot.ITEMS in self.tool.takes:
            return self.has_a_party and not self._opens_a_payment(index)
        return (
            self.has_a_party
            or self.tool.purpose == Slot.SEARCH
            or any(t.is_address for t in self.tokens[index : index + _LONGEST_TEXT])
        )

    def _opens_a_payment(self, index: int) -> bool:
        """True for the second "ل" of a list with no commas."""
        return sum(piece.word.has(Role.AMOUNT) for piece in self.pieces[-3:]) > 1 or self._at(index + 2).has(
            Role.AMOUNT
        )

    def _end_of_text(self, start: int, *, is_cued: bool = False) -> int:
        end = start
        while end < min(len(self.tokens), start + _LONGEST_TEXT) and not self._ends_a_text(
            end, is_first=is_cued and end == start
        ):
            end += 1
        leads_on = end < len(self.tokens) and not gap(self.tokens[end])
        trailing = GLUE - {Role.EARLIER} | {Role.PARTY, Role.RATE} if leads_on else COURTESY
        if self._at(end).has(Role.ID):
            trailing |= {Role.NOUN}
        return start + len(trim(self.tokens[start:end], (), trailing))

    def _ends_a_text(self, index: int, *, is_first: bool) -> bool:
        word = self.tokens[index]
        if gap(word):
            return not (gap(word) == AND and word.has(Role.AND) and self._lists_more(index + 1))
        if word.has(*_ENDS_A_TEXT) or index == self.verb:
            return True
        if is_first:
            return False
        if argument := self._cue(word):
            return argument not in CODED or self._at(index + 1).has(Role.CODE)
        if self._choices(word):
            return not (word.capitalised and self._at(index - 1).capitalised)
        named = self._at(skip(self.tokens, index + 1, [Role.ARTICLE]))
        wants_a_party = not self.has_a_party and word.has(Role.TO) and can_name(named)
        takes_two_texts = word.has(Role.FOR) and Slot.ITEMS not in self.tool.takes and bool(self.tool.purpose)
        return wants_a_party or takes_two_texts

    def _lists_more(self, start: int) -> bool:
        """True after the "and" of "for a mug and a saucer"."""
        end = start
        while end < start + 4 and (can_name(self._at(end)) or self._at(end).has(Role.ARTICLE, Role.QUANTITY)):
            end += 1
        words, after = self.tokens[start:end], self._at(skip(self.tokens, end, LINKS))
        if Slot.ITEMS in self.tool.takes:
            ends = not self._at(end).text or gap(self._at(end)) > DASH or self._at(end).has(*COURTESY)
            return bool(words) and ends and not any(word.capitalised for word in words) and not after.has(Role.AMOUNT)
        return bool(words) and not any_has(words, Role.VERB, *NOT_NOW)

    def _name(self, start: int) -> int | None:
        end = start
        while self.verb < end < start + _LONGEST_TEXT and is_in_a_name(self.tokens, end, is_first=end == start):
            if self._choices(self.tokens[end]):
                break
            end += 1
        after = self._at(end)
        touches_an_address = after.is_address and after.start == self._at(end - 1).end
        if end == start or touches_an_address or "@" in (after.text, self._at(start - 1).text):
            return None
        return self._add(Kind.NAME, start, end)
