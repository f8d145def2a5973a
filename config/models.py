import uuid

from django.db import models

from merchants.tenancy import ShopOwned


class Heartbeat(models.Model):
    """Until when one of a queue's clusters is known to have a working worker."""

    cluster = models.UUIDField(primary_key=True, default=uuid.uuid4)
    queue = models.CharField(max_length=16)
    host = models.CharField(max_length=255)
    good_until = models.DateTimeField()


class KeyMark(models.Model):
    """One row, by which a role knows whether its keys are this installation's."""

    digest = models.CharField(primary_key=True, max_length=64)


class FirstRunLink(models.Model):
    """A link that makes the first owner. Using one ends them all."""

    digest = models.CharField(primary_key=True, max_length=64)


class Checklist(ShopOwned):
    """A new shop has one until an owner puts it away. How far it has got is read from the shop's own records."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop"], name="one_checklist_per_shop")]
