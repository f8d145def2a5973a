"""An action's arguments as labelled values, for any tool of the catalogue."""

import json
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.catalogue import declared, is_readable
from approvals.catalogue.arguments import PERSONAL, MoneyArguments
from approvals.models import Action
from merchants.wording import Message

# An argument that is not listed shows under its own name.
_LABELS = {
    "amount": _("Amount"),
    "currency": _("Currency"),
    "capture_id": _("Payment"),
    "order_id": _("Order"),
    "description": _("What is sold"),
    "reason": _("Reason"),
    "note_to_payer": _("Note to the buyer"),
}


@dataclass(frozen=True, kw_only=True)
class Term:
    label: StrOrPromise
    value: str
    is_prose: bool
    source: Message | None


def terms_of(action: Action, *, in_full: bool) -> list[Term]:
    """In full, every term with where it came from. Otherwise only what the tool's sentence leaves out."""
    if not is_readable(action):
        return []
    tool, arguments = declared(action)
    values = arguments.stored()
    if isinstance(arguments, MoneyArguments):
        values["amount"] = arguments.money.display()
    in_sentence = set() if in_full else set(tool.sentence(arguments)["values"])
    if "amount" in in_sentence:
        in_sentence.add("currency")
    terms = [
        Term(
            label=_LABELS.get(name, name.replace("_", " ").capitalize()),
            value=_as_text(value),
            is_prose=tool.arguments.model_fields[name].json_schema_extra == PERSONAL,
            source=action.sources.get(name) if in_full else None,
        )
        for name, value in values.items()
        if name not in in_sentence
    ]
    return sorted(terms, key=lambda term: term.is_prose)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
