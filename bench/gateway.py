"""What the REST gateway adds to a call, the memory that it keeps, and many clients at once."""

import base64
import json
import re
import socket
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from bench import workload
from bench.report import Line, milliseconds, rate
from bench.rivals import CALLS_PER_TURN, Rivals, expect
from scripts.cluster import ROOT
from scripts.gateway import Gateway

GROUP = "with_password"
ROLE = "client"
CLIENTS = 200


class Client:
    """As little of HTTP as will do, since Python's own client costs more than the gateway."""

    def __init__(self, url: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", urlsplit(url).port or 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.replies = self.socket.makefile("rb")
        self.login = base64.b64encode(f"{ROLE}:{ROLE}".encode()).decode()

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


def overhead(rivals: Rivals, url: str, turns: int) -> Line:
    guid = rivals.value("SELECT guid FROM metagraph.entities")
    client = Client(url)
    ours: list[float] = []
    direct: list[float] = []
    for _ in range(turns):
        ours += (client.time(f"entity/guid/{guid}/header") for _ in range(CALLS_PER_TURN))
        direct += (
            rivals.time("SELECT metagraph.get_header(%s)", guid) for _ in range(CALLS_PER_TURN)
        )
    through, without = statistics.median(ours), statistics.median(direct)
    return Line(
        "A header through the gateway, beside the same call in SQL",
        milliseconds(through),
        milliseconds(without),
        f"{milliseconds(through - without)} more",
        "0.3 ms more",
        through - without < 0.0003,
    )


def crowd(url: str, rounds: int) -> Line:
    clients = [Client(url) for _ in range(CLIENTS)]

    def work(number: int) -> int:
        errors = 0
        for turn in range(rounds):
            table = workload.document(workload.table(f"t{number}_{turn}", workload.COLUMNS))
            status, answer = clients[number].call("POST", "entity/bulk", table)
            if status == 200:
                guid = json.loads(answer)["mutatedEntities"]["CREATE"][0]["guid"]
                status, _ = clients[number].call("GET", f"entity/guid/{guid}")
            errors += status != 200
        return errors

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        errors = sum(threads.map(work, range(CLIENTS)))
    speed = rate(2 * CLIENTS * rounds, time.perf_counter() - start)
    return Line(
        f"{CLIENTS} clients of the gateway",
        f"{errors} errors at {speed}",
        "",
        "",
        "0 errors",
        errors == 0,
    )


def idle_memory(gateway: Gateway) -> Line:
    time.sleep(6)  # It gives free memory back every five seconds.
    status = Path(f"/proc/{gateway.process.pid}/status").read_text()
    megabytes = int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1000
    return Line(
        "The gateway's memory when idle after that",
        f"{megabytes:.0f} MB",
        "",
        "",
        "50 MB",
        megabytes < 50,
    )


def measure(rivals: Rivals, scale: float) -> Iterator[Line]:
    rivals.run(f"CREATE ROLE {GROUP}; CREATE ROLE {ROLE} LOGIN PASSWORD '{ROLE}' IN ROLE {GROUP}")
    rivals.run("SELECT pg_reload_conf(), metagraph.grant_tenant('default', %s, 'write')", ROLE)
    with Gateway(rivals.dsn, ROOT / "build/gateway.log") as gateway:
        yield overhead(rivals, gateway.url, max(int(200 * scale), 10))
        yield crowd(gateway.url, max(int(25 * scale), 2))
        yield idle_memory(gateway)
