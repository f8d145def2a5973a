"""What a tool declares. Deciding, executing, the API and the chat know tools only through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, ClassVar, Generic, NoReturn, TypeVar
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.catalogue.arguments import Arguments, WriteArguments
from approvals.models import Action
from approvals.states import State
from merchants.jobs.scheduling import JobType
from merchants.money import Money
from merchants.roles import Permission
from merchants.wording import Message, Phrase, phrase
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.mirror import Row
from paypal_gateway.models import Connection, Mirrored
from paypal_gateway.selectors import mirrored
from policy.language import Decision
from policy.vocabulary import Fact, Facts

A = TypeVar("A", bound=Arguments)
W = TypeVar("W", bound=WriteArguments)


@dataclass(frozen=True)
class ToolFact:
    """A fact for the policy, and the words for it: a noun for an amount or a choice, a clause for a flag."""

    fact: Fact
    wording: Phrase
    wording_when_false: Phrase | None = None
    wording_by_choice: Mapping[str, Phrase] = field(default_factory=dict)  # Clauses, where the choices are codes.


AMOUNT = ToolFact(Fact("amount", "amount"), phrase("fact.amount", _("the amount")))


@dataclass(frozen=True)
class Check:
    """A fixed check, which no policy can switch off."""

    code: str
    passed: bool
    message: Message  # Shown when it fails. It says what to do next.
    then: Decision = Decision.DENY
    look_up_first: bool = False  # A fresh read from PayPal may change the result.
    is_about_the_agent: bool = False  # It doubts the agent and not the request, so whoever runs the agent may approve.


@dataclass(frozen=True, kw_only=True)
class Line:
    """What the policy judges: an amount that the action would move, or the whole of a tool that has none."""

    amount: Money | None = None
    facts: Facts = field(default_factory=dict)
    capture_id: str = ""
    payee: str = ""  # An address.
    invoice_key: str = ""  # The same for every spelling of one invoice reference.


@dataclass(frozen=True, kw_only=True)
class Assessment:
    checks: Sequence[Check] = ()
    lines: Sequence[Line] = ()  # Empty only when a check failed.
    seen: frozenset[str] = frozenset()  # Things at PayPal that an approver must know of, such as a dispute.
    warnings: Sequence[Message] = ()  # For the card. One that should stop the action is a check.
    replaces: frozenset[UUID] = frozenset()  # Actions that cannot take effect beside this one, and so do not count.

    @property
    def observations(self) -> frozenset[str]:
        """If there is a new one just before the first send, the action is decided again."""
        return self.seen | {f"check:{check.code}" for check in self.checks if not check.passed}


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What PayPal's record shows. UNCERTAIN means a record that does not match the terms."""

    state: State
    paypal_id: str
    result: Json
    notice: Message | None = None  # On a success, it asks for attention.
    void_lines: frozenset[int] = frozenset()  # The positions of those that failed or came back.
    bears_reference: bool = False  # The record of money going out names the action, so nothing here is inferred.
    was_asked_for: bool = False  # The money came back because someone sent it back, so nothing needs attention.


@dataclass(frozen=True, kw_only=True)
class Opinion:
    """Something that only another worker can add, and that can only tighten the decision."""

    job: JobType  # Given the action's id, it stores the opinion and schedules the decision.
    patience: timedelta
    give_up: Callable[[], None]  # Stores that none came, so that `assess` can ask for a person instead.


PAID_AFTER_ALL = phrase(
    "notice.paid_after_all",
    _("PayPal now shows that money went out after all, and it counts again. Check that nobody was paid twice."),
)
WAS_PAID_AFTER_ALL = phrase("news.paid_after_all", _("Money went out after all: {action}"))


@dataclass(frozen=True)
class Cancellation:
    """Unsent actions that a change makes wrong, and what their requesters are told."""

    of: Q
    code: str
    notice: Message
    news: Phrase


class NotInMirror(Exception):
    def __init__(self, model: type[Mirrored], paypal_id: str) -> None:
        super().__init__(paypal_id)
        self.model = model
        self.paypal_id = paypal_id


class Tool(ABC, Generic[A]):
    name: ClassVar[str]
    description: ClassVar[StrOrPromise]
    permission: ClassVar[Permission]
    arguments: type[A]

    def parse(self, arguments: object) -> A:
        return self.arguments.read(arguments, code="invalid_arguments")


class ReadTool(Tool[A]):
    """Answers from the mirror. Text that outsiders wrote goes under the key `third_party`, and nowhere else.

    A list is under `results`. Each object has its id under the name that other tools take it by, such as `dispute_id`.
    """

    permission = Permission.READ

    @abstractmethod
    def run(self, connection: Connection, arguments: A) -> dict[str, Any]: ...

    @abstractmethod
    def sentence(self, result: dict[str, Any]) -> Message:
        """The result, for people."""

    @staticmethod
    def need(model: type[Row], connection: Connection, paypal_id: str) -> Row:
        row = mirrored(model, connection, paypal_id)
        if row is None:
            raise NotInMirror(model, paypal_id)
        return row


class WriteTool(Tool[W]):
    permission = Permission.ASK
    facts: ClassVar[tuple[ToolFact, ...]] = ()
    has_amount: ClassVar[bool] = True
    effects: ClassVar[frozenset[str]] = frozenset({""})  # All that `effect` can give.
    several_items: ClassVar[bool] = False  # Its lines may go to different payees.

    def effect(self, arguments: W) -> str:
        """How money leaves the shop, if it does. A tool with several `effects` says which."""
        (only,) = self.effects
        return only

    def spends(self, arguments: W) -> bool:
        """Whether a freeze stops it."""
        return bool(self.effect(arguments))

    def prepare(self, arguments: W) -> None:
        """Slow work on the arguments alone, done before the shop's lock is taken and remembered for `assess`."""

    def awaits(self, action: Action, arguments: W) -> Opinion | None:
        """What keeps an action in `checking`, unless it is denied anyway."""
        return None

    def escalation(self, arguments: W) -> JobType | None:
        """A job to run for an action that a decision leaves waiting for approval."""
        return None

    @abstractmethod
    def sentence(self, arguments: W) -> Message:
        """The terms, for people."""

    @abstractmethod
    def assess(self, action: Action, arguments: W) -> Assessment:
        """Check the request against the mirror and our movements, leaving the action out of its own totals."""

    @abstractmethod
    def refresh(self, paypal: PayPal, arguments: W) -> None:
        """Read into the mirror everything that `assess` depends on."""

    @abstractmethod
    def request(self, action: Action, arguments: W) -> Request: ...

    def attachments(self, arguments: W) -> Mapping[str, bytes]:
        """The bytes of the request's files, by digest."""
        return {}

    @abstractmethod
    def store_answer(self, action: Action, arguments: W, answer: Json, *, read_at: datetime) -> str:
        """Put PayPal's answer into the mirror, with no further call, and return the id of what it made."""

    @abstractmethod
    def read_back(self, paypal: PayPal, action: Action, arguments: W) -> None:
        """Read whatever would show that the action took effect. Without a `paypal_id`, `refresh` has just run."""

    @abstractmethod
    def outcome(self, action: Action, arguments: W) -> Outcome | None:
        """What the mirror shows of the action. None proves nothing."""

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        """This tool's actions whose outcome the row may show."""
        return ()

    def follow(self, row: Mirrored) -> None:
        """Anything else that a changed row calls for, such as telling someone. It may be called twice."""


class LocalTool(WriteTool[W]):
    """Changes only the shop's own records. The executor applies it under its grant, in one transaction."""

    has_amount = False

    @abstractmethod
    def apply(self, action: Action, arguments: W) -> Json:
        """Make the change, and return the action's result. The caller holds the lock."""

    def cancels(self, arguments: W) -> Cancellation | None:
        return None

    def refresh(self, paypal: PayPal, arguments: W) -> None:
        """It depends on nothing at PayPal."""

    def read_back(self, paypal: PayPal, action: Action, arguments: W) -> None:
        """It leaves nothing there."""

    def outcome(self, action: Action, arguments: W) -> None:
        return None

    def request(self, action: Action, arguments: W) -> NoReturn:
        raise TypeError(f"{self.name} is never sent.")

    def store_answer(self, action: Action, arguments: W, answer: Json, *, read_at: datetime) -> NoReturn:
        raise TypeError(f"{self.name} is never sent.")
