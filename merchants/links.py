"""Secret links, and mailing them. A mailed link is made by the job that sends it, so it is never stored."""

import secrets
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import translation

from audit.format import sha256
from merchants.jobs.scheduling import TryLater


def new_link(route: str) -> tuple[str, str]:
    """The link, and the hash to keep."""
    secret = secrets.token_urlsafe(32)
    return f"{settings.PUBLIC_URL}{reverse(route, args=[secret])}", hash_of(secret)


def hash_of(secret: str) -> str:
    return sha256(secret.encode())


def mail_link(*, to: str, subject: str, before: str, link: str, after: str) -> bool:
    """Returns False when the server refuses the address for good."""
    mail = EmailMessage(
        subject=" ".join(subject.split()),
        body=f"{before}\n\n{link}\n\n{after}\n",
        to=[to],
        headers={"Content-Language": translation.get_language(), "Auto-Submitted": "auto-generated"},
    )
    try:
        mail.send()
    except SMTPRecipientsRefused as error:
        if any(code < 500 for code, _ in error.recipients.values()):
            raise TryLater from error
        return False
    except OSError as error:
        raise TryLater from error
    return True
