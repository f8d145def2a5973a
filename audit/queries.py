"""Keeping a query to the index that was meant for it."""

from django.db.models import Case, Q, When
from django.db.models.lookups import Exact


def opaque(tests: Q) -> Q:
    """Inside a CASE, the tests cannot tempt the database to another index."""
    return Q(Exact(Case(When(tests, then=1), default=0), 1)) if tests else tests
