"""Subscriptions."""

TOOLS = ()
