"""Disputes: reading them, drafting an answer, and the four ways to give one."""

from approvals.catalogue.disputes.answering import ProvideDisputeEvidence, SendDisputeMessage
from approvals.catalogue.disputes.claims import AcceptDisputeClaim
from approvals.catalogue.disputes.offers import MakeDisputeOffer
from approvals.catalogue.disputes.reading import DraftDisputeResponse, GetDispute, ListDisputes

TOOLS = (
    ListDisputes(),
    GetDispute(),
    DraftDisputeResponse(),
    SendDisputeMessage(),
    MakeDisputeOffer(),
    ProvideDisputeEvidence(),
    AcceptDisputeClaim(),
)
