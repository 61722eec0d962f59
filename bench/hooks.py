"""metagraph kafka on a backlog, beside upsert of the same documents from SQL."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import workload
from bench.report import Line, rate
from bench.rivals import OUR_UPSERT, Rivals, expect
from scripts.kafka import Bridge, Broker

SHARE = 0.7
TABLES = 10_000
ENVELOPE = (
    '{"version": {"version": "1.0.0", "versionParts": [1]}, "msgCompressionKind": "NONE",'
    ' "message": {"type": "ENTITY_CREATE_V2", "user": "hive", "entities": %s}}'
)
TAKEN = "SELECT coalesce(max(last_offset) + 1, 0) FROM metagraph.hook_offsets"
UNSENT = "SELECT coalesce(max(backlog), -1) FROM metagraph.subscriptions"


def messages(prefix: str, tables: int) -> list[str]:
    """A table in each, as Hive sends them."""
    return [
        workload.document(workload.table(f"{prefix}{i}", workload.COLUMNS)) for i in range(tables)
    ]


def wait_until(condition: Callable[[], bool]) -> float:
    """Returns the time."""
    while not condition():
        time.sleep(0.02)
    return time.perf_counter()


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = max(int(TABLES * scale), 1000)
    count = tables * (workload.COLUMNS + 1)
    upsert_seconds = sum(rivals.time(OUR_UPSERT, each) for each in messages("t", tables))
    rivals.settle()
    rivals.run("SELECT metagraph.create_tenant('hooks')")
    rivals.run("SET metagraph.tenant = hooks")
    rivals.run(OUR_UPSERT, workload.document([workload.DATABASE]))

    with Broker("bench") as broker, tempfile.TemporaryDirectory() as folder:
        for topic in ("ATLAS_HOOK", "ATLAS_ENTITIES"):
            broker.create_topic(topic)
        broker.send("ATLAS_HOOK", (ENVELOPE % each for each in messages("t", tables)))
        options = ["--brokers", broker.address, "--tenant", "hooks"]
        with Bridge(rivals.dsn, Path(folder, "log"), *options, "--no-publish") as bridge:
            # From the first commit, which leaves out joining the group.
            start = wait_until(lambda: rivals.value(TAKEN) > 0)
            timed = (tables - rivals.value(TAKEN)) * (workload.COLUMNS + 1)
            seconds = wait_until(lambda: rivals.value(TAKEN) == tables) - start
            megabytes = bridge.peak_megabytes()
        expect("entities", rivals.value("SELECT count(*) FROM metagraph.entities"), count + 1)
        share = (timed / seconds) / (count / upsert_seconds)
        yield Line(
            f"Consume {tables:,} hook messages of one table each, beside `upsert` from SQL",
            rate(timed, seconds),
            rate(count, upsert_seconds),
            f"{share:.2f} times the rate, in {megabytes:.0f} MB",
            f"{SHARE} or more",
            share >= SHARE,
        )

        rivals.settle()
        notices = "SELECT count(message) FROM metagraph.notifications(0, NULL)"
        start = time.perf_counter()
        published = rivals.value(notices)
        sql_seconds = time.perf_counter() - start
        with Bridge(rivals.dsn, Path(folder, "log"), *options, "--no-consume", "--after", "0"):
            start = time.perf_counter()
            seconds = wait_until(lambda: rivals.value(UNSENT) == 0) - start
        yield Line(
            "Publish their notifications, beside `notifications` in SQL",
            rate(published, seconds),
            rate(published, sql_seconds),
        )
