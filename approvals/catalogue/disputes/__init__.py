"""Disputes: reading them, drafting an answer, and the four ways to give one."""

from approvals.catalogue.disputes.reading import DraftDisputeResponse, GetDispute, ListDisputes

TOOLS = (ListDisputes(), GetDispute(), DraftDisputeResponse())
