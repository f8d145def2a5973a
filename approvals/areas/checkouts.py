"""Checkouts."""

AREAS = ()
