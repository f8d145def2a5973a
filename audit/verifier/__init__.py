"""Checks a chain from its bytes alone, with no database and no settings."""

from audit.verifier.exports import verify_export
from audit.verifier.faults import Unsound
from audit.verifier.walking import Walk

__all__ = ["Unsound", "Walk", "verify_export"]
