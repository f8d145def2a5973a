import io
from datetime import UTC, datetime, timedelta
from smtplib import SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
from django.core.mail import EmailMessage
from django.utils import timezone

from approvals.daily.mornings import resume_mornings
from audit.verifier import Unsound, verify_export
from merchants.models import Job, Member, Notification, User
from merchants.roles import Role
from paypal_gateway.models import Dispute
from paypal_gateway.reads import request_look_up
from tests.audit import hosts
from tests.workers import work


@pytest.fixture
def mornings(mailoutbox):
    return lambda: [mail for mail in mailoutbox if mail.attachments]


def until(clock, moment):
    clock.jump(seconds=(datetime.fromisoformat(moment).replace(tzinfo=UTC) - timezone.now()).total_seconds())
    resume_mornings()
    work()


def test_the_mail_tells_of_the_day_and_its_checkpoint_exposes_a_rebuilt_chain(candles, clock, mornings):
    arabic = candles.hire(Role.OWNER)
    User.objects.filter(pk=arabic.member.user_id).update(language="ar")
    sale = candles.sale(payer_name="Joan Customer")
    candles.clerk.refund(sale, "12.00")
    work()
    waiting = candles.clerk.refund(sale, "120.00")
    dispute_id = candles.paypal.dispute(candles.sale("40.00"))
    with candles.scope():
        request_look_up(candles.connection, Dispute, dispute_id)
    until(clock, "2027-01-13 11:59")
    assert not mornings()
    until(clock, "2027-01-13 12:01")

    english, other = mornings()
    assert (english.to, other.to) == ([candles.owner.member.user.email], [arabic.member.user.email])
    assert english.subject.endswith("13 January 2027. Waiting: 1. Disputes to answer: 1.")
    for told in (
        "What moved: 12 January 2027",
        "Payments received: 2, for $290.00.",
        "Refunds: 1, for $12.00.",
        f"/actions/{waiting['id']}",
        f"Answer the dispute {dispute_id} over $40.00 by",
    ):
        assert told in english.body
    assert "Joan" not in english.body
    assert ("What" in other.body, "\u2066$290.00\u2069" in other.body) == (False, True)

    clock.jump(days=1)
    as_saved = [english.attachments[0].content, other.message().as_bytes(linesep="\r\n")]
    assert verify_export(io.BytesIO(candles.owner.get("audit/export.jsonl").getvalue()), kept=as_saved).shop
    hosts.rebuild("candles", "12.00", "1.00")
    rebuilt = candles.owner.get("audit/export.jsonl").getvalue().splitlines()
    assert verify_export(rebuilt).shop == "candles"
    for kept in as_saved:
        with pytest.raises(Unsound, match="not the one that the checkpoint of 2027-01-13"):
            verify_export(rebuilt, kept=[kept])


def test_one_a_morning_through_quiet_days_restarts_and_a_change_of_the_clocks(candles, clock, mornings):
    until(clock, "2027-03-12 20:30")
    sent_at = []
    for step in range(44):
        before = len(mornings())
        if step % 9 == 0:
            with candles.scope():
                Job.objects.all().delete()
            resume_mornings()
            work()
        with candles.scope():
            until(clock, (Job.objects.get().due_at + timedelta(seconds=1)).replace(tzinfo=None).isoformat())
        sent_at += [f"{timezone.now():%d %H:%M}"] * (len(mornings()) - before)

    assert sent_at == ["13 12:00", "14 11:00"]
    assert "No money moved." in mornings()[-1].body


def test_after_an_outage_one_mail_covers_the_days_missed(candles, clock, mornings, monkeypatch):
    def fail_with(error):
        def send(mail):
            raise error

        patch.setattr(EmailMessage, "send", send)

    leaver = candles.hire(Role.OWNER)
    until(clock, "2027-01-13 12:01")
    with monkeypatch.context() as patch:
        fail_with(SMTPServerDisconnected())
        until(clock, "2027-01-14 12:01")
        until(clock, "2027-01-16 12:01")
    with candles.scope():
        Member.objects.filter(pk=leaver.member.pk).update(is_active=False)
    until(clock, "2027-01-16 15:00")
    until(clock, "2027-01-16 17:00")
    with monkeypatch.context() as patch:
        fail_with(SMTPRecipientsRefused({"owner": (550, b"No such user")}))
        until(clock, "2027-01-17 12:01")
    until(clock, "2027-01-17 15:00")

    assert len(mornings()) == 3
    assert mornings()[-1].body.startswith("What moved: 13 January 2027 – 15 January 2027")
    assert len(candles.log("checkpoint.bounced")) == 1


def test_with_no_mail_server_owners_are_reminded_seldom(candles, clock, settings, mailoutbox):
    settings.SENDS_MAIL = False

    def reminders_by(day):
        until(clock, f"2027-{day} 18:00")
        return len(candles.owner.news())

    assert [reminders_by(day) for day in ("01-12", "01-13", "01-14", "01-25")] == [0, 1, 1, 1]
    candles.owner.browser().get("/s/candles/audit/checkpoint")
    with candles.scope():
        assert not Notification.objects.filter(read_at=None)
    assert [reminders_by(day) for day in ("01-31", "02-02")] == [1, 2]
    assert ("Download one" in candles.owner.news()[0], candles.manager.news(), mailoutbox) == (True, [], [])
