"""The processes behind `tillguard demo`, `serve` and `run`."""

import json
import socket
import stat

import httpx
import psutil
import pytest

from config import keys
from tests.e2e.installation import eventually

FEATURED = "2GG279541U471931P"


def alive(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if is_alive(process)]


def get(demo, path):
    return httpx.get(demo.url + path, verify=False, trust_env=False)


def test_the_sample_shops_are_as_the_contract_says(demo):
    assert eventually(lambda: demo.output).startswith(f"Tillguard is ready at {demo.url}")
    capture = demo.api("clerk").post("tools/get_capture", json={"capture_id": FEATURED}).json()
    assert (capture["amount"], capture["refundable"], capture["disputes"]) == ("250.00", "250.00", [])

    for shop in ("candles", "souq"):
        listed = demo.api("manager", shop).post("tools/list_transactions", json={}).json()["results"]
        assert {row["id"] for row in listed} == {row["id"] for row in demo.paypal(shop).ledger()}
        assert len(listed) > 50


def test_a_chunked_body_is_read(demo):
    action = demo.api("clerk").refund(FEATURED, "120.00")

    response = demo.api("manager").post(f"actions/{action['id']}/approve", content=iter([b'{"terms_hash"', b': "0"}']))

    assert (response.status_code, response.json()["error"]["code"]) == (409, "terms_changed")


def test_a_token_is_only_made_for_a_member(demo):
    refused = demo.run("token", "create", "--shop", "souq", "--user", "owner@candles.example")

    assert (refused.returncode, refused.stdout) == (1, "")
    assert "not a member" in refused.stderr


def test_an_order_is_captured_with_nobody_present(demo):
    clerk, paypal = demo.api("clerk"), demo.paypal()
    order = clerk.at_rest(clerk.propose("create_order", amount="36.13", currency="USD", description="Tapers"))

    paypal.approve(order["paypal_id"])

    eventually(lambda: "36.13" in [row["amount"] for row in paypal.ledger("capture")])
    owner = demo.api("owner")
    eventually(lambda: '"event_type":"CHECKOUT.ORDER.APPROVED"' in owner.get("audit/export.jsonl").text)


def test_reconcile_reads_paypal_and_prints_the_state(demo):
    clerk, paypal = demo.api("clerk"), demo.paypal()
    paypal.arm("refund", "pending")
    action = clerk.refund(paypal.sell(), "5.00")
    refund_id = eventually(lambda: clerk.sees(action)["paypal_id"])
    paypal.post(f"refunds/{refund_id}/settle", outcome="complete", notify=False)
    sent = len(paypal.writes())

    checked = demo.run("reconcile", action["id"])

    assert (checked.returncode, "state: succeeded" in checked.stdout, len(paypal.writes())) == (0, True, sent)


def test_one_shops_hanging_account_does_not_hold_up_anothers_payment(demo):
    stuck, clerk = demo.api("clerk", "souq"), demo.api("clerk")
    stuck_sales, sale = [demo.paypal("souq").sell() for _ in range(12)], demo.paypal().sell()
    demo.paypal("souq").arm("*", "hang", seconds=60, times=None)
    try:
        for capture_id in stuck_sales:
            stuck.refund(capture_id, "1.00")

        assert clerk.at_rest(clerk.refund(sale, "1.00"))["state"] == "succeeded"
        # Served in order of arrival, all twelve would have had a worker first.
        hung = [call for call in demo.paypal("souq").requests() if call["fault"]]
        assert 0 < len(hung) < 8
    finally:
        demo.paypal("souq").recover()


def test_dead_and_hung_roles_are_restarted_and_readyz_tells_the_truth(demo):
    clerk, before = demo.api("clerk"), demo.processes("executor")
    with demo.between_transactions():
        for process in before:
            process.suspend()
    eventually(lambda: get(demo, "/readyz").json()["waiting_for"] == ["executor"])
    assert get(demo, "/healthz").status_code == 200
    action = clerk.refund(demo.paypal().sell(), "7.00")

    # Only the parents, whose workers would otherwise go on consuming.
    orphans = [process for program in ("web", "decider", "simulator") for process in demo.processes(program)]
    for program in ("web", "decider", "simulator"):
        demo.processes(program)[0].kill()
    eventually(lambda: not alive(before + orphans) and demo.is_ready(), within=120)

    assert clerk.at_rest(action)["state"] == "succeeded"


def test_sigterm_lets_a_payment_finish_leaves_nothing_behind_and_a_second_run_keeps_the_data(installation):
    demo = installation.start()
    clerk, paypal, started = demo.api("clerk"), demo.paypal(), demo.processes()
    paypal.arm("refund", "delay", seconds=3)
    action = clerk.refund(FEATURED, "9.00")
    eventually(paypal.writes)

    (supervisor,) = demo.supervisors
    supervisor.terminate()
    assert supervisor.wait(90) == 0
    eventually(lambda: not alive(started), within=5)

    demo.stop()
    demo.start()
    assert clerk.sees(action)["state"] == "succeeded"
    assert '"type":"action.uncertain"' not in demo.api("owner").get("audit/export.jsonl").text
    assert [row["amount"] for row in paypal.ledger("refund") if row["capture_id"] == FEATURED] == ["9.00"]
    assert "Traceback" not in demo.output
    assert {stat.S_IMODE(key.stat().st_mode) for key in (demo.data_dir / "keys").iterdir()} == {0o600}


def test_serve_has_no_sample_shops_and_each_role_gets_only_its_own_secrets(installation):
    secrets = {keys.variable(name): key.hex() for name, key in keys.generate().items()} | {"TILLGUARD_LLM_API_KEY": "k"}
    installation.environment |= secrets | {"TILLGUARD_DEMO": "1"}
    installation.start("serve")

    held = {
        program: {name.removeprefix("TILLGUARD_").removesuffix("_KEY") for name in secrets if name in process.environ()}
        for program in ("web", "decider", "planner", "executor", "simulator")
        for process in installation.processes(program)
    }
    assert held == {
        "web": {"SECRET", "DIGEST", "GRANT", "CHECKPOINT", "SEAL_PUBLIC"},
        "decider": {"SECRET", "DIGEST", "GRANT", "CHECKPOINT", "SEAL_PUBLIC"},
        "planner": {"SECRET", "DIGEST", "LLM_API"},
        "executor": {"SECRET", "DIGEST", "GRANT_PUBLIC", "SEAL"},
        "simulator": set(),
    }
    assert (
        "no shop" in installation.run("token", "create", "--shop", "candles", "--user", "owner@candles.example").stderr
    )

    started = installation.processes()
    installation.supervisors[0].kill()
    eventually(lambda: not alive(started))


def test_roles_run_apart_do_the_same_work(installation):
    installation.start().stop()
    for role in ("simulator", "web", "planner", "executor"):
        installation.launch("run", role)
    eventually(installation.is_ready, within=120)
    clerk = installation.api("clerk")

    assert clerk.at_rest(clerk.refund(FEATURED, "9.00"))["state"] == "succeeded"


@pytest.mark.parametrize(("port", "flag"), [("port", "--port"), ("simulator_port", "--simulator-port")])
def test_a_port_in_use_is_named(installation, port, flag):
    with socket.create_server(("127.0.0.1", getattr(installation, port))):
        assert installation.launch("demo").wait(60) == 1

    assert f"Choose another {flag}." in installation.output


def test_a_worker_with_no_keys_says_so_and_makes_none(installation):
    assert installation.launch("run", "executor").wait(60) == 1

    assert "TILLGUARD_SECRET_KEY" in installation.output
    assert not (installation.data_dir / "keys").exists()


def test_a_bad_setting_of_the_model_is_named(installation, monkeypatch):
    monkeypatch.setitem(installation.environment, "TILLGUARD_LLM_TIMEOUT", "soon")

    assert installation.launch("demo").wait(60) == 1
    assert json.loads(installation.output)["message"] == "TILLGUARD_LLM_TIMEOUT must be a whole number, 1 or more."


def test_a_refusal_stops_the_supervisor_with_one_line(installation):
    installation.environment["TILLGUARD_ALLOW_LIVE"] = "1"

    assert installation.launch("demo").wait(60) == 1
    assert "Unset TILLGUARD_ALLOW_LIVE" in json.loads(installation.output)["message"]
