"""The product's WSGI application with one more route: a REST framework view that only inserts a row."""

from config.wsgi import application  # isort: skip
from django.db import connection, models
from django.urls import clear_url_caches, path
from rest_framework.response import Response
from rest_framework.views import APIView

from config.urls import urlpatterns

__all__ = ["application"]


class Note(models.Model):
    content = models.JSONField()

    class Meta:
        app_label = "bench"


class Notes(APIView):
    def post(self, request):
        return Response({"id": Note.objects.create(content=request.data).pk}, status=201)


with connection.schema_editor() as editor:
    editor.create_model(Note)
urlpatterns.insert(0, path("api/v1/notes", Notes.as_view()))
clear_url_caches()
