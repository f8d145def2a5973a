import os
import subprocess

import pytest

from tests.e2e.installation import TILLGUARD
from tests.policy.test_compiler import SMALL


@pytest.fixture
def tillguard(tmp_path):
    def run(*arguments):
        environment = os.environ | {"TILLGUARD_DATA_DIR": str(tmp_path / "data"), "DATABASE_URL": ""}
        done = subprocess.run([TILLGUARD, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert not (tmp_path / "data").exists()
        return done.returncode, done.stdout + done.stderr

    return run


def test_policy_check(tillguard, tmp_path):
    (tmp_path / "good.yaml").write_text(SMALL)
    (tmp_path / "bad.yaml").write_text(SMALL.replace("amount", "amout"))

    assert tillguard("policy", "check", "good.yaml")[0] == 0
    assert tillguard("policy", "check", "bad.yaml") == (1, "bad.yaml:5: Unknown “amout”. Did you mean “amount”?\n")


def test_audit_verify(candles, tillguard, tmp_path):
    export = candles.owner.get("audit/export.jsonl").getvalue()
    (tmp_path / "log.jsonl").write_bytes(export)
    (tmp_path / "kept.json").write_bytes(export.splitlines()[-1])
    (tmp_path / "edited.jsonl").write_bytes(export.replace(b'"simulator"', b'"live"'))

    alone, with_kept = (
        tillguard("audit", "verify", "log.jsonl", *more) for more in ([], ["--checkpoint", "kept.json"])
    )

    assert (alone[0], with_kept[0]) == (0, 0)
    assert ("no kept checkpoint" in alone[1], "no kept checkpoint" in with_kept[1]) == (True, False)
    assert tillguard("audit", "verify", "edited.jsonl") == (
        1,
        "Not sound at entry 3: its hash is not the one recorded after it.\n",
    )


def test_a_command_on_a_missing_database_says_so_and_makes_nothing(tillguard):
    status, output = tillguard("token", "create", "--shop", "candles", "--user", "owner@candles.example")

    assert (status, "There is no database" in output) == (1, True)
