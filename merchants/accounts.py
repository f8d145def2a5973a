"""A person's own account, which is the same in each of their shops."""

import secrets

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from audit.chain import Actor, Personal
from merchants.agents import AGENTS_DOMAIN
from merchants.errors import Conflict, invalid_field
from merchants.models import PasswordReset, User
from merchants.sign_ins import record_everywhere

NO_ADDRESS_DOMAIN = "no-address.invalid"


def is_an_agents(email: str) -> bool:
    return email.lower().endswith(f"@{AGENTS_DOMAIN}")


def require_a_persons(email: str) -> None:
    if is_an_agents(email):
        raise invalid_field("email", _("That address cannot be a person's."))


def person_at(email: str) -> User | None:
    email = email.strip().lower()
    return None if is_an_agents(email) else User.objects.filter(email=email, is_active=True).first()


def create_account(
    *, email: str, name: str, password: str, language: str = "", is_email_confirmed: bool = False
) -> User:
    """It never touches an account that exists."""
    require_a_persons(email)
    user = User(email=email.strip().lower(), name=name, language=language, is_email_confirmed=is_email_confirmed)
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Conflict("address_taken", _("This address has an account already. Sign in with it first.")) from None
    return user


def rename(*, user: User, name: str) -> None:
    before, user.name = user.name, name
    if name != before:
        user.save(update_fields=["name"])
        record_everywhere(user, "person.renamed", before=Personal(before))


def change_address(*, user: User, email: str, actor: Actor) -> None:
    """The host's to do. The new address is not confirmed, and links that went to the old one end."""
    require_a_persons(email)
    try:
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(email=email, is_email_confirmed=False)
            PasswordReset.objects.filter(user=user).delete()
    except IntegrityError:
        raise Conflict("address_taken", _("This address has an account already. Sign in with it first.")) from None
    record_everywhere(user, "person.address_changed", actor=actor, email=Personal(email))


def give_up_address(user: User) -> bool:
    """Someone else has shown that the address is theirs. An account that has shown the same keeps it."""
    unconfirmed = User.objects.filter(pk=user.pk, email=user.email, is_email_confirmed=False)
    if not unconfirmed.update(email=f"{user.pk}-{secrets.token_hex(4)}@{NO_ADDRESS_DOMAIN}"):
        return False
    PasswordReset.objects.filter(user=user).delete()
    return True


def change_password(*, user: User, password: str) -> None:
    """Every sign-in ends, and so does every link that could set another."""
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        PasswordReset.objects.filter(user=user).delete()
    record_everywhere(user, "person.password_changed")
