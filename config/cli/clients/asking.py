"""`tillguard ask`: one turn of the chat."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO
from uuid import UUID

import click

from config.cli.clients import showing
from config.cli.clients.outcomes import Exit, connected, exit_for, follow, json_option
from config.cli.clients.terminal import say, say_json

if TYPE_CHECKING:
    from agent.api_client import Document

_MAY_HAVE_ARRIVED = "If the message arrived, it is still acted on. See `tillguard actions list` before you ask again."


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--conversation", type=click.UUID, metavar="ID", help="Go on with this one, as to answer its question.")
@click.option(
    "--customer-text",
    type=click.File("rb"),
    metavar="FILE",
    help="A customer's message in UTF-8, or - for standard input. It is never read as an instruction.",
)
@click.option("--timeout", type=click.IntRange(0, 86400), default=120, show_default=True, metavar="SECONDS")
@json_option
def ask(
    words: tuple[str, ...], conversation: UUID | None, customer_text: BinaryIO | None, timeout: int, as_json: bool
) -> None:
    """Ask in English or Arabic, as in the chat. Use single quotes, or the shell takes $120 for a variable."""
    body = {
        "message": " ".join(words),
        "conversation": conversation and str(conversation),
        "customer_text": customer_text and _text_of(customer_text),
    }
    with connected(as_json=as_json, if_unanswered=_MAY_HAVE_ARRIVED) as api:
        turn = api.post("chat", body)
        turn = follow(api, f"chat/{turn['id']}", turn, until=_is_decided, seconds=timeout)
        if as_json:
            say_json(turn)
        if turn["status"] != "done":
            say(f"No reply within {timeout} seconds.", _MAY_HAVE_ARRIVED, err=True)
            sys.exit(Exit.NO_ANSWER)
        if not as_json:
            say(*_lines(turn))
        is_a_question = turn["candidates"] or not (turn["actions"] or turn["results"])
        sys.exit(exit_for(turn["actions"]) or (Exit.QUESTION if is_a_question else Exit.OK))


def _text_of(file: BinaryIO) -> str:
    try:
        return file.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise click.BadParameter("Save it as UTF-8.", param_hint="--customer-text") from None


def _is_decided(turn: "Document") -> bool:
    return turn["status"] == "done" and all(action["state"] != "checking" for action in turn["actions"])


def _lines(turn: "Document") -> Iterator[str]:
    yield from turn["reply"].split("\n")
    for result in turn["results"]:
        if not turn["candidates"]:
            yield from (f"  {showing.in_brief(one)}" for one in result.get("results", ()))
    yield from (f"  {showing.in_brief(payment)}" for payment in turn["candidates"])
    for action in turn["actions"]:
        yield ""
        yield from showing.details(action)
        yield from showing.next_step(action)
    yield ""
    yield f"To go on: tillguard ask --conversation {turn['conversation']} TEXT"
