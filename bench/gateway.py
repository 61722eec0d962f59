"""What the REST gateway adds to a call, the memory that it keeps, and many clients at once."""

import base64
import json
import socket
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from bench import workload
from bench.figures import MEGABYTE, MEGABYTES, MILLISECONDS, RATE, Figure
from bench.lines import Limit, Line, Overhead, Verdict
from bench.rivals import OUR_UPSERT, Rivals, in_turns
from bench.session import expect
from bench.watch import memory_of
from scripts.cluster import ROOT
from scripts.gateway import Gateway

GROUP = "with_password"
ROLE = "client"
CLIENTS = 200
CROWDS = 5
IDLE_SECONDS = 6  # It gives free memory back every five seconds.


class Client:
    """As little of HTTP as will do, since Python's own client costs more than the gateway."""

    def __init__(self, url: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", urlsplit(url).port or 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.replies = self.socket.makefile("rb")
        self.login = base64.b64encode(f"{ROLE}:{ROLE}".encode()).decode()

    def close(self) -> None:
        self.replies.close()
        self.socket.close()

    def call(self, method: str, path: str, body: str = "") -> tuple[int, bytes]:
        content = body.encode()
        self.socket.sendall(
            f"{method} /api/atlas/v2/{path} HTTP/1.1\r\nHost: bench\r\n"
            f"Authorization: Basic {self.login}\r\nContent-Length: {len(content)}\r\n\r\n".encode()
            + content
        )
        status, length = int(self.replies.readline().split()[1]), 0
        while (line := self.replies.readline()) != b"\r\n":
            if line.startswith(b"Content-Length:"):
                length = int(line.split()[1])
        return status, self.replies.read(length)

    def time(self, path: str) -> float:
        start = time.perf_counter()
        status, _ = self.call("GET", path)
        taken = time.perf_counter() - start
        expect(path, status, 200)
        return taken


def overhead(rivals: Rivals, url: str, calls: int) -> Line:
    client = Client(url)
    seconds = in_turns(
        [
            lambda guid: client.time(f"entity/guid/{guid}/header"),
            lambda guid: rivals.time("SELECT metagraph.get_header(%s)", guid),
        ],
        [rivals.value("SELECT guid FROM metagraph.entities")] * calls,
    )
    ours, direct = map(Figure.median, seconds)
    return Line("A header through the gateway", MILLISECONDS, ours, direct, Overhead(0.0003), "SQL")


def rush(clients: Sequence[Client], prefix: str, turns: int) -> tuple[float, int]:
    """All write tables and read them back. Returns the seconds and the count of errors."""

    def work(number: int) -> int:
        errors = 0
        for turn in range(turns):
            table = workload.table_document(f"{prefix}_{number}_{turn}")
            status, answer = clients[number].call("POST", "entity/bulk", table)
            if status == 200:
                guid = json.loads(answer)["mutatedEntities"]["CREATE"][0]["guid"]
                status, _ = clients[number].call("GET", f"entity/guid/{guid}")
            errors += status != 200
        return errors

    start = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as threads:
        errors = sum(threads.map(work, range(len(clients))))
    return time.perf_counter() - start, errors


def write_and_read(rivals: Rivals, name: str) -> float:
    seconds, answer = rivals.timed(OUR_UPSERT, workload.table_document(name))
    guid = answer.fetchall()[0][0]["guidAssignments"][f"-{name}"]
    return seconds + rivals.time("SELECT metagraph.get(%s::uuid)", guid)


def crowd(rivals: Rivals, gateway: Gateway, turns: int) -> Iterator[Line]:
    before = memory_of(gateway.process.pid, "VmRSS")
    rounds = []
    for number in range(CROWDS):
        clients = [Client(gateway.url) for _ in range(CLIENTS)]
        seconds, errors = rush(clients, f"g{number}", turns)
        for client in clients:
            client.close()
        rested = time.perf_counter() + IDLE_SECONDS
        direct = sum(write_and_read(rivals, f"s{number}_{i}") for i in range(CLIENTS * turns))
        time.sleep(max(0, rested - time.perf_counter()))
        rounds.append((seconds, direct, errors, memory_of(gateway.process.pid, "VmRSS")))

    through, without, failures, idle = zip(*rounds, strict=True)
    calls = 2 * CLIENTS * turns * CROWDS
    yield Line(
        f"Calls of {CLIENTS} clients of the gateway",
        RATE,
        Figure.rate(calls, through),
        Figure.rate(calls, without),
        Verdict("0 errors", not any(failures)),
        "one client in SQL",
        f"{sum(failures)} errors",
    )
    peaks = Figure.of(max, idle), Figure.of(max, [before])
    yield Line("Its memory when idle after that", MEGABYTES, *peaks, Limit(50 * MEGABYTE), "before")


def serving(rivals: Rivals) -> Gateway:
    """A gateway on which ROLE may write, with its name as its password."""
    if not rivals.value("SELECT to_regrole(%s)", ROLE):
        rivals.run(f"CREATE ROLE {GROUP}")
        rivals.run(f"CREATE ROLE {ROLE} LOGIN PASSWORD '{ROLE}' IN ROLE {GROUP}")
    rivals.run("SELECT pg_reload_conf(), metagraph.grant_tenant('default', %s, 'write')", ROLE)
    return Gateway(rivals.dsn, ROOT / "build/gateway.log")


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    with serving(rivals) as gateway:
        yield overhead(rivals, gateway.url, max(int(4000 * scale), 200))
        yield from crowd(rivals, gateway, max(int(5 * scale), 1))
