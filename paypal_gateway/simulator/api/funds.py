"""An account's balance, and the bank that tops it up."""

from .. import ids
from ..call import Call
from ..errors import payout_refusal
from ..money import Money
from ..records import Movement, Posting


def deposit(call: Call, account: str, amount: Money) -> str:
    posting = Posting(
        id=ids.resource_id(), account=account, created_at=call.now, updated_at=call.now, code="T0300", amount=amount
    )
    call.store.save(posting)
    call.store.save(
        Movement(
            id=posting.id,
            account=account,
            created_at=call.now,
            kind="deposit",
            amount=amount,
            balance_change=amount.minor,
            pending=False,
            references={},
        )
    )
    return posting.id


def cover(call: Call, cost: Money) -> None:
    """Sees that the caller can pay this much, or refuses as Payouts does."""
    held = [each for each in call.store.find(Movement, call.account.id) if each.amount.currency == cost.currency]
    shortfall = cost.minor - sum(each.balance_change - each.withheld for each in held)
    if shortfall <= 0:
        return
    if call.account.top_up:
        deposit(call, call.account.id, cost.of(shortfall))
    elif held:
        raise payout_refusal("INSUFFICIENT_FUNDS", f"The balance is {cost.of(shortfall)} short.")
    else:
        raise payout_refusal("NON_HOLDING_CURRENCY", f"The account holds no {cost.currency}.")
