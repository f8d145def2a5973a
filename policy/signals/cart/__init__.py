"""Whether a cart holds what was asked for, and whether an item's name shows a risky kind of purchase."""

from policy.signals.cart.matching import CartItem, Mismatch, mismatches
from policy.signals.cart.risky import RISKY_KINDS, risky_kinds

__all__ = ["RISKY_KINDS", "CartItem", "Mismatch", "mismatches", "risky_kinds"]
