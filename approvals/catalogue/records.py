"""What the tools share that make or change one kind of PayPal's records, such as an invoice or a plan."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from approvals import phrases, states
from approvals.catalogue.base import Assessment, Check, Line, Outcome, W, WriteTool
from approvals.models import Action, Dispatch
from approvals.states import State
from merchants.wording import Phrase, phrase
from paypal_gateway import reads
from paypal_gateway.answers import linked_id
from paypal_gateway.client import Json, PayPal
from paypal_gateway.errors import Unreadable
from paypal_gateway.models import Connection, Mirrored, Referenced
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import made_with, mirrored

R = TypeVar("R", bound=Referenced)

_UNKNOWN = phrase("check.unknown_record", _("This shop has nothing with the id {id}. Check the id, and ask again."))


def exists(row: Mirrored | None, paypal_id: str) -> Check:
    return Check("not_found", row is not None, _UNKNOWN(id=paypal_id), look_up_first=True)


class RecordTool(WriteTool[W], Generic[W, R]):
    model: type[R]
    id_name: ClassVar[str]
    has_amount = False

    @abstractmethod
    def store(self, connection: Connection, answer: Json, *, read_at: datetime) -> R: ...

    @abstractmethod
    def document(self, row: R) -> dict[str, Any]: ...

    def _outcome(self, state: State, paypal_id: str, row: R | None) -> Outcome:
        result = self.document(row) if row else {"id": paypal_id, self.id_name: paypal_id}
        notice = phrases.MISMATCH(found=getattr(row, "amount", None) or paypal_id) if state == State.UNCERTAIN else None
        return Outcome(state=state, paypal_id=paypal_id, result=result, notice=notice)


class MakingTool(RecordTool[W, R]):
    """Makes a record that carries the action's reference, by which it is found if the answer is lost."""

    def find(self, paypal: PayPal, action: Action, arguments: W) -> None:
        """Look for the record without its id, if PayPal has a way."""

    def matches(self, row: R, arguments: W) -> bool:
        return True

    def refresh(self, paypal: PayPal, arguments: W) -> None:
        """A new record depends on nothing at PayPal, unless its tool says so."""

    def store_answer(self, action: Action, arguments: W, answer: Json, *, read_at: datetime) -> str:
        if "id" in answer:
            return self.store(action.connection, answer, read_at=read_at).paypal_id
        if made_id := linked_id(answer):
            return made_id
        raise Unreadable

    def read_back(self, paypal: PayPal, action: Action, arguments: W) -> None:
        if action.paypal_id:
            reads.KINDS[self.model].read(paypal, action.paypal_id)
        else:
            self.find(paypal, action, arguments)

    def outcome(self, action: Action, arguments: W) -> Outcome | None:
        if action.paypal_id:
            row = mirrored(self.model, action.connection, action.paypal_id)
        else:
            row = made_with(self.model, action.connection, action.reference)
        if row is None:
            return self._outcome(State.SUBMITTED, action.paypal_id, None) if action.paypal_id else None
        return self._outcome(State.SUCCEEDED if self.matches(row, arguments) else State.UNCERTAIN, row.paypal_id, row)

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        if not isinstance(row, self.model) or not row.reference:
            return ()
        return list(Action.objects.filter(connection=row.connection_id, tool=self.name, pk=row.reference))


class ChangingTool(RecordTool[W, R]):
    """Acts on a record that exists. PayPal has no key for these, and the same one may be asked for again next week.

    So a record's status speaks for an action only once that was sent, and until the same tool is sent again.
    """

    acts_on: ClassVar[frozenset[str]]
    leads_to: ClassVar[frozenset[str]] = frozenset()
    refusal: ClassVar[Phrase]  # For any other status, which it is given with the id.
    refusals: ClassVar[Mapping[str, Phrase]] = {}  # For particular ones.

    def target(self, arguments: W) -> str:
        return str(getattr(arguments, self.id_name))

    def assess_record(self, action: Action, row: R) -> Assessment:
        """Of a record whose status allows the action."""
        return Assessment(lines=[Line()])

    def shows(self, row: R, *, since: datetime) -> bool:
        return row.status in self.leads_to

    def assess(self, action: Action, arguments: W) -> Assessment:
        row = mirrored(self.model, action.connection, self.target(arguments))
        checks = [exists(row, self.target(arguments))]
        if row is None:
            return Assessment(checks=checks)
        refusal = self.refusals.get(row.status, self.refusal)(id=row.paypal_id, status=status_in_words(row.status))
        checks.append(Check("status", row.status in self.acts_on, refusal, look_up_first=True))
        if row.status not in self.acts_on:
            return Assessment(checks=checks)
        rest = self.assess_record(action, row)
        return Assessment(checks=[*checks, *rest.checks], lines=rest.lines, seen=rest.seen)

    def refresh(self, paypal: PayPal, arguments: W) -> None:
        reads.KINDS[self.model].read(paypal, self.target(arguments))

    def store_answer(self, action: Action, arguments: W, answer: Json, *, read_at: datetime) -> str:
        """PayPal has accepted it, even if the record could not be read afterwards."""
        try:
            self.store(action.connection, answer, read_at=read_at)
        except Unreadable:
            reads.request_look_up(action.connection, self.model, self.target(arguments))
        return self.target(arguments)

    def read_back(self, paypal: PayPal, action: Action, arguments: W) -> None:
        if action.paypal_id:
            self.refresh(paypal, arguments)

    def outcome(self, action: Action, arguments: W) -> Outcome | None:
        row = mirrored(self.model, action.connection, self.target(arguments))
        was_accepted = bool(action.paypal_id) and not action.settled_by_hand
        if row and (was_accepted or self._is_shown(action, row)):
            return self._outcome(State.SUCCEEDED, row.paypal_id, row)
        return None

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        return list(self.actions_on(row).filter(state__in=states.SENT)) if isinstance(row, self.model) else ()

    def actions_on(self, row: Mirrored) -> QuerySet[Action]:
        naming_it = {f"arguments__{self.id_name}": row.paypal_id}
        return Action.objects.filter(connection=row.connection_id, tool=self.name, **naming_it)

    def _is_shown(self, action: Action, row: R) -> bool:
        dispatch = Dispatch.objects.filter(action=action).first()
        if dispatch is None:
            return False
        later = self.actions_on(row).filter(dispatch__first_sent_at__gt=dispatch.first_sent_at)
        return self.shows(row, since=dispatch.first_sent_at) and not later.exclude(state=State.FAILED).exists()
