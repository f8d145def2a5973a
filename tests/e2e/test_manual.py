"""The manual's shell examples, run as they are written against the demo. Only the ports are changed."""

import json
import os
import subprocess

import pytest

from tests.e2e.installation import TILLGUARD, Api
from tests.manual import ROOT, examples

WAITS_FOR_A_PERSON = 3


@pytest.fixture
def shell(demo, tmp_path):
    for folder in (".venv", "policy"):
        (tmp_path / folder).symlink_to(TILLGUARD.parents[1] if folder == ".venv" else ROOT / folder)
    environment = demo.environment | {
        "PATH": f"{TILLGUARD.parent}{os.pathsep}{os.environ['PATH']}",
        "TILLGUARD_DATA_DIR": str(demo.data_dir),
        "no_proxy": "*",
    }

    def run(script, *, exits=0, **variables):
        script = script.replace("127.0.0.1:8000", f"127.0.0.1:{demo.port}")
        script = script.replace("localhost:8001", f"127.0.0.1:{demo.simulator_port}")
        done = subprocess.run(
            ["sh", "-e", "-c", script], cwd=tmp_path, env=environment | variables, capture_output=True, text=True
        )
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout

    return run


def test_a_refund_is_asked_for_and_approved(demo, shell):
    (with_curl,), (ask, approve) = examples("docs/api.md", "sh"), examples("docs/command-line.md", "sh")

    action = json.loads(shell(with_curl))
    assert "120.00" in shell(ask, exits=WAITS_FOR_A_PERSON)
    printed = shell(
        approve,
        ID=action["id"],
        HASH=action["terms_hash"],
        TILLGUARD_URL=demo.url,
        TILLGUARD_TOKEN=demo.token("manager", "candles"),
    )

    assert printed.endswith("PayPal has done it\n")
    refunds = demo.paypal().ledger("refund")
    assert [row["amount"] for row in refunds if row["capture_id"] == action["arguments"]["capture_id"]] == ["120.00"]


@pytest.mark.parametrize("page", ["docs/agents.md", "docs/mcp.md"])
def test_an_agent_is_made_with_a_mandate(demo, shell, page):
    token = shell(examples(page, "sh")[0]).strip()

    assert Api(demo.url, token).get("budgets").json()["mandate"]


def test_a_file_is_stored(demo, shell, tmp_path):
    (tmp_path / "receipt.pdf").write_bytes(b"%PDF-1.4\n")

    printed = shell(*examples("docs/disputes.md", "sh"), URL=demo.url, TOKEN=demo.token("manager", "candles"))

    assert json.loads(printed)["name"] == "receipt.pdf"


def test_the_simulator_takes_a_sale_and_a_fault(demo, shell):
    _start, calls = examples("docs/simulator.md", "sh")[0].split("\n", 1)
    (fault,) = map(json.loads, examples("docs/simulator.md", "json"))
    before = demo.paypal().ledger("capture")

    shell(calls)
    demo.paypal().post("faults", **fault)
    demo.paypal().recover()

    assert [row["amount"] for row in demo.paypal().ledger("capture") if row not in before] == ["25.00"]
