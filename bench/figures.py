"""Measured numbers with their spread, and the units in which they are shown."""

import statistics
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

ROUNDS = 10
MEGABYTE = 2**20

Item = TypeVar("Item")
Summary = Callable[[Sequence[float]], float]


def portions(items: Sequence[Item], count: int = ROUNDS) -> list[Sequence[Item]]:
    """Consecutive, of nearly equal lengths, and none empty."""
    count = min(count, len(items))
    bounds = [len(items) * number // count for number in range(count + 1)]
    return [items[start:end] for start, end in pairwise(bounds)]


def percentile_99(samples: Sequence[float]) -> float:
    return sorted(samples)[len(samples) * 99 // 100]


class Figure(NamedTuple):
    """A summary of all samples, and the same summary of each round. Their range is the spread."""

    value: float
    rounds: Sequence[float]

    @staticmethod
    def of(summary: Summary, samples: Sequence[float]) -> "Figure":
        return Figure(summary(samples), [summary(each) for each in portions(samples)])

    @staticmethod
    def median(samples: Sequence[float]) -> "Figure":
        return Figure.of(statistics.median, samples)

    @staticmethod
    def rate(count: float, seconds: Sequence[float]) -> "Figure":
        """Of calls that share `count` evenly. Unlike a median, it includes the rare slow ones."""
        return Figure.of(lambda calls: count / len(seconds) / statistics.fmean(calls), seconds)

    def over(self, other: "Figure") -> "Figure":
        """Round by round where the rounds pair up, so that the machine's changes cancel."""
        is_paired = len(self.rounds) == len(other.rounds) and all(other.rounds)
        divisors = other.rounds if is_paired else [other.value] * len(self.rounds)
        rounds = [each / divisor for each, divisor in zip(self.rounds, divisors, strict=True)]
        return Figure(self.value / other.value, rounds)


def three_digits(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.10g}"


class Unit(NamedTuple):
    suffix: str
    factor: float = 1
    is_more_better: bool = False

    def show(self, value: float) -> str:
        return three_digits(value * self.factor) + self.suffix

    def show_with_spread(self, figure: Figure) -> str:
        low, high = (three_digits(end(figure.rounds) * self.factor) for end in (min, max))
        return self.show(figure.value) + ("" if low == high else f" ({low} to {high})")


# Times are measured in seconds, and sizes in bytes.
MILLISECONDS = Unit(" ms", 1000)
SECONDS = Unit(" s")
BYTES = Unit(" B")
MEGABYTES = Unit(" MB", 1 / MEGABYTE)
RATE = Unit("/s", is_more_better=True)
GAIN = Unit("x", is_more_better=True)
GROWTH = Unit("x")
