"""What an owner does on the pages that connect PayPal."""

from allauth.mfa.models import Authenticator

from tests.workers import work


def form_of(page):
    (form,) = (form for form in page.one("main").all("form") if form.all("button", class_="primary"))
    return form


def pastes(owner, keys, environment="sandbox", **typed):
    """The page that the form leads to, before the executor has done anything."""
    given = {"client_id": keys["client_id"], "secret": keys["client_secret"], "web_store": "woocommerce"} | typed
    return owner.submits(form_of(owner.opens(f"connection/{environment}")), **given)


def connects(owner, keys, environment="sandbox", **typed):
    assert pastes(owner, keys, environment, **typed).status == 200
    work()
    return owner.opens("connection")


def practises(owner):
    owner.submits(form_of(owner.opens("connection/practice")))
    work()
    return owner.opens("connection")


def badge(page):
    return page.all("small", class_="environment")[0].text


def give_a_second_factor(user):
    Authenticator.objects.create(user=user, type=Authenticator.Type.TOTP, data={"secret": "A" * 32})
