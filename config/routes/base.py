from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import URLPattern, URLResolver


@dataclass(frozen=True, kw_only=True)
class Routes:
    outside: Sequence[URLPattern | URLResolver] = ()  # Under /.
    in_a_shop: Sequence[URLPattern | URLResolver] = ()  # Under /s/<shop>/.
    api: Sequence[URLPattern | URLResolver] = ()  # Under /api/v1/.
