"""What can be wrong with one item of a batch, and the words for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from django.utils.translation import gettext_lazy as _

from approvals.catalogue.base import Check
from approvals.catalogue.payouts.history import Earlier
from merchants.money import Money
from merchants.wording import Message, phrase
from policy.language import Decision

SCAMS = {
    "recent_buyer": phrase("check.recent_buyer", _("Possible scam: an address belongs to a recent buyer.")),
    "look_alike": phrase("check.look_alike", _("Possible scam: an address imitates a listed payee's.")),
    "address_changed": phrase("check.address_changed", _("Possible scam: a payee's address has changed.")),
}
CHECKS = {"paid_before": Decision.DENY} | dict.fromkeys(("part_payment", *SCAMS), Decision.NEEDS_APPROVAL)
_MOST_NAMED = 3

PAID_BEFORE = phrase(
    "payout.paid_before",
    _("This payee's invoice is paid already ({earlier}). If this is another part of it, mark it as a part payment."),
)
TWICE_IN_BATCH = phrase(
    "payout.twice_in_batch",
    _("Item {number} pays this payee the same invoice. Remove one, or mark this one as a part payment."),
)
PART_PAYMENT = phrase(
    "payout.part_payment",
    _("This is a part payment of an invoice with earlier payments ({earlier}). Check that this much is still owed."),
)
RECENT_BUYER = phrase(
    "payout.recent_buyer",
    _(
        "This address paid the shop recently. Scammers ask for their money back as a payout, then take back the "
        "payment too. If it is a refund, refund the payment instead."
    ),
)
LOOK_ALIKE = phrase(
    "payout.look_alike",
    _(
        "This address looks like a listed payee's, but is not theirs. Scammers change a letter or two. "
        "Compare it with the payee list, letter by letter."
    ),
)
FORMER_ADDRESS = phrase(
    "payout.former_address",
    _("This address was taken off the payee list. Someone else may hold it now, so check with the payee first."),
)
ADDRESS_CHANGED = phrase(
    "payout.address_changed",
    _(
        "This payee's address was changed on {at}. Scammers pose as a supplier with new details. "
        "Call the payee on a number that you already had."
    ),
)
SAME_AMOUNT = phrase(
    "payout.same_amount",
    _("This payee was paid the same amount within a week ({earlier}). Check that it is not the same bill."),
)
ALSO_WAITING = phrase(
    "payout.also_waiting", _("Another request for this invoice is waiting. Only one of the two can be paid in full.")
)
OTHER_CATEGORY = phrase(
    "payout.other_category", _("The request names a category that the payee list does not. Only the list counts.")
)
_IN_BATCH = phrase("payout.earlier.in_batch", _("{amount} in item {number}"))
_SENT = phrase("payout.earlier.sent", _("{amount} on {at}"))
_RESERVED = phrase("payout.earlier.reserved", _("{amount} about to be sent"))
_MORE = phrase("payout.earlier.more", _("{count} more"))
_OF_ITEM = phrase("payout.of_item", _("Item {number}: {finding}"))
_MORE_ITEMS = phrase("payout.more_items", _("More items like this: {count}."))
_BOTH = phrase("payout.both", "{first} {second}")


@dataclass(frozen=True)
class Finding:
    code: str
    message: Message  # About "this" item, so that it can stand beside its row.

    @property
    def then(self) -> Decision:
        """ALLOW for a mere warning."""
        return CHECKS.get(self.code, Decision.ALLOW)


def scam_check(code: str, *, is_raised: bool) -> Check:
    """It forces approval. The explanation goes among the warnings, which head the card."""
    return Check(code, not is_raised, SCAMS[code](), Decision.NEEDS_APPROVAL)


def payments_in_words(earlier: Sequence[Earlier], in_batch: Sequence[tuple[int, Money]]) -> list[Message]:
    named = [
        _SENT(amount=one.amount, at=one.sent_at) if one.sent_at else _RESERVED(amount=one.amount)
        for one in earlier[:_MOST_NAMED]
    ]
    named += [_IN_BATCH(amount=amount, number=position + 1) for position, amount in in_batch[:_MOST_NAMED]]
    rest = len(earlier) + len(in_batch) - len(named)
    return [*named, _MORE(count=rest)] if rest else named


def summary(found: Sequence[tuple[int, Finding]], *, batch_size: int) -> Message:
    """One message for all the items, by position, that have one kind of finding."""
    if batch_size == 1:
        return found[0][1].message
    parts = [_OF_ITEM(number=position + 1, finding=finding.message) for position, finding in found[:_MOST_NAMED]]
    if len(found) > _MOST_NAMED:
        parts.append(_MORE_ITEMS(count=len(found) - _MOST_NAMED))
    return reduce(lambda first, second: _BOTH(first=first, second=second), parts)
