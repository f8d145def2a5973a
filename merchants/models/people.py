from typing import ClassVar, Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac

from audit.chain import Actor
from merchants.errors import NotAllowed
from merchants.roles import PERMISSIONS, WHO_MAY, Permission, Role
from merchants.tenancy import ShopOwned


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES, blank=True)  # Blank follows the shop.
    is_active = models.BooleanField(default=True)
    is_email_confirmed = models.BooleanField(default=False)  # They have used a link that was mailed to it.
    sign_ins_ended = models.PositiveIntegerField(default=0)  # Raising it signs them out everywhere.

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(email=Lower("email")), name="email_is_lower_case")]

    def get_session_auth_hash(self) -> str:
        return salted_hmac("sign-in", f"{self.sign_ins_ended}:{self.password}", algorithm="sha256").hexdigest()


class Shop(models.Model):
    # The slug is in every hashed entry of the log, so it never changes and can be the key.
    slug = models.SlugField(primary_key=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES)
    time_zone = models.CharField(max_length=64)
    is_frozen = models.BooleanField(default=False)
    requires_second_factor = models.BooleanField(default=False)  # Of whoever approves or releases.
    large_amounts = models.JSONField(default=dict, blank=True)  # Minor units by currency, where an owner chose them.
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Member(ShopOwned):
    """A person or an agent in a shop. Members are deactivated, never deleted, because actions and the log name them."""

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
        return Actor(kind="agent" if self.is_agent else "person", id=str(self.pk), role=self.role, name=self.name)

    @property
    def is_agent(self) -> bool:
        return self.role == Role.AGENT

    @property
    def is_paused(self) -> bool:
        return self.is_agent and self.agent.is_paused

    @property
    def may(self) -> dict[str, bool]:
        """For templates, as in `member.may.ask`."""
        return {permission.value: self.can(permission) for permission in Permission}

    def can(self, permission: Permission) -> bool:
        return self.is_active and self.user.is_active and permission in PERMISSIONS[self.role]

    def require(self, permission: Permission) -> None:
        if not self.can(permission):
            raise NotAllowed("forbidden", WHO_MAY[permission])
