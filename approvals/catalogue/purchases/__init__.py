"""What an outside agent buys: from a supplier by a payout, or at this shop from an owner's wallet."""

from approvals.catalogue.purchases import news  # Declares its phrases, which any process may have to show.
from approvals.catalogue.purchases.arguments import PurchaseArguments
from approvals.catalogue.purchases.buying import RequestPurchase
from approvals.catalogue.purchases.tasks import instruction_of

__all__ = ["TOOLS", "PurchaseArguments", "RequestPurchase", "instruction_of", "news"]

TOOLS = (RequestPurchase(),)
