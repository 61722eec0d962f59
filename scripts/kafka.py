"""A private Kafka broker and a private `metagraph kafka`, for tests and benchmarks."""

import base64
import shutil
import socket
import subprocess
import time
import uuid
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from confluent_kafka import KafkaError, KafkaException, Message, Producer
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from scripts.cluster import ROOT
from scripts.gateway import PROGRAM

PATIENCE = 120
SASL_USER, SASL_PASSWORD = "bridge", "open sesame"

# A run is too short to repay the optimizing compiler or the collector's threads.
JAVA: list[str | Path] = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
JAVA += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", ROOT / "build/broker/lib/*"]

SETTINGS = """
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@{controller}
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://{plain},SASL_PLAINTEXT://{sasl},CONTROLLER://{controller}
advertised.listeners=PLAINTEXT://{plain},SASL_PLAINTEXT://{sasl}
listener.security.protocol.map=\
PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
sasl.enabled.mechanisms=PLAIN
listener.name.sasl_plaintext.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required user_{user}="{password}";
log.dirs={data}
log.cleaner.dedupe.buffer.size=2097152
auto.create.topics.enable=false
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
# Nothing should wait for a member, or for the broker's own former self.
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=100
broker.heartbeat.interval.ms=200
broker.session.timeout.ms=3000
"""


def free_addresses(count: int) -> list[str]:
    with ExitStack() as cleanup:
        held = [cleanup.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"127.0.0.1:{each.getsockname()[1]}" for each in held]


class Broker:
    """One node in build/brokers/`name`. A `with` block starts it empty and stops it after.

    `sasl_address` asks for SASL_USER's password. The data and the log stay for inspection.
    """

    def __init__(self, name: str) -> None:
        self._home = ROOT / "build/brokers" / name
        self._settings = self._home / "server.properties"
        self.log = self._home / "log"
        self.address, self.sasl_address, self._controller = free_addresses(3)
        # For a client of confluent_kafka, which would log each try while the broker is down.
        self.client: dict[str, str | int | float | bool] = {
            "bootstrap.servers": self.address,
            "reconnect.backoff.max.ms": 200,
            "log_level": 0,
        }

    def __enter__(self) -> "Broker":
        subprocess.run([ROOT / "scripts/build.sh", "broker"], check=True)
        shutil.rmtree(self._home, ignore_errors=True)
        self._home.mkdir(parents=True)
        self._settings.write_text(
            SETTINGS.format(
                plain=self.address,
                sasl=self.sasl_address,
                controller=self._controller,
                user=SASL_USER,
                password=SASL_PASSWORD,
                data=self._home / "data",
            )
        )
        cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        tool = [*JAVA, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster}"]
        subprocess.run([*tool, "--config", self._settings], check=True, stdout=subprocess.DEVNULL)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        with self.log.open("a") as log:
            command = [*JAVA, "kafka.Kafka", self._settings]
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        self.admin = AdminClient(self.client)
        deadline = time.monotonic() + PATIENCE
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(self.log.read_text())

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def create_topic(
        self, name: str, partitions: int = 1, settings: Mapping[str, str] | None = None
    ) -> None:
        topic = NewTopic(name, partitions, config=dict(settings or {}))
        self.admin.create_topics([topic])[name].result(PATIENCE)
        while self.admin.list_topics(name, PATIENCE).topics[name].error:
            time.sleep(0.01)

    def send(self, topic: str, records: Iterable[bytes | str | None], partition: int = 0) -> None:
        """Returns when the broker has them all."""
        failures = []

        def note(error: KafkaError | None, _: Message) -> None:
            if error:
                failures.append(error)

        # Idempotence would wait half a second for an id. One request at a time keeps the order.
        producer = Producer(self.client | {"max.in.flight": 1})
        producer.list_topics(topic, PATIENCE)
        for record in records:
            producer.produce(topic, record, partition=partition, on_delivery=note)
        if producer.flush(PATIENCE) or failures:
            raise RuntimeError(f"not all records were delivered: {failures[:1]}")

    def _answers(self) -> bool:
        try:
            return bool(self.admin.list_topics(timeout=0.2).brokers)
        except KafkaException:
            return False


class Bridge:
    """A `with` block starts it and, unless it was killed, stops it after. It logs to `log`."""

    def __init__(self, dsn: str, log: Path, *options: str | Path) -> None:
        self.log = log
        self._command = [PROGRAM, "kafka", "--db", dsn, *options]

    def __enter__(self) -> "Bridge":
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self._command, stderr=log)
        self._was_killed = False
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self.process.terminate()
        if self.process.wait() != 0 and not self._was_killed:
            raise RuntimeError(f"it ended with {self.process.returncode}: {self.log.read_text()}")

    def kill(self) -> None:
        self._was_killed = True
        self.process.kill()
        self.process.wait()

    def peak_megabytes(self) -> float:
        """It needs Linux's /proc."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024
