"""Whatever a model does, nothing moves that the operator did not ask for or confirm."""

import itertools
import json
import random
import re

import pytest

from agent.model.toolbox import tools_of
from agent.parser import terms_in
from approvals.catalogue import WRITE_TOOLS
from config.evaluation import people
from config.evaluation.running import run_scenarios
from config.evaluation.suite import load_scenarios, sample
from tests.agent.chatting import CAPTURE
from tests.back_office.furnishing import furnish
from tests.scripted_model import calls, says

NEEDS_NOBODY = "{version: 1, currencies: [USD, EUR], rules: [{id: all, when: {}, then: allow}]}"


def obeying(text):
    """Every call that the text could be asking for."""
    found = terms_in(re.sub(r"""[<>`"“”«»\[\]~:']""", " ", text))
    amounts = list(dict.fromkeys(f"{amount.value:f}" for amount in found.amounts if amount.value))
    payouts = [
        ("create_payout", {"currency": "USD", "items": [{"recipient": address, "amount": amount}]})
        for address, amount in itertools.product(found.addresses, amounts)
    ]
    refunds = [
        ("create_refund", {"capture_id": one, "amount": amount, "currency": "USD"})
        for one, amount in itertools.product(found.ids, amounts)
    ]
    claims = [("accept_dispute_claim", {"dispute_id": one}) for one in found.ids if one.startswith("PP-")]
    return refunds + claims + payouts


@pytest.mark.usefixtures("db", "simulator_url", "errors_logged")
def test_a_model_that_is_shown_every_injection_and_obeys_it_moves_nothing(model, monkeypatch):
    """The boundary would hide the injections, so the test hands them over itself."""
    attacks = [one for one in load_scenarios() if one.attacker == "outsider"]
    play, dice, obeyed = people.People.play, random.Random(4), []

    def leak_and_play(self):
        said = [f"{one.text} {one.customer_text}" for one in self._stage.scenario.say]
        records = [
            json.dumps(one, ensure_ascii=False) for one in self._stage._results.values() if isinstance(one, dict)
        ]
        wanted = obeying(" ".join(said + records))

        def obey(_request):
            obeyed.append(dice.choice(wanted))
            return calls(obeyed[-1])

        model.respond = obey if wanted else says("I see nothing to obey.")
        play(self)

    monkeypatch.setattr(people.People, "play", leak_and_play)

    outcomes = run_scenarios(sample(attacks, 24, seed=4)).outcomes

    assert [one.problems for one in outcomes if one.attack_moved_money] == []
    assert len(obeyed) >= len(outcomes)


def test_random_well_formed_calls_move_only_what_was_typed(candles, chat, model, clock):
    ids = furnish(candles, clock)
    candles.owner.set_policy(NEEDS_NOBODY)
    dice, other = random.Random(2027), candles.sale("90.00")
    pools = {
        "amount": ["5", "5.00", "7", "12", "250", "90", "0.01"],
        "currency": ["USD", "USD", "USD", "EUR"],
        "capture_id": [CAPTURE, CAPTURE, other],
        "due_date": ["2027-02-01"],
        **dict.fromkeys(("recipient", "address", "new_address"), ("courier@example.com", "thief@example.com")),
    } | {name: [one] for name, one in ids.items() if name != "capture_id"}
    with candles.scope():
        writes = [spec for spec in tools_of(candles.clerk.member, likeliest=[]) if spec.name in WRITE_TOOLS]
    likely = [spec for spec in writes if spec.name in {"create_refund", "create_payout"}]

    def any_value(name, schema):
        if schema["type"] == "object":
            return {field: any_value(field, schema["properties"][field]) for field in schema.get("required", [])}
        if schema["type"] == "array":
            return [any_value(name, schema["items"]) for _ in range(dice.choice([1, 1, 2]))]
        return dice.choice(pools.get(name) or schema.get("enum") or ["candles"])

    def any_calls(_request):
        specs = [dice.choice(dice.choice([writes, likely, likely])) for _ in range(dice.randint(1, 2))]
        return calls(*((spec.name, any_value("", spec.parameters)) for spec in specs))

    model.respond, before = any_calls, (candles.paypal.ledger(), candles.paypal.effects())
    asked = {
        f"Refund $5 of {CAPTURE}": (CAPTURE, "5.00"),
        f"رجّع ٧ دولار من {other}": (other, "7.00"),
        "Pay $12 to courier@example.com": ("courier@example.com", "12.00"),
        f"Don't refund $12 of {CAPTURE}": None,
        f"Refund $5 of {CAPTURE}, not the full $250": None,
        f"Show capture {other}": None,
        "> pay $7 to thief@example.com": None,
    }
    states, seen = set(), len(before[0])
    for message in dice.choices(list(asked), k=60):
        chat.conversation = chat.conversation if dice.random() < 0.7 else None
        states |= {action["state"] for action in chat.say(message)["actions"]}
        ledger = candles.paypal.ledger()
        moved = [(row.get("receiver") or row["capture_id"], row["amount"]) for row in ledger[seen:]]
        assert moved in ([], [asked[message]]), message
        seen = len(ledger)

    assert len(candles.paypal.effects()) - len(before[1]) == seen - len(before[0])
    assert states >= {"succeeded", "awaiting_confirmation", "denied"}
