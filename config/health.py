"""Whether this installation can do its work."""

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.models import Heartbeat
from config.sample.shops import is_sample_data_in
from merchants.jobs.scheduling import Queue


def stopped_queues() -> list[str]:
    beating = set(Heartbeat.objects.filter(good_until__gt=timezone.now()).values_list("queue", flat=True))
    return [queue.value for queue in Queue if queue not in beating]


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    try:
        waiting_for = stopped_queues()
        if settings.DEMO and not is_sample_data_in():
            waiting_for.append("sample data")
    except Error:
        waiting_for = ["database"]
    status = {"status": "not ready" if waiting_for else "ready", "waiting_for": waiting_for}
    return JsonResponse(status, status=503 if waiting_for else 200)
