"""What a policy can and cannot do, worked out from its boundaries and not from samples."""

from policy.analysis.comparing import compare, is_looser
from policy.analysis.findings import (
    Change,
    Direction,
    Earlier,
    Example,
    SettingChange,
    Undecided,
    Unlisted,
    Unreachable,
    VerdictChange,
)
from policy.analysis.reachability import unreachable_rules

__all__ = [
    "Change",
    "Direction",
    "Earlier",
    "Example",
    "SettingChange",
    "Undecided",
    "Unlisted",
    "Unreachable",
    "VerdictChange",
    "compare",
    "is_looser",
    "unreachable_rules",
]
