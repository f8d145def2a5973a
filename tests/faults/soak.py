"""`make soak`: refunds through the real processes on PostgreSQL, while everything that can break does.

The seed fixes the requests, the simulator's dice and the order of mishaps. It cannot fix how they interleave.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

import httpx
import psutil

from audit.verifier import verify_export
from tests.e2e.installation import UNDER_WAY, Installation, eventually
from tests.postgres import HOW_TO_GET_IT, Postgres, find_programs

SHOPS = ("candles", "souq")
POLICY = """
version: 1
currencies: [USD]
rules:
  - {id: large, when: {effect: refund, amount: {over: 40 USD}}, then: needs_approval}
  - {id: small, when: {effect: refund}, then: allow}
"""
SPOILERS = [
    {"kind": "status", "status": 500, "when": "after"},
    {"kind": "status", "status": 503},
    {"kind": "status", "status": 429, "retry_after": 1},
    {"kind": "status", "status": 409},
    {"kind": "drop", "when": "after"},
    {"kind": "drop"},
    {"kind": "html", "when": "after"},
    {"kind": "cut"},
]
SPOILED_SHARE = 0.2
REFUNDS_PER_SALE = 4
LARGEST_WAVE = 100
PATIENCE_SECONDS = 240


@dataclass(frozen=True)
class Ask:
    key: str
    shop: str
    capture_id: str
    amount: str


class Soak:
    def __init__(self, demo, database, dice):
        self.demo, self.database, self.dice = demo, database, dice
        self.clerks, self.owners = ({shop: demo.api(role, shop) for shop in SHOPS} for role in ("clerk", "owner"))
        self.paypal = {shop: demo.paypal(shop) for shop in SHOPS}
        self.mishaps = Counter()

    def prepare(self, count):
        """Four refunds to a sale of $150, so that some do not fit. Half of the sales are announced by no event."""
        asks = []
        for shop in SHOPS:
            self.owners[shop].put("policy", json={"yaml": POLICY}).raise_for_status()
        for number in range(count):
            if number % REFUNDS_PER_SALE == 0:
                shop = self.dice.choice(SHOPS)
                capture_id = self.paypal[shop].sell("150.00", notify=self.dice.random() < 0.5)
            asks.append(Ask(f"soak-{number}", shop, capture_id, str(Decimal(self.dice.randint(100, 6000)).scaleb(-2))))
        self.dice.shuffle(asks)
        # Each spoiler gets its chance at what the earlier ones let through.
        rate = 1 - (1 - SPOILED_SHARE) ** (1 / len(SPOILERS))
        for account in self.paypal.values():
            for spoiler in SPOILERS:
                account.arm("*", rate=rate, seed=self.dice.randrange(10**9), **spoiler)
        return asks

    def submit(self, ask):
        """As a client that retries under the same key would."""
        arguments = {"capture_id": ask.capture_id, "amount": ask.amount, "currency": "USD"}
        body, headers = {"tool": "create_refund", "arguments": arguments}, {"Idempotency-Key": ask.key}
        insist(self.clerks[ask.shop], "POST", "actions", json=body, headers=headers).raise_for_status()

    def approve_what_waits(self):
        for owner in self.owners.values():
            for action in insist(owner, "GET", "actions?state=pending_approval").json()["results"]:
                insist(owner, "POST", f"actions/{action['id']}/approve")

    def unfinished(self):
        states = "&".join(f"state={state}" for state in (*UNDER_WAY, "pending_approval"))
        return sum(1 for owner in self.owners.values() for _ in every(owner, f"actions?{states}"))

    def run(self, asks):
        """Each wave of requests meets a mishap while it is being paid."""
        mishaps = [self.kill_a_worker, self.restart_the_database, self.kill_the_executor, self.kill_the_web_role]
        size, due = max(1, min(LARGEST_WAVE, len(asks) // len(mishaps))), []
        with ThreadPoolExecutor(4) as clients:
            for start in range(0, len(asks), size):
                submitting = clients.map(self.submit, asks[start : start + size])
                time.sleep(self.dice.uniform(0.5, 3))
                due = due or self.dice.sample(mishaps, len(mishaps))
                mishap = due.pop()
                mishap()
                self.mishaps[mishap.__name__.replace("_", " ")] += 1
                list(submitting)
                self.work_down_to(size // 2)
                print(
                    f"{min(start + size, len(asks))} asked for, through: {mishap.__name__.replace('_', ' ')}",
                    flush=True,
                )
        self.work_down_to(0)

    def work_down_to(self, count):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.unfinished() > count and time.monotonic() < deadline:
            self.approve_what_waits()
            time.sleep(1)

    def kill_a_worker(self):
        processes = self.demo.processes("executor")
        kill([process for process in processes[2:] if self.dice.random() < 0.3] or processes[-3:-2])

    def kill_the_executor(self):
        kill(self.demo.processes("executor"))

    def kill_the_web_role(self):
        kill(self.demo.processes("web") + self.demo.processes("decider"))

    def restart_the_database(self):
        self.database.crash_and_restart()

    def discrepancies(self, shop, asks):
        """Everything in which our records, the ledger and what was asked for disagree."""
        owner, sales = self.owners[shop], {ask.capture_id for ask in asks}
        actions = list(every(owner, "actions"))
        asked = Counter((ask.capture_id, ask.amount) for ask in asks)
        if Counter((one["arguments"]["capture_id"], one["arguments"]["amount"]) for one in actions) != asked:
            yield f"{len(asks)} requests made {len(actions)} actions, or other ones"

        paid = defaultdict(list)
        for row in self.paypal[shop].ledger("refund"):
            if row["capture_id"] in sales:
                paid[row["invoice_id"]].append((row["id"], row["capture_id"], row["amount"]))
        returned = defaultdict(Decimal)
        for action in actions:
            rows, terms = paid.pop(action["id"], []), action["arguments"]
            if action["state"] == "succeeded" and rows == [(action["paypal_id"], terms["capture_id"], terms["amount"])]:
                returned[terms["capture_id"]] += Decimal(terms["amount"])
            elif rows or (action["state"], action["reasons"][0]["code"]) != ("denied", "balance"):
                yield f"action {action['id']} is {action['state']} ({action['notice']}), and the ledger has {rows}"
        yield from (f"the ledger has {rows}, which no action made" for rows in paid.values())

        for capture_id, amount in returned.items():
            mirrored = insist(owner, "POST", "tools/get_capture", json={"capture_id": capture_id}).json()
            if {Decimal(mirrored["refunded"]), sum(Decimal(one["amount"]) for one in mirrored["refunds"])} != {amount}:
                yield f"the mirror has {mirrored['refunded']} refunded of {capture_id}, and the ledger {amount}"
        verify_export(insist(owner, "GET", "audit/export.jsonl").content.splitlines())

    def spoiled(self):
        calls = [call for account in self.paypal.values() for call in account.requests()]
        return f"{sum(bool(call['fault']) for call in calls)} of the last {len(calls)}"


def insist(api, method, path, **options):
    def attempt():
        with suppress(httpx.TransportError):
            if (response := api.request(method, path, **options)).status_code < 500:
                return [response]
        time.sleep(0.5)
        return None

    return eventually(attempt, within=180)[0]


def every(api, url):
    while url:
        page = insist(api, "GET", url).json()
        yield from page["results"]
        url = page["next"]


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--count", type=int, default=2000)
    options = parser.parse_args()
    programs = find_programs() or sys.exit(f"The soak test needs PostgreSQL. {HOW_TO_GET_IT}")
    print(f"Seed {options.seed}, {options.count} actions", flush=True)

    with tempfile.TemporaryDirectory() as folder, Postgres(programs, durable=True) as database:
        demo = Installation(folder, database_url=database.url)
        try:
            soak = Soak(demo.start(), database, random.Random(options.seed))
            asks, started = soak.prepare(options.count), time.monotonic()
            soak.run(asks)
            states = Counter(action["state"] for owner in soak.owners.values() for action in every(owner, "actions"))
            problems = [
                found for shop in SHOPS for found in soak.discrepancies(shop, [a for a in asks if a.shop == shop])
            ]
            print(f"Ended in {time.monotonic() - started:.0f} s: {dict(states)}")
            print(f"Mishaps: {dict(soak.mishaps)}\nAnswers spoiled: {soak.spoiled()}")
        except BaseException:
            print(demo.output[-8000:])
            raise
        finally:
            demo.stop()
    print("\n".join(problems) or "Nothing was doubled or lost, and our records match the ledger.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
