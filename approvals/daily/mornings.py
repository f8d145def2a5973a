"""Once a day the decider signs a checkpoint, and the executor mails it to each owner.

The log itself says which days are done and who has had their mail, so neither a restart nor a second run repeats one.
"""

from datetime import UTC, date, datetime, time, timedelta

from django.conf import settings
from django.utils import timezone, translation
from django_scopes import scopes_disabled

from approvals.daily.letter import send_letter
from approvals.daily.nudging import nudge_owners
from audit import chain
from audit.checkpoints import checkpoint
from audit.periods import Period
from audit.selectors import latest
from merchants.jobs.scheduling import JobType, Lane, Queue, schedule
from merchants.models import Job, Member, Shop
from merchants.selectors import owners
from merchants.tenancy import in_shop

MORNING = time(7)
EACH_MORNING = JobType("approvals.daily.mornings.each_morning", Queue.DECIDER, in_background=True)
MAIL_OWNER = JobType("approvals.daily.mornings.mail_owner", Queue.EXECUTOR, in_background=True, lane=Lane.MAIL)

_CLOCK = chain.system("clock")
_ISSUED = "checkpoint.issued"
_DAY = timedelta(days=1)
_LONGEST_WAIT = timedelta(hours=1)  # The shop's zone may change meanwhile.


def resume_mornings() -> None:
    """Give each shop its job, which then keeps itself going."""
    with scopes_disabled():
        shops = list(Shop.objects.exclude(pk__in=Job.objects.filter(function=EACH_MORNING.function).values("shop")))
    for shop in shops:
        with in_shop(shop):
            schedule(EACH_MORNING, shop_id=shop.pk)


def each_morning(shop: Shop, subject: str) -> timedelta:
    now = timezone.now()
    today = now.astimezone(shop.zone).date()
    if shop.created_at < _morning_of(today, shop) <= now:
        if settings.SENDS_MAIL:
            _issue(shop, today)
        else:
            nudge_owners(shop, now=now)
    return _wait(shop, now)


def mail_owner(shop: Shop, subject: str) -> None:
    """After an outage one mail goes, with the newest checkpoint, about all the days that were missed."""
    owner = next((one for one in owners() if str(one.pk) == subject), None)
    issued, mailed = latest(shop.pk, type=_ISSUED), latest(shop.pk, subject=f"mail:{subject}")
    if owner is None or issued is None or (mailed and mailed.data["day"] >= issued.data["day"]):
        return
    day = date.fromisoformat(issued.data["day"])
    since = date.fromisoformat(mailed.data["day"]) if mailed else day - _DAY
    signed = {"checkpoint": issued.data["checkpoint"]}
    event = _send(owner, period=Period(zone=shop.zone, first=since, last=day - _DAY), signed=signed)
    data = {"day": day.isoformat(), "member": subject, "name": chain.Personal(owner.name)}
    chain.record(shop.pk, event, actor=_CLOCK, subject=f"mail:{subject}", data=data)


def _issue(shop: Shop, today: date) -> None:
    with chain.locked(shop.pk):
        last = latest(shop.pk, type=_ISSUED)
        if last and last.data["day"] >= today.isoformat():
            return
        chain.record(shop.pk, _ISSUED, actor=_CLOCK, data={"day": today.isoformat()} | checkpoint(shop.pk))
        for owner in owners():
            schedule(MAIL_OWNER, shop_id=shop.pk, subject=str(owner.pk))


def _send(owner: Member, *, period: Period, signed: dict[str, dict[str, object]]) -> str:
    """Returns the type of the entry that says how it went."""
    with translation.override(owner.language):
        was_taken = send_letter(owner, period=period, signed=signed)
    return "checkpoint.mailed" if was_taken else "checkpoint.bounced"


def _morning_of(day: date, shop: Shop) -> datetime:
    """In UTC, because two times in one zone are subtracted as if its clocks never changed."""
    return datetime.combine(day, MORNING, shop.zone).astimezone(UTC)


def _wait(shop: Shop, now: datetime) -> timedelta:
    until_morning = _morning_of(now.astimezone(shop.zone).date(), shop) - now
    return until_morning if timedelta(0) < until_morning < _LONGEST_WAIT else _LONGEST_WAIT
