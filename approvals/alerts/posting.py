"""The executor's job that posts one message to one chat."""

import logging
import re
import unicodedata
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, SealedBox

from approvals.alerts import phrases
from approvals.alerts.chats import for_the_log
from approvals.alerts.letters import GIVE_UP_AFTER, asked_by
from approvals.alerts.news import action_at
from audit import chain
from merchants.chat_addresses import allowed_services, read_address
from merchants.models import Destination, Post, Shop
from merchants.notifications import notify
from merchants.selectors import owners
from merchants.text import isolate, without_marks
from merchants.wording import Phrase, render

RETRIES = (timedelta(seconds=10), timedelta(minutes=1), timedelta(minutes=5))
_LONGEST_CALL_SECONDS = 10
_LONGEST_NAME = 60

_HARMLESS = set(" ,.:-'’“”«»×()%?;،؛؟\u200c\u200d\u2066\u2068\u2069")
# Chat services make a link of whatever looks like a host or a scheme. An amount's point and a time's colon may stay.
_JOINING = re.compile(r"\.(?!\s|$|\u2069|\d{2,3}(?!\.?\w))|:(?!\s|\d\d(?!\w))")


def send_post(shop: Shop, subject: str) -> timedelta | None:
    post = Post.objects.select_related("destination").filter(pk=subject).first()
    if post is None:
        return None
    is_stale = post.created_at < timezone.now() - GIVE_UP_AFTER
    problem = None if is_stale else _try(post, shop)
    with chain.locked(shop.pk):
        chat, unsent = Destination.objects.filter(pk=post.destination_id).first(), Post.objects.filter(pk=subject)
        if chat and problem == phrases.NOT_TAKEN and _is_worth_retrying(post, chat):
            unsent.update(failures=post.failures + 1)
            return RETRIES[post.failures]
        unsent.delete()
        if chat and not is_stale:
            _record_health(chat, problem)
    return None


def harmless(text: str) -> str:
    """Words and figures, with nothing that any service takes for markup, a mention, a command or a link."""
    letters = unicodedata.normalize("NFKC", text)
    kept = "".join(one if one in _HARMLESS or _is_wording(one) else " " for one in letters)
    return " ".join(_JOINING.sub(" ", kept).split())


def _is_wording(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LMN" or category == "Sc"


def _is_worth_retrying(post: Post, chat: Destination) -> bool:
    is_a_test = post.message["phrase"] == phrases.TEST.key
    return not is_a_test and chat.health != Destination.Health.BROKEN and post.failures < len(RETRIES)


def _try(post: Post, shop: Shop) -> Phrase | None:
    """Returns what went wrong."""
    try:
        url = SealedBox(PrivateKey(settings.KEYS["seal"])).decrypt(bytes.fromhex(post.destination.sealed_url)).decode()
    except (CryptoError, ValueError):
        return phrases.UNREADABLE
    address = read_address(url, among=allowed_services())
    if address is None:
        return phrases.NOT_ALLOWED
    with translation.override(post.destination.language):
        lines = [f"{_name(shop.name)}: {render(post.message)}"]
        if action := action_at(post.path):
            lines.append(asked_by(_name(action.requester.name)))
        mark = "\u200f" if translation.get_language_bidi() else ""
    text = "\n".join([*(mark + harmless(line) for line in lines), f"{settings.PUBLIC_URL}{post.path}"])
    return None if _deliver(address.url, text) else phrases.NOT_TAKEN


def _name(name: str) -> str:
    plain = " ".join(re.sub("[.:]", " ", harmless(without_marks(name))).split())[:_LONGEST_NAME]
    return plain if plain.isascii() and not translation.get_language_bidi() else isolate(plain)


def _deliver(url: str, text: str) -> bool:
    import apprise

    # Its warnings can quote the address.
    logging.getLogger("apprise").setLevel(logging.CRITICAL + 1)
    asset = apprise.AppriseAsset(
        app_id="Tillguard", app_desc="Tillguard", http_redirects=False, allow_templates=False, image_url_mask=""
    )
    sender = apprise.Apprise(asset=asset)
    if not sender.add(url):
        return False
    with sender.notify(body=text, body_format=apprise.NotifyFormat.TEXT, timeout=_LONGEST_CALL_SECONDS) as result:
        return bool(result)


def _record_health(chat: Destination, problem: Phrase | None) -> None:
    was_broken = chat.health == Destination.Health.BROKEN
    chat.health = Destination.Health.BROKEN if problem else Destination.Health.WORKING
    chat.problem, chat.tried_at = problem() if problem else None, timezone.now()
    chat.save(update_fields=["health", "problem", "tried_at"])
    if problem and not was_broken:
        chain.record(chat.shop_id, "destination.broke", actor=chain.system("executor"), data=for_the_log(chat))
        notify(members=owners(), message=phrases.CHAT_IS_BROKEN(), path=reverse("alerts", args=[chat.shop_id]))
