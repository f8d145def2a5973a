from tests.pages.conftest import look_ups_are_instant

__all__ = ["look_ups_are_instant"]
