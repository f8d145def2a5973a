"""Uploading a file through the API, and downloading one."""

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.catalogue.files import File, content_of
from approvals.models import Upload
from approvals.uploads import store_upload
from merchants.errors import Conflict, invalid_field
from merchants.pages import ShopRequest, shop_page
from merchants.rest import Error, ShopAPIView, answer
from merchants.roles import Permission
from merchants.services import logging_refusals

_ONE_FILE = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}, "required": ["file"]}


class Files(ShopAPIView):
    needs = Permission.ASK
    is_open_to_agents = True
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="upload_file",
        request={MultiPartParser.media_type: _ONE_FILE},
        responses={201: File, "default": Error},
    )
    def post(self, request: Request) -> Response:
        with logging_refusals(self.member, operation="upload"):
            try:
                (sent,) = request.FILES.getlist("file")
            except (ValueError, SuspiciousOperation):
                raise invalid_field("file", _("Send one file, as multipart/form-data.")) from None
            file = store_upload(member=self.member, name=sent.name, content=sent.read(Upload.TOO_MANY_BYTES))
        return answer(file, status=201)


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


urlpatterns = [path("files/<slug:sha256>", download, name="file")]
