"""The catalogue of products that plans are made for."""

from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..clock import in_seconds
from ..errors import not_found, unprocessable
from ..events import announce
from ..idempotency import once
from ..inputs import Input, ShortText, read_body, read_query
from ..messages import Json, Response, json_response, present
from ..routing import Routes
from ..store import Record
from .paging import PageQuery, numbered

routes = Routes()

KEYS_REMEMBERED = timedelta(hours=72)
_PATH = "/v1/catalogs/products"
_LISTED = ("id", "name", "description", "create_time", "links")


class ProductRequest(Input):
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{6,50}$")] | None = None
    name: ShortText
    type: Literal["PHYSICAL", "DIGITAL", "SERVICE"] = "PHYSICAL"
    description: Annotated[str, Field(min_length=1, max_length=256)] | None = None
    category: str | None = None
    image_url: str | None = None
    home_url: str | None = None


class Product(Record):
    """A merchant may choose the id that is shown, so the record's own id starts with the account."""

    shown: Json

    @property
    def public_id(self) -> str:
        return str(self.shown["id"])


@routes.api(f"POST {_PATH}", "create_product")
def create_product(call: Call) -> Response:
    product, is_new = once(call, Product, KEYS_REMEMBERED, lambda: _create(call))
    return json_response(call.as_preferred(_render(call, product)), 201 if is_new else 200)


@routes.api(f"GET {_PATH}", "list_products")
def list_products(call: Call) -> Response:
    page, paging = numbered(call, call.store.find(Product, call.account.id), read_query(call.request, PageQuery))
    listed = [{name: value for name, value in _render(call, each).items() if name in _LISTED} for each in page]
    return json_response(present(products=listed or None) | paging)


@routes.api(f"GET {_PATH}/{{product_id}}", "get_product")
def get_product(call: Call, product_id: str) -> Response:
    return json_response(_render(call, fetch(call, product_id)))


def record_id(account: str, product_id: str) -> str:
    return f"{account} {product_id}"


def fetch(call: Call, product_id: str) -> Product:
    product = call.store.get(Product, record_id(call.account.id, product_id))
    if product is None:
        raise not_found("product", product_id)
    return product


def _create(call: Call) -> Product:
    asked = read_body(call.request, ProductRequest)
    product_id = asked.id or ids.product_id()
    shown = asked.model_dump(exclude_none=True) | {"id": product_id}
    product = Product(
        id=record_id(call.account.id, product_id), account=call.account.id, created_at=call.now, shown=shown
    )
    if call.store.get(Product, product.id):
        raise unprocessable("DUPLICATE_RESOURCE_IDENTIFIER", "A product has this id.", "/id")
    call.store.save(product)
    announce(
        call,
        product.account,
        "CATALOG.PRODUCT.CREATED",
        summary="A product was created.",
        resource_type="product",
        resource=_render(call, product),
        transaction_ids=[product_id],
    )
    return product


def _render(call: Call, product: Product) -> Json:
    created = in_seconds(product.created_at)
    links = [call.link("self", f"{_PATH}/{product.public_id}")]
    return product.shown | {"create_time": created, "update_time": created, "links": links}
