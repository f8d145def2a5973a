"""Rules that can never decide anything."""

from contextlib import suppress

from policy.analysis.findings import Unreachable
from policy.analysis.requests import request_in
from policy.analysis.space import Budget, Space, TooIntricate
from policy.language import Policy
from policy.vocabulary import Vocabulary

_UNLISTED = "other"


def unreachable_rules(policy: Policy, vocabulary: Vocabulary) -> list[Unreachable]:
    """Each is certain. Of a policy that is too intricate, only the first rules are looked at."""
    found, budget = [], Budget()
    with suppress(TooIntricate):
        spaces = [Space(vocabulary, [policy], currency, budget) for currency in (*policy.currencies, "", _UNLISTED)]
        boxes = {space: [space.box(rule.when) for rule in policy.rules] for space in spaces}
        for position, rule in enumerate(policy.rules):
            free = ((space, piece) for space, b in boxes.items() for piece in space.outside(b[position], b[:position]))
            if not any(request_in(space, piece) for space, piece in free):
                above = [
                    earlier
                    for number, earlier in enumerate(policy.rules[:position])
                    if any(_overlap(space, b[number] & b[position]) for space, b in boxes.items())
                ]
                found.append(Unreachable(rule=rule, shadowed_by=tuple(above)))
    return found


def _overlap(space: Space, common: int) -> bool:
    space.budget.spend(1)
    return space.is_inhabited(common) and request_in(space, common) is not None
