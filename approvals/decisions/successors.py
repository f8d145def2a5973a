"""Asking again in the place of an action that has ended: as it was, or for the smaller amount that was offered."""

from copy import deepcopy
from typing import Any
from uuid import UUID, uuid4

from django.utils.translation import gettext as _

from approvals.attaching import add_files, files_of
from approvals.catalogue import declared, is_readable
from approvals.catalogue.terms import Term, flatten
from approvals.decisions import rights
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel, Provenance, Signoff, Succession
from approvals.terms import hash_terms
from merchants.errors import Conflict
from merchants.models import Member
from merchants.roles import Permission


def successor_of(action: Action) -> Action | None:
    return action.followed_by.later if hasattr(action, "followed_by") else None


def may_be_followed(action: Action, member: Member) -> None:
    is_intact = is_readable(action) and hash_terms(action) == action.terms_hash
    # Nobody may ask in the system's name, which no mandate binds. A purchase's cart is the agent's to make anew.
    is_repeatable = is_intact and action.channel != Channel.SYSTEM and declared(action)[0].permission is Permission.ASK
    if not is_repeatable or _continues_another(action) or not action.connection.is_active or successor_of(action):
        raise Conflict("wrong_state", _("This cannot be asked again. Make a new request."))
    rights.not_stopped(action, member)


def follow(earlier: Action, arguments: dict[str, Any]) -> Action:
    """The caller holds the lock, and `earlier` has ended. It goes through the one door, and inherits no approval."""
    is_confirmed = earlier.signoffs.filter(kind=Signoff.Kind.CONFIRMED).exists()
    origin = Origin(
        channel=Channel(earlier.channel),
        provenance=Provenance.OWN_WORDS if is_confirmed else Provenance(earlier.provenance),
        words=earlier.words,
        sources=earlier.sources,
        warnings=earlier.source_warnings,
    )
    later = propose(
        member=earlier.requester,
        tool_name=earlier.tool,
        arguments=arguments,
        idempotency_key=str(uuid4()),
        origin=origin,
    ).action
    Succession.objects.create(shop_id=earlier.shop_id, earlier=earlier, later=later)
    add_files(later, files_of(earlier))
    return later


def sole_amount(action: Action) -> Term | None:
    """Of any tool whose arguments have just one amount, which is then the whole of what it moves."""
    amounts = [term for term in flatten(declared(action)[1]) if term.name.endswith("amount")]
    return amounts[0] if [term.name for term in amounts] == ["amount"] and "currency" in action.arguments else None


def with_value(action: Action, term: Term, value: str) -> dict[str, Any]:
    arguments: dict[str, Any] = deepcopy(action.arguments)
    holder: Any = arguments
    for part in term.path.split(".")[:-1]:
        holder = holder[int(part) if part.isdecimal() else part]
    holder[term.name] = value
    return arguments


def _continues_another(action: Action) -> bool:
    """A form's own key is a UUID. Any other ties it to an earlier action, such as a batch whose failed items it pays.

    A successor would lose that tie, and the earlier action would offer to pay the same thing once more.
    """
    try:
        UUID(action.idempotency_key)
    except ValueError:
        return action.channel == Channel.FORM
    return False
