"""Rotating keys strands nothing, and the old ones stop working."""

import json
import re

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from allauth.mfa.utils import decrypt
from click.testing import CliRunner
from django.apps import apps
from nacl.public import PrivateKey, SealedBox

from approvals.models import Action
from audit.format import public_key_of
from config.cli import main
from config.keeping import rotating
from config.keeping.files import CannotKeep
from config.keeping.readiness import require_ready
from merchants.models import Destination
from paypal_gateway.connections import seal
from paypal_gateway.models import Connection, Trial
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, item, pay, with_payees
from tests.cast import codes
from tests.manual import ROOT
from tests.workers import work

PER_PAYEE = "limits:\n  - {id: each, when: {effect: payout}, per: payee, window: 24h, max: 15 USD, then: deny}\n"
SEALED = {(Connection, "sealed_secret"), (Trial, "sealed_secret"), (Destination, "sealed_url")}


def secrets_opened_by(key):
    opener = SealedBox(PrivateKey(key))
    return {model: opener.decrypt(bytes.fromhex(getattr(model.objects.get(), column))) for model, column in SEALED}


def test_rotation_knows_of_everything_that_is_encrypted():
    """What is new here has to be carried over in config/keeping/rekeying.py, and checked in the next test."""
    fields = [(model, field.name) for model in apps.get_models() for field in model._meta.fields]
    assert {(model, name) for model, name in fields if name.startswith("sealed")} == SEALED
    ours = ("agent", "approvals", "audit", "config", "merchants", "paypal_gateway", "policy")
    sources = {
        path.relative_to(ROOT).as_posix(): path.read_text() for app in ours for path in (ROOT / app).rglob("*.py")
    }
    assert {name for name, source in sources.items() if re.search(r"\bencrypt\(", source)} == {
        "paypal_gateway/connections.py",
        "merchants/adapters.py",
        "config/keeping/rekeying.py",
    }
    sealing = [one for one in sources.values() if re.search(r"gateway\.connections import (.*|\([^)]*)\bseal\b", one)]
    targets = {target for source in sealing for target in re.findall(r"(\w*)[ =]*\bseal\(", source)}
    assert targets == {column for _, column in SEALED}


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
    authenticator = TOTP.activate(shop.clerk.member.user, "ABCDEFGH").instance
    (host.data_dir / "keys" / "seal").chmod(0o644)
    (tmp_path / "checkpoint").write_text(json.dumps(shop.owner.get("audit/checkpoint").json()))
    with shop.scope():
        old_grant = Action.objects.get(pk=stale["id"]).grant
        chat = Destination.objects.create(shop=shop.shop, label="Team", sealed_url=seal("its address"), language="en")
        Trial.objects.create(shop=shop.shop, member=shop.owner.member, sealed_secret=seal("a new secret"))
        secrets = secrets_opened_by(old["seal"])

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
        assert secrets_opened_by(host.keys["seal"]) == secrets
        chat.delete()
    clock.run(3)
    assert [shop.owner.sees(one)["state"] for one in (to_replay, queued, stale)] == ["succeeded", "succeeded", "denied"]
    assert sorted(shop.paypal.paid_out()) == [(COURIER, "10.00"), (DESIGNER, "3.00")]
    assert "each" in codes(pay(shop.clerk, item(COURIER, "6.00")))
    assert signed_in.get("/s/candles/approvals").status_code == 302
    assert Authenticator.objects.exclude(pk=authenticator.pk).get().wrap().get_unused_codes() == recovery_codes
    assert decrypt(Authenticator.objects.get(pk=authenticator.pk).data["secret"]) == "ABCDEFGH"
    # Under Compose, another user reads each key.
    assert [(host.data_dir / "keys" / name).stat().st_mode & 0o777 for name in ("seal", "grant")] == [0o644, 0o600]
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
