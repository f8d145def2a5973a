"""Tenant scope: inside it, queries see one shop's rows and only that shop's rows can be saved."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from django.db import models
from django.db.models.sql import Query
from django.utils import timezone
from django_scopes import ScopedManager, ScopeError, get_scope, scope

if TYPE_CHECKING:
    from merchants.models import Shop


@contextmanager
def in_shop(shop: "Shop") -> Iterator[None]:
    with scope(shop=shop.pk), timezone.override(shop.zone):
        yield


def _check_scope(row: "ShopOwned") -> None:
    # django-scopes guards reads only.
    if get_scope().get("shop") != row.shop_id:
        raise ScopeError(f"A row of {row.shop_id} cannot be saved outside that shop's scope.")


class _CheckedManager(models.Manager[Any]):
    def bulk_create(self, objs: Iterable[Any], *args: Any, **kwargs: Any) -> list[Any]:
        rows = list(objs)
        for row in rows:
            _check_scope(row)
        return super().bulk_create(rows, *args, **kwargs)


@lru_cache(maxsize=4096)
def _rows_of(model: type[models.Model], shop_id: str) -> Query:
    return models.QuerySet(model).filter(shop=shop_id).query


_ScopedManager: Any = type(ScopedManager(shop="shop", _manager_class=_CheckedManager))


class _ShopManager(_ScopedManager):  # type: ignore[misc]
    def get_queryset(self) -> Any:
        """Nearly every query begins with the same filter, and copying it costs a fraction of building it."""
        current = get_scope()
        shop_id = current.get("shop")
        if current.get("_enabled") and isinstance(shop_id, str) and not hasattr(self, "_override_scope"):
            return models.QuerySet(self.model, _rows_of(self.model, shop_id).chain(), self._db, self._hints)
        return super().get_queryset()


class ShopOwned(models.Model):
    shop = models.ForeignKey("merchants.Shop", on_delete=models.PROTECT, related_name="+")

    objects: ClassVar[models.Manager[Self]] = _ShopManager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        _check_scope(self)
        super().save(*args, **kwargs)
