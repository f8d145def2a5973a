"""Carrying what rests on a key over to its successor. Each function runs inside one transaction."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from allauth.mfa.models import Authenticator
from django.apps import apps
from django_scopes import scopes_disabled
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, SealedBox

from approvals.execution.gate import seal
from approvals.models import Action, Dispatch
from audit.chain import system
from audit.format import is_signed, public_key_of, sign
from audit.keys import NotTheCurrentKey, record_key_change
from config.keeping.files import CannotKeep
from config.keeping.leftovers import clear_the_queue, sign_everyone_out
from merchants.adapters import encrypted_anew
from merchants.models import Shop

SEALED = "sealed_"  # How the name of every column begins that is sealed to the executor's key.


def _grants(old: bytes, new: bytes) -> None:
    """Only a genuine grant is signed again, so a forged one gains nothing."""
    public_key = public_key_of(old)
    with scopes_disabled():
        for action_id, grant in list(Action.objects.filter(grant__isnull=False).values_list("pk", "grant")):
            if grant and is_signed(grant, public_key=public_key):
                fields = {name: value for name, value in grant.items() if name != "signature"}
                Action.objects.filter(pk=action_id).update(grant=sign(fields, key=new))


def _seals(old: bytes, new: bytes) -> None:
    opener, sealer = SealedBox(PrivateKey(old)), SealedBox(PrivateKey(new).public_key)
    columns = [
        (model, field.name)
        for model in apps.get_models()
        for field in model._meta.fields
        if field.name.startswith(SEALED) and field.get_internal_type() == "TextField"
    ]
    held = opened = 0
    with scopes_disabled():
        for model, column in columns:
            rows = model._default_manager.exclude(**{column: ""})
            for pk, sealed in list(rows.values_list("pk", column)):
                held += 1
                with suppress(CryptoError, ValueError):
                    rows.filter(pk=pk).update(**{column: sealer.encrypt(opener.decrypt(bytes.fromhex(sealed))).hex()})
                    opened += 1
        if held and not opened:
            raise _not_ours("seal")
        for dispatch in Dispatch.objects.select_related("action").iterator():
            if dispatch.seal == seal(dispatch.action, dispatch.request, seal_key=old):
                anew = seal(dispatch.action, dispatch.request, seal_key=new)
                Dispatch.objects.filter(pk=dispatch.pk).update(seal=anew)


def _checkpoints(old: bytes, new: bytes) -> None:
    try:
        for shop_id in Shop.objects.order_by("pk").values_list("pk", flat=True):
            record_key_change(shop_id=shop_id, old_key=old, new_public_key=public_key_of(new), actor=system("host"))
    except NotTheCurrentKey:
        raise _not_ours("checkpoint") from None


def _secret(old: bytes, new: bytes) -> None:
    def anew(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(anew, value))
        return encrypted_anew(value, old_secret=old.hex(), new_secret=new.hex())

    try:
        for factor in Authenticator.objects.all():
            encrypted = factor.data.keys() & {"secret", "seed", "migrated_codes"}
            factor.data |= {name: anew(factor.data[name]) for name in encrypted}
            factor.save(update_fields=["data"])
    except CryptoError:
        raise _not_ours("secret") from None
    clear_the_queue()
    sign_everyone_out()


def _not_ours(name: str) -> CannotKeep:
    return CannotKeep(f"The {name} key that is here now is not this database's, so it was not rotated.")


CARRY_OVER: dict[str, Callable[[bytes, bytes], None]] = {
    "grant": _grants,
    "seal": _seals,
    "checkpoint": _checkpoints,
    "secret": _secret,
}
