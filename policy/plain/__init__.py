"""A policy in plain language, written by code from the compiled rules, in the reader's language."""

from policy.plain.statements import Plain, Statement, describe, sentence
from policy.plain.tools import label

__all__ = ["Plain", "Statement", "describe", "label", "sentence"]
