"""Reads the tools that `tools.toml` declares by frames: a verb, its object, and arguments in any order.

`heads` finds the tool, `pieces` cuts up the other words, and `arguments` or `payouts` places them.
"""
