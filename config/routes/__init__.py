"""Every route but the probes, the metrics and the webhook, in a file for each area."""

from config.routes import (
    agents,
    alerts,
    back_office,
    chat,
    entrance,
    erasure,
    log,
    people,
    policy,
    purchases,
    queue,
    reports,
    restores,
    setup,
)

AREAS = [
    area.ROUTES
    for area in (
        agents,
        alerts,
        back_office,
        chat,
        entrance,
        erasure,
        log,
        people,
        policy,
        purchases,
        queue,
        reports,
        restores,
        setup,
    )
]
