"""The sample shop's owner, who also holds its wallet. Nothing here is an agent's to do."""

import time

import httpx

from agent.api_client import LOOPBACK_NAMES, Api, BadSetup, Document, NoAnswer, Refused


class Owner:
    def __init__(self, api: Api) -> None:
        self._api = api

    def approval_link(self, purchase: Document, *, seconds: float = 60) -> Document:
        """It is there once the executor has made the order."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self._api.get(f"actions/{purchase['id']}/approval-link")
            except Refused as refusal:
                if refusal.code != "not_found" or time.monotonic() > deadline:
                    raise
                time.sleep(0.25)

    def approve_at_paypal(self, link: Document) -> None:
        """The simulator's control does what the button on the link's page does."""
        control = httpx.URL(link["approval_url"]).join(f"/_sim/orders/{link['order_id']}/approve")
        if control.host not in LOOPBACK_NAMES:
            raise BadSetup("not_a_demo", "The link does not lead to a simulator on this machine.")
        try:
            httpx.post(control, json={}, trust_env=False, timeout=30).raise_for_status()
        except httpx.HTTPError as error:
            raise NoAnswer("unreachable", f"The simulator did not take the approval: {error}") from None

    def undo(self, purchase: Document) -> Document:
        return self._api.post(f"actions/{purchase['id']}/undo", {})
