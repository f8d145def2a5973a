"""What a message holds in the operator's own words, for checking a model's reading against."""

from collections.abc import Sequence

from agent.parser.amounts import group_numbers
from agent.parser.quotes import own_words
from agent.parser.reading import Terms
from agent.parser.tokens import GLUE, Role, Token

_IN_PLACE_OF_A_QUOTATION = "[quoted text]"
_BESIDE_A_CHOICE = GLUE | {Role.BREAK, Role.HEDGE, Role.VERB}


def terms_in(message: str) -> Terms:
    words = own_words(message)[0]
    tokens = group_numbers(message, words)
    return Terms(
        own_text=_own_text(message, words),
        amounts=tuple(token.amount for token in tokens if token.amount),
        ids=tuple(dict.fromkeys(token.roles[Role.ID] for token in tokens if token.has(Role.ID))),
        addresses=tuple(dict.fromkeys(token.text for token in tokens if token.has(Role.CONTACT) and "@" in token.text)),
    )


def _own_text(message: str, words: Sequence[Token]) -> str:
    kept, position = [], 0
    for word in words:
        if word.has(Role.QUOTED):
            kept += [message[position : word.start], _IN_PLACE_OF_A_QUOTATION]
            position = word.end
    return "".join([*kept, message[position:]])
