"""No request to the API, sound or not, gets a 500 or crashes the job that it starts."""

import json
from collections import Counter
from datetime import timedelta
from urllib.parse import quote, urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.utils import timezone
from schemathesis import GenerationMode
from schemathesis.core import NotSet

from tests.back_office.furnishing import furnish
from tests.fuzz import examples
from tests.fuzz.api_cases import cases, operations
from tests.fuzz.mutation import ODD_NUMBERS, ODD_TEXTS, mutated, mutated_value
from tests.fuzz.rounds import SIZE, dice_for
from tests.purchases.buying import MANDATE, SUPPLIER, TONER, buy, item, list_supplier
from tests.workers import work

EACH_OPERATION = 1 + SIZE // 5


@pytest.fixture
def agent(candles):
    return candles.enlist("Buyer", MANDATE)


@pytest.fixture
def real(candles, agent, clock):
    """By the name of a field or parameter, values that this shop knows. Without them nearly all would be a 404."""
    ids = furnish(candles, clock)
    list_supplier(candles)
    waiting = candles.clerk.refund(candles.sale(), "200.00")
    own = candles.owner.refund(ids["capture_id"], "1.00")
    purchase = buy(agent, item(unit_amount="60.00"), supplier=SUPPLIER)
    turn = candles.owner.post("chat", {"message": "Hello"}).json()
    tomorrow, deputy = (timezone.now() + timedelta(days=1)).isoformat(), candles.manager.member.user.email
    delegation = candles.owner.post("delegations", {"delegate": deputy, "until": tomorrow}).json()
    work()
    return {name: [value] for name, value in ids.items()} | {
        **dict.fromkeys(("action_id", "id"), (waiting["id"], waiting["id"], own["id"], purchase["id"])),
        **dict.fromkeys(("amount", "unit_amount"), ("5.00", "60")),
        **dict.fromkeys(("recipient", "supplier", "address", "buyer_email", "subscriber_email"), (SUPPLIER,)),
        **dict.fromkeys(("from", "to", "start_date", "end_date", "due_date"), (tomorrow[:10],)),
        **dict.fromkeys(("reason", "note", "notes", "note_to_payer", "description", "purpose"), ("Broken jars",)),
        **dict.fromkeys(("tracking_number", "invoice_ref"), ("1Z999AA10123456785",)),
        "category": ["office"],
        "new_address": ["mill@example.com"],
        "cursor": [own["id"], "0"],
        "page": [1],
        "terms_hash": [waiting["terms_hash"]],
        "agent_id": [agent.agent.pk],
        "turn_id": [turn["id"]],
        "conversation": [turn["conversation"]],
        "delegation_id": [delegation["id"]],
        "delegate": [deputy],
        "until": [tomorrow],
        "month": [tomorrow[:7]],
        "account": [""],
        "currency": ["USD"],
        "name": ["list_orders"],
        "instruction": [TONER],
        "task_id": [None],
        "version": [None],
        "yaml": examples.policies(),
        "message": examples.chats(),
        "query": examples.searches(),
    }


def made_real(value, real, dice, share=1.0):
    if isinstance(value, list):
        return [made_real(one, real, dice, share) for one in value]
    if not isinstance(value, dict):
        return value
    return {
        name: dice.choice(real[name]) if name in real and dice.random() < share else made_real(one, real, dice, share)
        for name, one in value.items()
    }


def variants(case, real, dice, *, is_sound):
    """The case with real values in it. A sound one is then spoilt as well, a place or two at a time."""
    body = {} if isinstance(case.body, NotSet) else case.body
    parts = {"path": dict(case.path_parameters or {}), "query": dict(case.query or {}), "body": body}
    if not is_sound:
        yield parts | {"path": made_real(parts["path"], real, dice)}
        return
    if case.media_type == "multipart/form-data":
        parts["body"] = {"name": "receipt.pdf", "content": "%PDF-1.7\n1 0 obj\n%%EOF"}
    asked = [one.name for one in case.operation.query if one.name in real]
    parts["query"] = dict.fromkeys(asked, "") | parts["query"]
    for _ in range(2):
        sound = {name: made_real(part, real, dice, share=0.85) for name, part in parts.items()}
        where = dice.choice([name for name in ("query", "body") if sound[name]] * 4 + ["path"])
        if where == "body":
            yield sound | {"body": mutated_value(sound["body"], dice=dice)}
        elif sound[where]:
            name = dice.choice(list(sound[where]))
            typed = str(sound[where][name])
            odd = dice.choice([mutated(typed, others=[typed], dice=dice), *dice.sample(ODD_TEXTS + ODD_NUMBERS, 2)])
            yield sound | {where: sound[where] | {name: odd}}
    yield {name: made_real(part, real, dice) for name, part in parts.items()}


def send(caller, case, *, path, query, body, key):
    def escaped(value):
        return str(value).encode(errors="surrogatepass")

    url = case.path.partition("#")[0].format_map({name: quote(escaped(one), safe="") for name, one in path.items()})
    url += "?" + urlencode(query, doseq=True, errors="surrogatepass")
    kind, content = "application/json", body if isinstance(body, bytes) else json.dumps(body, default=repr)
    if case.media_type == "multipart/form-data" and isinstance(body, dict):
        file = SimpleUploadedFile("NAME", escaped(body.get("content")))
        content = encode_multipart(BOUNDARY, {"file": file}).replace(b"NAME", escaped(body.get("name")), 1)
        kind = MULTIPART_CONTENT
    headers = {"Authorization": f"Bearer {caller.token}", "Idempotency-Key": key}
    answer = Client(raise_request_exception=False).generic(case.method, url, content, kind, headers=headers)
    answer.getvalue()  # An export is made as it is read.
    return answer, f"{case.method} {url[:500]} {content[:1500]!a}"


def test_no_request_gets_a_500_or_crashes_a_job(candles, agent, real, errors_logged):
    tools = {one["name"]: one for caller in (candles.owner, agent) for one in caller.get("tools").json()["results"]}
    statuses, served, faults = Counter(), set(), []
    every = operations(candles.owner.get("schema").json(), tools.values())

    for operation in every:
        dice = dice_for(operation.label)
        takes_input = operation.path_parameters or operation.query or operation.body
        modes = [GenerationMode.POSITIVE, *([GenerationMode.NEGATIVE] if takes_input and SIZE > 1 else [])]
        usual, other = (agent, candles.owner) if "purchase" in operation.label else (candles.owner, agent)
        for mode in modes:
            for case in cases(operation, mode, EACH_OPERATION if takes_input else 1):
                # Undone afterwards, or a freeze or a new policy would turn the later requests away at the door.
                with transaction.atomic():
                    *spoilt, last = variants(case, real, dice, is_sound=mode.is_positive)
                    callers = [dice.choice([usual] * 5 + [other]) for _ in spoilt]
                    for caller, parts in [*zip(callers, spoilt, strict=True), (usual, last), (other, last)]:
                        answer, request = send(caller, case, **parts, key=str(statuses.total()))
                        statuses[answer.status_code] += 1
                        served |= {operation.label} if answer.status_code < 300 else set()
                        work()
                        if answer.status_code >= 500 or errors_logged:
                            faults.append(f"{answer.status_code} {request}\n{''.join(errors_logged)[-1200:]}")
                            errors_logged.clear()
                            break
                    transaction.set_rollback(True)

    print(f"{statuses.total()} requests {sorted(statuses.items())}; {len(served)} of {len(every)} operations served")
    assert not faults, "\n\n".join(faults)
    assert len(served) > len(every) / 2, "Too few requests got past the first checks for this to prove much."
