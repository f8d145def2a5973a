from django.db import models

from merchants.models.people import Member
from merchants.tenancy import ShopOwned


class Notification(ShopOwned):
    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    message = models.JSONField()
    path = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["member", "read_at"], name="notification_unread")]
