"""A sentence for each type of entry. It is filled from the entry's data, and {who} is its actor."""

from approvals.presenters.sentences import actions, agents, alerts, guard, people, purchases, queue, records, setup

_AREAS = (actions, agents, alerts, guard, people, purchases, queue, records, setup)
SENTENCES = {kind: sentence for area in _AREAS for kind, sentence in area.SENTENCES.items()}
