"""Trying a policy on real or imagined requests. Nothing here writes. Call it inside the shop's scope."""

from approvals.replay.allowances import Allowance, allowances
from approvals.replay.running import Day, Outcome, Replay, Replayed, replay
from approvals.replay.trying import Trial, try_request

__all__ = ["Allowance", "Day", "Outcome", "Replay", "Replayed", "Trial", "allowances", "replay", "try_request"]
