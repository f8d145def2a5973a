"""One line of the table that `make bench` prints."""

from dataclasses import dataclass
from importlib import import_module

HEADINGS = ("Work", "Measured", "Baseline", "Ratio", "Reach", "Holds")


@dataclass(frozen=True, kw_only=True)
class Row:
    work: str
    measured: str
    baseline: str = ""
    ratio: float | None = None
    reach: str
    holds: bool

    @classmethod
    def at_least(cls, least, *, ratio, **cells):
        return cls(ratio=ratio, reach=f"At least {least:g}", holds=ratio >= least, **cells)

    @classmethod
    def at_most(cls, most, *, ratio, **cells):
        return cls(ratio=ratio, reach=f"At most {most:g}", holds=ratio <= most, **cells)

    def cells(self):
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}"
        return self.work, self.measured, self.baseline, ratio, self.reach, "Yes" if self.holds else "**No**"


def rows_of(benchmark):
    return list(import_module(f"tests.bench.{benchmark}").measure())
