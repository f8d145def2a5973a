"""An action's arguments as labelled values, for any tool of the catalogue."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from approvals.areas import label_of, value_in_words
from approvals.catalogue import declared, is_readable
from approvals.catalogue import terms as catalogue
from approvals.catalogue.terms import Kind
from approvals.models import Action
from merchants.money import Money
from merchants.wording import Message


@dataclass(frozen=True, kw_only=True)
class Term:
    label: StrOrPromise
    value: StrOrPromise
    is_prose: bool
    source: Message | None
    item: int | None  # The number of the list's item that it belongs to.


def terms_of(action: Action, *, in_full: bool, only_reason: bool) -> list[Term]:
    """In full, every term with its source. Otherwise only what the tool's sentence leaves out, or the reason."""
    if not is_readable(action):
        return []
    tool, arguments = declared(action)
    in_sentence = set() if in_full else set(tool.sentence(arguments)["values"])
    if "amount" in in_sentence:
        in_sentence.add("currency")
    shown = [term for term in catalogue.flatten(arguments) if term.path not in in_sentence and term.value is not False]
    if only_reason and not in_full:
        shown = [term for term in shown if term.path == "reason"]
    return [
        Term(
            label=label_of(action.tool, term.name),
            value=_as_text(term, action),
            is_prose=term.kind in {Kind.PROSE, Kind.OTHER},
            source=action.sources.get(term.path) if in_full else None,
            item=next((int(part) + 1 for part in term.path.split(".") if part.isdecimal()), None),
        )
        for term in sorted(shown, key=lambda term: term.kind is Kind.PROSE and term.path == term.name)
    ]


def _as_text(term: catalogue.Term, action: Action) -> StrOrPromise:
    if term.kind is Kind.AMOUNT:
        return Money.parse(term.value, action.arguments["currency"]).display()
    if term.value is True:
        return _("Yes")
    return value_in_words(action.tool, str(term.value)) if term.kind is Kind.OTHER else str(term.value)
