"""Telling this installation's keys from another's, by the one key that every role holds and that never changes."""

from django.conf import settings
from django.db import transaction

from config.health import stopped_queues
from config.keeping.files import CannotKeep
from config.keeping.readiness import require_ready
from config.models import KeyMark
from config.processes.telling import CannotStart
from merchants.digests import stable_digest
from merchants.jobs.scheduling import Queue
from merchants.models import Shop


def exist() -> bool:
    return KeyMark.objects.exists()


@transaction.atomic
def leave() -> None:
    """A database with no shop and no running role has nothing to lose, and takes any keys."""
    if not exist() or (not Shop.objects.exists() and len(stopped_queues()) == len(Queue)):
        KeyMark.objects.all().delete()
        KeyMark.objects.create(digest=_ours())


def refuse_foreign_keys() -> None:
    """Such a role would drop the others' tasks as forged, and sign what nobody can check."""
    try:
        # A restore or a rotation that was cut short leaves keys and database at odds too.
        require_ready()
    except CannotKeep as error:
        raise CannotStart(str(error)) from None
    if KeyMark.objects.exclude(digest=_ours()).exists():
        raise CannotStart(
            "These keys are not the ones that this database was set up with. Give this role the installation's own, "
            f"in the TILLGUARD_*_KEY variables or in {settings.DATA_DIR / 'keys'}. A backup holds them."
        )


def _ours() -> str:
    return stable_digest("installation", "")
