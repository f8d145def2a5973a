"""Codes from an authenticator app, and recovery codes. allauth makes and checks both."""

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from audit.chain import Actor
from merchants.errors import Conflict, invalid_field
from merchants.models import User
from merchants.sign_ins import end_sign_ins, record_everywhere
from merchants.text import ascii_digits


def apps() -> QuerySet[Authenticator]:
    found: QuerySet[Authenticator] = Authenticator.objects.filter(type=Authenticator.Type.TOTP)
    return found


def new_secret() -> str:
    return str(totp.generate_totp_secret())


def digits_of(typed: str) -> str:
    """Apps show a code in groups, and an Arabic keyboard has digits of its own. Anything else is no code."""
    code = "".join(ascii_digits(typed).replace("-", " ").split())
    return code if code.isascii() and code.isdigit() else ""


def accepts(user: User, typed: str) -> bool:
    """A code is good once."""
    code = digits_of(typed)
    return bool(code) and any(one.wrap().validate_code(code) for one in Authenticator.objects.filter(user=user))


def turn_on(*, user: User, secret: str, code: str) -> list[str]:
    """Returns the recovery codes. Sign-ins that were made without a code end."""
    try:
        with transaction.atomic():
            if not totp.TOTP.activate(user, secret).validate_code(digits_of(code)):
                raise invalid_field("code", _("That is not the code. Check your phone's clock, and try the next one."))
            codes = _replace_recovery_codes(user)
            end_sign_ins(user)
    except IntegrityError:
        raise Conflict("already_on", _("Your second factor is on already.")) from None
    record_everywhere(user, "person.second_factor_on")
    return codes


def turn_off(*, user: User, actor: Actor | None = None) -> bool:
    """Returns whether there was one. `actor` is the host, when it is not the person."""
    was_on = bool(Authenticator.objects.filter(user=user).delete()[0])
    if was_on:
        record_everywhere(user, "person.second_factor_cleared" if actor else "person.second_factor_off", actor=actor)
    return was_on


def renew_recovery_codes(*, user: User) -> list[str]:
    with transaction.atomic():
        if not apps().select_for_update().filter(user=user).first():
            raise Conflict("no_second_factor", _("Set up a second factor first."))
        codes = _replace_recovery_codes(user)
    record_everywhere(user, "person.recovery_codes_renewed")
    return codes


def recovery_codes_left(user: User) -> int:
    return sum(len(one.wrap().get_unused_codes()) for one in _recovery_codes(user))


def _replace_recovery_codes(user: User) -> list[str]:
    _recovery_codes(user).delete()
    return list(RecoveryCodes.activate(user).get_unused_codes())


def _recovery_codes(user: User) -> QuerySet[Authenticator]:
    found: QuerySet[Authenticator] = Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES)
    return found
