from audit.models import Head
from audit.selectors import walk_on
from audit.verifier import Walk


def verify_chain(shop_id):
    """Hash the whole stored chain again. Raises Unsound at the first bad entry."""
    head, walk = Head.objects.get(shop_id=shop_id), Walk(shop=shop_id)
    walk_on(walk, shop_id=shop_id, to=head.size)
    walk.end_at(size=head.size, head=head.hash)
    return walk
