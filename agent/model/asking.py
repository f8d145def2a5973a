"""The one way to a model: past the owner's choice, the breaker and the budget. Only the planner role has the key."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.conf import settings

from agent import phrases
from agent.llm.errors import Declined, ModelError, NoAnswer, Unreachable
from agent.llm.messages import Dialect, Reply
from agent.model import breaker, budget
from agent.model.preferences import mode
from agent.models import EndpointState, Mode
from audit import chain
from merchants.wording import Message

if TYPE_CHECKING:
    from agent.llm.endpoint import Endpoint

logger = logging.getLogger(__name__)


class Unavailable(Exception):
    """No answer can be had now. With `retry_after`, asking again soon may help."""

    def __init__(self, cause: Message, *, retry_after: timedelta | None = None) -> None:
        super().__init__()
        self.cause = cause
        self.retry_after = retry_after


def ask(shop_id: str, question: Callable[["Endpoint"], Reply]) -> Reply:
    """Raises Unavailable, Filtered or Garbled."""
    if chain.holds_a_lock():
        raise RuntimeError("A model must not be called inside a transaction.")
    if mode() is Mode.BUILT_IN:
        raise Unavailable(phrases.MODEL_OFF())
    state = breaker.state()
    if budget.is_spent(budget.used_today()):
        raise Unavailable(phrases.OVER_BUDGET())
    if not breaker.lets_a_call_through(state, shop_id):
        raise Unavailable(phrases.MODEL_DOWN())
    if (usage := budget.take_a_call(shop_id)) is None:
        raise Unavailable(phrases.OVER_BUDGET())
    try:
        reply = _call(state, question)
    except ModelError as error:
        logger.warning("The model gave %s nothing usable. %s: %s", shop_id, type(error).__name__, error.cause)
        budget.add_tokens(usage, error.tokens)
        if isinstance(error, NoAnswer):
            breaker.note_failure(state, shop_id, retry_after=error.retry_after)
            may_pass = isinstance(error, Unreachable) and error.retry_after <= breaker.LONGEST_WAIT
            raise Unavailable(phrases.MODEL_DOWN(), retry_after=error.retry_after if may_pass else None) from error
        breaker.note_answer(state)
        if isinstance(error, Declined):
            raise Unavailable(phrases.MODEL_DECLINED()) from error
        raise
    budget.add_tokens(usage, reply.tokens)
    breaker.note_answer(state)
    return reply


def write(shop_id: str, *, instructions: str, text: str, schema: dict[str, Any] | None = None) -> str:
    """A call with no tools, which alone may read third-party text. What it writes must never reach `plan`."""
    return ask(shop_id, lambda endpoint: endpoint.write(instructions=instructions, text=text, schema=schema)).text


def _call(state: EndpointState, question: Callable[["Endpoint"], Reply]) -> Reply:
    # The openai package takes a second and 66 MB, which only a planner with a model should pay.
    from agent.llm.endpoint import Endpoint

    known, configured = Dialect.model_validate(state.dialect), settings.LLM
    endpoint = Endpoint(
        base_url=configured.base_url,
        model=configured.model,
        api_key=configured.api_key,
        timeout=configured.timeout,
        max_output_tokens=configured.output_tokens,
        dialect=known.model_copy(),
    )
    reply = question(endpoint)
    # Every shop gets what is learnt here, so it must have led to an answer.
    if endpoint.dialect != known:
        learnt = EndpointState(pk=state.pk, dialect=endpoint.dialect.model_dump())
        EndpointState.objects.bulk_create(
            [learnt], update_conflicts=True, unique_fields=["key"], update_fields=["dialect"]
        )
    return reply
