"""The names of this app's jobs. Each takes an action's id."""

from merchants.jobs.scheduling import JobType, Queue

DECIDE = JobType("approvals.decisions.deciding.decide_checked", Queue.DECIDER)
ADVANCE = JobType("approvals.execution.executor.advance", Queue.EXECUTOR)
RECONCILE = JobType("approvals.execution.settling.reconcile", Queue.EXECUTOR)
RECOVER = JobType("approvals.recovery.finding.recover", Queue.EXECUTOR, in_background=True)
SCORE_CART = JobType("agent.model.cart_score.score_cart", Queue.PLANNER)
ASK_THE_HOLDER = JobType("approvals.purchases.escalating.ask_the_holder", Queue.DECIDER)
