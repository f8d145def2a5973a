"""A request as a whole: its first message and the answers that followed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Self

from django.db.models import Q, QuerySet

from agent.models import Step, Turn
from agent.parser import Reading, Refusal, read, read_ordinal, terms_in
from merchants.text import fold

# After this long, a bare "50" is more likely a slip than the answer to a forgotten question.
ANSWER_WITHIN = timedelta(hours=1)
_MOST_ANSWERS = 8
_TOPICS = ("plan", "subscription", "invoice", "dispute", "payout")  # A tool is about the first that its name holds.
_ID = re.compile(r"(?<![a-z0-9-])(?=[a-z]{0,23}[0-9])[a-z0-9]{12,24}(?![a-z0-9@])")


@dataclass(frozen=True)
class Dialogue:
    turns: tuple[Turn, ...]

    @classmethod
    def ending_in(cls, turn: Turn) -> Self:
        turns = [turn]
        while earlier := turns[0].follows:
            turns.insert(0, earlier)
        return cls(tuple(turns))

    @property
    def messages(self) -> list[str]:
        return [turn.message for turn in self.turns if turn.names_target_of is None]

    @cached_property
    def reading(self) -> Reading:
        return read(self.messages, topic=self.topic)

    @cached_property
    def topic(self) -> str | None:
        """What the turn before the request showed or did. After one that still waits, "cancel it" is about its card."""
        ended = [step.tool for step in self.steps_before if step.result or (step.action and step.action.result)]
        return next((noun for tool in ended[-1:] for noun in _TOPICS if noun in tool), None)

    @cached_property
    def steps_before(self) -> list[Step]:
        return list(self.recent_steps().filter(turn__number=self.turns[0].number - 1).order_by("pk"))

    def recent_steps(self) -> QuerySet[Step]:
        request = self.turns[0]
        recent = Q(turn__conversation=request.conversation_id, created_at__gt=request.created_at - ANSWER_WITHIN)
        return Step.objects.filter(recent).select_related("action")

    @property
    def words(self) -> str:
        return "\n".join(turn.message for turn in self.turns)

    @cached_property
    def own_words(self) -> str:
        return "\n".join(terms_in(turn.message).own_text for turn in self.turns)

    @cached_property
    def customer_text(self) -> str:
        texts = (text for turn in self.turns for text in (turn.customer_text, *read([turn.message]).quoted))
        return "\n".join(filter(None, texts))

    def steps(self) -> list[Step]:
        return list(Step.objects.filter(request=self.turns[0]).select_related("action").order_by("pk"))

    def naming_target_of(self, command_number: int) -> Turn | None:
        return next((turn for turn in reversed(self.turns) if turn.names_target_of == command_number), None)

    def without_pasted_text(self) -> Reading:
        messages = self.messages
        for fragment in (fragment for turn in self.turns for fragment in turn.pasted if fragment.strip()):
            # A pasted id is how ids get here, and leaves the typed verb and amount in place.
            if bare_id(fragment) is None:
                messages = [message.replace(fragment.strip(), " ") for message in messages]
        return read(messages, topic=self.topic)


def ids_typed_in(message: str) -> set[str]:
    """Whatever looks like one of PayPal's ids, outside quoted text."""
    terms = terms_in(message)
    return {*terms.ids, *(paypal_id.upper() for paypal_id in _ID.findall(fold(terms.own_text)))}


def bare_id(text: str) -> str | None:
    commands = read([text]).commands
    return commands[0].paypal_id if len(commands) == 1 and len(text.split()) == 1 and not commands[0].amount else None


def by_position(message: str, candidates: Sequence[str]) -> str | None:
    """The candidate that "the second one", or just "2", stands for."""
    index = int(fold(message)) - 1 if re.fullmatch("[1-9]", fold(message)) else read_ordinal(message)
    return candidates[index] if index is not None and index < len(candidates) else None


def place(turn: Turn, *, after: Turn | None) -> None:
    """Work out whether the turn answers the question of the one before it. It does not save."""
    if after is None or not after.asks or turn.created_at - after.created_at > ANSWER_WITHIN:
        return
    asked = Dialogue.ending_in(after)
    if len(asked.turns) > _MOST_ANSWERS:
        return
    is_a_pick = by_position(turn.message, after.candidates) is not None
    if not is_a_pick and read([*asked.messages, turn.message], topic=asked.topic).continues:
        turn.follows = after
    elif after.asks_target_of is not None and (is_a_pick or _describes_a_payment(turn.message)):
        turn.follows, turn.names_target_of = after, after.asks_target_of


def _describes_a_payment(message: str) -> bool:
    alone = read([message])
    is_just_words = alone.refusal is Refusal.NOT_UNDERSTOOD and not alone.quoted and bool(message.strip())
    return is_just_words or bare_id(message) is not None
