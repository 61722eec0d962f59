"""Work at a steady rate, also beside what is being measured."""

import itertools
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event


def ticks(per_second: float) -> Iterator[int]:
    """Counts at that rate, and catches up after a delay."""
    start = time.perf_counter()
    for number in itertools.count():
        time.sleep(max(0, start + number / per_second - time.perf_counter()))
        yield number


@contextmanager
def steadily(work: Callable[[], object], per_second: float) -> Iterator[Callable[[], float]]:
    """Repeats `work` in a thread. Gives a function for the rate that it has really kept."""
    stop = Event()
    calls = 0

    def repeat() -> None:
        nonlocal calls
        for _ in ticks(per_second):
            if stop.is_set():
                return
            work()
            calls += 1

    start = time.perf_counter()
    with ThreadPoolExecutor() as threads:
        running = threads.submit(repeat)
        try:
            yield lambda: calls / (time.perf_counter() - start)
        finally:
            stop.set()
        running.result()
