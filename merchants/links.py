"""Secret links, and mailing them. A mailed link is made by the job that sends it, so it is never stored."""

import secrets

from django.conf import settings
from django.urls import reverse

from audit.format import sha256
from merchants.mail import send_mail


def new_link(route: str) -> tuple[str, str]:
    """The link, and the hash to keep."""
    secret = secrets.token_urlsafe(32)
    return f"{settings.PUBLIC_URL}{reverse(route, args=[secret])}", hash_of(secret)


def hash_of(secret: str) -> str:
    return sha256(secret.encode())


def mail_link(*, to: str, subject: str, before: str, link: str, after: str) -> bool:
    """Returns False when the server refuses the address for good."""
    return send_mail(to=to, subject=subject, paragraphs=[[before], [link], [after]])
