import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agent.llm.messages import Reply
from approvals.catalogue import TOOLS
from approvals.catalogue.arguments import Arguments
from approvals.catalogue.terms import essence
from approvals.models import Action
from merchants.models import Member
from merchants.tenancy import ShopOwned
from paypal_gateway.models import Connection


class Conversation(ShopOwned):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    connection = models.ForeignKey(Connection, on_delete=models.PROTECT, related_name="+")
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
    files = models.JSONField(default=list)  # [{"name", "sha256"}], for the requests that it makes. No planner reads it.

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
    looked_up = models.JSONField(default=dict)  # When each id was first asked of PayPal.

    fallback = models.JSONField(null=True)  # Why the built-in planner answered in the model's place.
    retries = models.PositiveSmallIntegerField(default=0)
    model_says = models.TextField(blank=True)
    writing = models.TextField(blank=True)  # From a call with no tools that read third-party text, and so is such text.
    is_kept_from_model = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "number"], name="turn_number_is_unique")]


class Step(ShopOwned):
    """A tool call that a planner stored. Reads have a result; writes wait for the decider to give them an action."""

    turn = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="steps")
    request = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="+")  # The turn that began it.
    number = models.PositiveSmallIntegerField()
    command = models.PositiveSmallIntegerField(null=True)  # Which of the parser's commands it carries out, if any.
    tool = models.CharField(max_length=64)
    arguments = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    action = models.ForeignKey(Action, on_delete=models.PROTECT, null=True, related_name="+")
    result = models.JSONField(null=True)
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["turn", "number"], name="step_number_is_unique"),
            models.UniqueConstraint(fields=["request", "command"], name="one_step_per_command"),
        ]

    @property
    def key(self) -> str:
        return f"{self.turn_id}:{self.number}"

    @property
    def is_a_repeat(self) -> bool:
        """Its action is one that an earlier step made."""
        return self.action is not None and self.action.idempotency_key != self.key

    def is_the_call(self, tool: str, arguments: Arguments) -> bool:
        if tool != self.tool:
            return False
        own = TOOLS[tool].parse(self.arguments)
        return essence(own, with_required_prose=True) == essence(arguments, with_required_prose=True)


class Round(ShopOwned):
    """One reply of a model, and what became of each of its calls, by the call's id."""

    turn = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    reply = models.JSONField()
    steps = models.JSONField(default=dict)  # A step's number.
    errors = models.JSONField(default=dict)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["turn", "number"], name="round_number_is_unique")]

    def read(self) -> Reply:
        return Reply.model_validate(self.reply)


class Mode(models.TextChoices):
    MODEL = "model", _("Use the model, and the built-in planner when the model is down or over budget")
    MODEL_ONLY = "model_only", _("Use the model, and do nothing when it is down or over budget")
    BUILT_IN = "built_in", _("Use the built-in planner, and send none of the shop's text to a model")


class Preference(ShopOwned):
    mode = models.CharField(max_length=16, choices=Mode)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop"], name="one_preference_per_shop")]


class Usage(ShopOwned):
    day = models.DateField()
    calls = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "day"], name="one_usage_per_day")]


class EndpointState(models.Model):
    """What is known of one model at one address. It belongs to no shop."""

    key = models.CharField(primary_key=True, max_length=64)
    dialect = models.JSONField(default=dict)
    failures = models.PositiveIntegerField(default=0)  # In a row.
    only_for = models.CharField(max_length=64, blank=True)  # The shop that met them all. Blank when several did.
    open_until = models.DateTimeField(null=True)
