from merchants.models.agents import Agent, Team
from merchants.models.delegations import Delegation
from merchants.models.invitations import Invitation, PasswordReset
from merchants.models.jobs import Job
from merchants.models.notifications import Destination, Notification, Post
from merchants.models.payees import FormerAddress, Payee
from merchants.models.people import Member, Shop, User
from merchants.models.tallies import Tally
from merchants.models.tokens import Token

__all__ = [
    "Agent",
    "Delegation",
    "Destination",
    "FormerAddress",
    "Invitation",
    "Job",
    "Member",
    "Notification",
    "PasswordReset",
    "Payee",
    "Post",
    "Shop",
    "Tally",
    "Team",
    "Token",
    "User",
]
