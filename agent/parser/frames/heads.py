"""Which tool a clause names, judged by its verb, that verb's object and what else it holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.parser import tools
from agent.parser.frames.words import can_name
from agent.parser.scanner import kind_of
from agent.parser.tokens import COURTESY, GLUE, LINKS, Role, Token, any_has, at, skip
from agent.parser.tools import Slot, Tool

_IMPLIED_VERB = "show"
_POINTERS = (Role.PRONOUN, Role.ORDINAL, Role.PARTY)


@dataclass(frozen=True)
class Head:
    tool: Tool
    clause: range
    verb: int  # an index into the message's tokens
    noun: str | None
    is_framed: bool
    leads: bool  # nothing but courtesy comes before its verb
    is_guessed: bool = False  # its noun is the conversation's


def head_of(tokens: Sequence[Token], clause: range, *, around: set[str], latest: str | None) -> Head | None:
    """`around` is what the rest of the message holds, and `latest` the noun that "it" may stand for."""
    words = tokens[clause.start : clause.stop]
    verb = _verb(words)
    if verb is None or (words[0].has(Role.WHETHER) and words[verb].has(Role.PAID)):  # "Did Priya pay?"
        return None
    others = [*words[:verb], *words[verb + 1 :]]
    held = features(others) | features([words[verb].without(Role.NOUN, Role.CAUSE, Role.DEED)]) - {"+name"}
    verbs, noun = words[verb].meanings(Role.VERB), _object(others)
    leads = all(word.has(*COURTESY, Role.FILLER) for word in words[:verb])
    sales_tool = next(filter(None, (tools.tool_for(one, others) for one in verbs)), None)
    readings = [(noun, held | around & {"+dictated"})]
    if noun is None and latest and "+target" in held:
        readings.append((latest.removesuffix("s"), held))
    if not sales_tool:  # A list has its terms on the lines below its verb, and an id may stand above it.
        kinds = [] if noun else [tool.target for tool in tools.tools() if f"+{tool.target}" in around]
        readings += [(one, held | around) for one in [noun, *kinds[:1]]]
    for one, present in readings:
        if tool := _framed_tool(verbs, one, present):
            return Head(tool, clause, clause.start + verb, one, is_framed=True, leads=leads)
    return Head(sales_tool, clause, clause.start + verb, None, is_framed=False, leads=leads) if sales_tool else None


def head_about(topic: str, tokens: Sequence[Token]) -> Head | None:
    """For a short order that points at its object and names none: "send it", "cancel the first one"."""
    verb = _verb(tokens)
    if verb is None or _object(tokens) or not all(word.has(*COURTESY) for word in tokens[:verb]):
        return None
    is_bare = all(word.has(*_POINTERS, *GLUE, Role.BREAK, Role.QUESTION_MARK) for word in tokens[verb + 1 :])
    tool = _framed_tool(tokens[verb].meanings(Role.VERB), topic, features(tokens))
    if not (tool and tool.writes and Slot.ID in tool.takes and is_bare and any_has(tokens, *_POINTERS)):
        return None
    return Head(tool, range(len(tokens)), verb, topic, is_framed=True, leads=True, is_guessed=True)


def implied_tool(tokens: Sequence[Token]) -> Tool | None:
    """With no verb, "overdue invoices" and an id ask to be shown."""
    noun = _object(tokens)
    has_a_verb = any(token.has(Role.VERB) and not token.has(Role.NOUN, Role.FILLER, Role.CHOICE) for token in tokens)
    return _framed_tool([_IMPLIED_VERB], noun, features(tokens)) if noun and not has_a_verb else None


def _framed_tool(verbs: Sequence[str], noun: str | None, held: set[str]) -> Tool | None:
    present = {*held, *(f"verb:{verb}" for verb in verbs), *([noun] if noun else (f"verb:{verb}!" for verb in verbs))}
    for tool in tools.tools():
        for frame in tool.frames:
            if all(f"+{part[1:]}" not in held if part[0] == "-" else part in present for part in frame):
                return tool
    return None


def features(words: Sequence[Token]) -> set[str]:
    held = set()
    for word in words:
        kind = kind_of(word)
        signs = {
            "amount": word.has(Role.AMOUNT),
            "address": word.is_address,
            "name": can_name(word),
            "id": word.has(Role.ID),
            "plain_id": word.has(Role.ID) and not kind,
            "position": word.has(Role.ORDINAL),
            "target": word.has(Role.ID, Role.ORDINAL, Role.PRONOUN),
            "back": bool({"back", "refund"} & {*word.meanings(Role.NOUN)}),
        }
        held |= {name for name, holds in signs.items() if holds} | ({kind} if kind else set())
        held |= {choice.partition("=")[0] for choice in word.meanings(Role.CHOICE)}
        held |= {*word.meanings(Role.CUE)} - {"name"}
    return {f"+{name}" for name in held}


def _verb(words: Sequence[Token]) -> int | None:
    """The first verb. One that is also a noun or an adjective must lead, and gives way in "invoice status"."""
    for index, word in enumerate(words):
        if not word.has(Role.VERB):
            continue
        if not word.has(Role.NOUN) or "refund" in word.meanings(Role.VERB):
            return index
        following = at(words, skip(words, index + 1, [Role.ID, Role.CODE, Role.POSSESSIVE]))
        is_governed = at(words, index - 1).has(Role.ARTICLE, Role.POSSESSIVE, Role.PRONOUN, Role.AUXILIARY, *LINKS)
        if not is_governed and not (following.has(Role.VERB) and not following.has(Role.NOUN, Role.FILLER)):
            return index
    return None


def _object(words: Sequence[Token]) -> str | None:
    """The first noun, unless it only says what the money is for."""
    has_an_amount, follows_an_amount = any_has(words, Role.AMOUNT), False
    for index, word in enumerate(words):
        if word.has(Role.FOR) and follows_an_amount:
            return next(filter(None, map(kind_of, words)), None)
        follows_an_amount |= word.has(Role.AMOUNT)
        is_a_reference = has_an_amount and at(words, index + 1).has(Role.CODE)
        if not is_a_reference and (noun := kind_of(word) or word.roles.get(Role.NOUN)):
            return noun
    return None
