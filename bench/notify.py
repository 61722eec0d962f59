"""From sending a COMMIT until a listener wakes."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial

from bench import workload
from bench.figures import MILLISECONDS, Figure, percentile_99
from bench.lines import Limit, Line
from bench.rivals import OUR_UPSERT, THEIR_UPSERT, Rivals
from bench.session import Session, expect

# Hand-made writers notify by themselves, which makes their commits take turns.
NOTIFY = "pg_notify('hand_made', '')"


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    listener = Session(rivals.dsn)
    rivals.catch_up()
    listener.run("LISTEN metagraph; LISTEN hand_made")
    pauses = random.Random(1)

    def wait(write: Callable[[], object]) -> float:
        time.sleep(pauses.uniform(0, 0.02))
        rivals.run("BEGIN")
        write()
        start = time.perf_counter()
        rivals.run("COMMIT")
        woken = list(listener.connection.notifies(timeout=10, stop_after=1))
        waited = time.perf_counter() - start
        expect("notifications", len(woken), 1)
        return waited

    ours, theirs = [], []
    for number in range(max(int(1000 * scale), 100)):
        document = workload.table_document(f"t{number}")
        ours.append(wait(partial(rivals.run, OUR_UPSERT, document)))
        backlog = listener.value("SELECT backlog FROM metagraph.maintenance")
        expect("backlog on waking", backlog, 0)
        theirs.append(wait(partial(rivals.run, f"{THEIR_UPSERT}, {NOTIFY}", document)))
    listener.close()

    slow, their_slow = (Figure.of(percentile_99, each) for each in (ours, theirs))
    yield Line("Commit to `NOTIFY`, 99th percentile", MILLISECONDS, slow, their_slow, Limit(0.05))
