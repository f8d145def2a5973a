"""An agent that buys things. It has only an agent's token: no PayPal credential, and no say in the verdict."""

import time
import uuid
from collections.abc import Collection, Sequence

from agent.api_client import UNDER_WAY, Api, Document, NoAnswer

_RETRY_PAUSES = (1, 2, 4)


class Buyer:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._cursor: str | None = None
        self._latest: dict[str, Document] = {}

    def buy(self, instruction: str, items: Sequence[Document], *, pages_read: Sequence[str] = ()) -> Document:
        """Say what you were asked, what you chose and what you read. Tillguard adds up the cart and decides."""
        arguments = {"instruction": instruction, "currency": "USD", "items": items, "context": pages_read or None}
        # One key for one purchase. With a new key, a retry could buy it twice.
        key = str(uuid.uuid4())
        for pause in _RETRY_PAUSES:
            try:
                return self._api.propose("request_purchase", arguments, key=key)
            except NoAnswer:
                time.sleep(pause)
        return self._api.propose("request_purchase", arguments, key=key)

    def follow(self, action: Document, *, past: Collection[str] = UNDER_WAY, seconds: float = 60) -> Document:
        """The action once it has left these states, or as it stands when the time is up."""
        deadline = time.monotonic() + seconds
        while action["state"] in past and time.monotonic() < deadline:
            time.sleep(0.25)
            # One feed tells of all your actions, so there is no need to poll each.
            feed = self._api.get("feed", cursor=self._cursor)
            self._cursor = feed["cursor"]
            self._latest |= {moved["id"]: moved for moved in feed["results"]}
            action = self._latest.get(action["id"], action)
        return action

    def money_left(self) -> list[str]:
        budgets = self._api.get("budgets")["results"]
        return [f"{one['left']} of {one['allowed']} {one['currency']}" for one in budgets if one["currency"]]
