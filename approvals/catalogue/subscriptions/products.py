"""Products, which plans sell."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.utils.translation import gettext_lazy as _
from pydantic import Field

from approvals.catalogue import documents, figures
from approvals.catalogue.arguments import Arguments, OneLine, Paged, WriteArguments, personal
from approvals.catalogue.base import Assessment, Line, ReadTool
from approvals.catalogue.records import MakingTool
from approvals.models import Action
from merchants.wording import Message, phrase
from paypal_gateway import mirror, wire, writes
from paypal_gateway.client import Json, Request
from paypal_gateway.models import Connection, Feed, Product
from paypal_gateway.sync.scheduling import read_now

_CREATE = phrase("create_product", _("Add a product"))
_LISTED = phrase("list_products", _("Products: {count}."))
_PRODUCT = phrase("show_product_details", _("Product {id}, added on {at}."))

# Whoever makes a product may choose its id.
ProductId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{5,49}$")]


def product_document(product: Product) -> dict[str, Any]:
    return documents.common(product) | {
        "product_id": product.paypal_id,
        "type": product.type or None,
        "third_party": {"name": product.name, "description": product.description},
    }


class ProductArguments(WriteArguments):
    name: Annotated[str, OneLine] = personal("Buyers see this.", max_length=127)
    type: Literal["PHYSICAL", "DIGITAL", "SERVICE"] | None = None
    description: Annotated[str, OneLine] | None = personal("Buyers see this.", max_length=256, default=None)


class CreateProduct(MakingTool[ProductArguments, Product]):
    name = "create_product"
    description = _("Add a product, for a subscription plan to sell.")
    arguments = ProductArguments
    model = Product
    id_name = "product_id"

    def sentence(self, arguments: ProductArguments) -> Message:
        return _CREATE()

    def assess(self, action: Action, arguments: ProductArguments) -> Assessment:
        return Assessment(lines=[Line()])

    def request(self, action: Action, arguments: ProductArguments) -> Request:
        return writes.create_product(
            name=arguments.name,
            product_type=arguments.type or "PHYSICAL",
            description=arguments.description,
            reference=action.reference,
        )

    def store(self, connection: Connection, answer: Json, *, read_at: datetime) -> Product:
        return mirror.store_product(connection, wire.Product.read(answer), read_at=read_at)

    def document(self, row: Product) -> dict[str, Any]:
        return product_document(row)


class ListProducts(ReadTool[Paged]):
    name = "list_products"
    description = _("List the products that subscription plans can sell.")
    arguments = Paged

    def run(self, connection: Connection, arguments: Paged) -> dict[str, Any]:
        read_now(connection, Feed.PRODUCTS)
        products = Product.objects.filter(connection=connection).order_by("-created_at", "-pk")
        page = documents.page_of(products, arguments, product_document)
        return page | {"count": products.count(), **figures.freshness(connection, Feed.PRODUCTS)}

    def sentence(self, result: dict[str, Any]) -> Message:
        return figures.paragraph(_LISTED(count=result["count"]), figures.how_fresh(result, Feed.PRODUCTS))


class OneProduct(Arguments):
    product_id: ProductId


class ShowProductDetails(ReadTool[OneProduct]):
    name = "show_product_details"
    description = _("Show a product.")
    arguments = OneProduct

    def run(self, connection: Connection, arguments: OneProduct) -> dict[str, Any]:
        return product_document(self.need(Product, connection, arguments.product_id))

    def sentence(self, result: dict[str, Any]) -> Message:
        return _PRODUCT(id=result["id"], at=datetime.fromisoformat(result["created_at"]))


TOOLS = (CreateProduct(), ListProducts(), ShowProductDetails())
