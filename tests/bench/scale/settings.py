"""The tests' settings, as a host would run them."""

from tests.settings import *  # noqa: F403

SENDS_MAIL = False
WHITENOISE_AUTOREFRESH = False
