from django.db import models
from django.utils.translation import gettext_lazy as _

from merchants.models.people import Member
from merchants.tenancy import ShopOwned


class Notification(ShopOwned):
    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    message = models.JSONField()
    path = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)
    mailed_at = models.DateTimeField(null=True)
    is_moot = models.BooleanField(default=False)  # What it asked for has been dealt with.

    class Meta:
        indexes = [
            models.Index(fields=["member", "read_at"], name="notification_unread"),
            models.Index(fields=["path"], name="notification_by_path"),
        ]


class Destination(ShopOwned):
    """A chat that the shop's alerts are posted to."""

    class Health(models.TextChoices):
        UNTRIED = "untried", _("Not tested yet")
        WORKING = "working", _("Messages arrive")
        BROKEN = "broken", _("Messages do not arrive")

    LONGEST_LABEL = 60

    label = models.CharField(max_length=LONGEST_LABEL)
    service = models.CharField(max_length=32)
    sealed_url = models.TextField()  # Only the executor can open it.
    language = models.CharField(max_length=8)
    health = models.CharField(max_length=16, choices=Health, default=Health.UNTRIED)
    problem = models.JSONField(null=True)  # A message, while it is broken.
    tried_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]


class Post(ShopOwned):
    """A message on its way to a chat. It is deleted when it has gone, is moot or is given up."""

    destination = models.ForeignKey(Destination, on_delete=models.CASCADE, related_name="posts")
    message = models.JSONField()
    path = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    failures = models.PositiveSmallIntegerField(default=0)
