"""How many queries each list takes, which is the same however many rows it has."""

from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from approvals.areas import AREAS
from approvals.catalogue import READ_TOOLS
from approvals.delegating import delegate
from approvals.purchases.tasks import issue_task
from merchants.invitations import invite
from merchants.models import Destination
from merchants.roles import Role
from merchants.tokens import create_token
from policy.mandates import Mandate
from tests.back_office.furnishing import furnish
from tests.back_office.payouts import enlist
from tests.factories import SETUP
from tests.pages.test_every_page import fill
from tests.pages.visitor import Page
from tests.workers import work

PAGES = {
    "agents": 15,
    "agents/{agent}": 22,
    "agents/{agent}/tasks": 18,
    "alerts": 15,
    "approvals": 59,
    "approvals/several": 29,
    "attention": 26,
    "audit": 20,
    "chat": 45,
    "conversations": 14,
    "delegation": 16,
    "notifications": 15,
    "payments": 28,
    "payments?q=Sam": 29,
    "people": 16,
    "policy/history": 16,
    "records/checkouts": 24,
    "records/disputes": 25,
    "records/invoices": 29,
    "records/payees": 24,
    "records/payouts": 24,
    "records/plans": 27,
    "records/products": 27,
    "records/subscriptions": 27,
    "records/tracking": 26,
    "requests": 35,
    "tokens": 14,
}
API = {
    "actions": 6,
    "delegations": 2,
    "feed": 6,
    'tools/find_payments?arguments={"query":"Sam"}': 13,
    "tools/list_disputes": 11,
    "tools/list_invoices": 15,
    "tools/list_orders": 10,
    "tools/list_payees": 10,
    "tools/list_payouts": 10,
    "tools/list_products": 13,
    "tools/list_shipment_tracking": 12,
    "tools/list_subscription_plans": 13,
    "tools/list_subscriptions": 13,
    "tools/list_transactions": 11,
}
AGENTS_API = {"tasks": 3}


def add_to_every_list(cast, owner, agent, clock, name):
    furnish(cast, clock)
    cast.manager.post("chat", {"message": "Hello"})
    # A list's count does depend on the kinds of row in it, so one of the owner's requests waits from the start.
    owner.submits(owner.opens("chat").one(id="composer"), message="Make a checkout for $600 for a hamper")
    work()
    fill(cast, owner, clock, name)
    agent.refund(cast.sale(), "70.00")
    cast.enlist(name, Mandate.SUPPORT.source("USD"))
    cast.owner.extend_policy(f"# {name}")
    enlist(cast, f"{name}@example.com", "courier")
    lender, borrower, member = cast.hire(Role.MANAGER).member, cast.hire(Role.CLERK).member, cast.owner.member
    with cast.scope():
        delegate(member=lender, to=borrower.user.email, until=timezone.now() + timedelta(days=1))
        invite(owner=member, email=f"{name}@candles.example", role=Role.CLERK, is_by_mail=False)
        issue_task(member=member, agent=agent.agent, instruction=name)
        create_token(member=member, actor=SETUP)
        Destination.objects.create(shop=cast.shop, label=name, service="Slack", sealed_url="", language="en")


def measure(cast, owner, agent):
    """The queries and the size of each list."""

    def counted(get, size_of):
        with CaptureQueriesContext(connection) as queries:
            response = get()
        assert response.status_code == 200, response.request
        return len(queries), size_of(response)

    def page(path):
        url = f"/s/candles/{path.format(agent=agent.agent.pk)}"
        browser = cast.manager.browser() if path == "conversations" else owner.client  # The owner has one, which grows.
        return counted(lambda: browser.get(url), lambda response: len(Page(response).one("main").all()))

    def route(caller, path):
        return counted(lambda: caller.get(path), lambda response: len(response.json()["results"]))

    return (
        {path: page(path) for path in PAGES}
        | {f"api/{path}": route(cast.owner, path) for path in API}
        | {f"api/{path}": route(agent, path) for path in AGENTS_API}
    )


def test_each_list_takes_its_pinned_number_of_queries_with_few_rows_and_with_more(candles, owner, clock, monkeypatch):
    monkeypatch.setattr("audit.views.PAGE_SIZE", 500)
    candles.owner.extend_policy("execution: {on_uncertain: hold}")
    agent = candles.enlist(mandate=Mandate.SUPPORT.source("USD"))
    pinned = PAGES | {f"api/{path}": count for path, count in (API | AGENTS_API).items()}

    add_to_every_list(candles, owner, agent, clock, "first")
    few = measure(candles, owner, agent)
    add_to_every_list(candles, owner, agent, clock, "second")
    more = measure(candles, owner, agent)

    assert {path: queries for path, (queries, _) in few.items()} == pinned
    assert {path: queries for path, (queries, _) in more.items()} == pinned
    assert [path for path in pinned if more[path][1] <= few[path][1]] == []


def test_every_area_and_every_listing_tool_is_pinned():
    assert {f"records/{slug}" for slug in AREAS} <= PAGES.keys()
    assert {f"tools/{name}" for name in READ_TOOLS if name.startswith("list_")} <= API.keys()
