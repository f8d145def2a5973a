from django.core import mail
from django.db import connection

from merchants.models import User
from merchants.roles import Role
from tests.people.browsing import NEW_PASSWORD, PASSWORD, Guest, link_mailed_to, signed_in, where

SAM = "sam@example.com"


def everything_stored():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
        return repr([cursor.execute(f'SELECT * FROM "{table}"') and cursor.fetchall() for table in tables])


def test_a_mailed_invitation_works_once_and_is_stored_nowhere(souq):
    owner, sam = signed_in(souq.owner), Guest("souq")
    link = owner.invites_by_mail(SAM, "manager")
    assert mail.outbox[-1].extra_headers["Content-Language"] == "ar"
    stored = everything_stored()
    assert SAM in stored
    assert link.removeprefix("/join/") not in stored

    for name, password in [("Sam", "short"), ("Sam", "1234567890"), ("\u200f", PASSWORD), ("a\0", PASSWORD)]:
        assert sam.joins(link, name, password).status == 400
    assert where(sam.joins(link, "<b>سام</b>")).startswith("/s/souq/")

    assert Guest().opens(link).status == 404
    assert "<b>سام</b>" in owner.opens("people").one(id="people").text
    assert User.objects.get(email=SAM).is_email_confirmed
    logged = [entry.type for entry in souq.log()][-4:]
    assert logged == ["invitation.created", "member.added", "invitation.accepted", "person.signed_in"]


def test_a_phone_in_arabic_joins_in_arabic_and_one_in_english_in_the_shops_language(candles, souq):
    for cast, phones in [(candles, "ar-SA,en;q=0.8"), (souq, "en-US")]:
        guest = Guest(cast.shop.pk)
        guest.client.defaults["HTTP_ACCEPT_LANGUAGE"] = phones
        link = signed_in(cast.owner).invites(f"sam@{cast.shop.pk}.example")
        assert guest.opens(link).one("html").attributes["lang"] == "ar"
        guest.joins(link)
        assert guest.opens("chat").one("html").attributes["lang"] == "ar"


def test_an_invitation_ends_when_replaced_revoked_or_old_and_with_its_owner(candles, clock, settings):
    settings.SENDS_MAIL = False
    second = candles.hire(Role.OWNER)
    owner, other = signed_in(candles.owner), signed_in(second)
    form = owner.opens("people").one(id="invite")
    assert [button.attributes["value"] for button in form.all("button")] == ["link"]
    statuses = [owner.submits(form, email="once@example.com", role="clerk", by="link").status for _ in range(2)]
    assert statuses == [200, 409]
    for email, role in [("x@AGENTS.invalid", "clerk"), (SAM, "agent"), (second.member.user.email, "clerk"), ("\0", "")]:
        assert owner.fills("people", "invite", email=email, role=role, by="link").status == 400

    replaced, revoked = owner.invites(SAM), owner.invites(SAM)
    owner.submits(owner.opens("people").one(id="invitations").all("form")[-1])
    orphaned, old = other.invites("a@example.com"), owner.invites("b@example.com")
    for role in ("manager", "owner"):
        owner.fills(f"people/{second.member.pk}", "role", role=role)
    assert [Guest().opens(link).status for link in (replaced, revoked, orphaned, old)] == [404, 404, 404, 200]

    clock.jump(days=7)
    assert Guest().opens(old).status == 404


def test_a_link_never_opens_an_account_that_exists(candles, souq):
    victim = souq.owner.member.user.email
    theirs, owner, thief = signed_in(souq.owner), signed_in(candles.owner), Guest()
    link = owner.invites(victim)

    for path in (link, f"{link}?afresh"):
        assert thief.client.post(path, {"name": "Thief", "password": NEW_PASSWORD}).status_code == 403
    assert owner.client.post(link).status_code == 403
    assert not thief.is_signed_in
    assert User.objects.get(email=victim).check_password(PASSWORD)
    assert theirs.opens("/s/candles/").status == 404

    sign_in = thief.opens(link).one("a", class_="primary").attributes["href"]
    themselves = Guest()
    page = themselves.signs_in(victim, at=sign_in)
    assert where(themselves.submits(page.one(id="join"))).startswith("/s/candles/")


def test_an_account_made_for_anothers_address_captures_nothing(candles, souq):
    squatter, sam = Guest(), Guest("souq")
    squatter.joins(signed_in(candles.owner).invites(SAM), "Not Sam")
    squatter.sets_up_an_app()
    owner = signed_in(souq.owner)

    link = owner.invites_by_mail(SAM, "manager")
    assert squatter.opens("/s/souq/").status == 404
    assert sam.opens(link).one("a", href=f"{link}?afresh")
    assert where(sam.joins(f"{link}?afresh", "Sam", NEW_PASSWORD)).startswith("/s/souq/")

    assert squatter.opens("/s/souq/").status == 404
    assert sam.opens("/s/candles/").status == 404
    assert len(candles.log("person.address_lost")) == 1

    # Now that it is confirmed, the address cannot be taken again.
    signed_in(candles.owner).fills("people", "invite", email=SAM, role="clerk", by="mail")
    again = f"{link_mailed_to(SAM)}?afresh"
    assert Guest().client.post(again, {"name": "Thief", "password": PASSWORD}).status_code == 403
