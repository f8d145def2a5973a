"""The names of this app's jobs."""

from merchants.jobs.scheduling import JobType, Queue

PLAN = JobType("agent.planning.plan", Queue.PLANNER)
PROPOSE = JobType("agent.provenance.deciding.propose_step", Queue.DECIDER)
