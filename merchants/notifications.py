"""Telling people things: on their page, by mail, and in the shop's chats."""

from collections.abc import Iterable

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from audit import chain
from merchants.jobs.scheduling import JobType, Lane, Queue, schedule
from merchants.models import Destination, Member, Notification, Post
from merchants.wording import Message, Phrase

MAIL_NEWS = JobType("approvals.alerts.letters.mail_news", Queue.EXECUTOR, in_background=True, lane=Lane.MAIL)
SEND_POST = JobType("approvals.alerts.posting.send_post", Queue.EXECUTOR, in_background=True, lane=Lane.CHAT)


def notify(*, members: Iterable[Member], message: Message, path: str) -> None:
    """Call it in the transaction of the change that it reports. `path` is the page to open."""
    for member in {member.pk: member for member in members if member.is_active and not member.is_agent}.values():
        with chain.locked(member.shop_id):
            notification = Notification.objects.create(
                shop_id=member.shop_id, member=member, message=message, path=path
            )
            if settings.SENDS_MAIL:
                schedule(MAIL_NEWS, shop_id=member.shop_id, subject=str(notification.pk))


def post_to_chats(*, message: Message, path: str) -> None:
    """For what all of a shop's approvers should hear. The caller holds the lock."""
    for destination in Destination.objects.all():
        post_to(destination, message=message, path=path)


def post_to(destination: Destination, *, message: Message, path: str) -> None:
    post = Post.objects.create(shop_id=destination.shop_id, destination=destination, message=message, path=path)
    schedule(SEND_POST, shop_id=post.shop_id, subject=str(post.pk))


def unread(member: Member) -> QuerySet[Notification]:
    return Notification.objects.filter(member=member, read_at=None)


def standing_news(path: str, *kinds: Phrase) -> QuerySet[Notification]:
    """What people have been told about a page, and still holds."""
    return Notification.objects.filter(path=path, is_moot=False, message__phrase__in=[one.key for one in kinds])


def mark_read(*, member: Member, up_to: int) -> None:
    with chain.locked(member.shop_id):
        unread(member).filter(pk__lte=up_to).update(read_at=timezone.now())


def mark_moot(*, path: str, news: Phrase | None = None) -> None:
    """What was said about a page no longer counts as unread, and is not sent. The caller holds the lock."""
    about = {"path": path} | ({"message__phrase": news.key} if news else {})
    Notification.objects.filter(**about, read_at=None).update(read_at=timezone.now())
    Notification.objects.filter(**about).update(is_moot=True)
    Post.objects.filter(**about).delete()
