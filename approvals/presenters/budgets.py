"""What is left of a limit or a budget, as a meter."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from approvals.decisions.mandates import TEAM_BUDGET
from approvals.replay.allowances import Allowance
from merchants.money import Money
from policy import plain


@dataclass(frozen=True, kw_only=True)
class Meter:
    sentence: str  # Blank for a team's budget.
    whose: str  # Blank unless the limit is counted for each of several.
    left: str
    allowed: str
    value: int
    most: int
    frees_at: datetime | None


def meter_of(allowance: Allowance, *, is_the_readers: bool = False) -> Meter:
    amounts, limit = (allowance.left, allowance.allowed), allowance.limit
    left, allowed = (one.display() if isinstance(one, Money) else str(one) for one in amounts)
    value, most = (one.minor if isinstance(one, Money) else one for one in amounts)
    is_the_teams = limit.id == TEAM_BUDGET and any(condition.fact == "team" for condition in limit.when)
    sentence = "" if is_the_teams else plain.sentence(limit, VOCABULARY)
    whose = {
        "requester": _("For you.") if is_the_readers else "",
        "payee": _("For the payee who has used the most."),
        "customer": _("For the customer who has used the most."),
    }
    return Meter(
        sentence=sentence,
        whose=whose.get(limit.per or "", ""),
        left=left,
        allowed=allowed,
        value=value,
        most=most or 1,
        frees_at=allowance.frees_at,
    )
