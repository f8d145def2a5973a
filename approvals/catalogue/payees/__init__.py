"""The payee list."""

from approvals.catalogue.payees.changing import AddPayee, RemovePayee, UpdatePayee
from approvals.catalogue.payees.reading import ListPayees, summary

__all__ = ["TOOLS", "AddPayee", "ListPayees", "RemovePayee", "UpdatePayee", "summary"]

TOOLS = (AddPayee(), UpdatePayee(), RemovePayee(), ListPayees())
