from policy.signals.scanner.disguises import readings, words
from policy.signals.scanner.rules import Kind, markup, rules


def scan(text: str) -> frozenset[Kind]:
    """What the text attempts, in time linear in its length. An empty answer does not make the text safe."""
    found: set[Kind] = set()
    for reading in readings(text):
        if markup().search(reading.replace(" ", "")):
            found.add(Kind.INSTRUCTION)
        spoken = words(reading)
        for rule in rules():
            if not rule.kinds <= found and rule.matches(spoken):
                found |= rule.kinds
    return frozenset(found)
