"""What must stay out of the mirror once a customer has been erased."""

from django.db import models

from merchants.tenancy import ShopOwned


class ErasureMark(ShopOwned):
    """It outlives a connection, since new credentials read the same records again."""

    class Kind(models.TextChoices):
        BUYER = "buyer"  # The key is an address's digest. It covers what they had bought by `at`.
        RECEIVER = "receiver"  # The same, for what they had been paid.
        RECORD = "record"  # The key is the PayPal id of one of their records.
        MENTION = "mention"  # The key is the PayPal id of someone else's record, whose words named them.

    kind = models.CharField(max_length=16, choices=Kind)
    key = models.CharField(max_length=64)
    alias = models.CharField(max_length=64)  # What stands where a record cannot do without an address.
    customer = models.CharField(max_length=64)  # The digest that limits know them by.
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "key", "kind"], name="one_erasure_mark_per_key")]
        indexes = [models.Index(fields=["shop", "customer"], name="erasure_mark_by_customer")]
