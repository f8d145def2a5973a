from merchants.models import delegations, invitations
from merchants.models.agents import Agent, Team
from merchants.models.jobs import Job
from merchants.models.notifications import Notification
from merchants.models.payees import FormerAddress, Payee
from merchants.models.people import Member, Shop, User
from merchants.models.tokens import Token

__all__ = [
    "Agent",
    "FormerAddress",
    "Job",
    "Member",
    "Notification",
    "Payee",
    "Shop",
    "Team",
    "Token",
    "User",
    "delegations",
    "invitations",
]
