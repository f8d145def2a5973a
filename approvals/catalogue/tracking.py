"""Shipment tracking."""

TOOLS = ()
