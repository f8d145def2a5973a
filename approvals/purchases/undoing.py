"""Taking a purchase back, by an ordinary action that meets the policy like any other."""

from django.utils.translation import gettext as _

from approvals.decisions.proposing import Origin, Proposal, propose
from approvals.models import Action, Channel
from approvals.purchases.ways_back import ways_back
from approvals.selectors import fresh
from audit import chain
from merchants.errors import Conflict
from merchants.models import Member


def undo(*, member: Member, purchase: Action, channel: Channel) -> Proposal:
    """A second click gets the first one's action."""
    with chain.locked(member.shop_id):
        way = ways_back([fresh(purchase.pk)]).get(purchase.pk)
        if way and way.arguments:
            key, origin = f"undo {purchase.pk} {way.tries}", Origin(channel=channel)
            return propose(
                member=member, tool_name=way.tool, arguments=way.arguments, idempotency_key=key, origin=origin
            )
    if way and way.under_way:
        return Proposal(fresh(way.under_way), is_new=False)
    raise Conflict(
        "no_way_back", _("Only a purchase paid from the wallet, or a payout not claimed yet, can be undone.")
    )
