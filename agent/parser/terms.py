"""What a message holds in the operator's own words, for checking a model's reading against."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from agent.parser.dialogue import read
from agent.parser.frames.words import grouped
from agent.parser.lexicon import frame_lexicon
from agent.parser.numbers import numeral_value, read_number
from agent.parser.quotes import quotations
from agent.parser.reading import Terms
from agent.parser.scanner import address_at, kind_of
from agent.parser.tagger import tag
from agent.parser.tokens import GLUE, Role, Token, any_has, at, skip
from agent.parser.tools import Tool, tools

_IN_PLACE_OF_A_QUOTATION = "[quoted text]"
_OBJECT = "\ufffc"  # holds a quotation's place without being a word
_RANGE = re.compile(r"[0-9][-/][0-9]")
_DASHES = {"-", "–", "—"}
_BESIDE_A_CHOICE = (*GLUE, Role.BREAK, Role.HEDGE, Role.VERB, Role.QUESTION_MARK)
_DEEDS = (Role.VERB, Role.PAST, Role.ACT)
_LONGEST_INTRODUCTION = 6


@lru_cache(maxsize=256)
def terms_in(message: str) -> Terms:
    own = _masked(message, sorted(quotations(message, frame_lexicon())))
    own = _masked(own, _reported(own))
    words = [word for word in tag(own, frame_lexicon()) if not word.has(Role.QUOTE_MARK)]
    tokens = grouped(own, words)
    addresses = (address_at(own, words, index) for index, word in enumerate(words) if word.is_address)
    ranked, has_an_amount = _ranked(message, tokens), any_has(tokens, Role.AMOUNT)
    return Terms(
        own_text=own.replace(_OBJECT, _IN_PLACE_OF_A_QUOTATION),
        amounts=tuple(token.amount for token in tokens if token.amount),
        numbers=tuple(dict.fromkeys(_numbers(words, tokens))),
        ids=tuple(dict.fromkeys(word.roles[Role.ID] for word in words if word.has(Role.ID))),
        addresses=tuple(dict.fromkeys(filter(None, addresses))),
        offers_a_choice=any(_opens_a_choice(tokens, index) for index in range(len(tokens))),
        tools=tuple(tool.name for tool in ranked),
        speaks_of_a_write=any(_is_of_a_write(word, has_an_amount) for word in words if word.has(*_DEEDS)),
    )


def _masked(message: str, spans: Sequence[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in spans:
        if start >= position:
            kept += [message[position:start], _OBJECT]
        position = max(position, end)
    return "".join([*kept, message[position:]])


def _reported(text: str) -> list[tuple[int, int]]:
    """All that follows "she wrote:" or "Customer:", unless a marked quotation does."""
    tokens = tag(text, frame_lexicon())
    for index, token in enumerate(tokens):
        if token.has(Role.NOTE):
            break
        lead = tokens[max(index - _LONGEST_INTRODUCTION, 0) : index]
        opener = at(tokens, skip(tokens, index - 2, [Role.ARTICLE], step=-1))
        is_a_speaker = at(tokens, index - 1).has(Role.PARTY) and (not opener.text or opener.has(Role.BREAK))
        is_a_speaker &= not at(tokens, index - 1).has(Role.CUE)
        introduces = token.has(Role.COLON) and (is_a_speaker or any_has(lead, Role.REPORT, Role.WISH))
        rest = text[token.end :].lstrip()
        if introduces and rest and not rest.startswith(_OBJECT):
            return [(len(text) - len(rest), len(text))]
    return []


def _numbers(words: Sequence[Token], tokens: Sequence[Token]) -> Iterator[Decimal]:
    in_amounts = {offset for token in tokens if token.amount for offset in range(token.start, token.end)}
    index = 0
    while index < len(words):
        word, number = words[index], read_number(words, index)
        value = number.value if number else None
        if word.has(Role.REFERENCE):
            value = numeral_value(word.text.lstrip("# "))
        if value is not None and word.start not in in_amounts:
            yield value
        index = number.end if number else index + 1


def _opens_a_choice(tokens: Sequence[Token], index: int) -> bool:
    token, after = tokens[index], at(tokens, index + 1)
    if not (token.amount or token.is_address):
        return False
    if token.amount and (_RANGE.search(token.text) or (after.amount and after.amount.invalid)):
        return True  # "$20-30", "$20-$30"
    joint = skip(tokens, index + 1, [Role.BREAK, Role.QUESTION_MARK])
    is_a_range = (
        after.text in _DASHES
        or after.has(Role.TO)
        or (after.has(Role.AND) and at(tokens, index - 1).has(Role.ARITHMETIC))
    )
    if token.amount and is_a_range and at(tokens, index + 2).amount:
        return True
    # "$20 to A or $30 to B" is a choice too.
    joint = next((near for near in range(joint, joint + 4) if at(tokens, near).has(Role.OR)), -1)
    other = at(tokens, skip(tokens, joint + 1, _BESIDE_A_CHOICE))
    return joint > 0 and bool(other.amount if token.amount else other.is_address)


def _ranked(message: str, tokens: Sequence[Token]) -> list[Tool]:
    understood = [command.tool for command in read([message]).commands]
    verbs = {f"verb:{verb}" for token in tokens for verb in token.meanings(Role.VERB) + token.meanings(Role.PAST)}
    nouns = {noun for token in tokens for noun in [*token.meanings(Role.NOUN), kind_of(token)] if noun}

    def score(tool: Tool) -> float:
        forms = [{part.rstrip("!") for part in form if part[0] not in "+-"} for form in tool.forms + tool.frames]
        fits = max(len(form & verbs) + 1.5 * len(form & nouns) + (form <= verbs | nouns) for form in forms)
        return fits + 0.5 * (tool.target in nouns) + 10 * (tool.name in understood)

    return sorted(filter(score, tools()), key=score, reverse=True)


def _is_of_a_write(word: Token, has_an_amount: bool) -> bool:
    if word.has(Role.PAST, Role.ACT):
        return True
    if "show" in word.meanings(Role.VERB) and not has_an_amount:
        return False  # "اعرض" offers only an amount.
    verbs = {f"verb:{verb}{mark}" for verb in word.meanings(Role.VERB) for mark in ("", "!")}
    return any(form & verbs for tool in tools() if tool.writes for form in tool.forms + tool.frames)
