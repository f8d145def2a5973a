from django.db import models
from django.db.models.functions import Lower

from merchants.tenancy import ShopOwned


class Payee(ShopOwned):
    name = models.CharField(max_length=100)
    address = models.EmailField()
    category = models.SlugField()
    merchant_category_code = models.CharField(max_length=4, blank=True)
    listed_at = models.DateTimeField()
    address_changed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("shop", Lower("address"), name="payee_address_is_unique_per_shop")]


class FormerAddress(ShopOwned):
    """Where a payee used to be paid, so that neither a new address nor a removal wipes out what they were paid."""

    payee = models.ForeignKey(Payee, on_delete=models.SET_NULL, null=True, related_name="+")  # Null once removed.
    name = models.CharField(max_length=100)
    address = models.EmailField()
