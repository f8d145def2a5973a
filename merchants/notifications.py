"""Telling people things, on their page and by mail."""

from collections.abc import Iterable
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.utils import timezone, translation

from audit import chain
from merchants.jobs.scheduling import JobType, Queue, TryLater, schedule
from merchants.models import Member, Notification, Shop
from merchants.wording import Message, Phrase, render

SEND_MAIL = JobType("merchants.notifications.send_mail", Queue.EXECUTOR, in_background=True)


def notify(*, members: Iterable[Member], message: Message, path: str) -> None:
    """Call it in the transaction of the change that it reports. `path` is the page to open."""
    for member in {member.pk: member for member in members if member.is_active and not member.is_agent}.values():
        with chain.locked(member.shop_id):
            notification = Notification.objects.create(
                shop_id=member.shop_id, member=member, message=message, path=path
            )
            if settings.SENDS_MAIL:
                schedule(SEND_MAIL, shop_id=member.shop_id, subject=str(notification.pk))


def unread(member: Member) -> QuerySet[Notification]:
    return Notification.objects.filter(member=member, read_at=None)


def mark_read(*, member: Member, up_to: int) -> None:
    with chain.locked(member.shop_id):
        unread(member).filter(pk__lte=up_to).update(read_at=timezone.now())


def mark_moot(*, news: Phrase, path: str) -> None:
    """What it asked for has been dealt with, so it no longer counts as unread. The caller holds the lock."""
    Notification.objects.filter(read_at=None, path=path, message__phrase=news.key).update(read_at=timezone.now())


def send_mail(shop: Shop, subject: str) -> None:
    notification = Notification.objects.select_related("member__user", "member__shop").get(pk=subject)
    member = notification.member
    with translation.override(member.language):
        sentence = render(notification.message)
    mail = EmailMessage(
        subject=" ".join(f"{shop.name}: {sentence}".split()),
        body=f"{sentence}\n\n{settings.PUBLIC_URL}{notification.path}\n",
        to=[member.user.email],
        headers={"Content-Language": member.language},
    )
    try:
        mail.send()
    except SMTPRecipientsRefused as error:
        # A permanent refusal will not pass, and the page still has the message.
        if any(code < 500 for code, _ in error.recipients.values()):
            raise TryLater from error
    except OSError as error:
        raise TryLater from error
