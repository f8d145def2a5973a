from django_stubs_ext import StrOrPromise

SENTENCES: dict[str, StrOrPromise] = {}
