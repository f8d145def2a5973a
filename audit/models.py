from django.db import models

from audit.format import GENESIS


class Head(models.Model):
    """The end of a shop's chain. Its row is also the shop's one lock."""

    shop_id = models.CharField(primary_key=True, max_length=50)
    size = models.PositiveBigIntegerField(default=0)
    hash = models.CharField(max_length=64, default=GENESIS)


class Entry(models.Model):
    """One line of a chain. `line` is what was hashed; the other columns only find it."""

    shop_id = models.CharField(max_length=50)
    seq = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    type = models.CharField(max_length=64)
    subject = models.CharField(max_length=64, blank=True)
    person = models.CharField(max_length=64, blank=True)  # Who acted; on a verdict, who asked.
    decision = models.CharField(max_length=16, blank=True)
    hundredths = models.BigIntegerField(null=True)  # The amount, in whatever currency.
    paypal_id = models.CharField(max_length=64, blank=True)  # What was made, or reported.
    target_id = models.CharField(max_length=64, blank=True)  # What was acted on, such as the payment of a refund.
    line = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop_id", "seq"], name="entry_seq_is_unique_per_shop")]
        indexes = [
            models.Index(fields=["shop_id", column, "seq"], name=f"entry_by_{column}")
            for column in ("subject", "at", "type", "person", "decision", "hundredths", "paypal_id", "target_id")
        ]


class PersonalText(models.Model):
    """A name, address or free text that an entry holds only as a digest. Deleting the row deletes the digest's key."""

    entry = models.ForeignKey(Entry, on_delete=models.PROTECT, related_name="texts")
    key = models.CharField(max_length=32)
    text = models.TextField()


class RetiredKey(models.Model):
    """A key that was rotated out, or its public half. Nothing starts with one."""

    digest = models.CharField(primary_key=True, max_length=64)
    successor = models.CharField(max_length=64)  # The digest of the private key that took over.


class Verification(models.Model):
    """The latest walk along a shop's stored chain, which goes a stretch at a time."""

    shop_id = models.CharField(primary_key=True, max_length=50)
    started_at = models.DateTimeField()
    goal_size = models.PositiveBigIntegerField()
    goal_head = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64, default=GENESIS)
    is_done = models.BooleanField(default=False)
    first_bad = models.PositiveBigIntegerField(null=True)
    fault = models.CharField(max_length=16, blank=True)
