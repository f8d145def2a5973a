"""What the tests of invoices, subscriptions and questions share."""

import httpx

from approvals.catalogue import READ_TOOLS
from merchants.wording import render
from tests.back_office import disputes, payouts
from tests.paypal_gateway.support import Network
from tests.workers import work


def done(cast, tool, *, ends="succeeded", **arguments):
    """The clerk asks, and the manager approves if need be."""
    action = cast.clerk.propose(tool, **arguments)
    work()
    if cast.clerk.sees(action)["state"] == "pending_approval":
        cast.manager.does("approve", action)
        work()
    action = cast.clerk.sees(action)
    assert action["state"] == ends, action
    return action


def refusal(cast, tool, **arguments):
    (reason,) = done(cast, tool, ends="denied", **arguments)["reasons"]
    return reason["message"]


def read(cast, tool, **arguments):
    return disputes.read(cast.clerk, tool, **arguments)


def answer(cast, tool, **arguments):
    result = read(cast, tool, **arguments)
    with cast.scope():
        return render(READ_TOOLS[tool].sentence(result))


def page(cast, path):
    return payouts.page(cast.clerk, path)


def usd(amount):
    return {"amount": amount, "currency": "USD"}


def intercept(monkeypatch):
    network = Network(httpx.HTTPTransport.handle_request)
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda via, request: network.carry(via, request))
    return network
