"""What a measure yields: a figure beside its baseline, and the target that it must meet."""

from dataclasses import dataclass
from typing import NamedTuple

from bench.figures import GAIN, Figure, Unit


class Verdict(NamedTuple):
    """Also a target, for a measure that judges by more than the line's figures."""

    target: str
    is_met: bool

    def judge(self, line: "Line") -> "Verdict":
        return self


class Advantage(NamedTuple):
    """At least so many times as good as the baseline."""

    times: float

    def judge(self, line: "Line") -> Verdict:
        advantage = line.advantage()
        is_met = advantage is not None and advantage.value >= self.times
        return Verdict(f"{GAIN.show(self.times)} advantage", is_met)


class Limit(NamedTuple):
    """This value or a better one, whatever the baseline does."""

    value: float

    def judge(self, line: "Line") -> Verdict:
        ours = line.ours.value
        is_met = ours >= self.value if line.unit.is_more_better else ours <= self.value
        return Verdict(line.unit.show(self.value), is_met)


class Overhead(NamedTuple):
    """At most so much more than the baseline."""

    value: float

    def judge(self, line: "Line") -> Verdict:
        is_met = line.ours.value - line.baseline.value <= self.value
        return Verdict(f"{line.unit.show(self.value)} more", is_met)


Target = Verdict | Advantage | Limit | Overhead


@dataclass
class Line:
    measure: str
    unit: Unit
    ours: Figure
    baseline: Figure
    target: Target | None = None
    beside: str = ""  # What the baseline is, unless it is the hand-made tables.
    note: str = ""

    def title(self) -> str:
        return f"{self.measure}, beside {self.beside}" if self.beside else self.measure

    def advantage(self) -> Figure | None:
        """Above 1 where metagraph is ahead. There is none if a side is zero."""
        if not (self.ours.value and self.baseline.value):
            return None
        if self.unit.is_more_better:
            return self.ours.over(self.baseline)
        return self.baseline.over(self.ours)

    def verdict(self) -> Verdict | None:
        return self.target.judge(self) if self.target else None
