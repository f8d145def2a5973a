"""Sets other people's text aside, so that none of it is ever read as a command."""

import re
from collections.abc import Iterator, Sequence

from agent.parser.lexicon import Lexicon
from agent.parser.tagger import tag
from agent.parser.tokens import LINKS, TERMS, Role, Token, any_has, at, merge, skip

_LONGEST_NAME = 3

# A block that is never closed runs to the end of the message.
_BLOCKS = re.compile(
    r"""
      ^(?>(?:[^\S\n]|[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c\ufeff]){0,16})[>＞](?P<line>[^\n]*+)
    | (?P<fence>```|~~~|\"\"\")(?P<fenced>.*?)(?:(?P=fence)|\Z)
    | <(?P<tag>[^\W\d][\w:-]{0,40}+)(?:\s[^<>@]{0,200}+)?>(?P<tagged>.*?)(?:</(?P=tag)\s?>(?!.{0,2000}</(?P=tag))|\Z)
    | \[(?P<code>quote|customer|buyer)[^\]]{0,80}+\](?P<coded>.*?)(?:\[/(?P=code)\]|\Z)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


def own_words(message: str, known: Lexicon | None = None) -> tuple[list[Token], list[str]]:
    """The message's tokens, with one `QUOTED` token for each quotation, and the quotations' texts."""
    blocks = list(_BLOCKS.finditer(message))
    placeholders = [Token(*block.span(), "", {Role.QUOTED: _content(block), Role.BREAK: ""}) for block in blocks]
    tokens = sorted([*tag(_without_blocks(message), known), *placeholders], key=lambda token: token.start)
    tokens = list(_close_quotations(message, tokens))
    return tokens, [text for token in tokens if (text := token.roles.get(Role.QUOTED))]


def _content(block: re.Match[str]) -> str:
    return (block["line"] or block["fenced"] or block["tagged"] or block["coded"] or "").strip()


def _close_quotations(message: str, tokens: Sequence[Token]) -> Iterator[Token]:
    position = 0
    for opening, closing in _marks(message, tokens):
        yield from _unmarked(tokens[position:opening])
        inside, position = _unmarked(tokens[opening:closing]), closing + 1
        text = message[tokens[opening].end : tokens[closing].start if closing < len(tokens) else None].strip()
        if inside and _is_dictated(tokens, opening):
            yield merge(inside, Role.VERBATIM)
        elif _is_speech(inside):
            yield merge(inside, Role.QUOTED, text)
        else:
            yield from inside
    yield from _unmarked(tokens[position:])


def quotations(message: str, known: Lexicon) -> Iterator[tuple[int, int]]:
    """Where all that may be someone else's words is, marks included: anything marked but a name or a dictated note."""
    yield from (block.span() for block in _BLOCKS.finditer(message))
    tokens = tag(_without_blocks(message), known)
    for opening, closing in _marks(message, tokens):
        inside = _unmarked(tokens[opening:closing])
        end = tokens[closing].end if closing < len(tokens) else len(message)
        is_reported = any_has(tokens[max(opening - 3, 0) : opening], Role.REPORT, Role.PARTY)
        is_long = len(message[tokens[opening].start : end].split()) > _LONGEST_NAME or len(inside) > 2 * _LONGEST_NAME
        if not _is_dictated(tokens, opening) and (is_reported or is_long or _is_speech(inside)):
            yield tokens[opening].start, end


def _without_blocks(message: str) -> str:
    return _BLOCKS.sub(lambda block: " " * len(block[0]), message)


def _marks(message: str, tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """The index of each opening mark, and of the mark that closes it or else the end."""
    index = 0
    while index < len(tokens):
        if tokens[index].has(Role.QUOTE_MARK) and _opens(message, tokens[index]):
            opening, kind = index, tokens[index].roles[Role.QUOTE_MARK]
            index += 1
            while index < len(tokens) and tokens[index].roles.get(Role.QUOTE_MARK) != kind:
                index += 1
            yield opening, index
        index += 1


def _unmarked(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if not token.has(Role.QUOTE_MARK)]


def _is_dictated(tokens: Sequence[Token], opening: int) -> bool:
    """True after "tell the buyer:", "tell the buyer on X:" and "called"."""
    lead = skip(tokens, opening - 1, [Role.COLON, Role.ID, Role.ORDINAL, Role.ARTICLE, Role.NOUN, *LINKS], step=-1)
    is_named = "name" in at(tokens, opening - 1).meanings(Role.CUE) and not at(tokens, opening - 2).has(Role.PARTY)
    return is_named or any_has([at(tokens, lead), *tokens[max(opening - 2, 0) : opening]], Role.NOTE)


def _opens(message: str, mark: Token) -> bool:
    """False for the marks in `12" vase` and `the buyers' order`."""
    before = message[mark.start - 1 : mark.start]
    return not (before.isdigit() or (mark.roles[Role.QUOTE_MARK] == "single" and before.isalpha()))


def _is_speech(tokens: Sequence[Token]) -> bool:
    """Marks around an id, an amount or a product's name only set it off. Around a sentence, they quote someone."""
    if any(token.has(Role.VERB) and not token.has(Role.LABEL) for token in tokens):
        return True
    return any_has(tokens, *TERMS, Role.NUMERAL) and any_has(
        tokens, Role.VERB, Role.REQUEST, Role.INTENT, Role.PARTY, Role.CAUSE
    )
