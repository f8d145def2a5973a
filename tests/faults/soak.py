"""`make soak`: refunds, payouts and claims through the real processes on PostgreSQL, while all that can break does.

Two web hosts and two executor hosts share the database and nothing else, and each is restarted in turn.

The seed fixes the requests, the simulator's dice and the order of mishaps. It cannot fix how they interleave.
"""

import argparse
import itertools
import random
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from importlib import import_module

import httpx
import psutil

from audit.verifier import verify_export
from tests.e2e.hosts import Hosts
from tests.e2e.installation import UNDER_WAY, eventually
from tests.postgres import HOW_TO_GET_IT, Postgres, find_programs

SHOPS = ("candles", "souq")
POLICY = """
version: 1
currencies: [USD]
rules:
  - {id: large, when: {effect: refund, amount: {over: 40 USD}}, then: needs_approval}
  - {id: small, when: {effect: refund}, then: allow}
  - {id: large-payout, when: {effect: payout, amount: {over: 40 USD}}, then: needs_approval}
  - {id: payout, when: {effect: payout}, then: allow}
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
BUYERS = 100
SMALLEST_COUNT = 8  # Four hosts and four mishaps, with a request for each to meet.
LARGEST_WAVE = 100
PATIENCE_SECONDS = 240
RATE_LIMIT = 1_000_000  # Still counted, by both web hosts, but never met.


@dataclass(frozen=True)
class Ask:
    key: str
    shop: str
    tool: str
    arguments: dict
    moves: list  # The ledger's rows, as (payment or receiver, amount).


class Soak:
    def __init__(self, hosts, database, dice):
        self.hosts, self.database, self.dice = hosts, database, dice
        self.records = import_module("tests.faults.soak_records")  # Only now has Django been started.
        self.paypal, self.clerks, self.owners = {shop: hosts.paypal(shop) for shop in SHOPS}, {}, {}
        for shop, account in self.paypal.items():
            tokens = self.records.open_connected_shop(shop, account.configure())
            self.clerks[shop], self.owners[shop] = map(hosts.api, tokens)
        self.mishaps, self.restarts, self.resent = Counter(), Counter(), 0

    def prepare(self, count):
        for shop in SHOPS:
            self.owners[shop].put("policy", json={"yaml": POLICY}).raise_for_status()
        asks, makers = [], itertools.cycle([self.refunds, self.payout, self.refunds, self.payout, self.claim])
        while len(asks) < count:
            shop = self.dice.choice(SHOPS)
            for made in next(makers)(shop):
                asks.append(Ask(f"soak-{len(asks)}", shop, *made))
        del asks[count:]
        self.dice.shuffle(asks)
        # Each spoiler gets its chance at what the earlier ones let through.
        rate = 1 - (1 - SPOILED_SHARE) ** (1 / len(SPOILERS))
        for account in self.paypal.values():
            for spoiler in SPOILERS:
                account.arm("*", rate=rate, seed=self.dice.randrange(10**9), **spoiler)
        return asks

    def refunds(self, shop):
        """Four to a sale of $150, so that some do not fit. Half of the sales are announced by no event."""
        capture_id = self.paypal[shop].sell("150.00", payer_email=self.buyer(), notify=self.dice.random() < 0.5)
        for amount in (self.amount() for _ in range(REFUNDS_PER_SALE)):
            yield (
                "create_refund",
                {"capture_id": capture_id, "amount": amount, "currency": "USD"},
                [(capture_id, amount)],
            )

    def payout(self, shop):
        moves = [
            (f"{self.dice.randbytes(8).hex()}@soak.example", self.amount()) for _ in range(self.dice.randint(1, 3))
        ]
        items = [{"recipient": recipient, "amount": amount} for recipient, amount in moves]
        yield "create_payout", {"currency": "USD", "items": items}, moves

    def claim(self, shop):
        amount = self.amount()
        capture_id = self.paypal[shop].sell(amount, payer_email=self.buyer())
        yield "accept_dispute_claim", {"dispute_id": self.paypal[shop].dispute(capture_id)}, [(capture_id, amount)]

    def buyer(self):
        return f"buyer-{self.dice.randrange(BUYERS)}@soak.example"

    def amount(self):
        return str(Decimal(self.dice.randint(100, 6000)).scaleb(-2))

    def submit(self, ask):
        """As a client that retries under the same key would. The reason says later which request an action is."""
        body = {"tool": ask.tool, "arguments": ask.arguments | {"reason": ask.key}}
        headers = {"Idempotency-Key": ask.key}
        insist(self.clerks[ask.shop], "POST", "actions", json=body, headers=headers).raise_for_status()

    def attend_to(self, unfinished):
        for shop, action_id, tool, state in unfinished:
            owner, url = self.owners[shop], f"actions/{action_id}"
            if state == "pending_approval":
                insist(owner, "POST", f"{url}/approve")
            # A claim has no key, so a person looks in PayPal and has it sent again. Nothing else may need one.
            is_held = (tool, state) == ("accept_dispute_claim", "uncertain")
            if is_held and not self.is_accepted(shop, insist(owner, "GET", url).json()):
                self.resent += insist(owner, "POST", f"{url}/resend").is_success

    def is_accepted(self, shop, action):
        return action["arguments"]["dispute_id"] in {row["id"] for row in self.paypal[shop].effects("accept_claim")}

    def run(self, asks):
        """Half of each wave meets the restart of a host, and half a mishap that comes while that host is down."""
        mishaps = [self.kill_a_worker, self.restart_the_database, self.kill_the_executor, self.kill_the_web_role]
        size, due = min(LARGEST_WAVE, len(asks) // len(mishaps)), []
        in_turn = itertools.cycle(itertools.chain(*zip(self.hosts.webs, self.hosts.executors, strict=True)))
        with ThreadPoolExecutor(4) as clients:
            for start in range(0, len(asks), size):
                wave, due = asks[start : start + size], due or self.dice.sample(mishaps, len(mishaps))
                host, mishap, submitting, met = next(in_turn), due.pop(), [], []
                for half, upset in ((wave[::2], host.stop), (wave[1::2], mishap)):
                    submitting += [clients.submit(self.submit, ask) for ask in half]
                    met.append(self.wait_for_a_send(submitting))
                    upset()
                host.start()
                for one in submitting:
                    one.result()
                self.work_down_to(size // 2)
                self.hosts.wait_until_up()
                name = mishap.__name__.replace("_", " ")
                self.restarts[host.folder.name] += 1
                self.mishaps[name] += 1
                through = f"restart {host.folder.name} with {met[0]} under way, {name} with {met[1]}"
                print(f"{start + len(wave)} asked for, through: {through}", flush=True)
        self.work_down_to(0)

    def wait_for_a_send(self, submitting):
        """Until a payment is with PayPal, or none is coming. Returns how many actions are under way."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            assert time.monotonic() < deadline, "Nothing is being sent."
            is_all_in = all(one.done() for one in submitting)
            states = [one.state for one in self.records.actions_in(*UNDER_WAY)]
            if "executing" in states or (is_all_in and "queued" not in states):
                return len(states)
            time.sleep(0.05)

    def work_down_to(self, count):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(left := self.records.actions_in(*UNDER_WAY, "pending_approval")) > count:
            if time.monotonic() > deadline:
                return
            self.attend_to(left)
            time.sleep(0.5)

    def one_of(self, hosts):
        """One that is not being restarted, so that at times none of its role is left."""
        return self.dice.choice([host for host in hosts if host.supervisors])

    def kill_a_worker(self):
        processes = self.one_of(self.hosts.executors).processes("executor")
        kill([process for process in processes[2:] if self.dice.random() < 0.3] or processes[-3:-2])

    def kill_the_executor(self):
        kill(self.one_of(self.hosts.executors).processes())

    def kill_the_web_role(self):
        kill(self.one_of(self.hosts.webs).processes())

    def restart_the_database(self):
        self.database.crash_and_restart()

    def discrepancies(self, shop, asks):
        """Everything in which our records, the ledger and what was asked for disagree."""
        owner, by_key = self.owners[shop], {ask.key: ask for ask in asks}
        actions = list(every(owner, "actions"))
        if sorted(one["arguments"]["reason"] for one in actions) != sorted(by_key):
            yield f"{len(asks)} requests made {len(actions)} actions, or other ones"

        ours = {target for ask in asks for target, _ in ask.moves}
        paid = defaultdict(list)
        for row in self.paypal[shop].ledger():
            target = row.get("receiver") or row.get("capture_id")
            if row["kind"] != "capture" and target in ours:
                # Several refunds share a payment, and are told apart by their action's id.
                paid[row["invoice_id"] if row["kind"] == "refund" else target].append((target, row["amount"]))
        returned = defaultdict(Decimal)
        for action in actions:
            ask = by_key[action["arguments"]["reason"]]
            names = [target for target, _ in ask.moves] if ask.tool == "create_payout" else [action["id"]]
            rows = [row for name in names for row in paid.pop(name, [])]
            if action["state"] == "succeeded" and rows == ask.moves:
                if ask.tool == "create_refund":
                    returned[ask.arguments["capture_id"]] += Decimal(ask.arguments["amount"])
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
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # Or the hosts and the database would run on.
    if options.count < SMALLEST_COUNT:
        parser.error(f"--count must be {SMALLEST_COUNT} or more.")
    programs = find_programs() or sys.exit(f"The soak test needs PostgreSQL. {HOW_TO_GET_IT}")
    print(f"Seed {options.seed}, {options.count} actions", flush=True)

    with tempfile.TemporaryDirectory() as folder, Postgres(programs, durable=True) as database:
        hosts = Hosts(folder, database_url=database.url, environment={"TILLGUARD_RATE_LIMIT": str(RATE_LIMIT)})
        try:
            soak = Soak(hosts.start(), database, random.Random(options.seed))
            asks, started = soak.prepare(options.count), time.monotonic()
            soak.run(asks)
            states = Counter(action["state"] for owner in soak.owners.values() for action in every(owner, "actions"))
            problems = [
                found for shop in SHOPS for found in soak.discrepancies(shop, [a for a in asks if a.shop == shop])
            ]
            problems += [f"{host.folder.name} gave up: {host.output[-500:]}" for host in hosts.all if host.has_ended()]
            print(f"Ended in {time.monotonic() - started:.0f} s: {dict(states)}")
            print(f"Asked for: {dict(Counter(ask.tool for ask in asks))}. Claims sent again by hand: {soak.resent}")
            print(f"Mishaps: {dict(soak.mishaps)}\nRestarts: {dict(soak.restarts)}\nAnswers spoiled: {soak.spoiled()}")
        except BaseException:
            print(hosts.output)
            raise
        finally:
            hosts.stop()
    print("\n".join(problems) or "Nothing was doubled or lost, and our records match the ledger.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
