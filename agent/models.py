import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models import Action
from merchants.models import Member
from merchants.tenancy import ShopOwned


class Conversation(ShopOwned):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Turn(ShopOwned):
    """One message and what came of it."""

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"

    class Planner(models.TextChoices):
        OFFLINE = "offline"
        MODEL = "model"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    conversation = models.ForeignKey(Conversation, on_delete=models.CASCADE, related_name="turns")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    message = models.TextField(blank=True)
    pasted = models.JSONField(default=list)  # The parts of the message that were not typed.
    customer_text = models.TextField(blank=True)

    # An answer to the planner's question is part of the request that it follows.
    follows = models.ForeignKey("self", on_delete=models.CASCADE, null=True, related_name="+")
    names_target_of = models.PositiveSmallIntegerField(null=True)  # It says which payment that command is about.

    status = models.CharField(max_length=8, choices=Status, default=Status.RUNNING)
    planner = models.CharField(max_length=8, choices=Planner, default=Planner.OFFLINE)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES)
    remark = models.JSONField(null=True)  # What the planner says after its steps.
    asks = models.BooleanField(default=False)
    asks_target_of = models.PositiveSmallIntegerField(null=True)
    candidates = models.JSONField(default=list)  # Capture ids to pick from.
    about = models.CharField(max_length=64, blank=True)  # The payment that the question concerns, when that is known.
    looked_up = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "number"], name="turn_number_is_unique")]


class Step(ShopOwned):
    """A tool call that a planner stored. Reads have a result; writes wait for the decider to give them an action."""

    turn = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="steps")
    request = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="+")  # The turn that began it.
    number = models.PositiveSmallIntegerField()
    tool = models.CharField(max_length=64)
    arguments = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    action = models.ForeignKey(Action, on_delete=models.PROTECT, null=True, related_name="+")
    result = models.JSONField(null=True)
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["request", "number"], name="one_step_per_command")]
