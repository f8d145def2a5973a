"""A sentence for each type of entry. It is filled from the entry's data, and {who} is its actor."""

from approvals.presenters.sentences import (
    actions,
    agents,
    alerts,
    carts,
    guard,
    people,
    purchases,
    queue,
    records,
    reports,
    restores,
    setup,
)

_AREAS = (actions, agents, alerts, carts, guard, people, purchases, queue, records, reports, restores, setup)
SENTENCES = {kind: sentence for area in _AREAS for kind, sentence in area.SENTENCES.items()}
