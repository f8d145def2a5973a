"""Payouts."""

TOOLS = ()
