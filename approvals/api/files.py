"""Uploading a file, which an action can then name."""

from django.core.exceptions import SuspiciousOperation
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.catalogue.files import File
from approvals.models import Upload
from approvals.uploads import store_upload
from merchants.errors import invalid_field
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
