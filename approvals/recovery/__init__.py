"""Bringing a shop that was restored from a backup into line with PayPal, which is ahead of it."""
