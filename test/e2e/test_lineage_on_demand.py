"""Which relations lineage_on_demand shows, and which entities it says have more."""

import random
from collections import Counter

import pytest
from audit_support import call, dataset, link

UNLIMITED = {"inputRelationsLimit": -1, "outputRelationsLimit": -1}


@pytest.fixture(autouse=True)
def tenant(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")


def pairs(lineage):
    return [(each["fromEntityId"], each["toEntityId"]) for each in lineage["relations"]]


def arrows(lineage):
    names = {guid: header["displayText"] for guid, header in lineage["guidEntityMap"].items()}
    return sorted(f"{names[source]}>{names[target]}" for source, target in pairs(lineage))


def test_depth_counts_processes_and_a_dead_end_shows(db):
    a, b, c = (dataset(db, name) for name in "abc")
    p = link(db, "p", [a], [b])
    link(db, "q", [b], [c])
    link(db, "sink", [c], [])

    def downstream(start, depth):
        lineage = call(
            db, "lineage_on_demand", start, {start: {"direction": "OUTPUT", "depth": depth}}
        )
        assert lineage["relationsOnDemand"] == {}
        return arrows(lineage), lineage["hasMore"]

    assert downstream(a, 1) == (["a>p", "p>b"], True)
    assert downstream(p, 1) == (["p>b"], True)
    assert downstream(p, 3) == (["b>q", "c>sink", "p>b", "q>c"], False)
    assert downstream(a, -1) == (["a>p", "b>q", "c>sink", "p>b", "q>c"], False)


def test_active_relations_come_first_and_a_pair_counts_once(db):
    gone, back, kept = (dataset(db, name) for name in ("gone", "back", "kept"))
    for inputs in ([gone, back], [kept], [kept, back]):
        job = link(db, "job", inputs, [])

    two = call(db, "lineage_on_demand", job, {job: {"inputRelationsLimit": 2}})
    assert arrows(two) == ["back>job", "kept>job"]
    assert two["relationsOnDemand"][job]["hasMoreInputs"]
    three = call(db, "lineage_on_demand", job)
    assert arrows(three) == ["back>job", "gone>job", "kept>job"]
    assert three["relationsOnDemand"] == {}


def test_a_full_far_end_does_not_hide_the_other_relations(db):
    # Relations are tried in the order of guids, which is random within a millisecond.
    start, *full, last = sorted(dataset(db, f"d{i}") for i in range(5))
    link(db, "first", [start], full)
    second = link(db, "second", [start], [*full, last])
    constraints = {guid: {"inputRelationsLimit": 1} for guid in full}
    lineage = call(
        db, "lineage_on_demand", start, constraints | {second: {"outputRelationsLimit": 1}}
    )
    assert [target for source, target in pairs(lineage) if source == second] == [last]
    assert set(lineage["relationsOnDemand"]) == set(full)


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_left_out_of_a_tangle_is_flagged(db, seed):
    chance = random.Random(seed)
    datasets = [dataset(db, f"d{i}") for i in range(12)]
    edges = set()
    for i in range(14):
        inputs, outputs = (chance.sample(datasets, chance.randint(1, 5)) for _ in range(2))
        job = link(db, f"p{i}", inputs, outputs)
        edges |= {(each, job) for each in inputs} | {(job, each) for each in outputs}
    start = min(edges)[0]

    whole = {guid: UNLIMITED | {"depth": -1} for edge in edges for guid in edge}
    assert arrows(call(db, "lineage_on_demand", start, whole)) == arrows(
        call(db, "lineage", start, "BOTH", 0)
    )

    lineage = call(db, "lineage_on_demand", start, {start: {"direction": "OUTPUT", "depth": -1}})
    shown = pairs(lineage)
    assert len(set(shown)) == len(shown)
    outputs, inputs = (Counter(ends) for ends in zip(*shown, strict=True))
    assert max(outputs.values()) == max(inputs.values()) == 3
    flags = lineage["relationsOnDemand"]
    for guid, flagged in flags.items():
        assert flagged["inputRelationsCount"] == inputs[guid]
        assert flagged["outputRelationsCount"] == outputs[guid]
    for source, target in edges - set(shown):
        if source in lineage["guidEntityMap"]:
            assert flags.get(source, {}).get("hasMoreOutputs") or flags[target]["hasMoreInputs"]
