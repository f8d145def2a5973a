from smtplib import SMTPServerDisconnected

from django.core.mail import EmailMessage

from approvals import phrases
from merchants.models import Shop, User
from merchants.money import Money
from merchants.notifications import notify
from tests.workers import work

NEWS = phrases.OUTSIDE_REFUND(amount=Money(123450, "USD"), capture_id="2GG279541U471931P")


def tell(cast, *people):
    with cast.scope():
        notify(members=[person.member for person in people], message=NEWS, path="/s/souq/audit")
    work()


def test_each_mail_is_in_its_readers_language(souq, mailoutbox):
    User.objects.filter(pk=souq.manager.member.user_id).update(language="en")

    tell(souq, souq.owner, souq.manager, souq.owner)

    arabic, english = mailoutbox
    assert english.body.startswith("$1,234.50 of payment 2GG279541U471931P was refunded outside Tillguard.")
    assert "\u2066$1,234.50\u2069" in arabic.body
    assert "refunded" not in arabic.body


def test_a_shops_name_stays_text_in_a_header(candles, mailoutbox):
    Shop.objects.update(name="Wax\r\nBcc: thief@example.com")

    tell(candles, candles.owner)

    assert mailoutbox[0].message()["Bcc"] is None
    assert mailoutbox[0].subject.startswith("Wax Bcc: thief@example.com: ")


def test_with_no_mail_server_the_page_still_has_it(candles, settings, mailoutbox):
    settings.SENDS_MAIL = False

    tell(candles, candles.owner)

    assert (len(candles.owner.news()), mailoutbox) == (1, [])


def test_mail_is_tried_again_when_its_server_is_down(candles, clock, monkeypatch, mailoutbox):
    def refuse(mail):
        raise SMTPServerDisconnected

    with monkeypatch.context() as patch:
        patch.setattr(EmailMessage, "send", refuse)
        tell(candles, candles.owner)
    clock.run(2)

    assert len(mailoutbox) == 1
