from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from merchants.models.people import Member
from merchants.money import Money
from merchants.tenancy import ShopOwned


class Team(ShopOwned):
    """Agents who share one budget."""

    class Period(models.TextChoices):
        DAY = "day", _("A day")
        WEEK = "week", _("A week")
        MONTH = "month", _("A month")

    name = models.CharField(max_length=100)
    budget_minor = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    period = models.CharField(max_length=8, choices=Period)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shop", "name"], name="team_name_is_unique_per_shop"),
            models.CheckConstraint(condition=models.Q(budget_minor__gte=0), name="team_budget_is_not_negative"),
        ]

    @property
    def budget(self) -> Money:
        return Money(self.budget_minor, self.currency)


class Agent(ShopOwned):
    """An outside program. It is a member, so it asks as staff do, but its user can never sign in."""

    member = models.OneToOneField(Member, on_delete=models.PROTECT, primary_key=True, related_name="agent")
    run_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    team = models.ForeignKey(Team, on_delete=models.PROTECT, null=True, related_name="agents")
    is_paused = models.BooleanField(default=False)
    sees_third_party = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("agent", args=[self.shop_id, self.pk])
