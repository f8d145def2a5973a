"""The real roles on a throwaway PostgreSQL that syncs its commits, with this process as one more user of it."""

import os
import sys
import tempfile
from contextlib import contextmanager

import django
from django.conf import settings

from config import keys
from tests.e2e.installation import Api, Installation, eventually
from tests.postgres import HOW_TO_GET_IT, Postgres, find_programs

RATE_LIMIT = 1_000_000  # Still counted, but never met.


@contextmanager
def stage():
    """Django is set up only inside, so models are imported after entering."""
    programs = find_programs() or sys.exit(f"This benchmark needs PostgreSQL. {HOW_TO_GET_IT}")
    with tempfile.TemporaryDirectory() as folder, Postgres(programs, durable=True) as database:
        product = Installation(folder, database_url=database.url)
        os.environ |= {
            "DATABASE_URL": database.url,
            "TILLGUARD_SIMULATOR_URL": product.simulator_url,
            "TILLGUARD_PUBLIC_URL": product.url,
            "DJANGO_SETTINGS_MODULE": "tests.settings",
        }
        django.setup()
        settings.SENDS_MAIL = False  # As in the roles, which have no mail server.
        from tests.settings import ALL_KEYS

        product.environment |= {keys.variable(name): key.hex() for name, key in ALL_KEYS.items()}
        product.environment["TILLGUARD_RATE_LIMIT"] = str(RATE_LIMIT)
        try:
            yield product.start("serve")
        finally:
            product.stop()


class Shop:
    """On the standard policy, with mirrored sales of $100, each to another buyer. It has no sync and no webhooks."""

    def __init__(self, product, slug, *, sales):
        from paypal_gateway.models import Payment
        from paypal_gateway.reads import request_look_up
        from tests.cast import Cast

        self.cast = Cast(product.simulator_url, slug)
        self.paypal = self.cast.paypal
        self.clerk, self.manager = (Api(product.url, one.token) for one in (self.cast.clerk, self.cast.manager))
        self.sales = [self.paypal.sell("100.00", payer_email=f"buyer{number}@example.com") for number in range(sales)]
        with self.cast.scope():
            for capture_id in self.sales:
                request_look_up(self.cast.connection, Payment, capture_id)


def open_shops(product, count, *, sales):
    shops = [Shop(product, f"shop-{number}", sales=sales) for number in range(count)]
    wait_for_the_executor()
    return shops


def executors_jobs():
    from django_scopes import scopes_disabled

    from merchants.jobs.scheduling import Queue
    from merchants.models import Job

    with scopes_disabled():
        return Job.objects.filter(queue=Queue.EXECUTOR, lane="")


def wait_for_the_executor():
    eventually(lambda: not executors_jobs().exists(), within=600)
