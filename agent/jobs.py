"""The names of this app's jobs."""

from merchants.jobs.scheduling import JobType, Queue

PLAN = JobType("agent.offline.planner.plan", Queue.PLANNER)
PROPOSE = JobType("agent.provenance.propose_step", Queue.DECIDER)
