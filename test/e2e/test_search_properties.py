"""Random searches of a random catalog, against a brute-force evaluation."""

import fnmatch
import json
import operator
import random
import re
from dataclasses import dataclass, field
from decimal import Decimal

import pytest
from psycopg.types.json import Jsonb
from support import value

WORDS = ["order", "orders", "item", "user", "email", "mail", "net", "network", "a", "x1", "pii"]
SEPARATORS = ["_", " ", ".", "-", "", "'", "\\"]
TAGS = {"PII": ["PII", "NetPii"], "NetPii": ["NetPii"], "Gold": ["Gold"]}
TYPES = {"thing": ["thing", "gadget"], "gadget": ["gadget"], "other": ["other"]}
TERMS = ["User Email", "Revenue"]
KINDS = {
    "name": str,
    "qualifiedName": str,
    "owner": str,
    "description": str,
    "code": str,
    "note": str,
    "size": int,
    "amount": Decimal,
    "flag": bool,
    "aliases": list,
    "__labels": list,
    "Ops.team": str,
}
ORDERINGS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def attribute(name, type_name, **more):
    return {"name": name, "typeName": type_name, "isOptional": True} | more


def definitions():
    def attributes(indexed):
        return [
            attribute("code", "string", isIndexable=indexed),
            attribute("note", "string", isIndexable=not indexed),
            attribute("size", "int", isIndexable=indexed),
            attribute("amount", "bigdecimal", isIndexable=True),
            attribute("flag", "boolean", isIndexable=indexed),
            attribute("aliases", "array<string>"),
        ]

    options = {"applicableEntityTypes": '["DataSet"]', "maxStrLength": "100"}
    return {
        "entityDefs": [
            {"name": "thing", "superTypes": ["DataSet"], "attributeDefs": attributes(True)},
            {"name": "gadget", "superTypes": ["thing"]},
            {"name": "other", "superTypes": ["DataSet"], "attributeDefs": attributes(False)},
        ],
        "classificationDefs": [
            {
                "name": "PII",
                "attributeDefs": [attribute("level", "int"), attribute("by", "string")],
            },
            {"name": "NetPii", "superTypes": ["PII"]},
            {"name": "Gold", "entityTypes": ["thing"]},
        ],
        "businessMetadataDefs": [
            {
                "name": "Ops",
                "attributeDefs": [attribute("team", "string", isIndexable=True, options=options)],
            }
        ],
    }


@dataclass
class Entity:
    guid: str
    type_name: str
    values: dict
    active: bool
    tags: list
    terms: list = field(default_factory=list)


def some_text(rng):
    text = rng.choice(WORDS)
    for word in rng.choices(WORDS, k=rng.randrange(3)):
        separator = rng.choice(SEPARATORS)
        text += separator + (word if separator else word.capitalize())
    return text


def some_value(rng, kind):
    if kind is list:
        return rng.sample(WORDS, rng.randrange(1, 4))
    if kind is Decimal:
        return rng.choice(["-10.5", "-2", "0", "0.50", "0.5", "2", "2.0", "10"])
    if kind is str:
        return some_text(rng)
    return rng.randrange(-2, 4) if kind is int else rng.random() < 0.5


def some_attributes(rng):
    names = ["owner", "description", "code", "note", "size", "amount", "flag", "aliases"]
    chosen = {name: some_value(rng, KINDS[name]) for name in names if rng.random() < 0.6}
    return chosen | {"name": some_text(rng)}


def fill(db, rng, count):
    db.execute("SELECT metagraph.create_tenant('default', 3, '{glossary}')")
    db.execute("SELECT metagraph.create_types(%s)", [Jsonb(definitions())])
    db.execute("SELECT metagraph.define_glossary('G')")
    for term in TERMS:
        db.execute("SELECT metagraph.define_term('G', %s)", [term])
    entities = [
        {
            "typeName": rng.choice(list(TYPES)),
            "guid": f"-{i + 1}",
            "attributes": some_attributes(rng) | {"qualifiedName": f"{some_text(rng)}@{i}"},
            "labels": rng.sample(WORDS, rng.choice([0, 0, 2])),
            "businessAttributes": {"Ops": {"team": some_text(rng)}} if i % 3 == 0 else None,
        }
        for i in range(count)
    ]
    made = value(db, "SELECT metagraph.upsert(%s)", Jsonb({"entities": entities}))
    guids = [made["guidAssignments"][each["guid"]] for each in entities]
    for i in range(30):
        one, other = rng.sample(guids, 2)
        db.execute(
            "SELECT metagraph.link(%s, ARRAY[%s::uuid], ARRAY[%s::uuid])", [f"p{i}", one, other]
        )
    # More holders than the planner takes for few.
    db.execute("SELECT metagraph.tag(%s::uuid[], 'PII', propagate => false)", [guids[150:]])
    for guid, entity in zip(guids[:150], entities, strict=False):
        if rng.random() < 0.4:
            details = Jsonb({"level": rng.randrange(3), "by": rng.choice(WORDS)})
            db.execute(
                "SELECT metagraph.tag(%s::uuid, %s, %s)",
                [guid, rng.choice(["PII", "NetPii"]), details],
            )
        if entity["typeName"] != "other" and rng.random() < 0.2:
            db.execute("SELECT metagraph.tag(%s::uuid, 'Gold')", [guid])
        if rng.random() < 0.2:
            db.execute("SELECT metagraph.assign_term('G', %s, %s::uuid)", [rng.choice(TERMS), guid])
        if rng.random() < 0.3:
            db.execute("SELECT metagraph.patch(%s, %s)", [guid, Jsonb(some_attributes(rng))])
    doomed = rng.sample(guids[:150], 30)
    db.execute("SELECT metagraph.delete(%s::uuid[])", [doomed])
    db.execute("SELECT metagraph.purge(%s::uuid[])", [doomed[:8]])


def read_back(db):
    """Through functions that use neither the words nor the keys of the directory."""
    found = []
    for guid, type_name, status, values, labels, business, tags, terms in db.execute("""
        SELECT guid::text, type_name, status, attributes::text, labels, business_attributes,
               metagraph.get_classifications(guid), ARRAY(SELECT term FROM metagraph.terms_of(guid))
        FROM metagraph.list_entities() WHERE type_name NOT LIKE 'AtlasGlossary%'"""):
        known = json.loads(values, parse_float=Decimal)
        known |= {"__labels": labels or None, "Ops.team": business.get("Ops", {}).get("team")}
        found.append(Entity(guid, type_name, known, status == "ACTIVE", tags, terms))
    return found


def words_of(text):
    """Each as (first part, end part, word): the parts of camelCase, and the wholes."""
    place = 0
    for run in re.findall(r"[A-Za-z0-9]+", text):
        parts = re.findall(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+", run)
        yield place, place + len(parts), run.lower()
        for part in parts:
            yield place, place + 1, part.lower()
            place += 1


def texts_of(entity):
    for each in entity.values.values():
        yield from [each] if isinstance(each, str) else each if isinstance(each, list) else []
    yield from (tag["typeName"] for tag in entity.tags)
    yield from entity.terms


def some_query(rng, depth=0):
    """A search text, and its test of the lists of words that an entity's texts have."""
    kind = rng.choice(
        ["word", "word", "phrase", "suffix", "AND", "OR", "NOT"][: 4 if depth > 1 else 7]
    )
    word, other = rng.sample(WORDS, 2)
    if kind == "word":
        start = word[: rng.randrange(1, 8)]
        spelt = rng.choice([start, start.upper() + "*"])
        return spelt, lambda texts: any(w.startswith(start) for t in texts for *_, w in t)
    if kind == "suffix":
        return f"*{word[1:]}l", lambda texts: any(
            w.endswith(word[1:] + "l") for t in texts for *_, w in t
        )
    if kind == "phrase":

        def has_phrase(text):
            ends = {end for _, end, w in text if w == word}
            return any(start in ends and w == other for start, _, w in text)

        return f'"{word} {other}"', lambda texts: any(map(has_phrase, texts))
    (a, test_a), (b, test_b) = some_query(rng, depth + 1), some_query(rng, depth + 1)
    if kind == "NOT":
        return f"({a} NOT {b})", lambda texts: test_a(texts) and not test_b(texts)
    combine = all if kind == "AND" else any
    return f"({a} {kind} {b})", lambda texts: combine([test_a(texts), test_b(texts)])


def some_test(rng, kinds, known):
    """A filter on one attribute, and its test of a dictionary of values."""
    name = rng.choice(list(kinds))
    kind = kinds[name]
    stored = [each[name] for each in known if each.get(name) not in (None, [])]

    def operand():
        chosen = rng.choice(stored) if rng.random() < 0.8 else some_value(rng, kind)
        return rng.choice(chosen) if kind is list else kind(chosen)

    def members(values):
        own = values.get(name)
        return [] if own is None else own if kind is list else [own]

    def leaf(op, sent, test):
        return {"attributeName": name, "operator": op, "attributeValue": sent}, test

    one, several = operand(), [operand() for _ in range(3)]
    spelt = str(one).lower() if kind is bool else str(one)
    ops = ["=", "=", "!=", "in", "isNull", "notNull", *ORDERINGS]
    ops += ["startsWith", "endsWith", "contains", "not_contains", "like"] * (kind is str) * 2
    ops += ["containsAny", "containsAll"] * (kind is list) * 3
    op = rng.choice(ops)
    if op in ("isNull", "notNull"):
        return leaf(op, None, lambda v: (v.get(name) is None) == (op == "isNull"))
    if op in ("=", "!="):
        return leaf(op, spelt, lambda v: (one in members(v)) == (op == "="))
    if op in ORDERINGS:
        return leaf(op, spelt, lambda v: any(ORDERINGS[op](each, one) for each in members(v)))
    if op in ("in", "containsAny", "containsAll"):
        combine = all if op == "containsAll" else any
        sent = ",".join(map(str, several))
        return leaf(op, sent, lambda v: combine(each in members(v) for each in several))
    first = rng.randrange(len(one))
    last = rng.randrange(first, len(one)) + 1
    sent, pattern = {
        "startsWith": (one[:last], one[:last] + "*"),
        "endsWith": (one[first:], "*" + one[first:]),
        "like": (f"{one[:first]}?*{one[last:]}",) * 2,
    }.get(op, (one[first:last], f"*{one[first:last]}*"))
    wanted = op != "not_contains"
    return leaf(
        op, sent, lambda v: any(fnmatch.fnmatchcase(m, pattern) for m in members(v)) == wanted
    )


def some_filter(rng, kinds, known, depth=0):
    if depth > 1 or rng.random() < 0.5:
        return some_test(rng, kinds, known)
    parts = [some_filter(rng, kinds, known, depth + 1) for _ in range(rng.randrange(1, 4))]
    condition, combine = rng.choice([("AND", all), ("OR", any)])
    group = {"condition": condition, "criterion": [sent for sent, _ in parts]}
    return group, lambda values: combine(test(values) for _, test in parts)


def some_search(rng, entities, words):
    """Atlas's parameters, and the tests that an entity must pass."""
    parameters = {"excludeDeletedEntities": rng.random() < 0.5}
    tests = [lambda e: e.active or not parameters["excludeDeletedEntities"]]
    if rng.random() < 0.7:
        names, subtypes = rng.sample(list(TYPES), rng.choice([1, 1, 2])), rng.random() < 0.8
        parameters |= {"typeName": ",".join(names), "includeSubTypes": subtypes}
        types = [each for name in names for each in (TYPES[name] if subtypes else [name])]
        tests.append(lambda e: e.type_name in types)
        if rng.random() < 0.85:
            parameters["entityFilters"], passes = some_filter(
                rng, KINDS, [e.values for e in entities]
            )
            tests.append(lambda e: passes(e.values))
        if rng.random() < 0.5:
            parameters["sortBy"] = rng.choice(["name", "owner", "note", "size", "amount"])
            parameters["sortOrder"] = rng.choice(["ASCENDING", "DESCENDING"])
    if rng.random() < 0.3:
        tag = parameters["classification"] = rng.choice([*TAGS, "_NOT_CLASSIFIED", "*", "N*"])
        tags = TAGS.get(tag, ["NetPii"] if tag == "N*" else list(TAGS))
        if "PII" in tag.upper() and rng.random() < 0.6:
            known = [each.get("attributes", {}) for e in entities[:150] for each in e.tags]
            parameters["tagFilters"], suits = some_filter(rng, {"level": int, "by": str}, known)
        tests.append(
            lambda e: (
                any(
                    each["typeName"] in tags
                    and ("tagFilters" not in parameters or suits(each["attributes"]))
                    for each in e.tags
                )
                != (tag == "_NOT_CLASSIFIED")
            )
        )
    if rng.random() < 0.1:
        term = rng.choice(TERMS)
        parameters["termName"] = f"{term}@G"
        tests.append(lambda e: term in e.terms)
    if rng.random() < 0.4 or len(tests) == 1:
        parameters["query"], mentions = some_query(rng)
        tests.append(lambda e: mentions(words[e.guid]))
    return parameters, tests


def all_pages(db, parameters, size):
    guids, counts, marker = [], set(), "*"
    while marker != "-1":
        request = parameters | {"limit": size, "marker": marker}
        page = value(db, "SELECT metagraph.basic_search(%s)", Jsonb(request))
        guids += [each["guid"] for each in page.get("entities", [])]
        counts.add(page["approximateCount"])
        marker = page["nextMarker"]
    return guids, counts


@pytest.mark.parametrize(("seed", "size", "searches"), [(1, 160, 500), (2, 1300, 120)])
def test_searches_agree_with_brute_force(db, seed, size, searches):
    rng = random.Random(seed)
    fill(db, rng, size)
    entities = sorted(read_back(db), key=lambda e: e.guid)
    by_guid = {e.guid: e for e in entities}
    words = {e.guid: [list(words_of(text)) for text in texts_of(e)] for e in entities}
    answered = 0
    for _ in range(searches):
        parameters, tests = some_search(rng, entities, words)
        expected = [e.guid for e in entities if all(test(e) for test in tests)]
        found, counts = all_pages(db, parameters, len(expected) // 3 + 1)
        assert sorted(found) == expected, parameters
        assert counts == {len(expected)}, parameters
        answered += bool(expected)

        if key := parameters.get("sortBy"):
            keys = [by_guid[guid].values[key] for guid in found]
            descending = parameters["sortOrder"] == "DESCENDING"
            in_order = sorted((each for each in keys if each is not None), reverse=descending)
            assert keys == in_order + [None] * keys.count(None), parameters

        # search() does not count, and so passes over what cannot be on its page.
        if expected and "tagFilters" not in parameters and parameters.get("includeSubTypes", True):
            rows = db.execute(
                "SELECT guid::text, has_more "
                "FROM metagraph.search(%s, %s, %s, %s, %s, %s, %s, %s, 5)",
                [
                    *map(parameters.get, ["query", "typeName", "classification", "termName"]),
                    Jsonb(parameters.get("entityFilters")),
                    not parameters["excludeDeletedEntities"],
                    key,
                    parameters.get("sortOrder") == "DESCENDING",
                ],
            ).fetchall()
            first = [guid for guid, _ in rows]
            assert {more for _, more in rows} == {len(expected) > 5}, parameters
            assert len(set(first) & set(expected)) == min(5, len(expected)), parameters
            is_ordered = key or ("query" in parameters and len(expected) < 500)
            assert first == found[:5] or not is_ordered, parameters
    assert answered > searches / 2
    assert db.execute("SELECT * FROM metagraph.verify()").fetchall() == []


def test_the_best_of_very_many_matches_are_found(db):
    """search() asks the index for what could beat its page. full_text_search() ranks them all."""
    rng = random.Random(3)
    fill(db, rng, 5000)
    late = [
        {"typeName": "other", "attributes": {"qualifiedName": f"late{i}", "name": name}}
        for i, name in enumerate(["Net", "order item", "orderItem", "a_a", "NETWORK", "user"] * 2)
    ]
    late[0]["attributes"] |= {"name": "orderitem", "description": "an item of an order"}
    db.execute("SELECT metagraph.upsert(%s)", [Jsonb(late)])
    queries = ["net", "o", "order item", "order_item", "a a", "other", "pii", "e u", "gold OR n"]
    for query in queries + [some_query(rng)[0] for _ in range(40)]:
        request = {"query": query, "limit": 30, "excludeDeletedEntities": True}
        ranked = value(db, "SELECT metagraph.full_text_search(%s)", Jsonb(request))
        expected = [pytest.approx(each["score"]) for each in ranked.get("fullTextResult", [])]
        for size in (1, 30):
            found = db.execute(
                "SELECT guid, rank FROM metagraph.search(%s, max_rows => %s) "
                "WHERE NOT is_near_match",
                [query, size],
            ).fetchall()
            assert list(dict(found).values()) == expected[:size], query
