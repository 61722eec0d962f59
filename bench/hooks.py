"""metagraph kafka on a backlog, beside upsert of the same documents from SQL."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench import workload
from bench.figures import RATE, Figure
from bench.lines import Advantage, Line
from bench.rivals import OUR_UPSERT, Rivals
from bench.session import expect
from bench.watch import watch
from scripts.kafka import Bridge, Broker

TABLES = 10_000
ENVELOPE = (
    '{"version": {"version": "1.0.0", "versionParts": [1]}, "msgCompressionKind": "NONE",'
    ' "message": {"type": "ENTITY_CREATE_V2", "user": "hive", "entities": %s}}'
)
TAKEN = "SELECT coalesce(max(last_offset) + 1, 0) FROM metagraph.hook_offsets"
UNSENT = "SELECT coalesce(max(backlog), -1) FROM metagraph.subscriptions"
SENT = "SELECT coalesce(max(position), 0) FROM metagraph.subscriptions"
NOTICES = "SELECT count(message) FROM metagraph.notifications(0, NULL)"


def messages(prefix: str, tables: int) -> list[str]:
    """A table in each, as Hive sends them."""
    return [workload.table_document(f"{prefix}{i}") for i in range(tables)]


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    tables = max(int(TABLES * scale), 1000)
    count = tables * (workload.COLUMNS + 1)
    upsert_rate = Figure.rate(count, [rivals.time(OUR_UPSERT, d) for d in messages("t", tables)])
    rivals.settle()
    rivals.move_to_new_tenant("hooks")

    with Broker("bench") as broker, tempfile.TemporaryDirectory() as folder:
        for topic in ("ATLAS_HOOK", "ATLAS_ENTITIES"):
            broker.create_topic(topic)
        broker.send("ATLAS_HOOK", (ENVELOPE % each for each in messages("t", tables)))
        options = ["--brokers", broker.address, "--tenant", "hooks"]
        with Bridge(rivals.dsn, Path(folder, "log"), *options, "--no-publish") as bridge:
            # From the first commit, which leaves out joining the group.
            watch(lambda: rivals.value(TAKEN) > 0)
            trace = watch(lambda: rivals.value(TAKEN) == tables, lambda: rivals.value(TAKEN))
            note = f"In {bridge.peak_megabytes():.0f} MB"
        expect("entities", rivals.value("SELECT count(*) FROM metagraph.entities"), count + 1)
        ours = trace.rate((tables - trace.progress[0]) * (workload.COLUMNS + 1))
        what = f"Consume {tables:,} hook messages of one table each"
        yield Line(what, RATE, ours, upsert_rate, Advantage(0.7), "`upsert`", note)

        rivals.settle()
        published = rivals.value(NOTICES)
        seconds = [rivals.time(NOTICES) for _ in range(3)]
        in_sql = Figure.rate(len(seconds) * published, seconds)
        with Bridge(rivals.dsn, Path(folder, "log"), *options, "--no-consume", "--after", "0"):
            trace = watch(lambda: rivals.value(UNSENT) == 0, lambda: rivals.value(SENT))
        ours = trace.rate(published)
        yield Line("Publish their notifications", RATE, ours, in_sql, None, "reading them in SQL")
