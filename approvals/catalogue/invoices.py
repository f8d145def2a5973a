"""Invoices."""

TOOLS = ()
