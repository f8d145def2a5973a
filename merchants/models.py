from typing import ClassVar, Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower

from audit.chain import Actor
from merchants.errors import NotAllowed
from merchants.roles import PERMISSIONS, WHO_MAY, Permission, Role
from merchants.tenancy import ShopOwned


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES, blank=True)  # Blank follows the shop.
    is_active = models.BooleanField(default=True)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(email=Lower("email")), name="email_is_lower_case")]


class Shop(models.Model):
    # The slug is in every hashed entry of the log, so it never changes and can be the key.
    slug = models.SlugField(primary_key=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES)
    time_zone = models.CharField(max_length=64)
    is_frozen = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Member(ShopOwned):
    """A person in a shop. Members are deactivated, never deleted, because actions and the log name them."""

    user = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    role = models.CharField(max_length=16, choices=Role)
    is_active = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop", "user"], name="one_membership_per_shop"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="role_is_known"),
        ]

    @property
    def name(self) -> str:
        return self.user.name

    @property
    def language(self) -> str:
        return self.user.language or self.shop.language

    @property
    def actor(self) -> Actor:
        return Actor(kind="person", id=str(self.pk), role=self.role, name=self.name)

    def can(self, permission: Permission) -> bool:
        return self.is_active and self.user.is_active and permission in PERMISSIONS[self.role]

    def require(self, permission: Permission) -> None:
        if not self.can(permission):
            raise NotAllowed("forbidden", WHO_MAY[permission])


class Token(ShopOwned):
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)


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


class Notification(ShopOwned):
    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    message = models.JSONField()
    path = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["member", "read_at"], name="notification_unread")]


class Job(ShopOwned):
    """Work that must happen. The queue only carries its id, so losing the queue loses nothing."""

    function = models.CharField(max_length=100)
    subject = models.CharField(max_length=100, blank=True)
    queue = models.CharField(max_length=16)
    in_background = models.BooleanField()
    due_at = models.DateTimeField()
    held_until = models.DateTimeField(
        null=True
    )  # While it is in the queue or running, it takes one of the shop's slots.
    lease = models.UUIDField(null=True)  # Set while it runs.
    asked_again_for = models.DateTimeField(null=True)  # Asked for while running: it runs once more.
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "function", "subject"], name="one_job_per_subject")]
        indexes = [models.Index(fields=["queue", "due_at"], name="job_by_due_time")]
