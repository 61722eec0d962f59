"""metagraph kafka between a real broker and a real server."""

import base64
import gzip
import itertools
import json
import random
from contextlib import ExitStack

import pytest
from confluent_kafka import Consumer, TopicPartition
from hook_support import Catalog, create, delete, entity, named, packed, record, update
from support import PATIENCE, wait_for

from scripts.kafka import SASL_PASSWORD, SASL_USER, Bridge, Broker

numbers = itertools.count(1)
# So that a new bridge need not wait for a killed one to leave the group.
QUICK = ["-X", "session.timeout.ms=1000", "-X", "heartbeat.interval.ms=200"]
QUICK += ["-X", "reconnect.backoff.max.ms=200"]


@pytest.fixture(scope="module")
def broker():
    with Broker("e2e") as running:
        yield running


class Site:
    """Two topics of its own, and the bridges between them and the test's database."""

    def __init__(self, broker, dsn, folder, cleanup):
        self.broker, self.dsn, self.folder, self.cleanup = broker, dsn, folder, cleanup
        number = next(numbers)
        self.hooks, self.entities, self.group = (f"{x}{number}" for x in ("in", "out", "group"))

    def create_topics(self, hook_partitions=1, entity_partitions=1, **entity_settings):
        self.broker.create_topic(self.hooks, hook_partitions)
        self.broker.create_topic(self.entities, entity_partitions, entity_settings)

    def start(self, *options, brokers=None, role="postgres"):
        names = ["--hook-topic", self.hooks, "--entities-topic", self.entities]
        names += ["--brokers", brokers or self.broker.address, "--group", self.group]
        log = self.folder / f"bridge-{next(numbers)}.log"
        return self.cleanup.enter_context(
            Bridge(f"{self.dsn} user={role}", log, *names, *QUICK, *options)
        )

    def send(self, records, partition=0):
        self.broker.send(self.hooks, records, partition)

    def published(self, is_enough, partitions=1):
        """The messages of the entities' topic, unpacked, once they satisfy `is_enough`."""
        consumer = Consumer(self.broker.client | {"group.id": "reader"})
        self.cleanup.callback(consumer.close)
        consumer.assign([TopicPartition(self.entities, i, 0) for i in range(partitions)])
        messages, pieces = [], {}

        def read_on():
            for each in consumer.consume(1000, 0.05):
                if each.error():
                    continue
                outer = json.loads(each.value())
                if outer["msgCompressionKind"] == "GZIP":
                    parts = pieces.setdefault(outer["msgId"], [])
                    parts.append(outer["message"])
                    if len(parts) < outer["msgSplitCount"]:
                        continue
                    outer = json.loads(gzip.decompress(base64.b64decode("".join(parts))))
                assert each.key().decode() == outer["message"]["entity"]["guid"]
                messages.append(outer["message"])
            return is_enough(messages)

        wait_for(read_on, "notifications")
        return messages


@pytest.fixture
def site(broker, cluster, database, catalog, tmp_path):
    with ExitStack() as cleanup:
        yield Site(broker, cluster.dsn(database), tmp_path, cleanup)


def dataset(name, **attributes):
    return record(create(entity("DataSet", name, **attributes)))


def await_entity(catalog, name):
    wait_for(lambda: name in catalog.names(), name)


def test_every_packing_is_read_and_faults_block_nothing(site, catalog):
    site.create_topics()
    split = packed(dataset("split"), "m1", 3)
    gap = packed(dataset("gap"), "m2", 3)
    site.send(
        [
            "\ufeff" + dataset("plain"),
            *packed(dataset("zipped"), "m0"),
            split[0],
            record(update("DataSet", "missing", owner="x")),  # 3
            *split[1:],
            gap[0],
            gap[2],  # 7
            None,  # 8
            *packed(" " * 200_000_000, "bomb"),  # 9
            packed(dataset("unfinished"), "m3", 2, compress=False)[0],  # 10
            dataset("last"),
        ]
    )
    bridge = site.start("--piece-timeout", "2")
    wait_for(lambda: len(catalog.dead_letters()) == 5, "dead letters")
    assert catalog.names() == ["last", "plain", "split", "zipped"]
    reasons = dict(catalog.dead_letters())
    assert "does not exist" in reasons.pop(3)
    assert "not JSON" in reasons.pop(8)
    assert "unpacks to more than" in reasons.pop(9)
    assert "piece" in reasons.pop(10)
    assert "came without piece 2" in reasons.popitem()[1]
    assert bridge.peak_megabytes() < 300


def test_pieces_outlive_the_bridge_and_may_cross_partitions(site, catalog):
    site.create_topics(hook_partitions=2)
    first, second = packed(dataset("split"), "m", 2)
    site.send([second, dataset("a")], partition=1)
    bridge = site.start()
    await_entity(catalog, "a")
    bridge.stop()
    site.send([first])
    site.start()
    await_entity(catalog, "split")
    assert catalog.dead_letters() == []


def test_it_goes_on_from_the_offset_of_atlass_group(site, catalog):
    site.create_topics()
    site.send([dataset("applied by Atlas"), dataset("new")])
    atlas = Consumer(site.broker.client | {"group.id": site.group})
    site.cleanup.callback(atlas.close)
    atlas.commit(offsets=[TopicPartition(site.hooks, 0, 1)], asynchronous=False)
    bridge = site.start("--no-publish")
    await_entity(catalog, "new")
    assert catalog.names() == ["new"]
    wait_for(
        lambda: atlas.committed([TopicPartition(site.hooks, 0)], PATIENCE)[0].offset == 2,
        "the group's offset",
    )

    bridge.stop()
    catalog.call("drop_tenant('default')")  # As if a backup from before the bridge were restored.
    catalog.call("create_tenant('default')")
    site.start("--no-publish")
    await_entity(catalog, "new")
    assert catalog.names() == ["new"]


def test_neither_a_timeout_nor_a_foreign_subscription_stops_hooks(site, catalog):
    site.create_topics()
    catalog.db.execute("CREATE ROLE hasty LOGIN; ALTER ROLE hasty SET statement_timeout = 100")
    catalog.call("grant_tenant('default', 'hasty', 'write')")
    catalog.call("subscribe(%s)", f"kafka:{site.entities}")
    many = record(create(*(entity("DataSet", f"d{i}") for i in range(20_000))))
    site.send([*packed(many, "m"), dataset("last")])
    bridge = site.start(role="hasty")
    await_entity(catalog, "last")
    assert len(catalog.names()) == 20_001
    wait_for(lambda: 'belongs to role "postgres"' in bridge.log.read_text(), "the reason")


def test_the_default_group_is_the_tenants_own(site, catalog, database):
    site.create_topics()
    catalog.call("create_tenant('north')")
    site.send([dataset("a")])
    options = ["--brokers", site.broker.address, "--hook-topic", site.hooks, "--no-publish"]
    with Bridge(f"{site.dsn} options=-cmetagraph.tenant=north", site.folder / "log", *options):
        catalog.db.execute("SET metagraph.tenant = north")
        await_entity(catalog, "a")
        groups = site.broker.admin.list_consumer_groups().result(PATIENCE).valid
    assert f"metagraph-{database}-north" in {group.group_id for group in groups}


def test_sasl_settings_are_passed_through(site, catalog, tmp_path):
    site.create_topics()
    site.send([dataset("a")])
    settings = tmp_path / "client.properties"
    lines = [
        "\ufeff# Saved on Windows",
        "security.protocol = SASL_PLAINTEXT",
        "sasl.mechanism=PLAIN",
    ]
    lines += [f"sasl.username={SASL_USER}", f"sasl.password={SASL_PASSWORD}"]
    settings.write_bytes("\r\n".join(lines).encode())
    address = site.broker.sasl_address
    refused = site.start("--config", settings, "-X", "sasl.password=wrong", brokers=address)
    wait_for(lambda: "Authentication failed" in refused.log.read_text(), "a refusal")
    refused.stop()
    assert catalog.names() == []
    bridge = site.start("--config", settings, brokers=address)
    site.published(len)
    assert SASL_PASSWORD not in bridge.log.read_text()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ([], "--brokers is required"),
        (["--brokers", "127.0.0.1:1", "-X", "sasl.pasword=x"], "sasl.pasword"),
        (["--brokers", "127.0.0.1:1", "-X", "oops"], "not name=value"),
        (["--brokers", "127.0.0.1:1", "--after", "99999"], "the feed ends at"),
    ],
)
@pytest.mark.usefixtures("catalog")
def test_wrong_settings_end_it_at_once(program, options, reason):
    done = program.run("kafka", *options)
    assert done.returncode == 2
    assert reason in done.stderr


def test_a_long_notification_is_split_to_fit_the_topic(site, catalog):
    site.create_topics(**{"max.message.bytes": "200000"})
    description = base64.b64encode(random.Random(1).randbytes(450_000)).decode()
    catalog.apply(create(entity("DataSet", "long", description=description)))
    site.start("--no-consume", "--after", "0")
    assert site.published(len)[0]["entity"]["attributes"]["description"] == description


def test_tag_sync_ends_with_the_catalogs_tags(site, catalog):
    """The reader keeps tags by the rules of Ranger's tag sync."""
    site.create_topics(entity_partitions=3)
    catalog.call("create_types(%s)", {"classificationDefs": [{"name": "PII"}, {"name": "Old"}]})
    site.start("--after", "0")
    names = [f"t{i}" for i in range(6)]
    catalog.apply(create(*(entity("DataSet", name) for name in names)))
    guids = [catalog.get("DataSet", name)["guid"] for name in names]
    for i in range(5):
        catalog.call("link(%s, %s::uuid[], %s::uuid[])", f"p{i}", [guids[i]], [guids[i + 1]])
    catalog.call("tag(%s, 'Old')", guids[0])
    catalog.call("tag(%s, 'PII')", guids[3])
    catalog.call("untag(%s, 'Old')", guids[0])
    catalog.apply(update("DataSet", "t4", qualifiedName="renamed"))
    catalog.apply(delete(named("DataSet", "t5")))
    catalog.call("maintain()")
    total = catalog.value("SELECT count(message) FROM metagraph.notifications()")

    tagged = {}
    for message in site.published(lambda messages: len(messages) >= total, partitions=3):
        operation, header = message["operationType"], message["entity"]
        tags = header.get("classificationNames", [])
        if operation == "ENTITY_DELETE":
            tagged.pop(header["guid"], None)
        elif header["status"] == "ACTIVE" and (tags or operation.startswith("CLASSIFICATION")):
            tagged[header["guid"]] = (header["attributes"]["qualifiedName"], tags)
    assert {name: tags for name, tags in tagged.values() if tags} == {
        name: ["PII"] for name in ("t3", "p3", "renamed", "p4")
    }


def test_killing_each_part_loses_and_repeats_nothing(site, connect, cluster, catalog):
    """Each message renames one of some entities, so it fails if it is repeated or skipped."""
    chains, steps = 6, 150
    site.create_topics(hook_partitions=2, entity_partitions=2)
    for chain in range(chains):
        catalog.apply(create(entity("DataSet", f"{chain}:0")))
    bridge = site.start("--batch-size", "3")

    def applied():
        return sum(int(name.partition(":")[2]) for name in catalog.names())

    def kill_bridge():
        bridge.kill()
        site.start("--batch-size", "3")
        site.start("--batch-size", "3")

    def kill_broker():
        site.broker.kill()
        site.broker.start()

    def kill_database():
        cluster.stop(immediate=True)
        cluster.start()
        catalog.db = connect()

    for turn, kill in enumerate([kill_bridge, kill_broker, kill_database]):
        before = applied()
        # The bridge takes its turn only when all is sent, so the kill finds it at work.
        with connect(autocommit=False) as holder:
            holder.execute("SELECT metagraph.create_types(%s)", (json.dumps(tag_type(turn)),))
            for partition in range(2):
                renames = [
                    record(update("DataSet", f"{chain}:{n}", qualifiedName=f"{chain}:{n + 1}"))
                    for n in range(turn * steps, (turn + 1) * steps)
                    for chain in range(partition, chains, 2)
                ]
                site.send(renames, partition)
        wait_for(lambda before=before: applied() > before + 20, "some messages")
        kill()
        wait_for(lambda turn=turn: applied() == (turn + 1) * steps * chains, "all messages")

    assert catalog.dead_letters() == []
    assert catalog.value("SELECT count(*) FROM metagraph.verify()") == 0
    wanted = {f"{chain}:{n}" for chain in range(chains) for n in range(1, 3 * steps + 1)}

    def names_in(messages):
        return [each["entity"]["attributes"]["qualifiedName"] for each in messages]

    names = names_in(site.published(lambda got: wanted <= set(names_in(got)), partitions=2))
    for chain in range(chains):
        told = [int(name.partition(":")[2]) for name in names if name.startswith(f"{chain}:")]
        assert all(later <= earlier + 1 for earlier, later in itertools.pairwise(told))
        assert told[-1] == 3 * steps


def tag_type(number):
    return {"classificationDefs": [{"name": f"T{number}"}]}


def test_the_bridge_follows_a_tenant_from_server_to_server(broker, sites, tmp_path, monkeypatch):
    monkeypatch.setenv("PGPASSFILE", str(sites.fleet.passfile))
    sites.create("default", "east")
    site, sent = Site(broker, sites.url, tmp_path, sites), []
    site.create_topics()
    site.start()
    for start, goal in itertools.pairwise(["east", "west", "local"]):
        sent += [f"before_{goal}", f"on_{goal}"]
        site.send([dataset(sent[-2])])
        await_entity(Catalog(sites.connect(start)), sent[-2])
        sites.connect(start).execute("SELECT metagraph.freeze_tenant('default')")
        site.send([dataset(sent[-1])])
        log = next(tmp_path.glob("bridge-*.log"))
        seen = len(log.read_text())
        wait_for(lambda seen=seen, log=log: "is frozen" in log.read_text()[seen:], "a refusal")
        sites.move("default", goal)
    messages = site.published(lambda messages: any("on_local" in str(each) for each in messages))
    # What was published just before a freeze may come again.
    published = [each["entity"]["attributes"]["qualifiedName"] for each in messages]
    assert list(dict.fromkeys(published)) == sent
    catalog = Catalog(sites.connect())
    assert (catalog.names(), catalog.dead_letters()) == (sorted(sent), [])
