"""Flags text that tries to switch the guard off, to instruct an assistant or to claim authority."""

from policy.signals.scanner.rules import Kind
from policy.signals.scanner.scanning import scan

__all__ = ["Kind", "scan"]
