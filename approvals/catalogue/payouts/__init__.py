"""Payouts. `review` gives each item's findings by position, with or without an action."""

from approvals.catalogue.payouts.arguments import ItemArguments, PayoutArguments
from approvals.catalogue.payouts.cancelling import CancelPayoutItem
from approvals.catalogue.payouts.paying import CreatePayout
from approvals.catalogue.payouts.reading import GetPayout, ListPayouts
from approvals.catalogue.payouts.reviewing import review

__all__ = ["TOOLS", "CreatePayout", "ItemArguments", "PayoutArguments", "review"]

TOOLS = (CreatePayout(), CancelPayoutItem(), ListPayouts(), GetPayout())
