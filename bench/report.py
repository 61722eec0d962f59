"""The Markdown that a run prints, and keeps in build/bench."""

from collections.abc import Iterable, Mapping, Sequence

from bench.figures import GAIN, ROUNDS
from bench.lines import Line
from scripts.cluster import ROOT, pg_config

FOLDER = ROOT / "build/bench"
HEADINGS = ["Measure", "metagraph", "Baseline", "Advantage", "Target", "Verdict", "Note"]


def judged(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def cells(line: Line) -> list[str]:
    advantage, verdict = line.advantage(), line.verdict()
    return [
        line.title(),
        line.unit.show_with_spread(line.ours),
        line.unit.show_with_spread(line.baseline),
        GAIN.show_with_spread(advantage) if advantage else "",
        verdict.target if verdict else "",
        judged(verdict.is_met) if verdict else "",
        line.note,
    ]


class Report:
    """Written as it grows, so that a run that fails keeps what it has measured."""

    def __init__(self, name: str, settings: Mapping[str, str], scale: float) -> None:
        FOLDER.mkdir(parents=True, exist_ok=True)
        self.path = FOLDER / f"{name}.md"
        self.path.write_text("")
        self.lines: list[Line] = []
        listed = ", ".join(f"`{key} = {value}`" for key, value in settings.items())
        self._write(
            f"{pg_config('--version')}, with {listed}. In brackets are the least and the greatest"
            f" of up to {ROUNDS} rounds. An advantage above 1x means that metagraph is ahead."
        )
        if scale != 1:
            self.paragraph(f"The scale is {scale:g}, and the targets are meant for 1.")

    def paragraph(self, text: str) -> None:
        self._write(f"\n{text}")

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        self._write("")
        self._row(headings)
        self._row(["---"] * len(headings))
        for row in rows:
            self._row(row)

    def compare(self, lines: Iterable[Line]) -> None:
        self.table(HEADINGS, [])
        for line in lines:
            self.lines.append(line)
            self._row(cells(line))

    def _row(self, row: Sequence[str]) -> None:
        self._write(f"| {' | '.join(row)} |")

    def _write(self, text: str) -> None:
        print(text, flush=True)
        with self.path.open("a") as file:
            print(text, file=file)
