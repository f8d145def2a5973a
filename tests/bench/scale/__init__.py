"""A shop with a long past, against the same shop with a tenth of it.

For a trial at another size: BENCH_ENTRIES=100000 python -m tests.bench scale
"""

import gc
import os

import django

from tests.postgres import HOW_TO_GET_IT, Postgres, find_programs

ENTRIES = int(os.environ.get("BENCH_ENTRIES", "1000000"))


def measure():
    programs = find_programs()
    assert programs, f"This benchmark needs PostgreSQL. {HOW_TO_GET_IT}"
    with Postgres(programs) as server:
        os.environ.update(DATABASE_URL=server.url, DJANGO_SETTINGS_MODULE="tests.bench.scale.settings")
        django.setup()
        from tests.bench.scale import asking, logs, shops

        gc.freeze()
        shops.build(entries=ENTRIES)
        yield from asking.rows()
        yield from logs.rows(server.url)
