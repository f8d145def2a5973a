"""Places each word of a clause in a draft. A word that finds no place is unread."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from agent.parser.amounts import share_of, whole_after
from agent.parser.drafts import Draft
from agent.parser.mood import is_unsettling
from agent.parser.scanner import address_at, kind_of
from agent.parser.tokens import (
    AROUND_TERMS,
    CLUES,
    COURTESY,
    GLUE,
    LINKS,
    UNITS,
    Amount,
    Role,
    Token,
    any_has,
    as_typed,
    at,
    skip,
    trim,
)
from agent.parser.tools import Slot, Tool

_HARMLESS_IN_A_READ = AROUND_TERMS | {
    Role.VERB,
    Role.QUESTION,
    Role.AUXILIARY,
    Role.REST,
    Role.PAST,
    Role.PERIOD,
    Role.CONDITION,
}
_LONGEST_NAME = 3


def fill(message: str, tool: Tool, words: Sequence[Token], verb: int = -1, *, answering: bool = False) -> Draft:
    return _Filler(message, Draft(tool), words, verb, answering).run()


class _Filler:
    def __init__(self, message: str, draft: Draft, words: Sequence[Token], verb: int, answering: bool) -> None:
        self.message = message
        self.draft = draft
        self.takes = draft.tool.takes
        self.words = words
        self.verb = verb
        self.answering = answering
        self.placed = {verb}

    def run(self) -> Draft:
        if Slot.AMOUNT in self.takes:
            self._place_amounts()
        if Slot.DESCRIPTION in self.takes:
            self._place_description()
        index = 0
        while index < len(self.words):
            index = index + 1 if index in self.placed else self._place(index)
        return self.draft

    def _at(self, index: int) -> Token:
        return at(self.words, index)

    def _place_amounts(self) -> None:
        has_quantity = any_has(self.words, Role.QUANTITY)
        for index, word in enumerate(self.words):
            if word.amount is None or index in self.placed:
                continue
            if (word.amount.share or word.amount.rest) and Slot.SHARE not in self.takes:
                continue
            self.placed.add(index)
            if word.amount.rest and self._at(skip(self.words, index + 1, [Role.ARTICLE, Role.FILLER])).amount:
                continue  # "the full $480"
            whole = skip(self.words, index + 1, [Role.FROM, Role.OUT_OF, Role.ARTICLE])
            if word.amount.is_bare and whole > index + 1 and self._at(whole).has(Role.QUANTITY):
                continue  # "2 of 3 candles"
            self.draft.needs_arithmetic |= self._at(index - 1).has(Role.RATE) and has_quantity
            before = skip(self.words, index - 1, GLUE | {Role.NOUN, Role.REST}, step=-1)
            if self._at(before).has(Role.NEGATION) and not self._at(before).has(Role.OR):
                self.placed |= {before, index + self._at(index + 1).has(Role.REST)}  # "not the $480 in full"
                self.draft.has_other_amounts = True
            else:
                self.draft.amounts.append(self._with_its_whole(index, word.amount))

    def _with_its_whole(self, index: int, part: Amount) -> Amount:
        position = whole_after(self.words, index)
        if position is None or (whole := self.words[position].amount) is None:
            return part
        self.placed.add(position)
        if whole.rest:
            return part
        declared = self.answering or any_has(self.words[index:position], Role.OUT_OF)
        in_one_currency = not (part.currency or whole.currency) and (part.foreign or whole.foreign or declared)
        if in_one_currency and not (part.share or part.rest or part.invalid) and Slot.SHARE in self.takes:
            return share_of(part, whole)
        if whole.is_bare and self.words[position].text.isdigit() and not declared:
            self.draft.search.append(as_typed(self.message, [self.words[position]]))
        else:
            self.draft.has_other_amounts = True
        return part

    def _place_description(self) -> None:
        """The longest run of free words, between the verb, its noun and the amount."""
        noun = next((index for index, word in enumerate(self.words) if word.has(Role.NOUN)), -1)
        stops = self.placed | ({noun} if self.verb >= 0 and not self.words[self.verb].has(Role.NOUN) else set())
        stops |= {index for index, word in enumerate(self.words) if index < self.verb or word.has(Role.CONTACT)}
        runs = [list(run) for stop, run in groupby(range(len(self.words)), stops.__contains__) if not stop]
        runs = [run for run in runs if any(self.words[i].is_free or self.words[i].has(Role.CAUSE) for i in run)]
        if runs:
            run = max(runs, key=len)
            glue = range(run[0], skip(self.words, run[0], GLUE | {Role.NOUN}))
            start = max((index + 1 for index in glue if self.words[index].has(*LINKS)), default=run[0])
            leads_to_a_term = self._at(run[-1] + 1).has(Role.AMOUNT, Role.CONTACT)
            trailing = GLUE | {Role.PARTY} if self._at(run[-1] + 1).is_address else GLUE
            words = trim(self.words[start : run[-1] + 1], [Role.REQUEST], trailing if leads_to_a_term else COURTESY)
            self.draft.description = as_typed(self.message, words) or None
            self.draft.has_unread_words |= is_unsettling(words) or any_has(words, Role.ID)
            self.draft.needs_arithmetic |= any_has(words, Role.ARITHMETIC)
            self.placed.update(run)

    def _place(self, index: int) -> int:
        """Places the word at this index, with any that belong to it, and returns the index after them."""
        word, draft = self.words[index], self.draft
        if word.is_free:
            return self._place_name(index)
        if word.has(Role.QUANTITY):
            is_counted = self._at(index + 1).is_free or self._at(index + 1).has(Role.NOUN)
            draft.has_unread_words |= self._at(index - 1).has(Role.LINK) or not is_counted
            return index + 1 + self._at(index + 1).is_free
        if word.has(Role.ID) and Slot.ID in self.takes:
            draft.ids.append(word.roles[Role.ID])
            draft.has_unread_words |= bool(kind_of(word))
        elif word.is_address and draft.tool.addresses:
            address = address_at(self.message, self.words, index)
            draft.has_unread_words |= not address or self._at(index - 1).has(Role.FROM)
            if address:
                draft.set(draft.tool.addresses[0], address)
        elif word.has(Role.PERIOD) and Slot.DAYS in self.takes:
            draft.days = max(draft.days or 0, int(word.roles[Role.PERIOD])) or None
        elif word.has(*CLUES) or (word.has(Role.AMOUNT, Role.PERIOD) and self._is_search and not word.has(Role.REST)):
            self._place_clue(index)
        elif self._is_a_position(index):
            draft.position, draft.has_unread_words = int(word.roles[Role.ORDINAL]), True
        elif word.has(Role.PRONOUN):
            draft.refers_back = Slot.ID in self.takes
        elif word.has(*AROUND_TERMS) and not word.has(Role.HEDGE):
            draft.has_unread_words |= word.has(Role.NOUN) and index + 1 == self.verb and draft.tool.writes
        elif word.has(*UNITS) and Slot.AMOUNT in self.takes:
            draft.add_loose_currency(word, as_typed(self.message, [word]))
        elif word.has(Role.OR, Role.CORRECTION, Role.NO, Role.NEGATION):
            draft.has_alternatives = True
            draft.has_choice_words |= not (self.answering and word.has(Role.CORRECTION))
        elif word.has(Role.ARITHMETIC):
            draft.needs_arithmetic = True
            draft.has_unread_words |= Slot.AMOUNT not in self.takes
        elif draft.tool.writes:
            draft.has_unread_words |= not (word.has(Role.AUXILIARY) and not word.has(Role.HEDGE) and self.verb < 0)
        else:
            draft.has_unread_words |= not word.has(*_HARMLESS_IN_A_READ)
        return index + 1

    @property
    def _is_search(self) -> bool:
        return self.takes == {Slot.SEARCH}

    def _is_a_position(self, index: int) -> bool:
        """True for "the first one". "The last one" may be the newest, and not the last one shown."""
        word, after = self.words[index], self._at(index + 1)
        stands_alone = after.has(Role.PRONOUN) or (not after.text and self._at(index - 1).has(Role.FROM))
        return word.has(Role.ORDINAL) and not word.has(Role.EARLIER) and stands_alone and Slot.ID in self.takes

    @property
    def _names_someone_later(self) -> bool:
        """Then an unknown word before the verb is no part of the name."""
        return any(a.has(Role.TO) and b.is_free for a, b in pairwise(self.words[self.verb + 1 :]))

    def _place_clue(self, index: int) -> None:
        word = self.words[index]
        if Slot.SEARCH in self.takes:
            self.draft.search.append(as_typed(self.message, [word]))
        elif Slot.ID not in self.takes:
            self.draft.has_unread_words = True
        leads = index < self.verb or len(self.words) == 1
        if self.draft.tool.writes and word.roles.get(Role.DAY) in ({"", "past"} if leads else {""}):
            # "From Friday" dates the payment. "On Friday" may put the refund off, and "امبارح رجع" reports one.
            before = self._at(skip(self.words, index - 1, [Role.LINK, Role.ARTICLE, Role.FILLER], step=-1))
            dates_a_payment = before.has(Role.FROM, Role.EARLIER, Role.NOUN) and not before.has(Role.VERB)
            dates_a_payment |= self._at(index + 1).has(Role.POSSESSIVE, Role.NOUN, Role.EARLIER)
            self.draft.has_loose_words |= not dates_a_payment

    def _place_name(self, start: int) -> int:
        end = start
        while self._at(end).is_free:
            end += 1
        name, before = self.words[start:end], self._at(start - 1)
        capitalised = all(word.capitalised for word in name)
        # Small letters are a weaker sign of a name, and after a capital they are none: "to Layla sometime".
        longest = _LONGEST_NAME - 1 if name[0].text.islower() and not capitalised else _LONGEST_NAME
        is_short = len(name) <= longest and (capitalised or not name[0].capitalised)
        if before.has(Role.GREETING) and len(name) == 1:
            return end
        introduced = (
            (before.has(Role.TO, Role.PARTY) and not before.has(Role.ARTICLE))
            or self._at(end).has(Role.POSSESSIVE)
            or (capitalised and start > 0 and (start == self.verb + 1 or before.has(Role.FROM)))
        )
        self.draft.has_unread_words |= not is_short
        if Slot.SEARCH in self.takes and (introduced or start > self.verb):
            self.draft.search.append(as_typed(self.message, name))
            self.draft.has_loose_words |= not introduced
        elif Slot.SEARCH in self.takes and start == 0 and is_short and not self._names_someone_later:
            self.draft.search.append(as_typed(self.message, name))
            self.draft.has_unread_words = True
        else:
            self.draft.has_unread_words |= not introduced
        return end
