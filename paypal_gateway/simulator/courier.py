"""Delivers queued events, and retries them. Each webhook has its own thread, so a slow one delays no other."""

import threading
import uuid
from bisect import insort
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from operator import attrgetter

from . import loopback
from .call import World
from .clock import in_seconds
from .records import Account, Delivery, Event, Webhook
from .signing import ALGORITHM, CERTIFICATES_PATH, Transmission
from .store import StoreClosed

MAX_RETRIES = 25
# With waits that double from one second, this cap spreads the retries over about three days.
_LONGEST_WAIT = timedelta(hours=6)
# The clock can jump, so no thread sleeps until a due time.
_POLL_SECONDS = 0.05


class Courier:
    def __init__(self, world: World, stopping: threading.Event) -> None:
        self._world = world
        self._stopping = stopping
        self._changed = threading.Condition()
        # By webhook id, soonest first. A lane exists exactly as long as its thread runs.
        self._lanes: dict[str, list[Delivery]] = {}

    def resume(self) -> None:
        """Takes up what an earlier run left undelivered."""
        for delivery in self._world.store.every(Delivery):
            self._schedule(delivery)

    def dispatch(self, deliveries: Iterable[Delivery]) -> None:
        """Takes deliveries that were just committed. An early one is tried before this returns."""
        for delivery in deliveries:
            if delivery.timing == "early":
                self._attempt(delivery)
            else:
                self._schedule(delivery)
            if delivery.timing != "after_next":
                self._release_held(behind=delivery)

    def _schedule(self, delivery: Delivery) -> None:
        with self._changed:
            if delivery.webhook_id not in self._lanes:
                self._lanes[delivery.webhook_id] = []
                threading.Thread(target=self._drive, args=[delivery.webhook_id], name="courier", daemon=True).start()
            insort(self._lanes[delivery.webhook_id], delivery, key=attrgetter("due_at"))
            self._changed.notify_all()

    def _release_held(self, *, behind: Delivery) -> None:
        with self._changed:
            lane = self._lanes.get(behind.webhook_id, [])
            for held in reversed([delivery for delivery in lane if delivery.timing == "after_next"]):
                lane.remove(held)
                held.timing, held.due_at = "on_time", behind.due_at
                self._schedule(held)

    def _drive(self, webhook_id: str) -> None:
        with suppress(StoreClosed):
            while delivery := self._next_due(webhook_id):
                self._attempt(delivery)

    def _next_due(self, webhook_id: str) -> Delivery | None:
        with self._changed:
            lane = self._lanes[webhook_id]
            while lane and not self._stopping.is_set():
                if lane[0].due_at <= self._world.clock.now():
                    return lane.pop(0)
                self._changed.wait(_POLL_SECONDS)
            del self._lanes[webhook_id]
            return None

    def _attempt(self, delivery: Delivery) -> None:
        started = self._world.clock.now()
        if self._send(delivery) or delivery.attempts >= MAX_RETRIES:
            self._world.store.delete(Delivery, delivery.id)
            return
        wait = min(timedelta(seconds=2**delivery.attempts), _LONGEST_WAIT)
        retry = delivery.model_copy(
            update={"attempts": delivery.attempts + 1, "due_at": started + wait, "timing": "on_time"}
        )
        self._world.store.save(retry)
        self._schedule(retry)

    def _send(self, delivery: Delivery) -> bool:
        """Whether the delivery is over: it was accepted, or its webhook has been deleted."""
        store = self._world.store
        webhook = store.get(Webhook, delivery.webhook_id)
        event = store.get(Event, delivery.event_id)
        account = store.get(Account, delivery.account)
        if not (webhook and event and account):
            return True
        sent = Transmission(str(uuid.uuid4()), in_seconds(self._world.clock.now()), webhook.id, event.body.encode())
        headers = {
            "Content-Type": "application/json",
            "PAYPAL-TRANSMISSION-ID": sent.id,
            "PAYPAL-TRANSMISSION-TIME": sent.time,
            "PAYPAL-TRANSMISSION-SIG": self._world.signer.sign(sent),
            "PAYPAL-CERT-URL": f"{self._world.url}{CERTIFICATES_PATH}/{account.certificate_id}",
            "PAYPAL-AUTH-ALGO": ALGORITHM,
            "PAYPAL-AUTH-VERSION": "v2",
        }
        return loopback.post(webhook.url, headers, sent.body)
