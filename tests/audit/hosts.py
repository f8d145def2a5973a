"""What someone with the database in hand can do to a log."""

import json

from django.db import connection

from audit import triggers
from audit.format import GENESIS, canonical, sha256
from audit.models import Entry, Head, PersonalText


def _drop_the_triggers():
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
    triggers.remove(connection)


def rebuild(shop_id, old, new):
    _drop_the_triggers()
    previous = GENESIS
    for entry in Entry.objects.filter(shop_id=shop_id).order_by("seq"):
        line = canonical(json.loads(entry.line.replace(old, new)) | {"prev": previous})
        Entry.objects.filter(pk=entry.pk).update(line=line.decode())
        previous = sha256(line)
    Head.objects.filter(shop_id=shop_id).update(hash=previous)


def roll_back(shop_id, size):
    _drop_the_triggers()
    PersonalText.objects.filter(entry__shop_id=shop_id, entry__seq__gt=size).delete()
    Entry.objects.filter(shop_id=shop_id, seq__gt=size).delete()
    last = Entry.objects.get(shop_id=shop_id, seq=size)
    Head.objects.filter(shop_id=shop_id).update(size=size, hash=sha256(last.line.encode()))
