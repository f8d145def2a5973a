"""`tillguard token create --agent`."""

from contextlib import nullcontext

from click.testing import CliRunner

from config.cli import records
from merchants.roles import Role
from tests.cast import codes
from tests.purchases.buying import MANDATE, SUPPLIER, buy, list_supplier


def test_the_host_makes_an_agent_once_and_a_bad_mandate_changes_nothing(candles, monkeypatch, tmp_path):
    monkeypatch.setattr(records, "installation", nullcontext)
    list_supplier(candles)
    holder, file = candles.hire(Role.CLERK), tmp_path / "mandate.yaml"

    def run(*arguments):
        return CliRunner().invoke(records.create, ["--shop", "candles", *map(str, arguments)], catch_exceptions=False)

    def whose(*arguments):
        (holder.token,) = run(*arguments).stdout.splitlines()
        return holder.get("me").json()["id"]

    first = whose("--agent", "Office  buyer")
    assert "no_mandate" in codes(buy(holder, supplier=SUPPLIER))
    file.write_bytes(MANDATE.replace("\n", "\r\n").encode("utf-16"))
    assert whose("--agent", "Office  buyer", "--mandate", file) == whose("--agent", " office BUYER") == first
    assert buy(holder, supplier=SUPPLIER)["state"] == "queued"

    file.write_text(MANDATE.replace("then: deny", "then: never", 1))
    refused = run("--agent", "Another", "--mandate", file)
    assert (refused.exit_code, refused.stdout, f"{file}:5: " in refused.stderr) == (1, "", True)
    assert [run("--agent", name).exit_code for name in ("", "a\udcff", "a" * 101)] == [1, 1, 1]
    assert run("--user", candles.owner.member.user.email, "--mandate", file).exit_code == 2
    assert (len(candles.log("agent.created")), len(candles.log("mandate.activated"))) == (1, 1)
