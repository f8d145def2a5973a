"""The categories that a request can have in this shop."""

from approvals.catalogue.payouts.directory import Directory
from approvals.models import Wallet


def listed_categories() -> frozenset[str]:
    """Of its listed payees and its wallet, in lower case as rules have them."""
    wallets = Wallet.objects.filter(state__in=Wallet.LIVE, connection__is_active=True).values_list(
        "category", flat=True
    )
    payees = (payee.category for payee in Directory().listed.values())
    return frozenset(name.lower() for name in (*wallets, *payees) if name)
