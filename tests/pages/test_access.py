"""Every route, tried by everyone. A new route fails here until the table says who may use it."""

import json
import re
import uuid
from contextlib import contextmanager
from copy import copy, deepcopy
from datetime import timedelta
from http.cookies import SimpleCookie
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from approvals.models import Task, Wallet
from merchants.models import Delegation, Destination, Invitation, Team, Token, User
from merchants.roles import Role
from merchants.tokens import create_token
from policy.mandates import Mandate
from tests.back_office.disputes import PDF, upload
from tests.factories import SETUP
from tests.purchases.buying import link_wallet
from tests.workers import work

SIGN_IN = "in"
SHOP = "s/<slug:shop>/"
API = "api/v1/"
ACTION = "actions/<uuid:action_id>"

TABLE = Path(__file__).with_name("access.tsv")


def read_table():
    rows = [line.split("\t") for line in TABLE.read_text().splitlines() if line and not line.startswith("#")]
    return {case: tuple(int(one) if one.isdigit() else one for one in answers) for *answers, case in rows}


EXPECTED = read_table()


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    """One shop's objects, and a valid request about them for each route."""

    def __init__(self, cast, outsider, clock):
        self.client, self.agent = Client(), cast.enlist(mandate=Mandate.SUPPORT.source("USD"))
        self.owner, self.limited = cast.owner, copy(cast.owner)
        self.people = (cast.clerk, cast.manager, cast.owner, cast.hire(Role.ACCOUNTANT), outsider, None)
        self.sessions = {one: one.browser().cookies for one in self.people if one}
        capture_id = cast.sale()
        action = cast.clerk.refund(capture_id, "120.00")
        turn = cast.clerk.post("chat", {"message": "Show the latest payments"}).json()
        work()
        policy = cast.owner.get("policy").json()["yaml"]
        self.parameters = {
            "shop": cast.shop.pk,
            "key": cast.connection.webhook_key,
            "action_id": action["id"],
            "capture_id": capture_id,
            "conversation_id": turn["conversation"],
            "turn_id": turn["id"],
            "name": "get_capture",
            "area": "disputes",
            "record_id": cast.paypal.dispute(cast.sale()),
            "tool": "create_order",
            "sha256": upload(cast.clerk, "receipt.pdf", PDF).json()["sha256"],
            "secret": "unknown",
            **self._belongings(cast, clock),
        }
        batch = cast.clerk.propose(
            "create_payout", currency="USD", items=[{"recipient": "a@example.com", "amount": "5"}]
        )
        self.own_parameters = {f"{SHOP}{ACTION}/{page}": {"action_id": batch["id"]} for page in ("items", "pay-again")}
        self.fields = {
            "email": cast.owner.member.user.email,
            "language": "en",
            "mode": "model",
            "up_to": 1,
            "message": "Hello",
            "turn_id": uuid.uuid4(),
            "operation": "approve",
            "terms_hash": action["terms_hash"],
            "amount": "5",
            "key": uuid.uuid4(),
            "source": policy,
        }
        self.queries = {f"{API}tools/<slug:name>": {"arguments": json.dumps({"capture_id": capture_id})}}
        self.bodies = {
            "dry-run": {"tool": "create_order", "arguments": {"amount": "5", "currency": "USD", "description": "Wax"}},
            "actions": {"tool": "create_order", "arguments": {"amount": "5", "currency": "USD", "description": "Wax"}},
            "tools/<slug:name>": {"capture_id": capture_id},
            "chat": {"message": "Hello"},
            "agents/<int:agent_id>/mandate": {"yaml": policy},
            "policy": {"yaml": policy},
        }

    def _belongings(self, cast, clock):
        link_wallet(cast, clock)
        owner, later, lender, borrower = (
            cast.owner.member,
            timezone.now() + timedelta(days=1),
            *map(cast.hire, (Role.MANAGER, Role.CLERK)),
        )
        with cast.scope():
            self.limited.token = create_token(member=owner, actor=SETUP, is_limited=True)

            def make(model, **fields):
                return model.objects.create(shop=cast.shop, **fields)

            lent = {"delegator": lender.member, "delegate": borrower.member, "role": Role.MANAGER}
            rows = {
                "agent_id": self.agent.agent,
                "member_id": borrower.member,
                "token_id": Token.objects.get(is_limited=True),
                "wallet_id": Wallet.objects.get(),
                "team_id": make(Team, name="Buyers", budget_minor=100, currency="USD", period="week"),
                "task_id": make(Task, agent=self.agent.agent, instruction="Order toner", issued_by=owner),
                "chat_id": make(Destination, label="Team", service="Slack", sealed_url="", language="en"),
                "delegation_id": make(Delegation, starts_at=timezone.now(), ends_at=later, **lent),
                "invitation_id": make(
                    Invitation,
                    email="new@candles.example",
                    role=Role.CLERK,
                    invited_by=owner,
                    is_by_mail=False,
                    expires_at=later,
                ),
            }
        return {name: str(row.pk) for name, row in rows.items()}

    def answers(self, method, route):
        """None when the route does not take this method."""
        # A sign-in page sends whoever is signed in away before it looks at the method.
        scout = None if route == "sign-in" else self.owner
        if (found := self.outcome(method, route, scout)) == 405:
            return None
        callers = (*self.people, self.agent, self.limited) if route.startswith(API) else self.people
        return tuple(found if caller is scout else self.outcome(method, route, caller) for caller in callers)

    def outcome(self, method, route, person, **parameters):
        parameters = self.own_parameters.get(route, {}) | parameters
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda match: (self.parameters | parameters)[match[1]], route)
        send, is_api = getattr(self.client, method.lower()), route.startswith(API)
        self.client.cookies = deepcopy(self.sessions[person]) if person and not is_api else SimpleCookie()
        headers = {"Authorization": f"Bearer {person.token}", "Idempotency-Key": "one"} if person and is_api else {}
        with undone():
            if (method, route) == ("POST", f"{API}files"):
                response = send(path, {"file": SimpleUploadedFile("receipt.pdf", PDF)}, headers=headers)
            elif is_api and method != "GET":
                body = self.bodies.get(route.removeprefix(API), {})
                response = send(path, body, "application/json", headers=headers)
            else:
                response = send(path, self.fields if method == "POST" else self.queries.get(route, {}), headers=headers)
        return SIGN_IN if response.get("Location", "").startswith("/sign-in") else response.status_code


@pytest.fixture
def world(candles, souq, clock, look_ups_are_instant, errors_logged):
    yield World(candles, souq.owner, clock)
    errors_logged[:] = [error for error in errors_logged if "/readyz" not in error]


def test_every_route_answers_each_person_as_the_table_says(world):
    observed = {
        f"{method} {route}": answers
        for route in routes()
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if (answers := world.answers(method, route))
    }
    assert observed == EXPECTED
    assert {case.partition(" ")[2] for case in EXPECTED} == set(routes())


def test_another_shops_object_is_not_found_under_the_outsiders_own_prefix(world, souq):
    cases = [case for case in EXPECTED if re.search(rf"{SHOP}.*<(?!slug:tool>|slug:area>)", case)]

    observed = {case: world.outcome(*case.split(), souq.owner, shop="souq") for case in cases}

    assert cases
    assert observed == dict.fromkeys(cases, 404)


def test_polling_for_another_shops_card_shows_nothing(world, souq):
    seen = f"{world.parameters['action_id']}.en.old"

    assert souq.owner.browser().get("/s/souq/cards", {"seen": seen}).status_code == 204


def test_a_session_is_no_token_and_a_token_is_no_session(candles):
    assert candles.owner.browser().get("/api/v1/actions").status_code == 401
    assert Client(headers={"Authorization": f"Bearer {candles.owner.token}"}).get("/s/candles/chat").status_code == 302


def test_a_removed_member_is_out_at_once(candles):
    browser = candles.manager.browser()
    with candles.scope():
        candles.manager.member.is_active = False
        candles.manager.member.save()

    assert browser.get("/s/candles/approvals").status_code == 404
    assert b"not in any shop" in browser.get("/").content


@pytest.mark.parametrize(("is_demo", "status"), [(True, 302), (False, 404)])
def test_only_the_demo_has_one_click_sign_in(candles, settings, is_demo, status):
    settings.DEMO = is_demo
    User.objects.filter(pk=candles.owner.member.user_id).update(email="owner@candles.example")
    client = Client()

    assert (b"/sign-in/demo" in client.get("/sign-in").content) == is_demo
    assert client.post("/sign-in/demo", {"email": "owner@candles.example"}).status_code == status
    assert (client.get("/s/candles/audit").status_code == 200) == is_demo


def test_the_demo_signs_in_nobody_but_its_sample_people(candles, settings):
    settings.DEMO = True

    assert Client().post("/sign-in/demo", {"email": candles.owner.member.user.email}).status_code == 404
