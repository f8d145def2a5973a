"""What a shop keeps of having been restored from a backup."""

from django.db import models

from approvals.models.actions import Action
from merchants.tenancy import ShopOwned


class Restore(ShopOwned):
    """Between its two times lies the gap: PayPal may have done things there of which the database knows nothing."""

    backup_at = models.DateTimeField()
    restored_at = models.DateTimeField()
    reviewed_at = models.DateTimeField(null=True)  # Until then the freeze cannot be lifted.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop"], condition=models.Q(reviewed_at=None), name="one_open_restore")
        ]


class Holdover(ShopOwned):
    """An action that was unsent in the backup, and so may have been sent in the gap."""

    action = models.OneToOneField(Action, on_delete=models.PROTECT, primary_key=True, related_name="+")
    since = models.DateTimeField()  # The earliest that it could have been.
