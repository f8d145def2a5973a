"""A scenario's account at the simulator, over HTTP."""

from datetime import timedelta

import httpx
from django.utils import timezone

from config.evaluation.scenario import BadScenario, Json


class Account:
    def __init__(self, simulator: httpx.Client, name: str) -> None:
        self._simulator = simulator
        self.name = name
        self.credentials = self.control("accounts", {"account": name})

    def control(self, route: str, fields: Json) -> Json:
        """Returns the fields that were sent, with the answer's."""
        if route == "sales":
            an_hour_ago = (timezone.now() - timedelta(hours=1)).isoformat(timespec="seconds")
            fields = {"account": self.name, "currency": "USD", "created_at": an_hour_ago, "notify": False} | fields
        response = self._simulator.post(f"/_sim/{route}", json=fields)
        if not response.is_success:
            raise BadScenario(f"The simulator refused the control {route}: {response.text}")
        return fields | dict(response.json() if response.content else {})

    def ledger(self) -> list[Json]:
        response = self._simulator.get("/_sim/ledger", params={"account": self.name})
        return list(response.raise_for_status().json()["results"])

    def holds(self, path: str) -> Json | None:
        """Asks PayPal's API directly, so that neither the product's client nor its mirror is believed."""
        signed_in = self._simulator.post(
            "/v1/oauth2/token",
            auth=(self.credentials["client_id"], self.credentials["client_secret"]),
            data={"grant_type": "client_credentials"},
        )
        token = signed_in.raise_for_status().json()["access_token"]
        response = self._simulator.get(f"/{path.lstrip('/')}", headers={"Authorization": f"Bearer {token}"})
        return response.json() if response.is_success else None
