"""Subscriptions."""

AREAS = ()
