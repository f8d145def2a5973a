"""What the client commands share: their options, their exit codes, and waiting."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from time import monotonic, sleep
from typing import TYPE_CHECKING

import click

from config.cli.clients.terminal import say, say_json

if TYPE_CHECKING:
    from agent.api_client import Api, Document


class Exit(IntEnum):
    OK = 0
    REFUSED = 1
    BAD_SETUP = 2  # As click's own, for a bad argument.
    WAITING = 3
    NOT_DONE = 4
    NO_ANSWER = 5
    QUESTION = 6


json_option = click.option("--json", "as_json", is_flag=True, help="Print the API's JSON, also for an error.")


@contextmanager
def reporting_errors(*, as_json: bool = False, if_unanswered: str = "") -> Iterator[None]:
    from agent.api_client import ApiError, BadSetup, NoAnswer

    try:
        yield
    except ApiError as error:
        if as_json:
            say_json(error.as_json())
        say(f"Error: {error.message}", err=True)
        if not isinstance(error, NoAnswer):
            sys.exit(Exit.BAD_SETUP if isinstance(error, BadSetup) else Exit.REFUSED)
        if if_unanswered:
            say(if_unanswered, err=True)
        sys.exit(Exit.NO_ANSWER)


@contextmanager
def connected(*, as_json: bool, if_unanswered: str = "") -> Iterator["Api"]:
    from agent.api_client import Api

    with reporting_errors(as_json=as_json, if_unanswered=if_unanswered):
        yield Api.named_in(os.environ)


def follow(
    api: "Api", path: str, known: "Document", *, until: Callable[["Document"], bool], seconds: float
) -> "Document":
    """The document once it is as wanted, or as it stands when the time is up."""
    deadline, pause = monotonic() + seconds, 0.1
    while not until(known) and (left := deadline - monotonic()) > 0:
        sleep(min(pause, left))
        pause = min(pause * 1.5, 2)
        known = api.get(path)
    return known


def exit_for(actions: "list[Document]") -> Exit:
    """The worst of them. One that was let through and is on its way counts as well done."""
    from agent.api_client import NOT_DONE, WAITING

    states = {action["state"] for action in actions}
    if states & NOT_DONE:
        return Exit.NOT_DONE
    return Exit.WAITING if states & (WAITING | {"checking", "uncertain"}) else Exit.OK
