"""What an erasure would change. The page shows a plan, and the erasure makes one afresh and carries it out."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from approvals.models import Action
from config.erasure.customers import Customer
from paypal_gateway.mirror.erased import Record
from paypal_gateway.models import ErasureMark


class Part(models.TextChoices):
    PAYMENTS = "payments", _("Payments")
    RECORDS = "records", _("Invoices, disputes and other records")
    ACTIONS = "actions", _("Finished requests, with their notes")
    CONVERSATIONS = "conversations", _("Whole conversations in which they appear")
    FILES = "files", _("Files")
    LOG = "log", _("Texts in the audit log")


@dataclass(kw_only=True)
class Plan:
    customer: Customer
    placeholder: str  # What stands in the place of a text.

    # What has to wait.
    open_actions: list[Action] = field(default_factory=list)
    open_records: list[Record] = field(default_factory=list)
    busy_conversations: int = 0
    held_ids: set[str] = field(default_factory=set)  # Of those, and of whatever they are about.

    marks: set[tuple[ErasureMark.Kind, str]] = field(default_factory=set)
    changed: list[tuple[models.Model, list[str]]] = field(default_factory=list)
    deleted: list[models.QuerySet[Any]] = field(default_factory=list)  # In this order.
    touched: dict[Part, set[object]] = field(default_factory=lambda: defaultdict(set))

    # What the later steps need from the earlier ones.
    own_actions: set[str] = field(default_factory=set)  # All their texts go, whether or not they name anyone.
    lost_texts: dict[str, set[str]] = field(default_factory=dict)  # Of the other actions, by their ids.
    file_digests: set[str] = field(default_factory=set)
    conversations: set[object] = field(default_factory=set)
    chat_texts: set[str] = field(default_factory=set)

    @property
    def counts(self) -> dict[Part, int]:
        return {part: len(self.touched[part]) for part in Part if self.touched[part]}

    @property
    def has_leftovers(self) -> bool:
        return bool(self.open_actions or self.open_records or self.busy_conversations)

    def change(self, row: models.Model, *, under: tuple[Part, object], **values: Any) -> None:
        if columns := [name for name, value in values.items() if getattr(row, name) != value]:
            for name in columns:
                setattr(row, name, values[name])
            self.changed.append((row, columns))
            self.touched[under[0]].add(under[1])

    def blank(self, text: str, *, is_theirs: bool = False) -> str:
        """All of a text goes, since a postal address may stand beside the name."""
        return self.placeholder if text and (is_theirs or self.customer.mentions.are_in(text)) else text
