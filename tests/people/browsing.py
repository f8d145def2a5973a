"""People in a browser, signed in or not."""

import re
import time
from urllib.parse import urlsplit

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core import mail
from django.test import Client

from tests.pages.visitor import Visitor
from tests.workers import work

PASSWORD = "plum tree harbour"
NEW_PASSWORD = "كلمة سر جديدة تمامًا"


class Guest(Visitor):
    def __init__(self, shop="candles"):
        self.shop, self.client = shop, Client()

    def signs_in(self, email, password=PASSWORD, *, at="/sign-in"):
        return self.submits(self.opens(at).one("form", action="/sign-in"), login=email, password=password)

    def fills(self, path, form_id, **typed):
        return self.submits(self.opens(path).one("form", id=form_id), **typed)

    def invites(self, email, role="clerk"):
        return secret_on(self.fills("people", "invite", email=email, role=role, by="link"))

    def invites_by_mail(self, email, role="clerk"):
        self.fills("people", "invite", email=email, role=role, by="mail")
        return link_mailed_to(email)

    def joins(self, link, name="New person", password=PASSWORD):
        return self.fills(link, "join", name=name, password=password)

    def sets_up_an_app(self):
        """Returns the app's key and the recovery codes."""
        page = self.opens("/security/second-factor")
        key = page.one(id="key").text.replace(" ", "")
        done = self.submits(page.one(id="second-factor"), code=code_of(key))
        return key, done.one(id="codes").text.split()

    @property
    def is_signed_in(self):
        return self.client.get("/security").status_code == 200

    def _url(self, path):
        return path if path.startswith("/") else f"/s/{self.shop}/{path}"


def signed_in(person):
    user = person.member.user
    user.set_password(PASSWORD)
    user.save(update_fields=["password"])
    guest = Guest(person.member.shop_id)
    guest.signs_in(user.email)
    return guest


def code_of(key):
    return format_hotp_value(hotp_value(key, int(time.time()) // 30))


def secret_on(page):
    return urlsplit(page.one(id="secret").text).path


def link_mailed_to(email):
    work()
    links = [re.search(r"/(join|reset)/\S+", message.body) for message in mail.outbox if message.to == [email]]
    return [link[0] for link in links if link][-1]


def where(page):
    return page.response.request["PATH_INFO"]
