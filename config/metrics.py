"""Prometheus metrics. They are read from the database, so any web process gives those of the whole installation."""

from collections.abc import Iterator
from hmac import compare_digest

from django.conf import settings
from django.db.models import Count, Min, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_scopes import scopes_disabled
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from agent.models import Usage
from approvals.models import Action
from approvals.states import State
from config.health import stopped_queues
from merchants.jobs.scheduling import Queue
from merchants.models import Job, Tally
from merchants.tallies import PAYPAL_ERRORS


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not compare_digest(
        request.headers.get("Authorization", "").encode(), f"Bearer {settings.METRICS_TOKEN}".encode()
    ):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    with scopes_disabled():
        return HttpResponse(generate_latest(_Installation()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queues()
        states = dict(Action.objects.values_list("state").annotate(Count("pk")))
        yield _gauge(
            "actions", "Actions in each state.", "state", {state.value: states.get(state, 0) for state in State}
        )

        errors = CounterMetricFamily("tillguard_paypal_errors", "PayPal calls that failed.", labels=["status"])
        for key, count in Tally.objects.filter(key__startswith=PAYPAL_ERRORS).values_list("key", "count"):
            errors.add_metric([key.removeprefix(PAYPAL_ERRORS)], count)
        yield errors

        spent = Usage.objects.aggregate(all_calls=Sum("calls", default=0), all_tokens=Sum("tokens", default=0))
        yield CounterMetricFamily("tillguard_model_calls", "Calls of the model.", value=spent["all_calls"])
        yield CounterMetricFamily("tillguard_model_tokens", "Tokens that the model used.", value=spent["all_tokens"])


def _queues() -> Iterator[Metric]:
    now, stopped = timezone.now(), stopped_queues()
    waiting = Job.objects.filter(due_at__lte=now, lease=None).values_list("queue")
    oldest, lengths = dict(waiting.annotate(Min("due_at"))), dict(waiting.annotate(Count("pk")))
    queues = [queue.value for queue in Queue]
    ages = {queue: (now - oldest.get(queue, now)).total_seconds() for queue in queues}
    yield _gauge("queue_age_seconds", "How long the oldest due job has waited.", "queue", ages)
    yield _gauge("queue_jobs", "Due jobs that wait.", "queue", {queue: lengths.get(queue, 0) for queue in queues})
    yield _gauge(
        "queue_up", "1 while it has a working worker.", "queue", {queue: queue not in stopped for queue in queues}
    )


def _gauge(name: str, meaning: str, label: str, values: dict[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"tillguard_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
