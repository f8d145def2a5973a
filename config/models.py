from django.db import models

from merchants.tenancy import ShopOwned


class Heartbeat(models.Model):
    """Until when a queue is known to have a working worker, on any host."""

    queue = models.CharField(primary_key=True, max_length=16)
    good_until = models.DateTimeField()


class FirstRunLink(models.Model):
    """The link that makes the first owner. There is one at most, and whoever deletes it has used it."""

    digest = models.CharField(primary_key=True, max_length=64)


class Checklist(ShopOwned):
    """A new shop has one until an owner puts it away. How far it has got is read from the shop's own records."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop"], name="one_checklist_per_shop")]
