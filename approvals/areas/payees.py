"""Payees."""

AREAS = ()
