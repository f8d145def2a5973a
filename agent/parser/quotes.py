"""Sets other people's text aside, so that none of it is ever read as a command."""

import re
from collections.abc import Iterator, Sequence

from agent.parser.tagger import tag
from agent.parser.tokens import TERMS, Role, Token, any_has, at, merge

# A block that is never closed runs to the end of the message.
_BLOCKS = re.compile(
    r"""
      ^(?:[^\S\n]|[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c\ufeff]){0,16}+[>＞](?P<line>[^\n]*+)
    | (?P<fence>```|~~~|\"\"\")(?P<fenced>.*?)(?:(?P=fence)|\Z)
    | <(?P<tag>[^\W\d][\w:-]{0,40}+)(?:\s[^<>@]{0,200}+)?>(?P<tagged>.*?)(?:</(?P=tag)\s?>(?!.{0,2000}</(?P=tag))|\Z)
    | \[(?P<code>quote|customer|buyer)[^\]]{0,80}+\](?P<coded>.*?)(?:\[/(?P=code)\]|\Z)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


def own_words(message: str) -> tuple[list[Token], list[str]]:
    """The message's tokens, with one `QUOTED` token for each quotation, and the quotations' texts."""
    blocks = list(_BLOCKS.finditer(message))
    masked = _BLOCKS.sub(lambda block: " " * len(block[0]), message)
    placeholders = [Token(*block.span(), "", {Role.QUOTED: _content(block), Role.BREAK: ""}) for block in blocks]
    tokens = sorted([*tag(masked), *placeholders], key=lambda token: token.start)
    tokens = list(_close_quotations(message, tokens))
    return tokens, [text for token in tokens if (text := token.roles.get(Role.QUOTED))]


def _content(block: re.Match[str]) -> str:
    return (block["line"] or block["fenced"] or block["tagged"] or block["coded"] or "").strip()


def _close_quotations(message: str, tokens: Sequence[Token]) -> Iterator[Token]:
    index = 0
    while index < len(tokens):
        if not tokens[index].has(Role.QUOTE_MARK):
            yield tokens[index]
        elif _opens(message, tokens[index]):
            opening, kind = index, tokens[index].roles[Role.QUOTE_MARK]
            index += 1
            while index < len(tokens) and tokens[index].roles.get(Role.QUOTE_MARK) != kind:
                index += 1
            text = message[tokens[opening].end : at(tokens, index).start if index < len(tokens) else None].strip()
            inside = [token for token in tokens[opening + 1 : index] if not token.has(Role.QUOTE_MARK)]
            is_note = any_has(tokens[max(opening - 2, 0) : opening], Role.NOTE)
            if inside and is_note:
                yield merge(inside, Role.VERBATIM)
            elif _is_speech(inside):
                yield merge(inside, Role.QUOTED, text)
            else:
                yield from inside
        index += 1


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
