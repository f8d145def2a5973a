"""Asking a browser for the password again."""

from merchants import proof
from merchants.pages import ShopRequest


def require_password(request: ShopRequest, password: str) -> None:
    """Or a code. It is checked now, however lately it was last given."""
    proof.check(request, request.member.user, password)
