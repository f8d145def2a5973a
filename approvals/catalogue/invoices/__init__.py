"""Invoices."""

from approvals.catalogue.invoices.reading import GetInvoice, ListInvoices
from approvals.catalogue.invoices.writing import CancelSentInvoice, CreateInvoice, SendInvoice, SendInvoiceReminder

TOOLS = (CreateInvoice(), SendInvoice(), SendInvoiceReminder(), CancelSentInvoice(), ListInvoices(), GetInvoice())
