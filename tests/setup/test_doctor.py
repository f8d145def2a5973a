"""The doctor's checks, with the workers in this process. The command itself is run in tests/e2e/test_moving_in.py."""

import socket
from datetime import timedelta

import pytest
from django.utils import timezone

from config import keys
from config.checkups import connections, errands
from config.checkups.installation import check_everything
from config.checkups.payout import pay_a_cent
from config.models import Heartbeat
from merchants.jobs.scheduling import Queue
from paypal_gateway.models import Connection
from tests.settings import ALL_KEYS
from tests.workers import work


@pytest.fixture(autouse=True)
def running(db, clock, monkeypatch):
    class Time:
        time = monotonic = staticmethod(lambda: timezone.now().timestamp())
        sleep = staticmethod(lambda seconds: clock.run(1))

    for module in (errands, connections):
        monkeypatch.setattr(module, "time", Time)
    for queue in Queue:
        Heartbeat.objects.create(queue=queue, good_until=timezone.now() + timedelta(hours=1))


def failures():
    return {one.topic: str(one) for one in check_everything(mail_to=None) if one.verdict == "FAIL"}


def test_each_fault_is_named_with_a_hint(candles, model, settings, monkeypatch):
    assert failures() == {}

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = deaf.getsockname()
        settings.LLM = type(settings.LLM)(model="absent", base_url=f"http://127.0.0.1:{settings.EMAIL_PORT}/v1")
        settings.PUBLIC_URL = "http://till.example"
        candles.paypal.configure(client_secret="changed-at-paypal")
        monkeypatch.setitem(ALL_KEYS, "grant_public", keys.generate()["grant_public"])
        found = failures()
    hints = {
        "settings": "TILLGUARD_PUBLIC_URL",
        "keys": "different pairs: grant",
        "mail": "TILLGUARD_EMAIL_URL",
        "model": "TILLGUARD_LLM_BASE_URL",
        "connection (candles)": "client id and secret",
    }
    assert {topic: hints[topic] in line for topic, line in found.items()} == dict.fromkeys(hints, True)

    Heartbeat.objects.filter(queue__in=["executor", "planner"]).delete()
    found = failures()
    assert ("tillguard run executor" in found["workers (executor)"], "Not checked" in found["mail"]) == (True, True)


def test_the_cent_obeys_the_policy_and_never_goes_to_live(candles):
    def pay(**options):
        return pay_a_cent(**{"slug": None, "owner": None, "to": None, "wait": 10} | options)

    run = pay()
    assert "waiting for approval" in str(next(run))
    work()
    (action,) = candles.manager.get("actions").json()["results"]
    assert (action["requester"]["id"], candles.paypal.paid_out()) == (str(candles.owner.member.pk), [])
    candles.manager.does("approve", action)
    assert "ok    test payout: 0.01 USD was paid and reconciled with the simulator" in str(next(run))

    assert "is not an owner" in str(*pay(owner=candles.clerk.member.user.email))
    assert "FAIL" in str(*pay(to="not an address"))
    assert "It stays open" in str(list(pay(wait=1))[-1])
    for environment, said in (("sandbox", "Give --to"), ("live", "no test payout is ever made")):
        with candles.scope():
            Connection.objects.update(environment=environment)
        assert said in str(*pay())
    assert candles.paypal.paid_out() == [("doctor@example.com", "0.01")]
