"""What the mirror's rows have in common."""

from django.db import models

from merchants.money import Money
from merchants.tenancy import ShopOwned
from paypal_gateway.models.connections import Connection


class Mirrored(ShopOwned):
    """One of PayPal's objects as last read. Its texts are third parties' words."""

    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
    paypal_id = models.CharField(max_length=64)
    status = models.CharField(max_length=64)
    created_at = models.DateTimeField()  # At PayPal.
    read_at = models.DateTimeField()  # When the request for it left, so that a slow answer cannot undo a newer one.
    is_from_search = models.BooleanField(default=False)  # Known only from a search or a list, which lag.
    doubted_status = models.CharField(max_length=64, blank=True)  # What that search said when it last made us read.

    class Meta:
        abstract = True
        # The id comes first, so that a list can read its rows by id alone, from whichever connections they are.
        constraints = [models.UniqueConstraint(fields=["paypal_id", "connection"], name="one_%(class)s_per_paypal_id")]


class Priced(Mirrored):
    amount_minor = models.BigIntegerField()
    currency = models.CharField(max_length=3)

    class Meta(Mirrored.Meta):
        abstract = True

    @property
    def amount(self) -> Money:
        return Money(self.amount_minor, self.currency)


class MaybePriced(Mirrored):
    amount_minor = models.BigIntegerField(null=True)
    currency = models.CharField(max_length=3, blank=True)

    class Meta(Mirrored.Meta):
        abstract = True

    @property
    def amount(self) -> Money | None:
        return None if self.amount_minor is None else Money(self.amount_minor, self.currency)


class Referenced(Mirrored):
    """Something that carries the reference of the action that made it, wherever its API has room for one."""

    reference = models.CharField(max_length=36, blank=True, db_index=True)

    class Meta(Mirrored.Meta):
        abstract = True
