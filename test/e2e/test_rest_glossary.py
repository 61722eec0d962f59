"""The routes under v2/glossary."""

import pytest
from gateway_support import NO_GUID


@pytest.fixture
def sales(api):
    return api.post("glossary", {"name": "Sales"})["guid"]


def inside(glossary, name, **more):
    return {"name": name, "anchor": {"glossaryGuid": glossary}} | more


def names(objects):
    return [each.get("name") or each["displayText"] for each in objects]


@pytest.mark.parametrize(
    ("path", "nameless", "taken"),
    [
        ("glossary", "400-00-079", "409-00-007"),
        ("glossary/term", "400-00-07A", "409-00-009"),
        ("glossary/category", "400-00-07B", "409-00-00A"),
    ],
)
def test_the_life_of_an_object(api, sales, path, nameless, taken):
    made = api.post(path, inside(sales, "Email"))
    one = f"{path}/{made['guid']}"
    assert api.get(one) == made
    assert api.error("POST", path, inside(sales, "Email")) == taken
    assert api.error("POST", path, inside(sales, None)) == nameless
    assert api.error("POST", path, inside(sales, "a@b")) == "400-00-083"

    assert api.put(one, made | {"shortDescription": "a"})["shortDescription"] == "a"
    assert api.put(f"{one}/partial", {"longDescription": "b"})["shortDescription"] == "a"
    assert api.get(one)["longDescription"] == "b"
    assert api.error("PUT", f"{one}/partial", {"colour": "red"}) == "400-00-074"
    assert api.error("PUT", f"{one}/partial", {}) == "400-00-029"

    other_kind = "glossary/term" if path == "glossary" else "glossary"
    assert api.error("GET", f"{other_kind}/{made['guid']}") == "400-00-00F"
    api.do("DELETE", one)
    for method, body in [("GET", None), ("PUT", made), ("DELETE", None)]:
        assert api.error(method, one, body) == "404-00-005"


def test_lists(api, sales):
    api.post("glossary", {"name": "Finance"})
    assert names(api.get("glossary")) == ["Finance", "Sales"]
    assert names(api.get("glossary/", sort="DESC", limit=1, offset=1)) == ["Finance"]
    assert api.error("GET", "glossary", sort="up") == "400-00-029"

    people, _ = api.post("glossary/categories", [inside(sales, "People"), inside(sales, "Money")])
    parent = {"categoryGuid": people["guid"]}
    api.post("glossary/category", inside(sales, "Staff", parentCategory=parent))
    email, _ = api.post(
        "glossary/terms", [inside(sales, "Email", categories=[parent]), inside(sales, "Fee")]
    )
    api.post("glossary/term", inside(sales, "Mail", synonyms=[{"termGuid": email["guid"]}]))
    assert (
        api.error("POST", "glossary/terms", [inside(sales, "New"), {"name": "x"}]) == "400-00-072"
    )

    for end in ("", "/headers"):
        assert names(api.get(f"glossary/{sales}/terms{end}")) == ["Email", "Fee", "Mail"]
        assert names(api.get(f"glossary/{sales}/categories{end}", limit=2)) == ["Money", "People"]
    assert names(api.get(f"glossary/category/{people['guid']}/terms")) == ["Email"]
    assert names(api.get(f"glossary/category/{people['guid']}/related")["children"]) == ["Staff"]
    assert names(api.get(f"glossary/terms/{email['guid']}/related")["synonyms"]) == ["Mail"]
    detailed = api.get(f"glossary/{sales}/detailed")
    assert (len(detailed["termInfo"]), len(detailed["categoryInfo"])) == (3, 3)

    for path in ("{}/terms", "{}/detailed", "category/{}/related", "terms/{}/assignedEntities"):
        assert api.error("GET", "glossary/" + path.format(NO_GUID)) == "404-00-005"


@pytest.mark.parametrize("removal", ["PUT", "DELETE"])
def test_assignments(api, sales, removal):
    term = api.post("glossary/term", inside(sales, "Email"))["guid"]
    path, table = f"glossary/terms/{term}/assignedEntities", api.create("DataSet", "customers")
    api.do("POST", path, [{"guid": table}])
    assert api.get(f"entity/guid/{table}/header")["meaningNames"] == ["Email"]
    assert api.error("DELETE", f"glossary/term/{term}") == "400-00-084"

    [assigned] = api.get(path)
    assert api.error(removal, path, [{"guid": table}]) == "400-00-078"
    assert api.error(removal, path, [assigned | {"relationshipGuid": NO_GUID}]) == "400-00-080"
    api.do(removal, path, [assigned])
    assert api.get(path) == []
