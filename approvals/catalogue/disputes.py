"""Disputes."""

TOOLS = ()
