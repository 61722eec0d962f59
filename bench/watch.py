"""Samples of one long task. Its consecutive portions stand in for repeats."""

import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import numpy

from bench.figures import ROUNDS, Figure, portions
from bench.session import Session

PAUSE = 0.02


def memory_of(process: int, field: str) -> float:
    """A field of Linux's /proc, or zero once the process has ended."""
    with suppress(FileNotFoundError, ProcessLookupError, IndexError):
        status = Path(f"/proc/{process}/status").read_text()
        return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])
    return 0


class Trace(NamedTuple):
    times: list[float]
    progress: list[float]
    memory: list[float]

    def rate(self, count: float) -> Figure:
        """A round is an equal share of the progress."""
        shares = numpy.linspace(self.progress[0], self.progress[-1], ROUNDS + 1)
        inner = numpy.interp(shares[1:-1], self.progress, self.times)
        return Figure.rate(count, numpy.diff([self.times[0], *inner, self.times[-1]]).tolist())

    def peak_memory(self) -> Figure:
        return Figure.of(max, [each for each in self.memory if each])

    def early_peak_memory(self) -> Figure:
        """In the first round. Memory that grows with the task ends far above this."""
        return Figure.of(max, portions([each for each in self.memory if each])[0])


def watch(
    is_done: Callable[[], bool],
    progress: Callable[[], float] = time.perf_counter,
    memory: Callable[[], float] = lambda: 0,
) -> Trace:
    """`progress` is anything that grows in step with the work."""
    trace = Trace([], [], [])
    while True:
        is_last = bool(trace.times) and is_done()
        trace.times.append(time.perf_counter())
        trace.progress.append(max([progress(), *trace.progress[-1:]]))
        trace.memory.append(memory())
        if is_last:
            return trace
        time.sleep(PAUSE)


def watch_statement(dsn: str, sql: str, argument: object) -> tuple[float, Trace]:
    """Its seconds in a new connection, and that backend's memory without shared buffers."""
    with closing(Session(dsn)) as caller, ThreadPoolExecutor() as threads:
        backend = caller.connection.info.backend_pid
        running = threads.submit(caller.time, sql, argument)
        trace = watch(running.done, memory=lambda: memory_of(backend, "RssAnon"))
    return running.result(), trace
