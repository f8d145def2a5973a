"""Reading conversations. Each is private to the person who typed it."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from agent.models import Conversation, Turn
from merchants.errors import NotFound
from merchants.models import Member
from paypal_gateway.connections import in_this_environment


def conversations(member: Member) -> QuerySet[Conversation]:
    """Each stays in the PayPal environment that it began in, with the records that it names."""
    return Conversation.objects.filter(in_this_environment(), member=member)


def turns() -> QuerySet[Turn]:
    return Turn.objects.select_related("conversation__member__user", "conversation__member__shop")


def turn_of(member: Member, turn_id: UUID) -> Turn:
    turn = turns().filter(pk=turn_id, conversation__in=conversations(member)).first()
    if turn is None:
        raise NotFound("not_found", _("There is no such turn."))
    return turn


def conversation_of(member: Member, conversation_id: UUID) -> Conversation:
    conversation = conversations(member).filter(pk=conversation_id).first()
    if conversation is None:
        raise NotFound("not_found", _("There is no such conversation."))
    return conversation
