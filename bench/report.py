"""The table that a run prints."""

from dataclasses import dataclass


@dataclass
class Line:
    measure: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def cells(self) -> list[str]:
        verdict = {None: "", True: "met", False: "MISSED"}[self.met]
        return [self.measure, self.ours, self.baseline, self.ratio, self.target, verdict]


HEADINGS = ["Measure", "metagraph", "Hand-made", "Ratio", "Target", ""]


def row(cells: list[str]) -> str:
    """In Markdown, so that it can go into docs/performance.md as it is."""
    return f"| {' | '.join(cells)} |"


def heading() -> str:
    return f"{row(HEADINGS)}\n{row(['---'] * len(HEADINGS))}"


def milliseconds(seconds: float) -> str:
    value = 1000 * seconds
    return f"{value:,.0f} ms" if value >= 100 else f"{value:.3g} ms"


def rate(count: int, seconds: float) -> str:
    return f"{round(count / seconds, -2):,.0f}/s"
