"""Taking a message in. The planner does the rest."""

from collections.abc import Sequence
from uuid import UUID, uuid4

from django.utils import translation
from django.utils.translation import gettext as _

from agent import jobs
from agent.models import Conversation, Turn
from agent.selectors import conversation_of, turn_of
from approvals.catalogue.files import File
from audit import chain
from merchants.errors import Conflict, invalid_field
from merchants.jobs.scheduling import schedule
from merchants.models import Member
from merchants.roles import Permission
from merchants.services import logging_refusals
from merchants.text import is_storable
from paypal_gateway.connections import active_connection

MAX_MESSAGE = 8000
MAX_TURNS = 200
_MOST_PASTES = 20


def start_turn(
    *,
    member: Member,
    message: str,
    customer_text: str = "",
    pasted: Sequence[str] = (),
    files: Sequence[File] = (),
    conversation_id: UUID | None = None,
    turn_id: UUID | None = None,
    drawn_for: str = "",
) -> Turn:
    """A page chooses `turn_id` itself, so that a message sent twice is one turn."""
    with logging_refusals(member, operation="chat"):
        member.require(Permission.ASK)
        _check_texts(message=message, customer_text=customer_text)
    message = _with_plain_line_ends(message)
    fragments = [_with_plain_line_ends(fragment) for fragment in pasted if fragment.strip() and is_storable(fragment)]
    # A paste that was edited afterwards cannot be told from the rest, so all of the message counts as pasted.
    if len(fragments) > _MOST_PASTES or any(fragment not in message for fragment in fragments):
        fragments = [message]
    turn_id = turn_id or uuid4()
    with chain.locked(member.shop_id):
        connection = active_connection(drawn_for=drawn_for)
        if Turn.objects.filter(pk=turn_id, conversation__member=member).exists():
            return turn_of(member, turn_id)
        conversation = (
            conversation_of(member, conversation_id)
            if conversation_id
            else Conversation.objects.create(shop_id=member.shop_id, member=member, connection=connection)
        )
        last = conversation.turns.order_by("number").last()
        if last and last.number >= MAX_TURNS:
            raise Conflict("conversation_full", _("This conversation is full. Start a new one."))
        turn = Turn.objects.create(
            id=turn_id,
            shop_id=member.shop_id,
            conversation=conversation,
            number=last.number + 1 if last else 1,
            message=message,
            pasted=fragments,
            files=[file.stored() for file in files],
            customer_text=customer_text.strip(),
            language=last.language if last else translation.get_language(),
        )
        schedule(jobs.PLAN, shop_id=member.shop_id, subject=str(turn.pk))
    return turn


def _check_texts(**texts: str) -> None:
    for field, text in texts.items():
        if len(text) > MAX_MESSAGE:
            raise invalid_field(
                field, _("This is too long. The limit is {count} characters.").format(count=MAX_MESSAGE)
            )
        if not is_storable(text):
            raise invalid_field(field, _("This holds a character that is not text."))
    if not any(text.strip() for text in texts.values()):
        raise invalid_field("message", _("This is required."))


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
