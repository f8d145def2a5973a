from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.jobs.waking import wait_until_woken
from merchants.tenancy import in_shop
from tests.factories import ShopFactory

ON_POSTGRESQL = connection.vendor == "postgresql"


@pytest.mark.django_db(transaction=True)
def test_a_job_wakes_its_queue_on_postgresql_even_after_a_lost_connection_and_sqlite_polls():
    shop = ShopFactory()
    at_most = 90 if ON_POSTGRESQL else 0.01

    with ThreadPoolExecutor(1) as cluster:
        for subject in "ab":
            cluster.submit(wait_until_woken, Queue.EXECUTOR, at_most=0).result()
            with in_shop(shop):
                schedule(JobType("chore", Queue.EXECUTOR), shop_id=shop.pk, subject=subject)
            waiting = cluster.submit(wait_until_woken, Queue.EXECUTOR, at_most=at_most)
            assert waiting.result(timeout=60) is None
            cluster.submit(lambda: connection.close()).result()
