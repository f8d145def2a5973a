"""The checks of an installation as a whole, in the order in which each depends on the last."""

from collections.abc import Callable, Iterator
from typing import Any

from django.conf import settings
from django.core.checks import run_checks
from django.db import Error, connection

from config.checks import is_unencrypted
from config.checkups import in_roles
from config.checkups.connections import check_connections
from config.checkups.errands import NoAnswer, ask
from config.checkups.findings import Finding, Verdict
from config.health import stopped_queues
from config.processes import key_marks, schema
from config.processes.telling import CannotStart
from merchants.jobs.scheduling import Queue

PATIENCE = 30  # Seconds.
_ROLE_OF = {Queue.DECIDER: "web", Queue.PLANNER: "planner", Queue.EXECUTOR: "executor"}


def check_everything(*, mail_to: str | None) -> Iterator[Finding]:
    yield from _system_checks()
    database = _database()
    yield database
    if database.verdict == Verdict.FAIL:
        return
    outlooks: dict[Queue, in_roles.Outlook] = {}
    yield from _workers(outlooks)
    yield _settings(outlooks)
    yield _keys(outlooks)

    def in_role(queue: Queue, topic: str, check: Callable[..., Finding], *arguments: Any) -> Finding:
        if queue not in outlooks:
            return _unchecked(topic, queue)
        try:
            found: Finding = ask(queue, check, *arguments, patience=PATIENCE + settings.LLM.timeout)
        except NoAnswer as error:
            return Finding(Verdict.FAIL, topic, str(error))
        return found

    yield in_role(Queue.EXECUTOR, "mail", in_roles.try_mail, mail_to)
    yield in_role(Queue.PLANNER, "model", in_roles.try_model)
    if Queue.EXECUTOR in outlooks:
        yield from check_connections(patience=PATIENCE)
    else:
        yield _unchecked("connections", Queue.EXECUTOR)


def _system_checks() -> Iterator[Finding]:
    """Of this shell's settings, since a role that fails one of the serious kind is not running."""
    for message in run_checks(include_deployment_checks=True):
        if (message.id or "").startswith("tillguard."):
            verdict = Verdict.FAIL if message.is_serious() else Verdict.NOTE
            yield Finding(verdict, f"settings ({message.id})", message.msg, message.hint or "")


def _database() -> Finding:
    try:
        schema.refuse_a_newer_one()
        if not (missing := schema.count_missing()):
            key_marks.refuse_foreign_keys()
    except CannotStart as error:
        return Finding(Verdict.FAIL, "database", str(error))
    except Error as error:
        return Finding(Verdict.FAIL, "database", f"It cannot be read: {error}.", "Check DATABASE_URL or --data-dir.")
    if missing:
        hint = "`tillguard serve` or `tillguard run web` applies them."
        return Finding(Verdict.FAIL, "database", f"Migrations not applied: {missing}.", hint)
    return Finding(Verdict.OK, "database", f"{connection.display_name}, with every migration applied.")


def _workers(outlooks: dict[Queue, in_roles.Outlook]) -> Iterator[Finding]:
    """Fills `outlooks` with those that answer."""
    stopped = stopped_queues()
    for queue, role in _ROLE_OF.items():
        topic = f"workers ({queue})"
        if queue in stopped:
            hint = f"Start `tillguard serve`, or `tillguard run {role}`."
            yield Finding(Verdict.FAIL, topic, "None is running.", hint)
            continue
        try:
            outlooks[queue] = ask(queue, in_roles.outlook, patience=PATIENCE)
        except NoAnswer as error:
            hint = "It may be overloaded, or hold another TILLGUARD_SECRET_KEY than this command."
            yield Finding(Verdict.FAIL, topic, str(error), hint)
        else:
            yield Finding(Verdict.OK, topic, "It took a task and answered.")


def _settings(outlooks: dict[Queue, in_roles.Outlook]) -> Finding:
    """The running roles' own, which need not be this shell's."""
    first, *others = [one.shared for one in outlooks.values()] or [in_roles.outlook().shared]
    if differing := [name for name, value in first.items() if any(other[name] != value for other in others)]:
        says = f"The roles disagree on {', '.join(differing)}."
        return Finding(Verdict.FAIL, "settings", says, "Give every role the same value.")
    url = str(first["TILLGUARD_PUBLIC_URL"])
    if is_unencrypted(url):
        hint = "Put an HTTPS proxy in front, and set TILLGUARD_PUBLIC_URL."
        return Finding(Verdict.FAIL, "settings", f"Passwords and secrets reach {url} unencrypted.", hint)
    if first["TILLGUARD_DEMO"]:
        hint = "Use `tillguard serve` for a real shop."
        return Finding(Verdict.NOTE, "settings", "This is the demo, where anyone can sign in.", hint)
    live = "allowed" if first["TILLGUARD_ALLOW_LIVE"] else "refused"
    return Finding(Verdict.OK, "settings", f"The address is {url}, and live PayPal is {live}.")


def _keys(outlooks: dict[Queue, in_roles.Outlook]) -> Finding:
    for queue in (Queue.DECIDER, Queue.EXECUTOR):
        if queue not in outlooks:
            return _unchecked("keys", queue)
    ours, theirs = outlooks[Queue.DECIDER].public_keys, outlooks[Queue.EXECUTOR].public_keys
    if unmatched := [name for name in ours if ours[name] != theirs[name]]:
        says = f"web and the executor hold halves of different pairs: {', '.join(unmatched)}."
        return Finding(Verdict.FAIL, "keys", says, "Give both their keys from one set.")
    return Finding(Verdict.OK, "keys", "web's and the executor's are of one set.")


def _unchecked(topic: str, queue: Queue) -> Finding:
    return Finding(Verdict.FAIL, topic, f"Not checked, because that takes a running {_ROLE_OF[queue]} role.")
