"""The one way in which mail is sent. Call it from a job in `Lane.MAIL`, with the reader's language active."""

import logging
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from email.utils import make_msgid
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string
from django.utils import translation

from merchants.jobs.scheduling import TryLater

logger = logging.getLogger(__name__)

Attachment = tuple[str, bytes, str]  # Its name, content and media type.

_LONGEST_SUBJECT = 200
_AFTER_A_REFUSAL = timedelta(minutes=5)


def send_mail(
    *, to: str, subject: str, paragraphs: Sequence[Sequence[str]], attachments: Sequence[Attachment] = ()
) -> bool:
    """Returns False when the address is refused for good, and raises TryLater for any other fault.

    A paragraph is a list of lines. No text can add a line, and only a whole line that is a page of ours is a link.
    """
    lines = [[one_line(line) for line in paragraph] for paragraph in paragraphs if paragraph]
    mail = EmailMultiAlternatives(
        # A mail reader would decode what stands between "=?" and "?=".
        subject=one_line(subject).replace("=?", "= ?")[:_LONGEST_SUBJECT],
        body="\n\n".join("\n".join(paragraph) for paragraph in lines) + "\n",
        to=[to],
        attachments=list(attachments),
        headers={
            "Content-Language": translation.get_language(),
            "Auto-Submitted": "auto-generated",
            "Message-ID": make_msgid(domain=urlsplit(settings.PUBLIC_URL).hostname),
        },
    )
    # Plain text cannot say which way it runs.
    marked = [[(line, _is_a_link(line)) for line in paragraph] for paragraph in lines]
    mail.attach_alternative(render_to_string("merchants/mail.html", {"paragraphs": marked}), "text/html")
    return _hand_over(mail)


def one_line(text: str) -> str:
    """Without line ends, control characters, or the marks that turn the text after them around."""
    kept = (" " if unicodedata.category(one) == "Cc" else one for one in text if not "\u202a" <= one <= "\u202e")
    return " ".join("".join(kept).split())


def _is_a_link(line: str) -> bool:
    return line.startswith(f"{settings.PUBLIC_URL}/") and " " not in line


def _hand_over(mail: EmailMultiAlternatives) -> bool:
    try:
        mail.send()
    except SMTPRecipientsRefused as error:
        if any(code < 500 for code, _ in error.recipients.values()):
            raise TryLater(retry_after=_AFTER_A_REFUSAL) from error
        return False
    except SMTPResponseException as error:
        logger.warning("The mail server answered %s. `tillguard doctor` says more.", error.smtp_code)
        raise TryLater(retry_after=_AFTER_A_REFUSAL) from error
    except OSError as error:
        logger.warning("The mail server did not answer: %s.", type(error).__name__)
        raise TryLater from error
    return True
