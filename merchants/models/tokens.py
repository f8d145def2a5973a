from django.db import models
from django.utils import timezone

from merchants.models.people import Member
from merchants.tenancy import ShopOwned


class Token(ShopOwned):
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    hash = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=100, blank=True)
    is_limited = models.BooleanField(default=False)  # It only reads and asks, except until `full_until`.
    full_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    @property
    def has_all_powers(self) -> bool:
        return not self.is_limited or (self.full_until is not None and timezone.now() < self.full_until)
