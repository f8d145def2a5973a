"""Ways in for people who are not signed in. Of each link, only the hash is kept."""

from django.db import models

from merchants.models.people import Member, User
from merchants.roles import ROLES_OF_PEOPLE, Role
from merchants.tenancy import ShopOwned


class Invitation(ShopOwned):
    email = models.EmailField()
    role = models.CharField(max_length=16, choices=Role)
    invited_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    is_by_mail = models.BooleanField()  # Then no one in the shop ever sees the link.
    hash = models.CharField(max_length=64, blank=True, db_index=True)  # Blank until a mailed link is sent.
    mailed_at = models.DateTimeField(null=True)
    is_undeliverable = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)  # Accepted, revoked or replaced.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["shop", "email"], condition=models.Q(ended_at=None), name="one_open_invitation_per_address"
            ),
            models.CheckConstraint(
                condition=models.Q(role__in=[role.value for role in ROLES_OF_PEOPLE]), name="invitation_is_for_a_person"
            ),
        ]


class PasswordReset(models.Model):
    """It belongs to a person, and so to no shop. It is deleted when it is used or withdrawn."""

    class Source(models.TextChoices):
        MAIL = "mail"
        OWNER = "owner"
        HOST = "host"

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    source = models.CharField(max_length=8, choices=Source)
    made_by = models.ForeignKey(Member, on_delete=models.CASCADE, null=True, related_name="+")
    hash = models.CharField(max_length=64, blank=True, db_index=True)  # Blank until a mailed link is sent.
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(source="owner", made_by__isnull=False)
                | (~models.Q(source="owner") & models.Q(made_by=None)),
                name="an_owners_reset_names_the_owner",
            )
        ]
