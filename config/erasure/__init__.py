"""Erasing a customer from every app's tables. docs/erasure.md says what goes and what stays."""
