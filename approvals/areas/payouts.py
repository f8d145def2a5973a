"""Payouts."""

AREAS = ()
