"""The host's commands on an installation's database. Django is imported only once the data folder is known."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import UUID

import click

from config.cli.options import data_dir
from config.keys import MissingKey
from config.startup import start_django

_RECONCILE_PATIENCE_SECONDS = 30


@click.group()
def token() -> None:
    """API tokens."""


@token.command()
@data_dir
@click.option("--shop", "slug", required=True, metavar="SLUG")
@click.option("--user", "email", required=True, metavar="EMAIL")
def create(data_dir: Path, slug: str, email: str) -> None:
    """Print a new token that has all of a member's powers."""
    with _installation(data_dir):
        from audit.chain import system
        from merchants.models import Member, Shop
        from merchants.services import create_token
        from merchants.tenancy import in_shop

        shop = Shop.objects.filter(pk=slug).first()
        if shop is None:
            raise click.ClickException(f"There is no shop “{slug}”.")
        with in_shop(shop):
            member = Member.objects.filter(user__email=email.strip().lower(), is_active=True).first()
            if member is None:
                raise click.ClickException(f"{email} is not a member of {slug}.")
            click.echo(create_token(member=member, actor=system("host")))


@click.command()
@click.argument("action_id", metavar="ID", type=click.UUID)
@data_dir
def reconcile(action_id: UUID, data_dir: Path) -> None:
    """Have the running executor check an action with PayPal. It only reads."""
    with _installation(data_dir):
        from django_scopes import scopes_disabled

        from approvals import jobs, states
        from approvals.documents import action_document
        from approvals.selectors import actions, fresh
        from merchants.jobs.scheduling import is_scheduled, schedule
        from merchants.tenancy import in_shop

        with scopes_disabled():
            action = actions().filter(pk=action_id).first()
        if action is None:
            raise click.ClickException("There is no such action.")
        with in_shop(action.shop):
            if action.state in states.SENT:
                schedule(jobs.RECONCILE, shop_id=action.shop_id, subject=str(action_id))
            deadline = time.monotonic() + _RECONCILE_PATIENCE_SECONDS
            while is_scheduled(jobs.RECONCILE, str(action_id)):
                if time.monotonic() > deadline:
                    raise click.ClickException("No answer yet: the executor or PayPal is down. The check stays queued.")
                time.sleep(0.1)
            found = action_document(fresh(action_id))
        click.echo(f"{found.summary}\nstate: {found.state.value}\npaypal_id: {found.paypal_id or 'none'}")
        if found.notice:
            click.echo(found.notice.message)


@contextmanager
def _installation(data_dir: Path) -> Iterator[None]:
    if not os.environ.get("DATABASE_URL") and not (data_dir / "tillguard.sqlite3").exists():
        raise click.ClickException(f"There is no database in {data_dir}. Start Tillguard first, or give --data-dir.")
    # The planner's keys are the fewest that can enqueue a job.
    os.environ.update(TILLGUARD_DATA_DIR=str(data_dir), TILLGUARD_ROLE="planner")
    try:
        start_django()
    except MissingKey as error:
        raise click.ClickException(str(error)) from None
    from django.db import Error

    try:
        yield
    except Error as error:
        raise click.ClickException(f"The database is not ready: {error}") from None
