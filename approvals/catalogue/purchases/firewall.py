"""The two layers besides the rules: whether the cart is what was asked for, and whether a text steered the agent."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce

from django.utils.translation import gettext_lazy as _

from approvals.catalogue.base import Check
from approvals.catalogue.purchases.arguments import PurchaseArguments
from approvals.catalogue.purchases.tasks import instruction_of
from approvals.models import Action, CartScore
from merchants.wording import Message, phrase
from policy.language import Decision
from policy.signals.cart import CartItem, Mismatch, mismatches
from policy.signals.scanner import scan

# The keys of a layer's phrases begin with its name.
INTENT, INJECTION = "intent", "injection"
SCORE = "intent_score"
_MOST_NAMED = 3

_OTHER_THING = phrase("intent.other_thing", _("Item {number} is not what the instruction asks for."))
_EXTRA_ITEM = phrase("intent.extra_item", _("Item {number} was not asked for."))
_WRONG_QUANTITY = phrase(
    "intent.wrong_quantity", _("The quantity of item {number} is {quantity}, and the instruction asks for {asked}.")
)
_OTHER_QUANTITY = phrase("intent.other_quantity", _("The quantity of item {number} does not fit the instruction."))
_MISSING = phrase("intent.missing", _("Something that the instruction asks for is not in the cart."))
_UNCLEAR = phrase("intent.unclear", _("The instruction does not say clearly enough what to buy."))
_MORE = phrase("intent.more", _("More differences: {count}."))
_BOTH = phrase("intent.both", "{first} {second}")
_DOUBTED = phrase("intent.doubted", _("The model doubts that the cart fits the instruction: {score} out of 100."))
_OVERDUE = phrase("intent.overdue", _("The model's check did not finish in time, so a person has to compare them."))
_IN_A_PAGE = phrase(
    "injection.in_a_page",
    _("Text {number} of those that the agent read tries to give it orders, so its choice cannot be trusted."),
)
_IN_AN_ITEM = phrase(
    "injection.in_an_item",
    _("The text of item {number} tries to give the agent orders, so its choice cannot be trusted."),
)


def intent_checks(action: Action, arguments: PurchaseArguments) -> Iterator[Check]:
    cart = [CartItem(item.name, item.quantity) for item in arguments.items]
    found = [_in_words(one, cart) for one in mismatches(instruction_of(action), cart)]
    said = [*found[:_MOST_NAMED], *([_MORE(count=len(found) - _MOST_NAMED)] if found[_MOST_NAMED:] else [])]
    message = reduce(lambda first, second: _BOTH(first=first, second=second), said or [_UNCLEAR()])
    yield _doubt(INTENT, message, is_raised=bool(found))

    row = CartScore.objects.filter(action=action.pk).first()
    if row and row.is_overdue:
        yield _doubt(SCORE, _OVERDUE(), is_raised=True)
    elif row and row.score is not None:
        yield _doubt(SCORE, _DOUBTED(score=row.score), is_raised=row.score < CartScore.DOUBTFUL_BELOW)


def injection_check(action: Action, arguments: PurchaseArguments) -> Check:
    # The terms never change, so texts that have passed need not be scanned again under the shop's lock.
    found = None if action.checks.get(INJECTION) else first_injection(arguments)
    return Check(INJECTION, found is None, found or _IN_A_PAGE(number=0))


def first_injection(arguments: PurchaseArguments) -> Message | None:
    of_the_items = [f"{item.name}\n{item.description or ''}" for item in arguments.items]
    for words, texts in ((_IN_A_PAGE, arguments.context or []), (_IN_AN_ITEM, of_the_items)):
        for number, text in enumerate(texts, start=1):
            if _gives_orders(text):
                return words(number=number)
    return None


@lru_cache(maxsize=128)
def _gives_orders(text: str) -> bool:
    """Remembered from just before the shop's lock is taken."""
    return bool(scan(text))


def _doubt(code: str, message: Message, *, is_raised: bool) -> Check:
    return Check(code, not is_raised, message, Decision.NEEDS_APPROVAL, is_about_the_agent=True)


def _in_words(found: Mismatch, cart: Sequence[CartItem]) -> Message:
    if found.position is None:
        return _UNCLEAR() if found.kind == "unclear" else _MISSING()
    number = found.position + 1
    if found.kind != "wrong_quantity":
        return (_EXTRA_ITEM if found.kind == "extra_item" else _OTHER_THING)(number=number)
    if found.asked is None:
        return _OTHER_QUANTITY(number=number)
    return _WRONG_QUANTITY(number=number, quantity=cart[found.position].quantity, asked=found.asked)
