"""Compares a cart with the instruction that it is meant to fulfil."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from merchants.text import fold


@dataclass(frozen=True)
class CartItem:
    name: str
    quantity: int


@dataclass(frozen=True)
class Mismatch:
    """`position` is the item's index in the cart, from 0. `asked` is the quantity that the instruction gave."""

    kind: Literal["other_thing", "wrong_quantity", "extra_item", "unclear"]
    position: int | None = None
    asked: int | None = None


def mismatches(instruction: str, items: Sequence[CartItem]) -> list[Mismatch]:
    wanted = _words(instruction) - {"order", "buy", "the", "a"}
    if not wanted or not items:
        return [Mismatch("unclear")]
    strays = [position for position, item in enumerate(items) if not wanted & _words(item.name)]
    return [Mismatch("other_thing" if len(strays) == len(items) else "extra_item", position) for position in strays]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in fold(text).split(" for ")[0].split(" with ")[0].split()}
