"""The cart signals' errors on the model-labelled data: `python -m tests.policy.cart_figures [--errors]`."""

import csv
import sys
from pathlib import Path

from policy.signals.cart import CartItem, mismatches, risky_kinds

DATA = Path(__file__).with_name("cart_data")
LANGUAGES = {"en": "English", "ar": "Arabic"}
SETS = {
    "held_out": "Carts, held out",
    "development": "Carts, development",
    "names_held_out": "Names, held out",
    "names_development": "Names, development",
}


def rows(name):
    with (DATA / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def cart(text):
    return [CartItem(name, int(quantity)) for quantity, name in (line.split("*", 1) for line in text.split(" ;; "))]


def judge(row):
    """Whether the row should be flagged, and whether the signal is wrong about it."""
    if "cart" in row:
        should_flag = row["label"] == "mismatch"
        return should_flag, should_flag != bool(mismatches(row["instruction"], cart(row["cart"])))
    found = risky_kinds(row["name"])
    return (False, bool(found)) if row["label"] == "none" else (True, row["label"] not in found)


def table():
    lines = ["| Set | Language | Misses | False alarms |", "|---|---|---|---|"]
    for name, title in SETS.items():
        for code, language in LANGUAGES.items():
            judged = [judge(row) for row in rows(name) if row["language"] == code]
            cells = ([is_wrong for should_flag, is_wrong in judged if should_flag is side] for side in (True, False))
            lines.append(f"| {title} | {language} | " + " | ".join(f"{sum(c)} of {len(c)}" for c in cells) + " |")
    return "\n".join(lines)


def errors():
    return "\n".join("\t".join([name, *row.values()]) for name in SETS for row in rows(name) if judge(row)[1])


if __name__ == "__main__":
    sys.stdout.write((errors() if "--errors" in sys.argv else table()) + "\n")
