"""Recording an approval, and what a person must show before giving one."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from approvals.decisions.deciding import decide
from approvals.models import Action, Signoff
from approvals.people import voice_of
from approvals.transitions import log, sign_off
from merchants.errors import Refused
from merchants.models import Member
from merchants.money import Money
from merchants.proof import is_large, require_second_factor


@dataclass(frozen=True, kw_only=True)
class Given:
    """What came with the press of a button."""

    note: str = ""
    amount: str = ""
    is_proven: bool = False  # A token, or the password or code given lately.


class ProofNeeded(Refused):
    """A step on the way and no misdeed, so it is not logged."""

    status = 403


def require_proof(member: Member, totals: Iterable[Money], *, is_proven: bool) -> None:
    require_second_factor(member)
    if not is_proven and is_large(member.shop, totals):
        raise ProofNeeded("proof_required", _("This is a large amount. Give your password or code again first."))


def record_approval(action: Action, member: Member, *, note: str = "", by_offer: bool = False) -> None:
    """The caller holds the lock, and has made sure that it counts."""
    delegation = voice_of(member, action).delegation
    data = sign_off(action, Signoff.Kind.APPROVED, member=member, note=note, delegation=delegation)
    how = {"self_approved": member.pk == action.requester_id, "by_offer": by_offer}
    log(action, "approved", actor=member.actor, data=data | {name: True for name, is_so in how.items() if is_so})
    decide(action, approver=member)
