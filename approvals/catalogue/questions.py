"""Figures."""

TOOLS = ()
