"""Asking a running role a question. The queue carries it there, and the cache brings it back."""

import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from django.core.cache import cache
from django.utils.module_loading import import_string
from django_q.tasks import async_task

logger = logging.getLogger(__name__)

_KEPT_SECONDS = 600


class NoAnswer(Exception):
    pass


def ask(queue: str, function: Callable[..., Any], *arguments: Any, patience: float) -> Any:
    key, name = f"errand:{secrets.token_hex(16)}", f"{function.__module__}.{function.__name__}"
    deadline = time.time() + patience
    async_task(f"{__name__}.answer", key, name, arguments, deadline, cluster=queue)
    while (reply := cache.get(key)) is None:
        if time.time() > deadline:
            raise NoAnswer(f"The {queue} did not answer within {patience:.0f} seconds.")
        time.sleep(0.1)
    cache.delete(key)
    if "fault" in reply:
        raise NoAnswer(f"The {queue} met an error ({reply['fault']}), which is in its log.")
    return reply["answer"]


def answer(key: str, name: str, arguments: tuple[Any, ...], deadline: float) -> None:
    """A question that was given up on is dropped, so that nothing is sent long after its asker has gone."""
    if time.time() > deadline:
        return
    try:
        reply = {"answer": import_string(name)(*arguments)}
    except Exception as error:
        logger.exception("The check %s failed.", name)
        reply = {"fault": type(error).__name__}
    cache.set(key, reply, _KEPT_SECONDS)
