"""The form of any write tool."""

from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("ask/<slug:tool>", lambda request, shop, tool: HttpResponse(status=501), name="ask")]
