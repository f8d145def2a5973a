"""Rotating keys strands nothing, and the old ones stop working."""

import json

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from click.testing import CliRunner
from nacl.public import PrivateKey, SealedBox

from approvals.models import Action
from audit.format import public_key_of
from config.cli import main
from config.keeping import rotating
from config.keeping.files import CannotKeep
from config.keeping.readiness import require_ready
from merchants.models.notifications import Destination
from paypal_gateway.connections import seal
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, item, pay, with_payees
from tests.cast import codes
from tests.workers import work

PER_PAYEE = "limits:\n  - {id: each, when: {effect: payout}, per: payee, window: 24h, max: 15 USD, then: deny}\n"


def test_what_was_under_way_goes_on_under_new_keys_though_the_rotation_was_killed(
    candles, host, clock, monkeypatch, tmp_path
):
    shop, old = with_payees(candles), host.keys
    shop.owner.set_policy(ANYTHING_GOES + PER_PAYEE)
    shop.paypal.arm("create_payout", "drop")
    to_replay = pay(shop.clerk, item(COURIER, "10.00"))
    work()
    queued, stale = (pay(shop.clerk, item(DESIGNER, amount)) for amount in ("3.00", "4.00"))
    signed_in = shop.manager.browser()
    recovery_codes = RecoveryCodes.activate(shop.clerk.member.user).get_unused_codes()
    (tmp_path / "checkpoint").write_text(json.dumps(shop.owner.get("audit/checkpoint").json()))
    with shop.scope():
        old_grant = Action.objects.get(pk=stale["id"]).grant
        chat = Destination.objects.create(shop=shop.shop, label="Team", sealed_url=seal("its address"), language="en")

    write_key = rotating.write_key
    with monkeypatch.context() as patch:
        patch.setattr(rotating, "write_key", lambda name, *rest: 1 / 0 if name == "seal" else write_key(name, *rest))
        with pytest.raises(ZeroDivisionError):
            host.runs("keys", "rotate")
    with pytest.raises(CannotKeep, match="rotated out"):
        require_ready(host.keys)
    assert "sign in again" in host.runs("keys", "rotate")
    host.restarts()

    require_ready(host.keys)
    assert [name for name in old if old[name] == host.keys[name]] == ["digest"]
    for name in old.keys() - {"digest"}:
        with pytest.raises(CannotKeep, match=name):
            require_ready({name: old[name]})
    with shop.scope():
        Action.objects.filter(pk=stale["id"]).update(grant=old_grant)
        chat.refresh_from_db()
        assert SealedBox(PrivateKey(host.keys["seal"])).decrypt(bytes.fromhex(chat.sealed_url)) == b"its address"
        chat.delete()
    clock.run(3)
    assert [shop.owner.sees(one)["state"] for one in (to_replay, queued, stale)] == ["succeeded", "succeeded", "denied"]
    assert sorted(shop.paypal.paid_out()) == [(COURIER, "10.00"), (DESIGNER, "3.00")]
    assert "each" in codes(pay(shop.clerk, item(COURIER, "6.00")))
    assert signed_in.get("/s/candles/approvals").status_code == 302
    assert Authenticator.objects.get().wrap().get_unused_codes() == recovery_codes
    (tmp_path / "log").write_bytes(shop.owner.get("audit/export.jsonl").getvalue())
    verify = ["audit", "verify", str(tmp_path / "log"), "--checkpoint", str(tmp_path / "checkpoint")]
    assert CliRunner().invoke(main, verify).exit_code == 0


def test_a_key_from_the_environment_is_replaced_by_one_that_the_host_gives(host):
    old, new = host.keys, "ab" * 32
    given = {"TILLGUARD_GRANT_KEY": old["grant"].hex()}

    refused = host.tries("keys", "rotate", **given)
    assert (refused.exit_code, "TILLGUARD_NEXT_GRANT_KEY" in refused.output) == (1, True)
    require_ready(old)

    for _ in range(2):
        said = host.runs("keys", "rotate", "grant", **given, TILLGUARD_NEXT_GRANT_KEY=new)
        assert f"TILLGUARD_GRANT_PUBLIC_KEY, or its file, to {public_key_of(bytes.fromhex(new)).hex()}" in said
        assert new not in said
    assert "already" in host.tries("keys", "rotate", "grant", **given, TILLGUARD_NEXT_GRANT_KEY="cd" * 32).output
    assert host.keys == old
    with pytest.raises(CannotKeep, match="TILLGUARD_GRANT"):
        require_ready(old)
