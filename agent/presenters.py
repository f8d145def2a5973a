"""A conversation as its page shows it. What a card says, the reply does not say again."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Prefetch, QuerySet
from django.utils import translation

from agent import phrases
from agent.dialogue import Dialogue
from agent.models import Step, Turn
from approvals.areas import AREA_OF_READ, CHAT_PANELS
from approvals.areas.base import Area, Panel, Row
from approvals.catalogue import READ_TOOLS
from approvals.presenters.cards import Card, cards_of
from approvals.presenters.payments import Sale, sales_by_id
from approvals.selectors import actions
from merchants.models import Member
from merchants.pages import version_of
from merchants.wording import Message
from paypal_gateway.connections import active_connection
from policy.signals.scanner import scan


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What came of one step."""

    card: Card | None = None
    sentence: Message | None = None
    problem: str = ""
    sales: list[Sale] = field(default_factory=list)
    area: Area | None = None
    rows: list[Row] = field(default_factory=list)
    panel: Panel | None = None


@dataclass(frozen=True, kw_only=True)
class Exchange:
    id: UUID
    conversation_id: UUID
    number: int
    version: str
    is_running: bool
    language: str
    message: str
    customer_text: str
    has_instructing_text: bool
    files: list[str]
    files_went_nowhere: bool
    answers: list[Answer]
    remark: Message | None
    fallback: Message | None
    model_says: str
    writing: str
    about: Sale | None
    candidates: list[Sale]
    next_turn_id: UUID = field(default_factory=uuid4)


def exchanges_of(turns: QuerySet[Turn], *, member: Member) -> list[Exchange]:
    rows = list(turns.order_by("number").prefetch_related(Prefetch("steps", Step.objects.select_related("action"))))
    if not rows:
        return []
    action_ids = [step.action_id for turn in rows for step in turn.steps.all() if step.action_id]
    cards = {card.id: card for card in cards_of(actions().filter(pk__in=action_ids), member=member)}
    sales = sales_by_id(active_connection(), {one for turn in rows for one in _capture_ids_in(turn)})
    return [_exchange(turn, cards, sales) for turn in rows]


def _exchange(turn: Turn, cards: dict[UUID, Card], sales: dict[str, Sale]) -> Exchange:
    answers = [answer for step in turn.steps.all() if (answer := _answer(step, turn, cards, sales))]
    return Exchange(
        id=turn.pk,
        conversation_id=turn.conversation_id,
        number=turn.number,
        version=version_of(turn.status, len(answers)),
        is_running=turn.status == Turn.Status.RUNNING,
        language=turn.language,
        message=turn.message,
        customer_text=turn.customer_text,
        has_instructing_text=bool(scan(Dialogue((turn,)).customer_text)),
        files=[one["name"] for one in turn.files],
        files_went_nowhere=bool(turn.files)
        and turn.status == Turn.Status.DONE
        and not turn.asks
        and not any(one.card and not one.sentence for one in answers),
        answers=answers,
        fallback=turn.fallback,
        model_says=turn.model_says,
        writing=turn.writing,
        remark=turn.remark,
        about=sales.get(turn.about),
        candidates=[sales[one] for one in turn.candidates if one in sales],
    )


def _answer(step: Step, turn: Turn, cards: dict[UUID, Card], sales: dict[str, Sale]) -> Answer | None:
    if step.action_id:
        return Answer(
            card=cards[step.action_id].in_language(turn.language),
            sentence=phrases.REPEATED() if step.is_a_repeat else None,
        )
    if step.result is not None:
        area, panel = AREA_OF_READ.get(step.tool), CHAT_PANELS.get(step.tool)
        with translation.override(turn.language):
            return Answer(
                sentence=READ_TOOLS[step.tool].sentence(step.result),
                sales=[] if area or panel else [sales[one] for one in _capture_ids_of(step.result) if one in sales],
                area=area,
                rows=[area.row(one) for one in step.result.get("results", [step.result])] if area else [],
                panel=panel(step.result) if panel else None,
            )
    return Answer(problem=step.problem) if step.problem else None


def _capture_ids_in(turn: Turn) -> Iterator[str]:
    yield from [*turn.candidates, turn.about]
    for step in turn.steps.all():
        yield from _capture_ids_of(step.result or {})


def _capture_ids_of(result: dict[str, Any]) -> list[str]:
    """A refund stands for its payment, whose row shows it."""
    documents = result.get("results", [result])
    return list(dict.fromkeys(document["capture_id"] for document in documents if document.get("capture_id")))
