"""The geometry of the overview's charts, in thousandths of their size. Words stay in HTML, where they scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from merchants.money import Money

SIZE = 1000
_THINNEST = 12  # Anything above nothing stays visible.


def share(value: int, peak: int) -> int:
    return min(SIZE, max(_THINNEST, SIZE * value // peak)) if value > 0 and peak > 0 else 0


@dataclass(frozen=True, kw_only=True)
class Bar:
    """A row of a bar chart. Its figure is always written beside it."""

    label: str
    figure: str | int | Money
    length: int
    tone: str = "good"
    detail: str = ""
    url: str = ""


@dataclass(frozen=True, kw_only=True)
class Day:
    day: date
    amounts: Sequence[Money]  # Stacked, the first at the bottom.
    is_over: bool = False


@dataclass(frozen=True, kw_only=True)
class Block:
    x: int
    y: int
    height: int
    tone: str


@dataclass(frozen=True, kw_only=True)
class DayChart:
    title: str
    currency: str
    series: Sequence[tuple[str, str]]  # The name and the tone of each amount in a day.
    days: Sequence[Day]
    limit: Money | None = None

    @property
    def peak(self) -> Money:
        sums = [sum(amount.minor for amount in day.amounts) for day in self.days]
        return Money(max([*sums, self.limit.minor if self.limit else 0]), self.currency)

    @property
    def width(self) -> int:
        return 10 * len(self.days)

    @property
    def limit_y(self) -> int:
        return SIZE - share(self.limit.minor, self.peak.minor) if self.limit else SIZE

    @property
    def busy_days(self) -> list[Day]:
        return [day for day in self.days if any(amount.minor for amount in day.amounts)]

    @property
    def blocks(self) -> list[Block]:
        blocks, peak = [], self.peak.minor
        for place, day in enumerate(self.days):
            top = SIZE
            for amount, (_, tone) in zip(day.amounts, self.series, strict=True):
                if height := share(amount.minor, peak):
                    top -= height
                    blocks.append(Block(x=10 * place + 1, y=top, height=height, tone="bad" if day.is_over else tone))
        return blocks
