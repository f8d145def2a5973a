from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # It works, with less than it could.
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    topic: str
    says: str
    hint: str = ""

    def __str__(self) -> str:
        line = f"{self.verdict:<5} {self.topic}: {self.says} {self.hint}".strip()
        return "".join(letter if letter.isprintable() else " " for letter in line)
