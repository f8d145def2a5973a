from typing import ClassVar

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from approvals.daily.nudging import download_checkpoint
from audit.downloads import jsonl_download, table_download
from audit.exports import TableFormat
from audit.periods import BadPeriod, read_period
from audit.sheets import XLSX
from merchants.errors import Invalid
from merchants.rest import Error, ShopAPIView
from merchants.roles import Permission

_PERIOD = [
    OpenApiParameter("from", OpenApiTypes.DATE, description="The first day, in the shop's time zone."),
    OpenApiParameter("to", OpenApiTypes.DATE, description="The last day."),
]


class ExportJsonl(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(responses={(200, "application/jsonl"): OpenApiTypes.STR, "default": Error})
    def get(self, request: Request) -> StreamingHttpResponse:
        return jsonl_download(shop_id=self.member.shop_id, actor=self.member.actor)


class _ExportTable(ShopAPIView):
    needs = Permission.EXPORT
    file_format: ClassVar[TableFormat]

    def get(self, request: Request) -> StreamingHttpResponse:
        member = self.member
        try:
            period = read_period(request.query_params, zone=member.shop.zone)
        except BadPeriod as problem:
            raise Invalid("invalid_period", str(problem)) from None
        return table_download(shop_id=member.shop_id, actor=member.actor, period=period, file_format=self.file_format)


@extend_schema_view(
    get=extend_schema(parameters=_PERIOD, responses={(200, "text/csv"): OpenApiTypes.STR, "default": Error})
)
class ExportCsv(_ExportTable):
    file_format = "csv"


@extend_schema_view(
    get=extend_schema(parameters=_PERIOD, responses={(200, XLSX): OpenApiTypes.BINARY, "default": Error})
)
class ExportXlsx(_ExportTable):
    file_format = "xlsx"


class Checkpoint(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(responses={200: OpenApiTypes.OBJECT, "default": Error})
    def get(self, request: Request) -> Response:
        return Response(download_checkpoint(self.member))
