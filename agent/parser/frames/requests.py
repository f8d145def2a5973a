"""Parts a message into its commands, and hands each to the grammar that reads its tool."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.parser import tools
from agent.parser.amounts import group_numbers
from agent.parser.clauses import without_signature
from agent.parser.drafts import MOST_COMMANDS, Draft
from agent.parser.frames.filling import dictate, fill
from agent.parser.frames.heads import Head, features, head_about, head_of, implied_tool
from agent.parser.frames.words import AND, STOP, clauses, gap, grouped
from agent.parser.grammar import parse
from agent.parser.lexicon import frame_lexicon
from agent.parser.mood import Refused
from agent.parser.quotes import own_words
from agent.parser.reading import Refusal
from agent.parser.tokens import GLUE, TERMS, Role, Token, any_has, at, find
from agent.parser.tools import Slot

_BEFORE_A_TEXT = (*GLUE, Role.ID, Role.NOUN, Role.ORDINAL, Role.PRONOUN, Role.PARTY)


class Request:
    def __init__(self, message: str, topic: str | None = None) -> None:
        self.message = message
        self.words, self.quoted = own_words(message, frame_lexicon())
        self.everything = grouped(message, self.words)
        self.tokens, self.dictated = _cut_dictated(self.everything)
        self.heads = list(self._heads())
        if topic and not self.heads and (guess := head_about(topic, self.tokens)):
            self.heads = [guess]
        if not all(head.is_framed for head in self.heads):
            # Beside a refund, only a plain further order is a command. Anything less may be its reason.
            self.heads = [head for head in self.heads if not head.is_framed or self._stands_apart(head)]
        self.is_framed = any(head.is_framed for head in self.heads)

    @property
    def changes_the_subject(self) -> bool:
        """False for "pay $50", which may answer a question about a refund."""
        return self.is_framed and any(not word.has(*GLUE, Role.VERB, Role.AMOUNT) for word in self.everything)

    def drafts(self) -> list[Draft]:
        """Empty when the message is for the grammar of sales. Raises `Refused`."""
        if not self.is_framed:
            return [] if self.heads else self._implied()
        if len(self.heads) > MOST_COMMANDS:
            raise Refused(Refusal.NOT_UNDERSTOOD)
        starts = [0, *(head.clause.start for head in self.heads[1:]), len(self.tokens)]
        drafts: list[Draft] = []
        for head, start, end in zip(self.heads, starts, starts[1:], strict=False):
            drafts += self._framed(head, start, end) if head.is_framed else self._of_sales(start, end)
        has_terms = drafts[0].ids or (
            drafts[0].tool.writes and any_has(self.tokens, *TERMS, Role.CONTACT, Role.ORDINAL, Role.NOTE)
        )
        # A list is still shown when a filter was not understood, and its doubt says so.
        is_a_list = self.heads[0].leads and drafts[0].tool.lists
        if len(self.heads) == 1 and drafts[0].is_partly_unread and not (has_terms or is_a_list):
            return []
        # Neither grammar can tell what the other's words do to its command.
        is_doubtful = any(draft.is_partly_unread or not draft.is_framed for draft in drafts)
        for draft in drafts:
            draft.has_unread_words |= is_doubtful and draft.tool.writes
            draft.check_amounts()
        return drafts

    def _heads(self) -> Iterator[Head]:
        around = features(self.tokens) | ({"+dictated"} if self.dictated else set())
        latest: Head | None = None
        for clause in clauses(self.tokens):
            if at(self.tokens, clause.start - 1).has(Role.BECAUSE):
                continue
            head = head_of(
                self.tokens, clause, around=set() if latest else around, latest=latest.noun if latest else None
            )
            if head is None or (latest and latest.is_framed and not self._follows(head, latest)):
                continue
            latest = head
            yield head

    def _follows(self, head: Head, latest: Head) -> bool:
        """False when the verb only goes on with the command: more of a payout, or its dictated text."""
        is_more = head.tool is latest.tool and Slot.ITEMS in head.tool.takes
        return head.leads and not is_more and not self.tokens[head.verb].has(Role.NOTE)

    def _stands_apart(self, head: Head) -> bool:
        is_first = head is self.heads[0]
        is_joined = any(gap(token) >= STOP for token in self.tokens[max(head.clause.start - 2, 0) : head.clause.start])
        held = features(self.tokens[head.clause.start : head.clause.stop])
        is_whole = (
            ("+id" in held and "+plain_id" not in held) or {"+amount", "+address"} <= held or not head.tool.writes
        )
        is_whole |= Slot.ITEMS in head.tool.takes and {"+amount", "+name"} <= held
        return head.leads and is_whole and (is_first or is_joined) and not self.tokens[head.verb].has(Role.NOTE)

    def _implied(self) -> list[Draft]:
        tool = None if self.dictated else implied_tool(self.tokens)
        draft = fill(self.message, tool, self.tokens) if tool else None
        if draft and draft.tool.lists and all(token.has(*GLUE, Role.NOUN, Role.CHOICE) for token in self.tokens):
            return [draft]
        if not draft or draft.is_partly_unread or draft.open_slots or draft.has_loose_words:
            return []
        return [draft]

    def _framed(self, head: Head, start: int, end: int) -> list[Draft]:
        tokens, text = self.tokens[start:end], self.dictated if end == len(self.tokens) else []
        verb = head.verb - start
        if end < len(self.tokens) and gap(tokens[-1]) == AND:
            tokens = tokens[:-1]
        colon = find(tokens, Role.COLON, start=verb)
        if head.tool.dictated and not text and colon is not None and not at(tokens, colon + 1).has(Role.ID):
            tokens, text = tokens[:colon], tokens[colon:]
        tokens = [token for index, token in enumerate(tokens) if index <= verb or not token.has(Role.NOTE)]
        draft = fill(self.message, head.tool, without_signature(tokens), verb)
        draft.lacks_its_noun = head.is_guessed
        if text:
            dictate(self.message, draft, text)
        following = [head.tool.then[name] for name in tokens[verb].meanings(Role.VERB) if name in head.tool.then]
        return [
            *(replace(draft, batch=batch) for batch in draft.batch.by_currency()),
            *(Draft(tool, refers_back=True, is_framed=True) for tool in tools.tools() if tool.name in following),
        ]

    def _of_sales(self, start: int, end: int) -> list[Draft]:
        first = self.tokens[start].start if start else 0
        text = self.message[first : self.tokens[end].start if end < len(self.tokens) else None]
        drafts = parse(text, group_numbers(text, own_words(text)[0]))
        drafts[0].refers_back |= bool(start) and Slot.ID in drafts[0].tool.takes
        return drafts


def _cut_dictated(tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
    """The command, and the text that it dictates. Its target may come between: "tell the buyer on X: ..."."""
    marker = find(tokens, Role.NOTE)
    if marker is None:
        reply = find(tokens, Role.COLON)
        is_a_reply = reply is not None and any("reply" in token.meanings(Role.VERB) for token in tokens[:reply])
        return (tokens[:reply], tokens[reply:]) if is_a_reply else (tokens, [])
    end = marker + 1
    while at(tokens, end).has(*_BEFORE_A_TEXT) and not tokens[end].has(Role.NOTE):
        end += 1
    if at(tokens, end).has(Role.NOTE):
        return tokens[:end], tokens[end + 1 :]
    if at(tokens, end).has(Role.COLON, Role.VERBATIM) and any_has(
        tokens[marker:end], Role.ID, Role.NOUN, Role.ORDINAL, Role.LINK
    ):
        return tokens[:end], tokens[end:]
    target = find(tokens[:end], Role.ID, start=marker)
    end = marker + 1 if target is None else target + 1
    is_that = (
        target is not None
        and at(tokens, end).has(Role.PRONOUN)
        and at(tokens, end + 1).has(Role.SPEAKER, Role.ARTICLE, Role.PRONOUN)
    )
    return tokens[:end], tokens[end + is_that :]
