"""Finds English in what should be Arabic."""

import re

# Names that Arabic writes in Latin letters too.
_NAMES = "PayPal Tillguard JSON JSONL XLSX Excel YAML QR OAuth TOKEN HTTPS Tab English"
_STORES = "WooCommerce Shopify Wix Magento OpenCart PrestaShop Salla Zid"
_TOURS_WORDS = "Sample Buyer Tapers Candle club Monthly Courier Designer Hosting courier contractor software office"
_ALLOWED = set(f"{_NAMES} {_STORES} {_TOURS_WORDS}".split())
# The cast's names, the labels to look for in PayPal's dashboard, PayPal's answer as the log quotes it,
# then addresses, ids and currency codes.
_CODE = re.compile(
    r"Test \w+|Client ID|Sandbox|Apps & Credentials|\u2066[A-Z\d. ]+\u2069"
    r"|\u2066\S+\u2069|\S*[@/_\d]\S*|\w+([.-]\w+)+|\b[A-Z]{3}\b"
)


def english_in(*texts):
    """A sentence for each text that holds any."""
    found = ((text, sorted(set(re.findall("[A-Za-z]{2,}", _CODE.sub("", text))) - _ALLOWED)) for text in texts)
    return {f"English {words} in {' '.join(text.split())[:120]!r}" for text, words in found if words}
