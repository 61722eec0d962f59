"""Random DSL queries on a random catalog, against a brute-force evaluation."""

import fnmatch
import operator
import os
import random
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import psycopg
import pytest
from psycopg.types.json import Jsonb
from support import value

SEED = int(os.environ.get("METAGRAPH_DSL_SEED", "1"))
QUERIES = int(os.environ.get("METAGRAPH_DSL_QUERIES", "1500"))

DAY = 86_400_000
TEXTS = ["a", "ab", "Ab", "b a", "ba", "é", "it's", '"`', "c:\\", "'); DROP TABLE t; --", "%_"]
PATTERNS = ["*", "a*", "*a", "?", "?b", "A?", "*\\", "*'*", "%*", "b *", "[a-b]*", "[^a]?", "b"]
# Each attribute's definition, and the values that it takes.
ATTRIBUTES: dict[str, tuple[dict[str, Any], list[Any]]] = {
    "code": ({"typeName": "string", "indexType": "STRING", "isIndexable": True}, TEXTS),
    "note": ({"typeName": "string"}, TEXTS),
    "size": ({"typeName": "int", "isIndexable": True}, [-3, 0, 1, 2, 10]),
    "ratio": ({"typeName": "double"}, [-1.5, 0.25, 2.0, 1024.5]),
    "open": ({"typeName": "boolean"}, [False, True]),
    "born": ({"typeName": "date"}, [0, DAY, 2 * DAY, 9 * DAY]),
}
# The store turns other primitives that are left out into zeros.
OPTIONAL = ["code", "note"]
FAMILIES = {"shelf": {"shelf"}, "box": {"box", "crate"}, "crate": {"crate"}}
REFERENCES = {"shelf": ("boxes", "box"), "box": ("place", "shelf"), "crate": ("place", "shelf")}
TAGS = ["Hot", "Very Hot", "Cold"]
TERMS = ["x@one", "y@one", "x@two"]
OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "lte": operator.le,
    "GT": operator.gt,
    ">=": operator.ge,
}


@dataclass(eq=False)
class Entity:
    type: str
    values: dict[str, Any]
    tags: dict[str, int] = field(default_factory=dict)  # The attribute "level" of each.
    terms: list[str] = field(default_factory=list)
    linked: list["Entity"] = field(default_factory=list)


def define_types(db):
    attributes = [{"name": name, "isOptional": True} | d for name, (d, _) in ATTRIBUTES.items()]
    level = [{"name": "level", "typeName": "int"}]
    definitions = {
        "entityDefs": [
            {"name": "thing", "superTypes": ["Referenceable"], "attributeDefs": attributes},
            {"name": "shelf", "superTypes": ["thing"]},
            {"name": "box", "superTypes": ["thing"]},
            {"name": "crate", "superTypes": ["box"]},
        ],
        "classificationDefs": [
            {"name": "Hot", "attributeDefs": level},
            {"name": "Very Hot", "superTypes": ["Hot"]},
            {"name": "Cold", "attributeDefs": level},
        ],
        "relationshipDefs": [
            {
                "name": "shelf_boxes",
                "relationshipCategory": "ASSOCIATION",
                "propagateTags": "NONE",
                "endDef1": {"type": "shelf", "name": "boxes", "cardinality": "SET"},
                "endDef2": {"type": "box", "name": "place", "cardinality": "SINGLE"},
            }
        ],
    }
    db.execute("SELECT create_tenant('default', 2, '{base,glossary}')")
    db.execute("SELECT create_types(%s)", [Jsonb(definitions)])
    db.execute("SELECT define_glossary('one'), define_glossary('two')")
    for term in TERMS:
        db.execute("SELECT define_term(%s, %s)", term.split("@")[::-1])


def make_catalog(db, rng):
    entities: list[Entity] = []
    for number, kind in enumerate(["shelf"] * 12 + rng.choices(["box", "crate"], k=48)):
        name = f"{kind}{number}"
        values = {key: rng.choice(choices) for key, (_, choices) in ATTRIBUTES.items()}
        values |= {key: None for key in OPTIONAL if rng.random() < 0.25}
        entity = Entity(kind, values | {"qualifiedName": name})
        document = {"typeName": kind, "attributes": entity.values}
        if kind != "shelf" and rng.random() < 0.8:
            shelf = rng.choice(entities[:10])
            shelf.linked.append(entity)
            entity.linked.append(shelf)
            document["relationshipAttributes"] = {"place": {"guid": shelf.values["__guid"]}}
        db.execute("SELECT upsert(%s)", [Jsonb(document)])
        guid = value(db, "SELECT ref(%s, %s)", kind, name)
        for tag in rng.sample(TAGS, rng.randrange(3)):
            entity.tags[tag] = rng.randrange(3)
            db.execute("SELECT tag(%s, %s, %s)", [guid, tag, Jsonb({"level": entity.tags[tag]})])
        is_deleted = kind != "shelf" and rng.random() < 0.15
        if is_deleted:
            db.execute("SELECT delete(%s::uuid[])", [[guid]])
        else:
            entity.terms = rng.sample(TERMS, rng.randrange(2))
        for term in entity.terms:
            db.execute("SELECT assign_term(%s, %s, %s)", [*term.split("@")[::-1], guid])
        state = "DELETED" if is_deleted else "ACTIVE"
        entity.values |= {"__guid": str(guid), "__typeName": kind, "__state": state}
        entities.append(entity)
    return entities


def is_like(text, pattern, attribute):
    if text is None:
        return False
    if fnmatch.fnmatchcase(text, pattern.replace("[^", "[!")):
        return True
    if attribute == "code" or not re.fullmatch(r"[A-Za-z0-9*?]*", pattern):
        return False
    words = re.findall("[a-z0-9]+", text.lower().replace("é", "e"))
    return any(fnmatch.fnmatchcase(word, pattern.lower()) for word in words)


def aggregated(function, attribute, entities):
    if function == "count":
        return len(entities)
    values = [e.values[attribute] for e in entities if e.values[attribute] is not None]
    return (
        sum(values) if function == "sum" else {"min": min, "max": max}[function](values or [None])
    )


class Generator:
    """Each method returns some text of a query, and what it means."""

    def __init__(self, rng, entities):
        self.rng = rng
        self.entities = entities

    def chance(self, probability):
        return self.rng.random() < probability

    def quoted(self, text):
        quote = self.rng.choice("'\"`")
        return quote + text.replace(quote, quote * 2) + quote

    def literal(self, attribute, constant):
        if attribute == "born" and self.chance(0.7):
            return self.quoted(f"1970-01-{constant // DAY + 1:02}")
        return self.quoted(constant) if isinstance(constant, str) else str(constant)

    def comparison(self, prefix):
        attribute = self.rng.choice(list(ATTRIBUTES))
        choices = ATTRIBUTES[attribute][1]
        if attribute in OPTIONAL and self.chance(0.4):
            pattern = self.rng.choice(PATTERNS)
            text = f"{prefix}{attribute} like {self.quoted(pattern)}"
            return text, lambda e: is_like(e.values[attribute], pattern, attribute)
        if self.chance(0.2):
            listed, is_equal = self.rng.sample(choices, 2), self.chance(0.5)
            text = ", ".join(self.literal(attribute, each) for each in listed)
            text = f"{prefix}{attribute} {'=' if is_equal else '!='} [{text}]"
            return text, lambda e: (e.values[attribute] in listed) == is_equal
        sign, constant = self.rng.choice(list(OPERATORS)), self.rng.choice(choices)

        def holds(entity):
            stored = entity.values[attribute]
            return sign == "!=" if stored is None else OPERATORS[sign](stored, constant)

        return f"{prefix}{attribute} {sign} {self.literal(attribute, constant)}", holds

    def test(self, kind, subject):
        prefix = f"{subject}." if "." in subject or subject in ("place", "boxes") else ""
        prefix = prefix or self.rng.choice(["", f"{subject}."])
        tag, level = self.rng.choice(TAGS), self.rng.randrange(3)
        match self.rng.choice(
            ["compare"] * 4 + ["hop", "hop", "isa", "tag", "term", "has", "state"]
        ):
            case "hop" if subject.count(".") < 2:
                reference, far = REFERENCES[kind]
                text, holds = self.test(far, prefix + reference)
                return text, lambda e: any(map(holds, e.linked))
            case "isa":
                return f"{subject} isa {self.quoted(tag)}", lambda e: tag in e.tags
            case "tag":
                return f"{prefix}`{tag}`.level >= {level}", lambda e: e.tags.get(tag, -1) >= level
            case "term":
                term = self.rng.choice([*TERMS, "x", "z"])
                text = f"{subject} hasTerm {self.quoted(term)}"
                return text, lambda e: any(term in (t, t.split("@")[0]) for t in e.terms)
            case "has":
                attribute = self.rng.choice(OPTIONAL)
                return f"{subject} has {attribute}", lambda e: e.values[attribute] is not None
            case "state":
                return f"{prefix}__state = ACTIVE", lambda e: e.values["__state"] == "ACTIVE"
        return self.comparison(prefix)

    def condition(self, kind, alias, depth=0):
        """The text, and the set of entities that satisfy it."""
        text, matches = "", set()
        for word in ["", *self.rng.choices([" and ", " or ", " or "], k=self.rng.randrange(3))]:
            if depth < 2 and self.chance(0.2):
                part, found = self.condition(kind, alias, depth + 1)
                part = f"({part})"
            else:
                part, holds = self.test(kind, alias)
                found = set(filter(holds, self.entities))
            text += word + part
            matches = matches & found if word == " and " else matches | found
        return text, matches

    def sources(self):
        kind = self.rng.choice(list(FAMILIES))
        text = self.rng.choice(["", "from "]) + kind
        found = {e for e in self.entities if e.type in FAMILIES[kind]}
        for stage in range(self.rng.choice([1, 1, 1, 2, 3])):
            if stage > 0:
                reference, kind = REFERENCES[kind]
                text += self.rng.choice([" ", ", "]) + reference
                found = {far for e in found for far in e.linked}
            text += f" as s{stage}"
            if self.chance(0.15):
                tag = self.rng.choice([*TAGS, "_CLASSIFIED", "_NOT_CLASSIFIED"])
                text += f" `{tag}`"
                found = {e for e in found if tag in [*e.tags, *self.pseudo_tags(e)]}
            if self.chance(0.7):
                condition, matches = self.condition(kind, f"s{stage}")
                text += self.rng.choice([" ", " where "]) + condition
                found &= matches
        return text, list(found)

    @staticmethod
    def pseudo_tags(entity):
        return ["_CLASSIFIED" if entity.tags else "_NOT_CLASSIFIED"]

    def items(self):
        """Each is a function or None, and an attribute."""
        choices = [(None, attribute) for attribute in ATTRIBUTES]
        if self.chance(0.5):
            choices = self.rng.sample(choices, 2)
            choices += [("count", ""), ("sum", "size"), ("sum", "ratio")]
            choices += [(f, self.rng.choice(list(ATTRIBUTES))) for f in ("min", "max")]
        return self.rng.sample(choices, self.rng.randint(1, 3))


def expected_rows(found, group, items, order, descending, merges):
    """In order, each as its rank and itself. Rows of equal rank may come in any order."""
    found = [e for e in found if all(e.values[a] is not None for a in (group, order) if a)]
    if order:
        found.sort(key=lambda e: e.values[order], reverse=descending)
    keys = sorted({e.values[group] for e in found}) if group else [None]
    groups = [[e for e in found if not group or e.values[group] == key] for key in keys]
    if group and order:
        groups.sort(key=lambda members: members[0].values[order], reverse=descending)
    rows = []
    for place, members in enumerate(groups):
        ranks: dict[Any, Any] = {}
        for entity in members or ([None] if items and all(f for f, _ in items) else []):
            cells = tuple(aggregated(f, a, members) if f else entity.values[a] for f, a in items)
            row = (None if merges else entity.values["__guid"], cells)
            ranks.setdefault(row, (place, entity.values[order] if entity and order else None))
        rows += [(rank, row) for row, rank in ranks.items()]
    return rows


def check(query, actual, has_more, rows, offset, limit):
    page = rows[offset : offset + limit]
    assert len(actual) == len(page), query
    ranked = zip((rank for rank, _ in page), actual, strict=True)
    assert not Counter(ranked) - Counter(rows), query
    assert has_more == (len(rows) > offset + limit), query


def test_random_queries_agree_with_brute_force(db):
    rng = random.Random(SEED)
    db.execute("SET search_path = metagraph")
    define_types(db)
    generator = Generator(rng, make_catalog(db, rng))
    answered = 0
    for _ in range(QUERIES):
        query, found = generator.sources()
        group = rng.choice([*ATTRIBUTES, "__typeName"]) if generator.chance(0.3) else None
        items = generator.items() if generator.chance(0.5) else []
        order = rng.choice([*ATTRIBUTES, "qualifiedName"]) if generator.chance(0.4) else None
        descending = generator.chance(0.5)
        labels = [f"{f}({a})" if f else a for f, a in items]
        query += f" groupby({group})" if group else ""
        query += f" select {', '.join(labels)}" if items else ""
        query += f" orderby {order} {'desc' if descending else 'asc'}" if order else ""
        offset, limit = 0, 100
        if generator.chance(0.4):
            offset, limit = rng.choice([0, 0, 1, 4]), rng.randint(1, 8)
            query += f" limit {limit} offset {offset}"

        merges = bool(items) and bool(group or any(f for f, _ in items))
        rows = expected_rows(found, group, items, order, descending, merges)
        got = db.execute("SELECT guid::text, selected, has_more FROM dsl(%s)", [query]).fetchall()
        actual = [(guid, tuple(selected[key] for key in labels)) for guid, selected, _ in got]
        check(query, actual, any(more for _, _, more in got), rows, offset, limit)
        answered += bool(got)

        result = value(db, "SELECT dsl_search(%s)", Jsonb({"query": query}))
        actual = [(header["guid"], ()) for header in result.get("entities", [])]
        if items:
            assert result["attributes"]["name"] == labels
            table = result["attributes"]["values"]
            actual = [(None, tuple(None if c == "" else c for c in cells)) for cells in table]
        rows = expected_rows(found, group, items, order, descending, bool(items))
        check(query, actual, result["hasMore"], rows, offset, limit)
    assert answered > QUERIES / 2


@pytest.fixture
def long_value(db):
    db.execute("SELECT metagraph.create_tenant('default', models => '{base}')")
    attributes = {"qualifiedName": "q", "name": "n", "description": "a" * 2_000_000}
    db.execute(
        "SELECT metagraph.upsert(%s)", [Jsonb({"typeName": "DataSet", "attributes": attributes})]
    )
    return lambda pattern: value(
        db, "SELECT count(*) FROM metagraph.dsl(%s)", f"DataSet description like '{pattern}'"
    )


def test_a_pattern_that_would_make_a_matcher_backtrack_is_quick(db, long_value):
    db.execute("SET statement_timeout = '20s'")
    assert long_value("*a" * 50 + "*b") == 0
    assert long_value("*[a]" * 50 + "*") == 1


def test_a_slow_pattern_can_be_cancelled(db, long_value):
    db.execute("SET statement_timeout = '200ms'")
    started = time.monotonic()
    with pytest.raises(psycopg.errors.QueryCanceled):
        long_value("*" + "?" * 90_000 + "b")
    assert time.monotonic() - started < 10
