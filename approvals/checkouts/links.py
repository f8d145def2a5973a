"""One sale may have several links, since PayPal cannot withdraw the one that a renewal replaces.

A renewal is an ordinary action. Its idempotency key, which no other form can give it, names the first link's.
"""

from collections.abc import Sequence

from django.db.models import Q

from approvals import states
from approvals.models import Action, Channel
from approvals.states import State

_RENEWS = "renews"


def sale_of(action: Action) -> str:
    """The id of the action that made the first link."""
    word, _, rest = action.idempotency_key.partition(" ")
    return rest.partition(" ")[0] if (action.channel, word) == (Channel.FORM, _RENEWS) else str(action.pk)


def links_by_sale(actions: Sequence[Action]) -> dict[str, list[Action]]:
    """The actions that asked for a link to each of these sales, oldest first."""
    found: dict[str, list[Action]] = {sale_of(action): [] for action in actions}
    keys = Q(*(Q(idempotency_key__startswith=f"{_RENEWS} {sale} ") for sale in found), _connector=Q.OR)
    renewals = Q(channel=Channel.FORM) & keys
    for one in Action.objects.filter(Q(pk__in=found) | renewals, tool__in={action.tool for action in actions}):
        found[sale_of(one)].append(one)
    return {sale: sorted(links, key=lambda one: (one.created_at, _number(one))) for sale, links in found.items()}


def links_of(action: Action) -> list[Action]:
    return links_by_sale([action])[sale_of(action)]


def successor(action: Action, links: Sequence[Action]) -> Action | None:
    """The newest renewal that has a link, or may yet get one."""
    later = links[links.index(action) + 1 :]
    return next((one for one in reversed(later) if one.state in {*states.OPEN, State.SUCCEEDED}), None)


def renewal_key(links: Sequence[Action]) -> str:
    return f"{_RENEWS} {links[0].pk} {len(links)}"


def _number(action: Action) -> int:
    return 0 if sale_of(action) == str(action.pk) else int(action.idempotency_key.rpartition(" ")[2])
