"""What the PayPal account holds."""

from django.db import models

from merchants.money import Money
from paypal_gateway.models.base import Priced


class AccountBalance(Priced):
    """One currency, which is its `paypal_id`. The amount is the total, may be negative, and is hours stale."""

    available_minor = models.BigIntegerField(null=True)
    withheld_minor = models.BigIntegerField(default=0)
    as_of = models.DateTimeField()

    @property
    def available(self) -> Money | None:
        return None if self.available_minor is None else Money(self.available_minor, self.currency)

    @property
    def withheld(self) -> Money:
        return Money(self.withheld_minor, self.currency)
