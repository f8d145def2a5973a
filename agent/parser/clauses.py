"""Cuts a message into clauses, and finds the verb and the reason in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from agent.parser.lexicon import has_form
from agent.parser.senses import with_senses_settled
from agent.parser.statements import is_statement
from agent.parser.tokens import CLUES, COURTESY, GLUE, LINKS, TERMS, Form, Role, Token, any_has, at, find, skip

_BOUNDARIES = (Role.BREAK, Role.COLON, Role.QUESTION_MARK, Role.AND, Role.THEN, Role.BECAUSE, Role.NOTE, Role.QUOTED)
_ANCHORS = TERMS | {Role.CONTACT, Role.REFERENCE}
_LONGEST_SIGNATURE = 2
_MOST_WORDS_BEFORE_A_STATEMENT = 6


@dataclass
class Clause:
    words: list[Token] = field(default_factory=list)
    opened_by: set[Role] = field(default_factory=set)
    closed_by: set[Role] = field(default_factory=set)

    def has(self, *roles: Role) -> bool:
        return any_has(self.words, *roles)


def split(tokens: Sequence[Token]) -> list[Clause]:
    clauses = [Clause()]
    for token in _with_labels_settled(_with_verb_supplied(with_senses_settled(tokens))):
        if boundary := token.roles.keys() & _BOUNDARIES:
            if clauses[-1].words:
                clauses.append(Clause())
            clauses[-1].opened_by |= boundary
            if len(clauses) > 1:
                clauses[-2].closed_by |= boundary
        else:
            clauses[-1].words.append(token)
    return [clause for clause in clauses if clause.words]


def without_signature(tokens: Sequence[Token]) -> Sequence[Token]:
    """Drops the name in a closing "Thanks, Sara"."""
    last = skip(tokens, len(tokens) - 1, [Role.BREAK], step=-1)
    first = last
    while at(tokens, first).is_free and not has_form(tokens[first], Form.INFLECTED):
        first -= 1
    name = tokens[first + 1 : last + 1]
    is_name = all(word.capitalised for word in name) or (len(name) == 1 and not name[0].text.islower())
    is_signed = at(tokens, skip(tokens, first, [Role.BREAK], step=-1)).has(Role.SIGN_OFF)
    return tokens[: first + 1] if is_signed and is_name and 0 < len(name) <= _LONGEST_SIGNATURE else tokens


def _with_verb_supplied(tokens: Sequence[Token]) -> Sequence[Token]:
    """Reads "$18 back on X" and "I need $18 refunded" as commands, but not "got $18 back" or "$18 refunded"."""
    index = find(tokens, Role.ELLIPTIC)
    if index is None or not at(tokens, index - 1).has(Role.AMOUNT):
        return tokens
    word, lead = tokens[index], tokens[: index - 1]
    is_bare = all(token.has(*COURTESY, *LINKS, Role.ID, Role.LABEL, Role.BREAK, Role.COLON) for token in lead)
    if not is_bare or (word.has(Role.PAST) and not any_has(lead, Role.INTENT)):
        return tokens
    return [*tokens[:index], replace(word, roles={Role.VERB: word.roles[Role.ELLIPTIC]}), *tokens[index + 1 :]]


def _with_labels_settled(tokens: Sequence[Token]) -> Iterator[Token]:
    """Tells "capture X, then refund $9" from "capture X: refund $9", where the word only labels the id."""
    verbs = [index for index, token in enumerate(tokens) if token.has(Role.VERB) and not token.has(Role.LABEL)]
    first_verb = verbs[0] if verbs else len(tokens)
    last_link = max((index for index in range(first_verb) if tokens[index].has(Role.AND, Role.THEN)), default=-1)
    for index, token in enumerate(tokens):
        before, after = at(tokens, index - 1), at(tokens, index + 1)
        if not token.has(Role.LABEL):
            is_subject = (
                token.has(Role.NOUN) and before.has(Role.AUXILIARY) and after.has(Role.ID)
            )  # "is refund X done?"
            yield token.without(Role.VERB) if is_subject else token
            continue
        leads = not verbs or index < last_link or before.has(Role.THEN)
        has_object = after.has(Role.ARTICLE, Role.PRONOUN, Role.NOUN)
        is_verb = (leads or has_object) and not before.has(*LINKS, Role.ARTICLE, Role.PRONOUN)
        yield token if is_verb else token.without(Role.VERB)


def main_verb(words: Sequence[Token]) -> int | None:
    """The first verb, unless it is the noun of the next one, as in "refund status"."""
    first = find(words, Role.VERB)
    if first is None or not words[first].has(Role.NOUN):
        return first
    following = skip(words, first + 1, [Role.ID, Role.POSSESSIVE])
    is_topic = at(words, following).has(Role.VERB) and not words[following].has(Role.NOUN)
    return following if is_topic else first


@dataclass(frozen=True)
class Parts:
    """A clause's words, with the reason that no punctuation set off taken out of them."""

    words: Sequence[Token]
    reason: Sequence[Token] = ()
    introduced: bool = False  # by "for"


def cut_reason(words: Sequence[Token], start: int) -> Parts:
    if any_has(words, Role.QUANTITY) and any(a.has(Role.RATE) and b.has(Role.AMOUNT) for a, b in pairwise(words)):
        return Parts(words)  # The quantity bears on the amount, so it is no mere reason.
    purpose = next((index for index in range(start, len(words)) if _opens_purpose(words, index)), None)
    anchor = find(words, *_ANCHORS, *([Role.PRONOUN] if start else []), start=start)
    cause = None if anchor is None else find(words, Role.CAUSE, start=anchor + 1)
    statement = _start_of_statement(words, start)
    if statement is not None and statement <= min(purpose or statement, cause or statement):
        return Parts(words[:statement], words[statement:])
    if purpose is not None and (cause is None or purpose < cause):
        end = _end_of_purpose(words, purpose)
        return Parts([*words[:purpose], *words[end:]], words[purpose + 1 : end], introduced=True)
    if anchor is None or cause is None:
        return Parts(words)
    begin = _start_of_reason(words, anchor, cause)
    end = _end_of_purpose(words, cause - 1)
    if begin == cause and words[cause].roles[Role.CAUSE] == "thing" and end == cause + 1:
        return Parts([*words[:cause], *words[end:]], words[cause:end], introduced=True)  # "$5 shipping on X"
    return Parts(words[:begin], words[begin:])


def _start_of_statement(words: Sequence[Token], start: int) -> int | None:
    """Where a statement follows a command that has its amount and its id."""
    amount, paypal_id = find(words, Role.AMOUNT), find(words, Role.ID)
    if amount is None or paypal_id is None:
        return None
    end = max(amount + 1, paypal_id + 1, start)
    for index in range(end, min(end + _MOST_WORDS_BEFORE_A_STATEMENT, len(words))):
        is_governed = words[index - 1].has(*LINKS, Role.ARTICLE, Role.POSSESSIVE, Role.AUXILIARY, Role.NEGATION)
        if not is_governed and not words[-1].has(Role.REFERENCE) and is_statement(words[index:]):
            # A day straight before a past verb dates it, and does not put the command off.
            is_dated = words[index - 1].has(Role.DAY) and has_form(words[index], Form.PAST)
            return index - is_dated
    return None


def _opens_purpose(words: Sequence[Token], index: int) -> bool:
    """True in "for shipping", "for 2 candles" and "for the vase", but not in "for Layla" or "for the May order"."""
    if not words[index].has(Role.FOR):
        return False
    head = skip(words, index + 1, [Role.ARTICLE, Role.POSSESSIVE])
    if at(words, head).has(Role.CAUSE, Role.QUANTITY):
        return True
    if has_form(at(words, head), Form.DUAL, Form.DEFINITE) and words[head].is_free and not words[index].has(Role.TO):
        return True
    if not at(words, head).is_free or words[head].capitalised:
        return False
    return at(words, head + 1).has(Role.CAUSE) or (head > index + 1 and not at(words, head + 1).has(Role.NOUN))


def _end_of_purpose(words: Sequence[Token], start: int) -> int:
    """It ends where the command resumes: "for the broken jar on capture X"."""
    if any_has(words[: start + 1], Role.ID):
        return len(words)
    end = find(words, Role.ID, Role.CONTACT, Role.REFERENCE, start=start)
    if end is None:
        named = (index for index in range(start + 2, len(words) - 1) if words[index].has(Role.TO))
        return next((index for index in named if words[index + 1].is_free), len(words))
    resumes = skip(words, end - 1, GLUE | {Role.NOUN}, step=-1) + 1
    return resumes if resumes > start + 1 and not words[resumes - 1].has(Role.HEDGE) else len(words)


def _start_of_reason(words: Sequence[Token], anchor: int, cause: int) -> int:
    """After the last term that follows on from the first, and after the customer's name if that comes next."""
    begin = anchor + 1
    for index in range(anchor + 1, cause):
        word, before = words[index], words[index - 1]
        is_name = word.is_free and index < cause - 1 and before.has(Role.TO) and not before.has(Role.ARTICLE)
        if word.has(*_ANCHORS, *CLUES) or is_name or (word.capitalised and word.is_free and index == begin):
            begin = index + 1
        elif word.has(Role.AUXILIARY) or (word.has(Role.ARTICLE) and words[index + 1].has(Role.AMOUNT)):
            break
    return begin
