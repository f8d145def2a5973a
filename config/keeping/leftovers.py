"""What the last run left in the database, and the next must not pick up."""

from django.contrib.sessions.models import Session
from django_q.models import OrmQ
from django_scopes import scopes_disabled

from merchants.models import Job


def clear_the_queue() -> None:
    """It holds only the ids of jobs, which are offered again."""
    OrmQ.objects.all().delete()
    with scopes_disabled():
        Job.objects.update(held_until=None, lease=None)


def sign_everyone_out() -> None:
    Session.objects.all().delete()
