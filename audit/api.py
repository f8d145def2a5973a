from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from audit.downloads import csv_download, jsonl_download
from audit.exports import checkpoint
from merchants.rest import Error, ShopAPIView
from merchants.roles import Permission


class ExportJsonl(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(responses={(200, "application/jsonl"): OpenApiTypes.STR, "default": Error})
    def get(self, request: Request) -> StreamingHttpResponse:
        return jsonl_download(shop_id=self.member.shop_id, actor=self.member.actor)


class ExportCsv(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR, "default": Error})
    def get(self, request: Request) -> StreamingHttpResponse:
        return csv_download(shop_id=self.member.shop_id, actor=self.member.actor, zone=self.member.shop.zone)


class Checkpoint(ShopAPIView):
    needs = Permission.EXPORT

    @extend_schema(responses={200: OpenApiTypes.OBJECT, "default": Error})
    def get(self, request: Request) -> Response:
        return Response(checkpoint(self.member.shop_id))
