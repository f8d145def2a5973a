"""What an owner does with the shop's chats. `web` only seals an address, and can never read it back."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from approvals.alerts.phrases import TEST
from audit import chain
from audit.chain import Personal
from merchants.chat_addresses import allowed_services, read_address
from merchants.errors import Conflict, NotFound, invalid_field
from merchants.models import Destination, Member
from merchants.notifications import post_to
from merchants.roles import Permission
from merchants.services import current, logging_refusals
from paypal_gateway.connections import seal

MOST = 5


def add_chat(*, member: Member, label: str, url: str, language: str) -> Destination:
    """It is sent a test at once."""
    with _as_owner(member):
        address = read_address(url, among=allowed_services())
        if address is None:
            raise invalid_field("url", _("This server does not allow that address. Use one of the forms listed here."))
        _require_spoken(language)
        if Destination.objects.count() >= MOST:
            raise Conflict("too_many_chats", _("The shop has as many chats as it can. Remove one first."))
        if Destination.objects.filter(label=label).exists():
            raise invalid_field("label", _("Another chat has this name."))
        chat = Destination.objects.create(
            shop_id=member.shop_id,
            label=label,
            service=address.service,
            sealed_url=seal(address.url),
            language=language,
        )
        chain.record(member.shop_id, "destination.added", actor=member.actor, data=for_the_log(chat))
        _post_a_test(chat)
    return chat


def set_language(*, member: Member, chat_id: int, language: str) -> None:
    with _as_owner(member):
        chat = _chat(chat_id)
        _require_spoken(language)
        if language != chat.language:
            chat.language = language
            chat.save(update_fields=["language"])
            chain.record(member.shop_id, "destination.language_set", actor=member.actor, data=for_the_log(chat))


def send_test(*, member: Member, chat_id: int) -> None:
    with _as_owner(member):
        chat = _chat(chat_id)
        if not chat.posts.filter(message__phrase=TEST.key).exists():
            chain.record(member.shop_id, "destination.tested", actor=member.actor, data=for_the_log(chat))
            _post_a_test(chat)


def remove_chat(*, member: Member, chat_id: int) -> None:
    with _as_owner(member):
        chat = _chat(chat_id)
        chain.record(member.shop_id, "destination.removed", actor=member.actor, data=for_the_log(chat))
        chat.delete()


def for_the_log(chat: Destination) -> dict[str, object]:
    return {"destination": chat.pk, "label": Personal(chat.label), "service": chat.service, "language": chat.language}


@contextmanager
def _as_owner(member: Member) -> Iterator[None]:
    with logging_refusals(member, operation="change_chats"), chain.locked(member.shop_id):
        current(member).require(Permission.MANAGE)
        yield


def _chat(chat_id: int) -> Destination:
    chat = Destination.objects.filter(pk=chat_id).first()
    if chat is None:
        raise NotFound("not_found", _("There is no such chat."))
    return chat


def _require_spoken(language: str) -> None:
    if language not in dict(settings.LANGUAGES):
        raise invalid_field("language", _("Tillguard does not speak that language."))


def _post_a_test(chat: Destination) -> None:
    post_to(chat, message=TEST(), path=reverse("approvals", args=[chat.shop_id]))
