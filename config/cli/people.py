"""The host's commands on people."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from config.cli.installation import installation
from config.cli.options import data_dir

if TYPE_CHECKING:
    from merchants.models import User


@click.group()
def people() -> None:
    """Help someone who cannot sign in. What you change is logged in each of their shops."""


@people.command(name="list")
@data_dir
def list_people(data_dir: Path) -> None:
    """Print each person's shop, role, address and name."""
    with installation(data_dir):
        from django_scopes import scopes_disabled

        from merchants import selectors

        with scopes_disabled():
            for member in selectors.people().filter(is_active=True).order_by("shop_id", "pk"):
                click.echo("\t".join([member.shop_id, member.role, member.user.email, member.name]))


@people.command()
@click.argument("email")
@data_dir
def reset_password(email: str, data_dir: Path) -> None:
    """Print a link with which the person sets a new password. It works once, for 24 hours."""
    with installation(data_dir):
        from merchants.resets import link_from_host

        click.echo(link_from_host(user=_person(email)))


@people.command()
@click.argument("email")
@data_dir
def clear_second_factor(email: str, data_dir: Path) -> None:
    """Remove a lost second factor and its recovery codes, and sign the person out everywhere."""
    with installation(data_dir):
        from merchants import resets, second_factor, sign_ins

        user = _person(email)
        if not second_factor.turn_off(user=user, actor=resets.HOST):
            raise click.ClickException(f"{user.email} has no second factor.")
        sign_ins.end_sign_ins(user)
        click.echo(f"{user.email} now signs in with their password alone.")


@people.command()
@click.argument("email")
@click.argument("new_email")
@data_dir
def change_address(email: str, new_email: str, data_dir: Path) -> None:
    """Give the person another address to sign in with."""
    with installation(data_dir):
        from django.core.exceptions import ValidationError

        from merchants import accounts, resets
        from merchants.errors import Conflict
        from merchants.forms.accounts import AddressField

        try:
            address = AddressField().clean(new_email)
            accounts.change_address(user=_person(email), email=address, actor=resets.HOST)
        except ValidationError as error:
            raise click.ClickException(error.messages[0]) from None
        except Conflict:
            raise click.ClickException("Another account has that address.") from None
        click.echo(f"They now sign in as {address}.")


def _person(email: str) -> "User":
    from merchants.accounts import person_at
    from merchants.text import storable

    if (user := person_at(storable(email))) is None:
        raise click.ClickException("No person has that address. `tillguard people list` shows them all.")
    return user
