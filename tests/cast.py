"""The fixed cast: a shop on the simulator, and its people as callers of the API."""

import uuid
from collections import Counter

from django.test import Client

from approvals.catalogue import VOCABULARY
from audit.selectors import entries, readable
from merchants.agents import configure_agent, create_agent
from merchants.models import Notification
from merchants.roles import Role
from merchants.tenancy import in_shop
from merchants.tokens import create_token
from merchants.wording import render
from paypal_gateway.connections import connect
from paypal_gateway.models import Environment, Payment
from paypal_gateway.reads import request_look_up
from policy.services import set_mandate
from tests.factories import SETUP, MemberFactory, ShopFactory
from tests.simulated_account import SimulatedAccount
from tests.workers import work


class Person:
    def __init__(self, shop, role, **fields):
        self.member = MemberFactory(shop=shop, role=role, **fields)
        with in_shop(shop):
            self.token = create_token(member=self.member, actor=SETUP)

    def call(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.token}"} | {name.replace("_", "-"): v for name, v in headers.items()}
        send = getattr(Client(), method)
        if method == "get":
            return send(f"/api/v1/{path}", headers=headers)
        return send(f"/api/v1/{path}", body if body is not None else "", "application/json", headers=headers)

    def get(self, path, **headers):
        return self.call("get", path, **headers)

    def post(self, path, body=None, **headers):
        return self.call("post", path, body, **headers)

    def browser(self):
        client = Client()
        client.force_login(self.member.user)
        return client

    def propose(self, tool, **arguments):
        response = self.post("actions", {"tool": tool, "arguments": arguments}, Idempotency_Key=str(uuid.uuid4()))
        assert response.status_code == 201, response.content
        return response.json()

    def refund(self, capture_id, amount, currency="USD", **arguments):
        return self.propose("create_refund", capture_id=capture_id, amount=amount, currency=currency, **arguments)

    def tries(self, operation, action, **body):
        return self.post(f"actions/{action['id']}/{operation}", body)

    def does(self, operation, action, **body):
        response = self.tries(operation, action, **body)
        assert response.status_code == 200, response.content
        return response.json()

    def sees(self, action):
        return self.get(f"actions/{action['id']}").json()

    def set_policy(self, source):
        response = self.call("put", "policy", {"yaml": source})
        assert response.status_code == 200, response.content

    def extend_policy(self, lines):
        self.set_policy(f"{self.get('policy').json()['yaml']}\n{lines}")

    def news(self):
        with in_shop(self.member.shop):
            return [render(one.message) for one in Notification.objects.filter(member=self.member).order_by("pk")]


class Bot(Person):
    def __init__(self, shop, name, mandate):
        with in_shop(shop):
            self.agent = create_agent(shop=shop, name=name, actor=SETUP)
            self.member = self.agent.member
            self.token = create_token(member=self.member, actor=SETUP)
            if mandate:
                set_mandate(agent=self.agent, source=mandate, vocabulary=VOCABULARY, actor=SETUP)

    def configure(self, *, run_by=None, team=None, sees_third_party=False):
        with in_shop(self.member.shop):
            runner = run_by and run_by.member
            configure_agent(agent=self.agent, run_by=runner, team=team, sees_third_party=sees_third_party, actor=SETUP)
        return self


class Cast:
    def __init__(self, simulator_url, slug, **shop_fields):
        self.shop = ShopFactory(slug=slug, **shop_fields)
        self.paypal = SimulatedAccount(simulator_url, slug)
        credentials = self.paypal.configure()
        with in_shop(self.shop):
            self.connection = connect(
                shop=self.shop,
                environment=Environment.SIMULATOR,
                client_id=credentials["client_id"],
                secret=credentials["client_secret"],
                actor=SETUP,
                sync=False,
            )
        self.owner, self.manager, self.clerk = (self.hire(role) for role in (Role.OWNER, Role.MANAGER, Role.CLERK))

    def hire(self, role, **fields):
        return Person(self.shop, role, **fields)

    def enlist(self, name="Test agent", mandate=None):
        return Bot(self.shop, name, mandate)

    def scope(self):
        return in_shop(self.shop)

    def sale(self, amount="250.00", currency="USD", **details):
        """A completed sale that the mirror knows."""
        return self.mirror(self.paypal.sell(amount, currency, **details))

    def mirror(self, capture_id):
        with self.scope():
            request_look_up(self.connection, Payment, capture_id)
        work()
        return capture_id

    def log(self, event=None):
        chain = entries(self.shop.pk).prefetch_related("texts")
        return [readable(entry) for entry in (chain.filter(type=event) if event else chain)]


def codes(action):
    return [reason["code"] for reason in action["reasons"]]


def tally(actions):
    return Counter(action["state"] for action in actions)
