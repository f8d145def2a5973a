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
    line = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop_id", "seq"], name="entry_seq_is_unique_per_shop")]
        indexes = [models.Index(fields=["shop_id", "subject", "seq"], name="entry_by_subject")]


class PersonalText(models.Model):
    """A name, address or free text that an entry holds only as a digest. Deleting the row deletes the digest's key."""

    entry = models.ForeignKey(Entry, on_delete=models.PROTECT, related_name="texts")
    key = models.CharField(max_length=32)
    text = models.TextField()
