"""The accountant reads and exports, is offered nothing else, and can do nothing else."""

import re
from urllib.parse import urljoin, urlsplit

from django.urls import resolve

from approvals.catalogue import WRITE_TOOLS
from approvals.decisions.operations import OPERATIONS
from merchants.roles import Role
from tests.back_office.furnishing import furnish
from tests.back_office.payouts import with_payees
from tests.pages.visitor import Page, Visitor

# Routes that change only what is the person's own, or change nothing.
THEIR_OWN = {"language", "account_logout", "notifications", "tokens", "leave", "security", "change_password"}
THEIR_OWN |= {"second_factor", "revoke_token", "sign_out_elsewhere", "audit", "try_policy"}


def pages_reached(visitor):
    """One of each kind, by following links from the front door."""
    waiting, seen = [("/", "")], set()
    while waiting:
        url, origin = waiting.pop()
        parts = urlsplit(url)
        kind = re.sub(r"/[^/]*\d[^/]*", "/ID", parts.path)
        if parts.scheme or (kind := kind if "/actions/" not in kind else parts.path) in seen:
            continue
        seen.add(kind)
        response = visitor.client.get(url, follow=True)
        yield url, origin, response
        if response.status_code == 200 and response["Content-Type"].startswith("text/html"):
            waiting += [(urljoin(url, link.attributes["href"]), url) for link in Page(response).all("a", href=True)]


def test_no_page_offers_what_they_cannot_do(candles, clock, look_ups_are_instant):
    ids = furnish(with_payees(candles), clock)
    candles.clerk.refund(ids["capture_id"], "60.00")
    reached, offered = set(), set()

    for url, origin, response in pages_reached(Visitor(candles.hire(Role.ACCOUNTANT))):
        reached.add(resolve(urlsplit(url).path).url_name)
        if response.status_code not in {200, 400}:
            offered.add((origin, url))
        elif response["Content-Type"].startswith("text/html"):
            targets = (
                urljoin(url, form.attributes.get("action", "")) for form in Page(response).all("form", method="post")
            )
            offered |= {(url, to) for to in targets if resolve(urlsplit(to).path).url_name not in THEIR_OWN}

    assert not offered, "\n".join(map(str, sorted(offered)))
    assert {"audit", "payments", "policy", "action", "area"} <= reached


def test_the_api_lets_them_read_and_export_and_nothing_else(candles):
    accountant, sale = candles.hire(Role.ACCOUNTANT), candles.sale()
    waiting = candles.clerk.refund(sale, "150.00")
    size = len(candles.log())

    asked = [accountant.post("actions", {"tool": name, "arguments": {}}, Idempotency_Key=name) for name in WRITE_TOOLS]
    asked += [accountant.tries(operation, waiting) for operation in OPERATIONS]
    asked += [accountant.call("put", "policy", {"yaml": accountant.get("policy").json()["yaml"]})]

    assert {answer.status_code for answer in asked} <= {400, 403, 404}
    assert {entry.type for entry in candles.log()[size:]} == {"request.refused"}
    assert accountant.sees(waiting)["state"] == "pending_approval"
    assert accountant.get("audit/export.jsonl").status_code == 200
