"""An account's balance, and the movements that are neither payments, refunds nor payouts."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from .. import ids
from ..call import Call
from ..errors import payout_refusal
from ..money import Money
from ..records import Movement, Posting

_PAYOUT_BACK = {"T1114", "T1115"}


@dataclass
class Balance:
    total: int = 0
    withheld: int = 0

    @property
    def available(self) -> int:
        return self.total - self.withheld


def post(
    call: Call,
    account: str,
    code: str,
    amount: Money,
    *,
    at: datetime,
    reference_id: str | None = None,
    is_hold: bool = False,
) -> Posting:
    """A debit is negative. A hold, or its release, moves money between available and withheld, and leaves the total."""
    posting = Posting(
        id=ids.resource_id(),
        account=account,
        created_at=at,
        updated_at=at,
        code=code,
        amount=amount,
        reference_id=reference_id,
    )
    call.store.save(posting)
    call.store.save(
        Movement(
            id=posting.id,
            account=account,
            created_at=at,
            kind="banking",
            amount=amount.of(abs(amount.minor)),
            balance_change=0 if is_hold else amount.minor,
            held=-amount.minor if is_hold else 0,
            pending=False,
            references={},
        )
    )
    return posting


def balances(call: Call, account: str, *, as_of: datetime | None = None) -> dict[str, Balance]:
    """By currency, at the end of that second."""

    def had_happened(record: Movement | Posting) -> bool:
        return as_of is None or record.created_at.replace(microsecond=0) <= as_of

    found: dict[str, Balance] = defaultdict(Balance)
    for movement in filter(had_happened, call.store.find(Movement, account)):
        found[movement.amount.currency].total += movement.balance_change
        found[movement.amount.currency].withheld += movement.withheld
    # A payout that came back has left the ledger, but until then its money was away.
    for back in call.store.find(Posting, account, since=as_of) if as_of else ():
        sent = call.store.get(Posting, back.reference_id or "") if back.code in _PAYOUT_BACK else None
        if sent and had_happened(sent) and not had_happened(back):
            found[sent.amount.currency].total += sent.amount.minor + (sent.fee.minor if sent.fee else 0)
    return dict(found)


def cover(call: Call, cost: Money) -> None:
    """Sees that the caller can pay this much, or refuses as Payouts does."""
    held = balances(call, call.account.id).get(cost.currency)
    shortfall = cost.minor - (held.available if held else 0)
    if shortfall <= 0:
        return
    if call.account.top_up:
        post(call, call.account.id, "T0300", cost.of(shortfall), at=call.now)
    elif held:
        raise payout_refusal("INSUFFICIENT_FUNDS", f"The balance is {cost.of(shortfall)} short.")
    else:
        raise payout_refusal("NON_HOLDING_CURRENCY", f"The account holds no {cost.currency}.")
