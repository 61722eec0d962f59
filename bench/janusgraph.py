"""One JanusGraph application on metagraph, and on the BerkeleyDB that is embedded in its JVM."""

import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from bench.figures import MILLISECONDS, RATE, SECONDS, Figure
from bench.lines import Advantage, Line
from bench.rivals import Rivals, in_turns
from bench.session import expect
from scripts.janusgraph import BUILD, java

VERTICES = 100_000
DEGREE = 5
BATCH = 1000
WALKS = {0: 5000, 2: 1000, 4: 200}  # By hops.
SCANS = 3
TARGET = Advantage(0.5)
BESIDE = "BerkeleyDB"

Request = tuple[str, int]  # A line for Workload.java, and the right answer.


@contextmanager
def application(*settings: str) -> Iterator[Callable[[Request], float]]:
    """Both sides claim ids in large blocks, as JanusGraph advises for loading."""
    command = java("-Xmx4g", "metagraph.janusgraph.Workload", "ids.block-size=1000000", *settings)
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def time(request: Request) -> float:
            assert process.stdin
            assert process.stdout
            print(request[0], file=process.stdin, flush=True)
            seconds, _, answer = process.stdout.readline().strip().partition(" ")
            expect(request[0][:20], answer, str(request[1]))
            return float(seconds)

        yield time


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    count = max(int(VERTICES * scale) // BATCH, 2) * BATCH
    chance = random.Random(1)
    targets = [[chance.randint(0, vertex) for _ in range(DEGREE)] for vertex in range(count)]

    @cache
    def total(vertex: int, hops: int) -> int:
        return sum(total(target, hops - 1) for target in targets[vertex]) if hops else vertex

    def load(start: int) -> Request:
        numbers = (str(target) for each in targets[start : start + BATCH] for target in each)
        return f"load {DEGREE} {' '.join(numbers)}", start + BATCH

    backend = "storage.backend=metagraph.janusgraph.MetagraphStoreManager"
    BUILD.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=BUILD) as folder,  # On the server's disk.
        application(backend, f"storage.metagraph.url={rivals.dsn}") as metagraph,
        application("storage.backend=berkeleyje", f"storage.directory={folder}") as berkeley,
    ):
        sides = [metagraph, berkeley]
        loads = [load(start) for start in range(0, count, BATCH)]
        in_turns(sides, loads[:1])  # It waits for the JVM, and for the first ids.
        ours, theirs = (Figure.rate(count - BATCH, each) for each in in_turns(sides, loads[1:], 1))
        title = f"JanusGraph loads vertices with {DEGREE} edges each"
        yield Line(title, RATE, ours, theirs, TARGET, BESIDE)
        rivals.settle()

        for hops, times in WALKS.items():
            starts = [chance.randrange(count) for _ in range(2 * times)]
            walks = [(f"walk {start} {hops}", total(start, hops)) for start in starts]
            in_turns(sides, walks[:times])  # For the JVMs' compilers.
            ours, theirs = map(Figure.median, in_turns(sides, walks[times:]))
            title = "JanusGraph finds a vertex" + (f" and walks {hops} hops" if hops else "")
            yield Line(title, MILLISECONDS, ours, theirs, TARGET, BESIDE)

        ours, theirs = map(Figure.median, in_turns(sides, [("scan", count * DEGREE)] * SCANS, 1))
        yield Line("JanusGraph counts all edges", SECONDS, ours, theirs, TARGET, BESIDE)
