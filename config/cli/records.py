"""The host's commands on an installation's database."""

import time
from pathlib import Path
from uuid import UUID

import click

from config.cli.installation import installation
from config.cli.options import data_dir

_RECONCILE_PATIENCE_SECONDS = 30


@click.group()
def token() -> None:
    """API tokens."""


@token.command()
@data_dir
@click.option("--shop", "slug", required=True, metavar="SLUG")
@click.option("--user", "email", metavar="EMAIL", help="A member. The token has all their powers.")
@click.option("--agent", "name", metavar="NAME", help="An agent, which is created when new.")
@click.option("--mandate", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Becomes the agent's.")
def create(data_dir: Path, slug: str, email: str | None, name: str | None, mandate: Path | None) -> None:
    """Print a new token for a member or an agent."""
    if (email is None) == (name is None) or (mandate and name is None):
        raise click.UsageError("Give either --user, or --agent with an optional --mandate.")
    with installation(data_dir):
        from approvals.catalogue import VOCABULARY
        from audit import chain
        from merchants.agents import agent_named, create_agent
        from merchants.errors import Refused
        from merchants.models import Shop
        from merchants.selectors import people
        from merchants.tenancy import in_shop
        from merchants.tokens import create_token
        from policy.document import InvalidPolicy, decode
        from policy.services import set_mandate

        shop, host = Shop.objects.filter(pk=slug).first(), chain.system("host")
        if shop is None:
            raise click.ClickException(f"There is no shop “{slug}”.")
        try:
            with in_shop(shop), chain.locked(slug):
                if name is None:
                    member = people().filter(user__email=(email or "").strip().lower(), is_active=True).first()
                    if member is None:
                        raise click.ClickException(f"{email} is not a member of {slug}.")
                else:
                    agent = agent_named(name) or create_agent(shop=shop, name=name, actor=host)
                    member = agent.member
                    if mandate:
                        set_mandate(agent=agent, source=decode(mandate.read_bytes()), vocabulary=VOCABULARY, actor=host)
                secret = create_token(member=member, actor=host)
        except InvalidPolicy as error:
            lines = (f"{mandate}:{problem.line}: {problem.message}" for problem in error.problems)
            raise click.ClickException("\n".join(["The mandate has mistakes.", *lines])) from None
        except Refused as refusal:
            raise click.ClickException(str(refusal.message)) from None
        click.echo(secret)


@click.command()
@click.argument("action_id", metavar="ID", type=click.UUID)
@data_dir
def reconcile(action_id: UUID, data_dir: Path) -> None:
    """Have the running executor check an action with PayPal. It only reads."""
    with installation(data_dir):
        from django_scopes import scopes_disabled

        from approvals import jobs, states
        from approvals.documents import action_document
        from approvals.selectors import every_action, fresh
        from merchants.jobs.scheduling import is_scheduled, schedule
        from merchants.tenancy import in_shop

        with scopes_disabled():
            action = every_action().filter(pk=action_id).first()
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
