"""Phrases of the work that the clock starts. Every process loads this module, and so can show them."""

from approvals.daily import phrases  # noqa: F401
