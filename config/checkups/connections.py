"""The check of each shop's connection, which is the same test as its page's."""

import time
from collections.abc import Callable, Iterator

from config.checkups.findings import Finding, Verdict
from config.connecting.standing import standing
from merchants.jobs.scheduling import JobType, is_scheduled, schedule
from merchants.models import Shop
from merchants.tenancy import in_shop
from merchants.wording import render
from paypal_gateway import features
from paypal_gateway.connections import current_connection


def check_connections(*, patience: float) -> Iterator[Finding]:
    shops = list(Shop.objects.order_by("pk"))
    if not shops:
        yield Finding(Verdict.NOTE, "connections", "There is no shop yet.", "Open the link that the server printed.")
    for shop in shops:
        with in_shop(shop):
            found = _check(shop, patience=patience)
        yield from found


def run_job(job_type: JobType, *, shop: Shop, subject: str, patience: float) -> bool:
    """Whether it ran to its end in time."""
    schedule(job_type, shop_id=shop.pk, subject=subject)
    return comes_true(lambda: not is_scheduled(job_type, subject), patience=patience)


def comes_true(probe: Callable[[], bool], *, patience: float) -> bool:
    deadline = time.monotonic() + patience
    while not probe():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


def _check(shop: Shop, *, patience: float) -> list[Finding]:
    topic, connection = f"connection ({shop.pk})", current_connection()
    if connection is None:
        return [Finding(Verdict.NOTE, topic, "There is none yet.", f"An owner makes it at /s/{shop.pk}/connection.")]
    if not run_job(features.TEST, shop=shop, subject=str(connection.pk), patience=patience):
        return [Finding(Verdict.FAIL, topic, "The test did not end in time.", "Look at the executor's log.")]
    connection.refresh_from_db()
    if connection.problem:
        return [Finding(Verdict.FAIL, topic, f"{connection.environment}:", render(connection.problem))]
    now, updates = standing(), "a webhook" if connection.webhook_id else "polling"
    found = [Finding(Verdict.OK, topic, f"{connection.environment} accepts its keys. Updates come by {updates}.")]
    found += [
        Finding(Verdict.NOTE, topic, f"{feature.label} is not enabled.", str(feature.advice))
        for feature in now.features
        if not feature.is_enabled
    ]
    if now.back_fill and not now.back_fill.is_done and not now.back_fill.problem:
        found.append(Finding(Verdict.NOTE, topic, f"Past payments are being read: {now.back_fill.percent}% so far."))
    return found
