"""Tracking."""

AREAS = ()
