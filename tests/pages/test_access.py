"""Every route, tried by everyone. A new route fails here until the table says who may use it."""

import json
import re
import uuid
from contextlib import contextmanager
from copy import deepcopy
from http.cookies import SimpleCookie

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from merchants.models import User
from tests.back_office.disputes import PDF, upload
from tests.workers import work

SIGN_IN = "sign in"
SHOP = "s/<slug:shop>/"
API = "api/v1/"
ACTION = "actions/<uuid:action_id>"

# The clerk asked for the action, which waits for approval, and the conversation is the clerk's.
# fmt: off
EXPECTED = {
    #                                                        clerk manager owner outsider signed out
    "GET healthz":                                          (200, 200, 200, 200, 200),
    "GET readyz":                                           (503, 503, 503, 503, 503),
    "POST webhooks/paypal/<slug:key>":                      (400, 400, 400, 400, 400),
    "GET checkout/return":                                  (200, 200, 200, 200, 200),
    "GET ":                                                 (302, 302, 302, 302, SIGN_IN),
    "GET sign-in":                                          (302, 302, 302, 302, 200),
    "POST sign-in":                                         (302, 302, 302, 302, 200),
    "PUT sign-in":                                          (302, 302, 302, 302, 200),
    "GET sign-in/inactive":                                 (200, 200, 200, 200, 200),
    "POST sign-in/demo":                                    (404, 404, 404, 404, 404),
    "POST sign-out":                                        (SIGN_IN,) * 5,
    "POST language":                                        (302, 302, 302, 302, 302),

    f"GET {SHOP}":                                          (302, 302, 302, 404, SIGN_IN),
    f"GET {SHOP}status":                                    (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}notifications":                             (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}notifications":                            (302, 302, 302, 404, SIGN_IN),
    f"GET {SHOP}chat":                                      (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}chat":                                     (302, 302, 302, 404, SIGN_IN),
    f"GET {SHOP}chat/new":                                  (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}chat/new":                                 (302, 302, 302, 404, SIGN_IN),
    f"GET {SHOP}chat/<uuid:conversation_id>":               (200, 404, 404, 404, SIGN_IN),
    f"POST {SHOP}chat/<uuid:conversation_id>":              (302, 404, 404, 404, SIGN_IN),
    f"GET {SHOP}turns/<uuid:turn_id>":                      (200, 404, 404, 404, SIGN_IN),
    f"GET {SHOP}planner":                                   (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}planner":                                  (403, 403, 302, 404, SIGN_IN),
    f"GET {SHOP}more":                                      (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}records/<slug:area>":                       (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}records/<slug:area>/<str:record_id>":       (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}approvals":                                 (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}attention":                                 (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}cards":                                     (204, 204, 204, 404, SIGN_IN),
    f"GET {SHOP}{ACTION}":                                  (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}{ACTION}":                                 (403, 302, 302, 404, SIGN_IN),
    f"GET {SHOP}{ACTION}/history":                          (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}{ACTION}/items":                            (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}{ACTION}/pay-again":                       (302, 302, 302, 404, SIGN_IN),
    f"GET {SHOP}payments":                                  (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}payments/<slug:capture_id>":                (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}payments/<slug:capture_id>":               (302, 302, 302, 404, SIGN_IN),
    f"GET {SHOP}files/<slug:sha256>":                       (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}{ACTION}/renew":                           (409, 409, 409, 404, SIGN_IN),
    f"GET {SHOP}ask/<slug:tool>":                           (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}ask/<slug:tool>":                          (400, 400, 400, 404, SIGN_IN),
    f"GET {SHOP}pay-run":                                   (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}pay-run":                                  (400, 400, 400, 404, SIGN_IN),
    f"GET {SHOP}pay-run/template.xlsx":                     (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}audit":                                     (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}audit":                                    (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}audit/export.jsonl":                        (403, 403, 200, 404, SIGN_IN),
    f"GET {SHOP}audit/export.csv":                          (403, 403, 200, 404, SIGN_IN),
    f"GET {SHOP}audit/checkpoint":                          (403, 403, 200, 404, SIGN_IN),
    f"GET {SHOP}policy":                                    (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}policy/try":                                (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}policy/history":                            (200, 200, 200, 404, SIGN_IN),
    f"GET {SHOP}policy/version":                            (200, 200, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/version":                           (403, 403, 409, 404, SIGN_IN),
    f"GET {SHOP}policy/time-zone":                          (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/time-zone":                         (403, 403, 400, 404, SIGN_IN),
    f"GET {SHOP}policy/edit":                               (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/edit":                              (403, 403, 302, 404, SIGN_IN),
    f"GET {SHOP}policy/draft":                              (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft":                             (403, 403, 400, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/form":                         (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/form":                        (403, 403, 302, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/rule":                         (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/rule":                        (403, 403, 400, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/limit":                        (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/limit":                       (403, 403, 400, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/settings":                     (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/settings":                    (403, 403, 400, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/currencies":                   (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/currencies":                  (403, 403, 200, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/tools":                        (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/tools":                       (403, 403, 302, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/presets":                      (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/presets":                     (403, 403, 200, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/try":                          (403, 403, 200, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/replay":                       (403, 403, 200, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/review":                       (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/review":                      (403, 403, 409, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/merge":                        (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/merge":                       (403, 403, 409, 404, SIGN_IN),
    f"GET {SHOP}policy/draft/discard":                      (403, 403, 200, 404, SIGN_IN),
    f"POST {SHOP}policy/draft/discard":                     (403, 403, 409, 404, SIGN_IN),

    # A token names its shop, so the outsider's answers are about their own.
    f"GET {API}actions":                                    (200, 200, 200, 200, 401),
    f"POST {API}actions":                                   (201, 201, 201, 201, 401),
    f"GET {API}{ACTION}":                                   (200, 200, 200, 404, 401),
    f"POST {API}{ACTION}/confirm":                          (409, 403, 403, 404, 401),
    f"POST {API}{ACTION}/approve":                          (403, 200, 200, 404, 401),
    f"POST {API}{ACTION}/reject":                           (403, 200, 200, 404, 401),
    f"POST {API}{ACTION}/release":                          (403, 409, 409, 404, 401),
    f"POST {API}{ACTION}/cancel":                           (200, 200, 200, 404, 401),
    f"POST {API}{ACTION}/reconcile":                        (409, 409, 409, 404, 401),
    f"POST {API}{ACTION}/resend":                           (403, 409, 409, 404, 401),
    f"POST {API}{ACTION}/settle_succeeded":                 (403, 409, 409, 404, 401),
    f"POST {API}{ACTION}/settle_failed":                    (403, 409, 409, 404, 401),
    f"POST {API}{ACTION}/dismiss":                          (403, 409, 409, 404, 401),
    f"GET {API}tools":                                      (200, 200, 200, 200, 401),
    f"GET {API}tools/<slug:name>":                          (200, 200, 200, 404, 401),
    f"POST {API}tools/<slug:name>":                         (200, 200, 200, 404, 401),
    f"POST {API}files":                                     (201, 201, 201, 201, 401),
    f"POST {API}chat":                                      (202, 202, 202, 202, 401),
    f"GET {API}chat/<uuid:turn_id>":                        (200, 404, 404, 404, 401),
    f"GET {API}policy":                                     (200, 200, 200, 200, 401),
    f"PUT {API}policy":                                     (403, 403, 200, 200, 401),
    f"GET {API}audit/export.jsonl":                         (403, 403, 200, 200, 401),
    f"GET {API}audit/export.csv":                           (403, 403, 200, 200, 401),
    f"GET {API}audit/checkpoint":                           (403, 403, 200, 200, 401),
    f"GET {API}schema":                                     (200, 200, 200, 200, 401),
}
# fmt: on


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

    def __init__(self, cast, outsider):
        self.client = Client()
        self.sessions = {one: one.browser().cookies for one in (cast.clerk, cast.manager, cast.owner, outsider)}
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
            "actions": {"tool": "create_order", "arguments": {"amount": "5", "currency": "USD", "description": "Wax"}},
            "tools/<slug:name>": {"capture_id": capture_id},
            "chat": {"message": "Hello"},
            "policy": {"yaml": policy},
        }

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
def world(candles, souq, look_ups_are_instant, errors_logged):
    yield World(candles, souq.owner)
    errors_logged[:] = [error for error in errors_logged if "/readyz" not in error]


def test_every_route_answers_each_person_as_the_table_says(world, candles, souq):
    people = (candles.clerk, candles.manager, candles.owner, souq.owner, None)

    observed = {
        f"{method} {route}": tuple(world.outcome(method, route, person) for person in people)
        for route in routes()
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        # The sign-in page sends whoever is signed in away before it looks at the method.
        if world.outcome(method, route, None if route == "sign-in" else candles.owner) != 405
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
