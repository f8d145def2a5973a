"""Hashing the stored chain again, a stretch at a time, so that no request or job grows with the log."""

from django.utils import timezone

from audit import chain
from audit.models import Head, Verification
from audit.selectors import walk_on
from audit.verifier import Unsound, Walk

STRETCH = 5000


def begin(shop_id: str) -> None:
    """A walk that is under way is left to finish."""
    with chain.locked(shop_id):
        if not Verification.objects.filter(shop_id=shop_id, is_done=False).exists():
            head = Head.objects.get(shop_id=shop_id)
            Verification(shop_id=shop_id, started_at=timezone.now(), goal_size=head.size, goal_head=head.hash).save()


def advance(shop_id: str) -> bool:
    """True when there is more to do."""
    was = Verification.objects.filter(shop_id=shop_id, is_done=False).first()
    if was is None:
        return False
    walk, to = Walk(shop=shop_id, size=was.size, head=was.head), min(was.size + STRETCH, was.goal_size)
    found: dict[str, object] = {"is_done": to == was.goal_size}
    try:
        walk_on(walk, shop_id=shop_id, to=to)
        walk.end_at(size=to, head=was.goal_head if found["is_done"] else walk.head)
    except Unsound as unsound:
        found = {"is_done": True, "first_bad": unsound.seq, "fault": unsound.fault}
    with chain.locked(shop_id):
        same = Verification.objects.filter(shop_id=shop_id, started_at=was.started_at, size=was.size)
        same.update(size=walk.size, head=walk.head, **found)
    return not found["is_done"]
