from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from merchants.rest import Error, ShopAPIView


class Schema(ShopAPIView):
    is_open_to_agents = True

    @extend_schema(responses={200: OpenApiTypes.OBJECT, "default": Error})
    def get(self, request: Request) -> Response:
        return Response(SchemaGenerator().get_schema(public=True))
