from typing import Any

from django.db import models

from merchants.models import Agent, Member
from merchants.tenancy import ShopOwned


class PolicyVersion(ShopOwned):
    """Of the shop's policy, or of an agent's mandate. The highest number is the active one. The log holds its hash."""

    agent = models.ForeignKey(Agent, null=True, on_delete=models.PROTECT, related_name="+")
    number = models.PositiveIntegerField()
    source = models.TextField()
    author = models.ForeignKey(Member, null=True, on_delete=models.PROTECT, related_name="+")  # None for the first.
    restores = models.PositiveIntegerField(null=True)  # The version that a rollback brought back.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["shop", "number"], condition=models.Q(agent=None), name="policy_number_is_unique_per_shop"
            ),
            models.UniqueConstraint(fields=["agent", "number"], name="mandate_number_is_unique_per_agent"),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A policy version never changes. Activate a new one.")
        super().save(*args, **kwargs)


class Draft(ShopOwned):
    """An owner's next policy, or next mandate for an agent. It decides nothing, and its text may have mistakes."""

    owner = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    agent = models.ForeignKey(Agent, null=True, on_delete=models.CASCADE, related_name="+")
    # None for an agent's first mandate.
    began_from = models.ForeignKey(PolicyVersion, null=True, on_delete=models.PROTECT, related_name="+")
    source = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner"], condition=models.Q(agent=None), name="one_policy_draft_per_owner"
            ),
            models.UniqueConstraint(fields=["owner", "agent"], name="one_mandate_draft_per_owner"),
        ]


class Sentence(ShopOwned):
    """What an owner wrote into their draft in their own words, and what became of it."""

    class Compiler(models.TextChoices):
        MODEL = "model"
        GRAMMAR = "grammar"
        NOBODY = "nobody"

    draft = models.ForeignKey(Draft, on_delete=models.CASCADE, related_name="sentences")
    text = models.TextField()
    compiler = models.CharField(max_length=16, choices=Compiler, blank=True)  # Blank while it waits for the model.
    cause = models.JSONField(null=True)  # A stored message: why the model did not compile it.
    clauses = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
