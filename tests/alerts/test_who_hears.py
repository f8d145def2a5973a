from datetime import timedelta
from smtplib import SMTPServerDisconnected

from django.core.mail import EmailMessage
from django.test import Client
from django.utils import timezone

from approvals.alerts import deadlines, waiting
from approvals.models import Signoff
from approvals.staffing import remove
from audit.selectors import entries
from merchants.jobs.scheduling import schedule
from merchants.models import Job, Member, Notification, User
from merchants.roles import Role
from paypal_gateway.mirror.base import MIRROR_CHANGED
from paypal_gateway.models import Dispute
from tests.back_office.disputes import disputed, hear_of
from tests.pages.visitor import Visitor
from tests.workers import work

ASKED, PASSED_ON, REMINDED = "Waiting for your approval", "No manager has decided", "Still waiting"


def heard(person):
    return [news.split(":")[0].split(",")[0] for news in person.news()]


def mails_to(person, mailoutbox):
    return [mail for mail in mailoutbox if mail.to == [person.member.user.email]]


def later(clock, **length):
    clock.jump(**length)
    work()


def run_again(cast, job_type, subject):
    with cast.scope():
        schedule(job_type, shop_id=cast.shop.pk, subject=str(subject))
    work()


def test_managers_then_owners_then_a_reminder_and_each_once(candles, clock, mailoutbox):
    refund = candles.clerk.refund(candles.sale(payer_name="Joan Buyer"), "120.00", reason="It arrived broken")
    later(clock, minutes=59)
    assert (heard(candles.manager), heard(candles.owner)) == ([ASKED], [])
    (mail,) = mailoutbox
    assert mail.subject == f"Candles: {ASKED}: {refund['summary']}"
    for part in (candles.clerk.member.name, "It arrived broken", refund["reasons"][0]["message"], "It expires"):
        assert part in mail.body
    assert "Joan" not in mail.body
    link = mail.body.split()[-1]
    assert candles.manager.browser().get(link).status_code == 200
    assert Client().get(link)["Location"].endswith(f"?next=/s/candles/actions/{refund['id']}")
    assert candles.clerk.sees(refund)["state"] == "pending_approval"

    later(clock, minutes=2)
    run_again(candles, waiting.WATCH, refund["id"])
    assert (heard(candles.manager), heard(candles.owner)) == ([ASKED], [PASSED_ON])
    assert [entry.subject for entry in candles.log("action.passed_on")] == [refund["id"]]

    later(clock, hours=21)
    run_again(candles, waiting.WATCH, refund["id"])
    assert (heard(candles.manager), heard(candles.owner)) == ([ASKED, REMINDED], [PASSED_ON, REMINDED])
    assert (heard(candles.clerk), len(mailoutbox)) == ([], 4)

    candles.owner.does("approve", refund)
    work()
    assert (heard(candles.clerk), candles.paypal.refunded()) == (["Done"], ["120.00"])


def test_owners_hear_at_once_when_managers_cannot_settle_it(candles):
    sale = candles.sale("900.00")
    candles.manager.refund(sale, "60.00")
    assert heard(candles.owner) == [ASKED]

    candles.clerk.refund(sale, "70.00")
    assert heard(candles.owner) == [ASKED]
    with candles.scope():
        remove(by=candles.owner.member, member_id=candles.manager.member.pk)
    assert heard(candles.owner) == [ASKED] * 2

    manager = candles.hire(Role.MANAGER)
    for approvers in ("{role: owner}", "{count: 2}"):
        rule = f"{{id: all, when: {{tool: create_refund}}, then: needs_approval, approvers: {approvers}}}"
        candles.owner.set_policy(f"version: 1\ncurrencies: [USD]\nrules:\n  - {rule}\n")
        candles.clerk.refund(sale, "80.00")
    assert (heard(candles.owner), heard(manager)) == ([ASKED] * 4, [ASKED])


def test_a_question_is_an_answer_and_a_short_expiry_shortens_the_wait(candles, clock):
    candles.owner.set_policy(candles.owner.get("policy").json()["yaml"].replace("after: 24h", "after: 1h"))
    refund = candles.clerk.refund(candles.sale(), "120.00")
    candles.manager.does("ask", refund, reason="Which one?")
    later(clock, minutes=20)
    candles.clerk.does("answer", refund, reason="The blue one.")
    later(clock, minutes=14)
    assert heard(candles.owner) == []

    later(clock, minutes=2)
    assert heard(candles.owner) == [PASSED_ON]


def test_the_requester_hears_what_they_did_not_see_and_the_reason_stays_erasable(candles, mailoutbox, settings):
    sale, clerk = candles.sale("900.00"), candles.clerk
    User.objects.filter(pk=clerk.member.user_id).update(language="ar")
    clerk.refund(sale, "10.00")
    assert clerk.refund(sale, "5000.00")["state"] == "denied"
    clerk.does("cancel", clerk.refund(sale, "60.00"))
    work()
    assert (clerk.news(), mailoutbox) == ([], [])

    candles.manager.does("cancel", clerk.refund(sale, "61.00"))
    reason = f"Joan <b>lied</b>\r\n{settings.PUBLIC_URL}/x"
    candles.manager.does("reject", clerk.refund(sale, "62.00"), reason=reason)
    work()

    assert heard(clerk) == ["Cancelled", "Rejected"]
    _, mail = mailoutbox
    html = mail.alternatives[0].content
    assert "Joan <b>lied</b> http" in mail.body
    assert ('dir="rtl"' in html, "<b>" in html, html.count("<a "), "Rejected" in html) == (True, False, 1, False)
    assert "Joan <b>lied</b>" in Visitor(clerk).opens("notifications").text
    with candles.scope():
        assert "Joan" not in str([*Notification.objects.values(), *entries("candles").values()])
        Signoff.objects.update(note="")
    assert "Joan" not in Visitor(clerk).opens("notifications").text


def test_whoever_runs_an_agent_hears_at_once_and_hears_what_others_decided(candles):
    rules = "  - {id: small, when: {tool: create_refund, amount: {up_to: 10 USD}}, then: allow}\n"
    rules += "  - {id: rest, when: {tool: create_refund}, then: needs_approval}\n"
    agent = candles.enlist(mandate=f"version: 1\ncurrencies: [USD]\nrules:\n{rules}").configure(run_by=candles.owner)
    candles.owner.set_policy(
        "version: 1\ncurrencies: [USD]\nrules: [{id: all, when: {tool: create_refund}, then: allow}]"
    )
    sale = candles.sale()
    agent.refund(sale, "5.00")
    agent.refund(sale, "5000.00")
    candles.owner.does("approve", agent.refund(sale, "20.00"))
    work()
    candles.manager.does("reject", agent.refund(sale, "21.00"))

    assert (heard(candles.owner), candles.paypal.refunded()) == ([ASKED, ASKED, "Rejected"], ["5.00", "20.00"])


def test_mail_that_is_moot_or_a_day_old_is_dropped(candles, clock, monkeypatch, mailoutbox):
    def refuse(mail):
        raise SMTPServerDisconnected

    leaver, demoted, sale = candles.hire(Role.MANAGER), candles.hire(Role.MANAGER), candles.sale("900.00")
    with monkeypatch.context() as outage:
        outage.setattr(EmailMessage, "send", refuse)
        candles.manager.does("reject", candles.clerk.refund(sale, "60.00"))
        later(clock, hours=23)
        approved, still_waiting = (candles.clerk.refund(sale, amount) for amount in ("61.00", "62.00"))
        work()
        candles.manager.does("approve", approved)
        with candles.scope():
            Member.objects.filter(pk=leaver.member.pk).update(is_active=False)
            Member.objects.filter(pk=demoted.member.pk).update(role=Role.CLERK)
        work()
    later(clock, hours=2)

    assert [mail.subject.split(": ")[1] for mail in mails_to(candles.clerk, mailoutbox)] == ["Done"]
    assert [still_waiting["id"] in mail.body for mail in mails_to(candles.manager, mailoutbox)] == [True]
    assert mails_to(leaver, mailoutbox) == mails_to(demoted, mailoutbox) == []
    with candles.scope():
        assert not Job.objects.filter(lane="mail")


def test_each_deadline_of_a_dispute_has_one_reminder_until_it_is_answered(candles, clock):
    def reminders():
        return [news for news in candles.clerk.news() if news.startswith("Answer the dispute")]

    def change(**fields):
        with candles.scope():
            Dispute.objects.filter(pk=row.pk).update(**fields)
        run_again(candles, MIRROR_CHANGED, f"dispute:{row.pk}")

    accountant, dispute, closed = candles.hire(Role.ACCOUNTANT), disputed(candles), disputed(candles)
    candles.paypal.post(f"disputes/{closed}/resolve", outcome="RESOLVED_SELLER_FAVOUR")
    hear_of(candles, closed)
    with candles.scope():
        row = Dispute.objects.get(paypal_id=dispute)
    later(clock, seconds=(row.respond_by - timezone.now() - timedelta(hours=49)).total_seconds())
    assert reminders() == []

    later(clock, hours=2)
    run_again(candles, deadlines.WATCH, row.pk)
    assert [dispute in news for news in reminders()] == [True]

    change(respond_by=timezone.now() + timedelta(days=5))
    assert len(reminders()) == 1
    later(clock, days=4)
    assert len(set(reminders())) == 2

    change(respond_by=timezone.now() + timedelta(days=5))
    change(respond_by=None)
    later(clock, days=4)
    assert (len(reminders()), len(accountant.news())) == (2, 2)


def test_a_mail_has_the_words_of_a_question_an_answer_and_an_offer_but_never_an_agents(candles, mailoutbox):
    def mailed_after(person, operation, action, **body):
        mailoutbox.clear()
        person.does(operation, action, **body)
        work()
        return "".join(mail.body for mail in mailoutbox)

    clerk, manager, agent = candles.clerk, candles.manager, candles.enlist("Helpdesk")
    refund, agents = clerk.refund(candles.sale(), "120.00"), agent.refund(candles.sale(), "120.00")
    work()
    assert "Test manager asks: How many?" in mailed_after(manager, "ask", refund, reason="How many?")
    assert "Test clerk answers: Two" in mailed_after(clerk, "answer", refund, reason="Two")
    assert "Only two jars" in mailed_after(manager, "offer", refund, amount="80.00", reason="Only two jars")

    manager.does("ask", agents, reason="Why?")
    body = mailed_after(agent, "answer", agents, reason="Trust me")
    assert ("has an answer" in body, "Trust me" in body) == (True, False)
