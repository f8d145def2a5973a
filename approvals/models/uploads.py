from django.db import models
from django.urls import reverse
from django.utils import timezone

from merchants.models import Member
from merchants.tenancy import ShopOwned


class Upload(ShopOwned):
    """A file for a request. Terms name it by its digest, which every read of its bytes checks, so it cannot change."""

    LONGEST_NAME = 100
    TOO_MANY_BYTES = 10_000_000  # For PayPal.
    TOO_MANY_BYTES_TO_ATTACH = 30_000_000

    uploader = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)  # The first that it came under.
    sha256 = models.CharField(max_length=64)
    content_type = models.CharField(max_length=32)
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "sha256"], name="one_upload_per_digest")]

    @property
    def can_be_shown(self) -> bool:
        """By every browser, as a picture."""
        return self.content_type in {"image/gif", "image/jpeg", "image/png", "image/webp"}

    def get_absolute_url(self) -> str:
        return reverse("file", args=[self.shop_id, self.sha256])
