"""Invoices."""

AREAS = ()
