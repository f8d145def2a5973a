from contextlib import nullcontext
from urllib.parse import urlsplit

from click.testing import CliRunner
from django.core import mail

from config.cli import people as commands
from merchants.roles import Role
from tests.people.browsing import NEW_PASSWORD, Guest, code_of, link_mailed_to, secret_on, signed_in, where
from tests.workers import work


def test_a_mailed_reset_ends_sign_ins_and_tokens_and_keeps_the_second_factor(candles, clock):
    email, elsewhere, guest = candles.manager.member.user.email, signed_in(candles.manager), Guest()
    key, _codes = elsewhere.sets_up_an_app()
    stranger = guest.fills("/sign-in/forgot", "forgot", email="nobody@example.com")
    assert guest.fills("/sign-in/forgot", "forgot", email=candles.enlist().member.user.email).status == 400
    work()
    assert not mail.outbox

    assert guest.fills("/sign-in/forgot", "forgot", email=email.upper()).text == stranger.text
    old = link_mailed_to(email)
    clock.jump(minutes=61)
    assert guest.opens(old).status == 404

    links = [guest.fills("/sign-in/forgot", "forgot", email=email) and link_mailed_to(email) for _ in range(3)]
    assert guest.fills("/sign-in/forgot", "forgot", email=email).status == 429
    guest.fills(links[0], "reset", password=NEW_PASSWORD)

    assert [guest.opens(link).status for link in links] == [404] * 3
    assert not elsewhere.is_signed_in
    assert candles.manager.get("actions").status_code == 401
    asked = guest.signs_in(email, NEW_PASSWORD)
    assert not guest.is_signed_in
    guest.submits(asked.one(id="code-form"), code=code_of(key))
    assert guest.is_signed_in


def test_an_owners_link_is_only_for_staff_of_this_shop_alone(candles, souq, settings):
    settings.SENDS_MAIL = False
    second, accountant = candles.hire(Role.OWNER), candles.hire(Role.ACCOUNTANT)
    owner, clerk = signed_in(candles.owner), signed_in(candles.clerk)

    def ask_for(person):
        form = owner.opens("people").one(id="invite")
        return owner.submits(form, to=f"people/{person.member.pk}/reset-link")

    others = (second, accountant, candles.enlist(), souq.clerk)
    assert [ask_for(person).status for person in others] == [403, 403, 404, 404]

    Guest().fills(secret_on(ask_for(candles.manager)), "reset", password=NEW_PASSWORD)
    assert where(Guest().signs_in(candles.manager.member.user.email, NEW_PASSWORD)).startswith("/s/candles/")
    assert len(candles.manager.news()) == len(second.news()) == 2
    assert "was set with a link that an owner made" in owner.opens("audit").text

    before_promotion = secret_on(ask_for(candles.manager))
    owner.fills(f"people/{candles.manager.member.pk}", "role", role="owner")
    assert Guest().opens(before_promotion).status == 404

    before_joining = secret_on(ask_for(candles.clerk))
    clerk.fills(signed_in(souq.owner).invites(candles.clerk.member.user.email), "join")
    assert Guest().fills(before_joining, "reset", password=NEW_PASSWORD).status == 404
    assert clerk.is_signed_in
    assert ask_for(candles.clerk).status == 403


def test_the_host_can_let_anyone_back_in(candles, monkeypatch):
    monkeypatch.setattr(commands, "installation", nullcontext)
    email, lost = candles.owner.member.user.email, signed_in(candles.owner)
    lost.sets_up_an_app()

    def run(*arguments):
        return CliRunner().invoke(commands.people, arguments, catch_exceptions=False)

    assert f"candles\towner\t{email}" in run("list").output
    assert run("reset-password", candles.enlist().member.user.email).exit_code == 1
    assert run("change-address", email, candles.clerk.member.user.email).exit_code == 1
    assert run("change-address", email, "New@example.com").exit_code == 0
    assert [run("clear-second-factor", "new@example.com").exit_code for _ in range(2)] == [0, 1]
    assert not lost.is_signed_in

    lost.fills(urlsplit(run("reset-password", "new@example.com").output.strip()).path, "reset", password=NEW_PASSWORD)
    lost.signs_in("new@example.com", NEW_PASSWORD)
    assert "The host removed the second factor" in lost.opens("audit").text
