"""What the PayPal account holds."""

from datetime import datetime
from typing import Any

from paypal_gateway.wire.base import Amount, Moment, Resource, SignedAmount


class Balance(Resource):
    total_balance: SignedAmount
    available_balance: SignedAmount | None = None
    withheld_balance: Amount | None = None


class Balances(Resource):
    balances: list[Any] = []  # Read one by one, since a currency may be unknown to us.
    as_of_time: Moment | None = None
    last_refresh_time: Moment | None = None

    def as_of(self, read_at: datetime) -> datetime:
        return min(moment for moment in (self.as_of_time, self.last_refresh_time, read_at) if moment)
