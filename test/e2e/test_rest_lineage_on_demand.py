"""POST v2/lineage/{guid}. test_lineage_on_demand.py has the rules of the walk."""

import pytest
from audit_support import dataset, link
from gateway_support import NO_GUID

DEFAULTS = {"direction": "BOTH", "depth": 3, "inputRelationsLimit": 3, "outputRelationsLimit": 3}


@pytest.fixture
def hub(api, db):
    """A dataset that one process writes and five read."""
    guid = dataset(db, "hub")
    link(db, "writer", [], [guid])
    for i in range(5):
        link(db, f"reader{i}", [guid], [])
    return guid


def test_a_hub_shows_three_relations_and_says_that_it_has_more(api, hub):
    lineage = api.as_role("analyst").post(f"lineage/{hub}", {})
    assert lineage["baseEntityGuid"] == hub
    assert (lineage["lineageDirection"], lineage["lineageDepth"]) == ("BOTH", 3)
    assert (len(lineage["relations"]), len(lineage["guidEntityMap"])) == (4, 5)
    assert lineage["lineageOnDemandPayload"] == {hub: DEFAULTS}
    assert lineage["relationsOnDemand"] == {
        hub: {
            "hasMoreInputs": False,
            "hasMoreOutputs": True,
            "inputRelationsCount": 1,
            "outputRelationsCount": 3,
            "onDemandConstraints": DEFAULTS,
        }
    }


@pytest.mark.parametrize("limit", [5, -1, 2**31 - 1])
def test_a_greater_limit_expands_it(api, hub, limit):
    wanted = {"direction": "OUTPUT", "outputRelationsLimit": limit}
    lineage = api.post(f"lineage/{hub}", {hub: wanted | {"depth": 0}, NO_GUID: None})
    assert [each["fromEntityId"] for each in lineage["relations"]] == [hub] * 5
    assert lineage["relationsOnDemand"] == {}
    assert lineage["lineageOnDemandPayload"] == {hub: DEFAULTS | wanted, NO_GUID: DEFAULTS}


def test_errors(api, hub):
    assert api.error("POST", f"lineage/{NO_GUID}", {}) == "404-00-005"
    assert api.error("POST", "lineage/nonsense", {}) == "404-00-005"
    assert api.error("POST", f"lineage/{api.create('Asset', 'asset')}", {}) == "404-00-011"
    assert api.as_role("stranger").error("POST", f"lineage/{hub}", {}) == "403-00-001"
    for body, code in [
        ({hub: {"direction": "SIDEWAYS"}}, "400-00-026"),
        ({"depth": 2}, "400-00-026"),
        ({hub: {"depth": "deep"}}, "400-00-01A"),
        ({hub: {"inputRelationsLimit": 2**31}}, "400-00-01A"),
        ({hub: 3}, "400-00-01A"),
        ([hub], "400-00-01A"),
    ]:
        assert api.error("POST", f"lineage/{hub}", body) == code
    assert api.send("POST", f"lineage/{hub}", data="{").status_code == 400
