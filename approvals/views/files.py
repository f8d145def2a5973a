"""Downloading a file that was uploaded."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from approvals.catalogue.files import content_of
from approvals.models import Upload
from merchants.errors import Conflict
from merchants.pages import ShopRequest, shop_page


@require_safe
@shop_page()
def download(request: ShopRequest, sha256: str) -> HttpResponse:
    upload = Upload.objects.filter(sha256=sha256).first()
    if upload is None:
        raise Http404
    content = content_of(upload)
    if content is None:
        raise Conflict("wrong_file", _("This file is no longer as it was uploaded, so it is neither shown nor sent."))
    # Only its first bytes are known to be a picture's or a PDF's, so a browser must never run it as a page of ours.
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=upload.name),
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "X-Content-Type-Options": "nosniff",
    }
    return HttpResponse(content, content_type=upload.content_type, headers=headers)
