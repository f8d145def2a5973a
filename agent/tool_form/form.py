from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext_lazy as _

from agent.tool_form.fields import Argument, Choices, arguments_in, field_for, plain_amount
from agent.tool_form.files import AttachmentsField, FilesField
from agent.tool_form.known import known_values
from approvals.areas import label_of
from approvals.attaching import add_files
from approvals.catalogue.base import WriteTool
from approvals.catalogue.terms import Kind
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel
from audit import chain
from merchants.errors import Conflict, Invalid
from merchants.models import Member
from merchants.services import logging_refusals
from paypal_gateway.connections import active_connection
from paypal_gateway.forms import ConnectedForm

_MOST_ROWS = 100


@dataclass(frozen=True)
class ItemList:
    name: str
    rows: list[list[forms.BoundField]]
    has_room: bool


class ToolForm(ConnectedForm):
    """A field's name is its argument's path, such as "items.0.amount". `fixed` arguments get no field."""

    other_currency = _("The currency chosen is {currency}. Write the amount in that currency, or choose another.")
    already_sent = _("This form has been sent already. Send it again only to make another request.")

    key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)

    def __init__(
        self,
        data: QueryDict | None,
        *,
        tool: WriteTool[Any],
        member: Member,
        files: "MultiValueDict[str, UploadedFile] | None" = None,
        initial: Mapping[str, str] | None = None,
        fixed: Mapping[str, str] | None = None,
    ) -> None:
        prefilled = {name: value for name, value in (initial or {}).items() if name not in self.base_fields}
        super().__init__(data, initial=prefilled if data is None else {})
        self.tool, self.member, self.fixed = tool, member, dict(fixed or {})
        self.status = 400 if self.is_bound else 200
        self._given = self.data if self.is_bound else self.initial
        self._known: dict[str, Choices] = {}
        self._rows: dict[str, int] = {}
        self._field_of: dict[str, str] = {}
        schema = tool.arguments.model_json_schema()
        self._declared = [one for one in arguments_in(schema, schema.get("$defs", {})) if one.name not in self.fixed]
        for argument in self._declared:
            if argument.parts:
                self._add_rows(argument)
            elif argument.schema.get("type") == "files":
                self.fields[argument.name] = FilesField(
                    label=label_of(tool.name, argument.name),
                    required=False,
                    member=member,
                    ticked=data.getlist(f"{argument.name}.kept") if data else [],
                    arriving=files.getlist(argument.name) if data and files else [],
                )
            else:
                self._add(argument.name, argument)
        # Beside files that go to PayPal, a second box for files that do not would be a trap.
        if not self.is_multipart():
            self.fields["attachments"] = AttachmentsField(
                member=member,
                ticked=data.getlist("attachments.kept") if data else [],
                arriving=files.getlist("attachments") if data and files else [],
            )

    def sections(self) -> Iterator[forms.BoundField | ItemList]:
        for one in self._declared:
            if one.parts:
                count = self._rows[one.name]
                rows = [[self[f"{one.name}.{row}.{part.name}"] for part in one.parts] for row in range(count)]
                yield ItemList(one.name, rows, count < self._most_rows(one))
            else:
                yield self[one.name]
        if "attachments" in self.fields:
            yield self["attachments"]

    def submit(self) -> Action | None:
        """The action, or None when the form is to be shown, with `status`."""
        if self.is_bound and "more" in self.data:
            self.errors.clear()
            self.status = 200
        elif self.is_valid():
            try:
                return self._propose()
            except Invalid as refusal:
                self.add_refusal(refusal)
            except Conflict as conflict:
                self.status = conflict.status
                if conflict.code == "idempotency_conflict":
                    self.add_error(None, self.already_sent)
                    self.data = {**dict(self.data.items()), "key": str(uuid4())}
                else:
                    self.add_refusal(conflict)
        return None

    def clean(self) -> None:
        self._arguments: dict[str, Any] = dict(self.fixed)
        for one in self._declared:
            self._arguments |= {one.name: self._items(one)} if one.parts else self._value(one.name, one)
        try:
            self.tool.parse(self._arguments)
        except Invalid as refusal:
            for path, problem in refusal.details["fields"].items():
                name = self._field_of.get(path, path)
                if name not in self.errors:
                    self.add_error(name if name in self.fields else None, problem)

    def _propose(self) -> Action:
        """With its files in one transaction, so that no approver sees it without them."""
        field = self.fields.get("attachments")
        with logging_refusals(self.member, operation="propose"), chain.locked(self.member.shop_id):
            active_connection(drawn_for=self.cleaned_data["drawn_for"])
            proposal = propose(
                member=self.member,
                tool_name=self.tool.name,
                arguments=self._arguments,
                idempotency_key=str(self.cleaned_data["key"]),
                origin=Origin(channel=Channel.FORM),
            )
            if proposal.is_new and isinstance(field, AttachmentsField):
                add_files(proposal.action, field.files())
        return proposal.action

    def _add(self, path: str, argument: Argument) -> None:
        if argument.name not in self._known:
            self._known[argument.name] = known_values(argument, tool=self.tool, member=self.member)
        known = self._known[argument.name]
        field = field_for(argument, tool=self.tool.name, known=known, current=self._given.get(path, ""))
        if argument.kind is Kind.CURRENCY and argument.is_required:
            field.initial = known[0][0]
        if argument.is_required and path == argument.name and not isinstance(field, forms.BooleanField):
            field.widget.attrs["required"] = True
        self.fields[path] = field

    def _add_rows(self, argument: Argument) -> None:
        most, wants_more = self._most_rows(argument), self.data.get("more") == argument.name
        given = {name.rpartition(".")[0] for name in self._given}
        count = max((row + 1 for row in range(most) if f"{argument.name}.{row}" in given), default=1)
        self._rows[argument.name] = count = min(count + wants_more, most)
        for row in range(count):
            for part in argument.parts:
                self._add(f"{argument.name}.{row}.{part.name}", part)
        if wants_more:
            self.fields[f"{argument.name}.{count - 1}.{argument.parts[0].name}"].widget.attrs["autofocus"] = True

    @staticmethod
    def _most_rows(argument: Argument) -> int:
        return min(int(argument.schema.get("maxItems", _MOST_ROWS)), _MOST_ROWS)

    def _items(self, argument: Argument) -> list[dict[str, Any]]:
        rows = [
            {f"{argument.name}.{row}.{part.name}": part for part in argument.parts}
            for row in range(self._rows[argument.name])
        ]
        filled = [row for row in rows if not set(row).isdisjoint(self.changed_data)]
        items = []
        # With nothing filled in, the first row is told what it lacks.
        for position, row in enumerate(filled or rows[: argument.is_required]):
            item: dict[str, Any] = {}
            for path, part in row.items():
                self._field_of[f"{argument.name}.{position}.{part.name}"] = path
                item |= self._value(path, part)
            items.append(item)
        return items

    def _value(self, path: str, argument: Argument) -> dict[str, Any]:
        """Under the argument's name, or nothing if it was left empty or is wrong."""
        value = self.cleaned_data.get(path)
        if value in (None, "") or (value is False and not (argument.is_required or argument.schema.get("default"))):
            return {}
        if argument.kind is Kind.AMOUNT:
            currency = self.fixed.get("currency") or self.cleaned_data.get("currency", "")
            try:
                value = plain_amount(value, currency=currency, other_currency=self.other_currency)
            except forms.ValidationError as problem:
                self.add_error(path, problem)
                return {}
        return {argument.name: value}
