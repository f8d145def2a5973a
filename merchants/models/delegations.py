"""Approvers who stand in for others."""

from datetime import datetime

from django.db import models

from merchants.models.people import Member
from merchants.roles import Permission, Role
from merchants.tenancy import ShopOwned


class Delegation(ShopOwned):
    delegator = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    delegate = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    role = models.CharField(max_length=16, choices=Role)  # The delegator's, when they lent it.
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)  # Only when it was cut short.

    class Meta:
        constraints = [
            models.CheckConstraint(condition=~models.Q(delegate=models.F("delegator")), name="delegate_is_another"),
            models.CheckConstraint(condition=models.Q(ends_at__gt=models.F("starts_at")), name="delegation_lasts"),
            models.CheckConstraint(
                condition=models.Q(role__in=[Role.MANAGER, Role.OWNER]), name="only_approvers_delegate"
            ),
        ]

    @property
    def is_honoured(self) -> bool:
        """What was decided under it still counts: nobody cut it short, and both keep their places."""
        keeps_role = self.delegator.can(Permission.APPROVE) and self.delegator.role in {self.role, Role.OWNER}
        return self.ended_at is None and keeps_role and self.delegate.can(Permission.ASK)

    def is_in_force(self, now: datetime) -> bool:
        return self.starts_at <= now < self.ends_at and self.is_honoured

    def ran_at(self, moment: datetime) -> bool:
        """Whatever became of it afterwards."""
        return self.starts_at <= moment < self.ends_at and (self.ended_at is None or moment <= self.ended_at)
