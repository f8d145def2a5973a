"""Words with a second sense, which only their neighbours show."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from agent.parser.tokens import Amount, Role, Token, at, skip

_NAMES_A_SALE = (Role.NOUN, Role.ARTICLE, Role.NUMBER_SIGN, Role.ID, Role.REFERENCE)


def with_senses_settled(tokens: Sequence[Token]) -> list[Token]:
    return [
        replace(token, roles=dict.fromkeys(roles, ""), amount=None)
        if (roles := _second_sense(tokens, index))
        else token
        for index, token in enumerate(tokens)
    ]


def _second_sense(tokens: Sequence[Token], index: int) -> tuple[Role, ...]:
    """A hedge among the roles has the requester confirm the guess."""
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.has(Role.OPENER) and index == 0 and after.has(Role.VERB):
        return (Role.POLITE, Role.HEDGE)
    if token.has(Role.EITHER) and before.amount and after.amount and (before.amount.is_bare or is_money(after)):
        return (Role.OR,)
    if token.has(Role.AGAIN) and token.has(Role.CONDITION) and is_money(after):
        follows_the_verb = at(tokens, skip(tokens, index - 1, [Role.FILLER], step=-1)).has(Role.VERB)
        return (Role.AGAIN, Role.HEDGE) if follows_the_verb else ()
    if token.has(Role.LACK) and before.has(Role.ID, Role.REFERENCE):
        is_of_a_sale = skip(tokens, 0, _NAMES_A_SALE) == index and not after.has(Role.TO)
        return (Role.INTENT, Role.HEDGE) if is_of_a_sale else ()
    is_one = token.amount == Amount(value=Decimal(1)) and not token.text.isdigit()
    if is_one and before.has(Role.ORDINAL) and not before.has(Role.EARLIER):
        return (Role.PRONOUN,)  # "the first one"
    return ()


def is_money(token: Token) -> bool:
    return bool(token.amount and token.amount.currency)
