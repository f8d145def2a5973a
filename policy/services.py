"""A shop's policy versions."""

from importlib.resources import files

from django.utils.translation import gettext as _

from audit import chain
from audit.chain import Actor
from audit.format import sha256
from merchants.errors import Conflict, Invalid
from merchants.models import Member, Shop
from merchants.roles import Permission
from merchants.services import logging_refusals
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.models import PolicyVersion
from policy.vocabulary import Vocabulary


def active_version() -> PolicyVersion:
    return PolicyVersion.objects.latest("number")


def start_with_standard_policy(*, shop: Shop, actor: Actor) -> PolicyVersion:
    source = (files("policy") / "presets" / "standard.yaml").read_text(encoding="utf-8")
    return _add_version(shop_id=shop.pk, source=source, actor=actor)


def activate(*, member: Member, source: str, vocabulary: Vocabulary, edited_from: int | None = None) -> PolicyVersion:
    """`edited_from` is the version that the author saw, so that a newer one is not undone unseen."""
    with logging_refusals(member, operation="set_policy"):
        member.require(Permission.SET_POLICY)
        try:
            compile_policy(source, vocabulary)
        except InvalidPolicy as error:
            lines = [_("Line {line}: {message}").format(line=p.line, message=p.message) for p in error.problems]
            errors = [{"line": problem.line, "message": problem.message} for problem in error.problems]
            raise Invalid("invalid_policy", "\n".join(lines), errors=errors) from None
    with chain.locked(member.shop_id):
        active = active_version().number
        if edited_from not in {None, active}:
            message = _(
                "Version {number} was activated while you were editing. "
                "Look at it first: if you activate your text again, it replaces that version."
            )
            raise Conflict("policy_changed", message.format(number=active), version=active)
        return _add_version(shop_id=member.shop_id, source=source, actor=member.actor)


def _add_version(*, shop_id: str, source: str, actor: Actor) -> PolicyVersion:
    with chain.locked(shop_id):
        version = PolicyVersion.objects.create(shop_id=shop_id, number=PolicyVersion.objects.count() + 1, source=source)
        data = {"version": version.number, "sha256": sha256(source.encode())}
        chain.record(shop_id, "policy.activated", actor=actor, data=data)
    return version
