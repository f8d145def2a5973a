"""Disputes."""

AREAS = ()
