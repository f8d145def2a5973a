"""What every API view shares: the bearer token, the shop's scope and language, strict JSON, and one error body."""

import json
from contextlib import ExitStack
from typing import Any, TypeVar

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import translation
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from pydantic import BaseModel
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import APIException, NotAuthenticated
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from merchants.errors import Invalid, NotAllowed, Refused, TooLarge, invalid_field
from merchants.models import Member, Token
from merchants.roles import OF_A_LIMITED_TOKEN, Permission
from merchants.schemas import Strict
from merchants.services import logging_refusals
from merchants.tenancy import in_shop
from merchants.text import storable
from merchants.tokens import token_with

Body = TypeVar("Body", bound=Strict)
DEEPEST = 20
_TOKEN = "tillguard.token"  # noqa: S105


class ErrorDetails(BaseModel):
    code: str
    message: str


class Error(BaseModel):
    error: ErrorDetails


def token_of(request: HttpRequest) -> Token | None:
    """Looked up once for each request."""
    if _TOKEN not in request.META:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        request.META[_TOKEN] = token_with(secret.strip()) if scheme.lower() == "bearer" else None
    token: Token | None = request.META[_TOKEN]
    return token


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Token]:
        token = token_of(request._request)
        if token is None:
            raise NotAuthenticated(_("Send a valid token, as in “Authorization: Bearer TOKEN”."))
        return token.member.user, token


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class ShopAPIView(APIView):
    authentication_classes = [BearerToken]
    permission_classes = []
    metadata_class = None
    needs = Permission.READ
    is_open_to_agents = False
    token: Token
    member: Member

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._context:
            response = super().dispatch(request, *args, **kwargs)
            response["Content-Language"] = translation.get_language()
        response["Cache-Control"] = "no-store"
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, Token)  # noqa: S101
        self.token, self.member = request.auth, request.auth.member
        self._context.enter_context(in_shop(self.member.shop))
        if request.headers.get("Accept-Language", "*") == "*":
            self._context.enter_context(translation.override(self.member.language))
        with logging_refusals(self.member, operation=self.needs.value):
            if self.member.is_paused:
                raise NotAllowed("paused", _("This agent is paused. An owner can resume it."))
            if self.member.is_agent and not self.is_open_to_agents:
                raise NotAllowed("forbidden", _("An agent may not do this. A person has to."))
            self.member.require(self.needs)
        self.require_power(self.needs)

    def require_power(self, permission: Permission) -> None:
        """Of the token. Whether its holder's role allows the thing is another question."""
        if permission not in OF_A_LIMITED_TOKEN and not self.token.has_all_powers:
            with logging_refusals(self.member, operation=permission.value):
                message = _("This token can only read and ask. Give it more on your tokens page, or use the pages.")
                raise NotAllowed("limited_token", message)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        # Each route has one form, so there is nothing for Accept to choose or refuse.
        return JSONRenderer(), JSONRenderer.media_type

    def read_json(self, *, operation: str) -> object:
        with logging_refusals(self.member, operation=operation):
            try:
                return parse_json(self.request.body)
            except RequestDataTooBig:
                raise TooLarge("too_large", _("The body is larger than 1 MB.")) from None

    def read_body(self, schema: type[Body], *, operation: str) -> Body:
        content = self.read_json(operation=operation)
        with logging_refusals(self.member, operation=operation):
            return schema.read(content)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Refused):
            return Response(
                error_body(exc.code, str(exc.message), **exc.details), status=exc.status, headers=exc.headers
            )
        if isinstance(exc, APIException):
            headers = {"WWW-Authenticate": "Bearer"} if exc.status_code == 401 else {}
            return Response(error_body(exc.default_code, str(exc.detail)), status=exc.status_code, headers=headers)
        raise exc


def parse_json(content: bytes) -> object:
    """Nothing at all is an empty object."""
    try:
        document = json.loads(content.decode("utf-8-sig").strip() or "{}", object_pairs_hook=_without_duplicates)
    except ValueError:
        raise Invalid("invalid_json", _("The body is not valid JSON in UTF-8.")) from None
    except RecursionError:
        raise _too_deep() from None
    level = [document]
    for _depth in range(DEEPEST):
        parents = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = [child for children in parents for child in children]
    if any(isinstance(one, dict | list) for one in level):
        raise _too_deep()
    return document


def _too_deep() -> Invalid:
    return Invalid("invalid_json", _("The JSON is nested more than {count} levels deep.").format(count=DEEPEST))


def answer(document: BaseModel, *, status: int = 200) -> Response:
    return Response(document.model_dump(mode="json", by_alias=True), status=status)


def error_body(code: str, message: str, **details: Any) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, **details}}


def error_response(status: int, code: str, message: str) -> JsonResponse:
    return JsonResponse(error_body(code, message), status=status)


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With two amounts in one object, a proxy and we could each believe another."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise invalid_field(storable(name)[:80], _("This field is given twice."), code="invalid_json")
        fields[name] = value
    return fields
