"""`tillguard actions`: the queue."""

import sys
from typing import TYPE_CHECKING
from uuid import UUID

import click

from config.cli.clients import showing
from config.cli.clients.outcomes import Exit, connected, exit_for, follow, json_option
from config.cli.clients.terminal import say, say_json

if TYPE_CHECKING:
    from agent.api_client import Api, Document

_action_id = click.argument("action_id", metavar="ID", type=click.UUID)
_wait = click.option(
    "--wait",
    type=click.IntRange(0, 86400),
    metavar="SECONDS",
    help="Wait this long for it to end. Then exit 0 only if it succeeded.",
)
_ENDINGS = {"reject": "rejected", "cancel": "cancelled"}


@click.group()
def actions() -> None:
    """See and decide on actions, through TILLGUARD_URL and TILLGUARD_TOKEN."""


@actions.command("list")
@click.option("--state", "states", multiple=True, metavar="STATE", help="Such as pending_approval. Repeatable.")
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True)
@json_option
def list_actions(states: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List actions, newest first."""
    from agent.api_client import next_query

    with connected(as_json=as_json) as api:
        page = api.get("actions", state=states)
        found = page["results"]
        while len(found) < limit and (following := next_query(page)):
            page = api.get("actions", state=states, cursor=following["cursor"])
            found += page["results"]
        has_more = len(found) > limit or bool(page["next"])
        if as_json:
            say_json({"results": found[:limit], "has_more": has_more})
        elif found:
            say(*map(showing.row, found[:limit]))
        if has_more or not found:
            say("There are more: raise --limit." if has_more else "There are no such actions.", err=True)


@actions.command()
@_action_id
@_wait
@json_option
def show(action_id: UUID, wait: int | None, as_json: bool) -> None:
    """Show an action, with its terms and reasons."""
    with connected(as_json=as_json) as api:
        action = _awaited(api, api.get(f"actions/{action_id}"), wait)
        _print(action, as_json=as_json)
        sys.exit(Exit.OK if wait is None else _exit_after_waiting(action))


def _operation(name: str, summary: str) -> None:
    @click.command(name, help=summary)
    @_action_id
    @click.option("--reason", help="Why. The requester sees the reason for a rejection.")
    @click.option("--terms-hash", metavar="HASH", help="Act only on these terms, as `show` gave them. Asks nothing.")
    @click.option("--yes", "-y", is_flag=True, help="Do not ask first. Only a terminal is ever asked.")
    @json_option
    def operate(
        action_id: UUID, reason: str | None, terms_hash: str | None, yes: bool, as_json: bool, wait: int | None = None
    ) -> None:
        path, advice = f"actions/{action_id}", f"To see where it stands: tillguard actions show {action_id}"
        with connected(as_json=as_json, if_unanswered=advice) as api:
            if terms_hash is None:
                shown = api.get(path)
                terms_hash = shown["terms_hash"]
                if sys.stdin.isatty() and not yes:
                    say(*showing.details(shown), err=True)
                    click.confirm(f"{name.capitalize()} it?", abort=True, err=True)
            action = _awaited(api, api.post(f"{path}/{name}", {"reason": reason, "terms_hash": terms_hash}), wait)
            _print(action, as_json=as_json)
            if action["state"] != _ENDINGS.get(name):
                sys.exit(exit_for([action]) if wait is None else _exit_after_waiting(action))

    actions.add_command(operate if name in _ENDINGS else _wait(operate))


_operation("approve", "Approve an action that waits for approval.")
_operation("reject", "Reject an action that waits for approval.")
_operation("confirm", "Confirm your own request.")
_operation("release", "Release an action that waits for release.")
_operation("cancel", "Cancel an action that has not been sent.")


def _awaited(api: "Api", action: "Document", seconds: int | None) -> "Document":
    def has_ended(seen: "Document") -> bool:
        return _exit_after_waiting(seen) != Exit.WAITING

    return follow(api, f"actions/{action['id']}", action, until=has_ended, seconds=seconds or 0)


def _exit_after_waiting(action: "Document") -> Exit:
    return Exit.OK if action["state"] == "succeeded" else exit_for([action]) or Exit.WAITING


def _print(action: "Document", *, as_json: bool) -> None:
    if as_json:
        say_json(action)
    else:
        say(*showing.details(action), *showing.next_step(action))
