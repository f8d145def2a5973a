"""A shop's part of its address, made from its name in any script."""

import secrets

from django.utils.text import slugify

from merchants.models import Shop
from merchants.text import fold

_LONGEST = 30
_OF_THE_DEMO = {"candles", "souq"}
_LATIN = dict(
    zip(
        "ابتثجحخدذرزسشصضطظعغفقكلمنهويپچڤگ",
        "a b t th j h kh d dh r z s sh s d t z a gh f q k l m n h w y p ch v g".split(),  # noqa: SIM905
        strict=True,
    )
)


def free_slug(name: str) -> str:
    spelt = slugify("".join(_LATIN.get(letter, letter) for letter in fold(name)))
    slug = wanted = spelt[:_LONGEST].strip("-_") or "shop"
    while slug in _OF_THE_DEMO or Shop.objects.filter(pk=slug).exists():
        slug = f"{wanted}-{secrets.token_hex(2)}"
    return slug
