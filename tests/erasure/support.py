"""A customer, an owner who erases them, and what the database holds afterwards."""

import json
import re
from pathlib import Path

from django.db import connection

from config.keeping.databases import database
from tests.pages.visitor import Visitor
from tests.people.browsing import PASSWORD

NAME, ADDRESS, PHONE = "Zuleika Qabbani", "zq.home@buyers.example", "+12025550187"
IN_ARABIC, STREET = "زليخة قباني", "19 Quince Wharf"
BUYER = {"payer_name": NAME, "payer_email": ADDRESS, "payer_phone": PHONE}
_TRACES = ["zuleika", "qabbani", "zq.home", "zqhome", "5550187", "quince", "قباني", json.dumps("قباني")[1:-1]]
TRACE = re.compile("|".join(map(re.escape, _TRACES)), re.IGNORECASE)


def plan_for(cast, query):
    owner = Visitor(cast.owner)
    (link,) = owner.opens("erasure", {"q": query}).one(id="customers").all("a")
    return owner.opens(f"erasure{link.attributes['href']}")


def erase(cast, query):
    page = Visitor(cast.owner).submits(plan_for(cast, query).one(id="erase"), proof=PASSWORD)
    assert page.status == 200, page.text
    return page


def columns_with_traces():
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            names = [column[0] for column in cursor.description]
            for row in cursor.fetchall():
                found |= {(table, name) for name, value in zip(names, row, strict=True) if TRACE.search(_text(value))}
    return found


def traces_on_disk(folder):
    """In pg_dump's file, or in SQLite's own files with their free space."""
    if connection.vendor == "sqlite":
        path = Path(connection.settings_dict["NAME"])
        files = list(path.parent.glob(f"{path.name}*"))
    else:
        files = [folder / "dump"]
        database().dump(files[0])
    return {trace.lower() for file in files for trace in TRACE.findall(_text(file.read_bytes()))}


def _text(value):
    return bytes(value).decode(errors="replace") if isinstance(value, bytes | memoryview) else str(value)
