"""What a policy hides shows on no path: every call of the showcase is tried as the outsider."""

import re
import uuid

import pytest
import showcase
from psycopg import errors
from showcase import CALLS, OUTSIDER, ROLES
from support import value

GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
VARYING = re.compile(rf"{GUID.pattern}|\d{{13}}|'duration': \d+")
# The messages of hooks are withheld as a whole.
WITHHELD = {"dead_letters", "hook_pieces('ATLAS_HOOK', 'split')", "retry_dead_letter(1)"}
WRITERS_CALLS = [call for call in CALLS if call.level in ("none", "read", "write")]


class Outsider:
    def __init__(self, db, connection):
        self.connection = connection
        self.notices = []
        connection.add_notice_handler(lambda notice: self.notices.append(notice.message_primary))
        guids = """
            SELECT guid::text FROM metagraph.feed(0, NULL) WHERE qualified_name ~ 'secret'
            UNION SELECT guid::text FROM metagraph.relationships
            WHERE from_qualified_name || to_qualified_name ~ 'secret'"""
        self.secrets = {guid for (guid,) in db.execute(guids)}

    def told(self, call, subjects):
        """All that the call gives its caller, as text."""
        self.notices.clear()
        outcome = call.try_out(self.connection, subjects)
        return f"{type(outcome).__name__} {outcome} {self.notices}"


@pytest.fixture
def outsider(db, connect):
    showcase.build(db)
    return Outsider(db, connect(OUTSIDER))


def test_no_answer_names_what_is_hidden(db, connect, outsider):
    subjects, writer = showcase.subjects(db), connect(ROLES["write"])
    revealing = 0
    for call in WRITERS_CALLS:
        told = outsider.told(call, subjects)
        expected = "InsufficientPrivilege" if call.text in WITHHELD else "list"
        assert told.startswith(expected), f"{call.text}: {told}"
        assert "secret" not in told, call.text
        assert outsider.secrets.isdisjoint(GUID.findall(told)), call.text
        revealing += "secret" in str(call.try_out(writer, subjects))
    assert revealing > 40


def test_what_is_hidden_is_like_what_never_was(db, outsider):
    hidden = showcase.secret_subjects(db)
    absent = {
        key: str(uuid.uuid4()) if each in outsider.secrets else each.replace("secret", "sacred")
        for key, each in hidden.items()
    }
    differing = set()
    for call in WRITERS_CALLS:
        statements = "".join(call.statements(hidden))
        told = outsider.told(call, hidden)
        assert all(guid in statements for guid in outsider.secrets & set(GUID.findall(told)))
        assert all(name in statements for name in re.findall(r"secret\w*", told)), call.text
        if statements == "".join(call.statements(absent)) and "<change>" not in call.text:
            continue
        other = outsider.told(call, absent).replace("sacred", "secret")
        if VARYING.sub("", told) != VARYING.sub("", other):
            assert told.startswith("InsufficientPrivilege"), f"{call.text}: {told}; {other}"
            differing.add(call.text.partition("(")[0])
    # A name or a guid cannot be used twice.
    assert differing == {"upsert", "import_entities", "import_terms"}


def test_no_answer_shows_a_hidden_tag(db, connect, outsider):
    db.execute("""
        SELECT metagraph.create_types('{"classificationDefs": [{"name": "Unseen"}]}');
        SELECT metagraph.tag(metagraph.ref('hive_table', 'sales.orders'), 'Unseen');
        SELECT metagraph.create_policy('hide', 'deny', '{entity-read-classification,type-read}',
                                       '{showcase_outsider}', subjects => '{Unseen}',
                                       replace => true)""")
    db.execute("SELECT metagraph.maintain()")
    subjects, writer = showcase.subjects(db), connect(ROLES["write"])
    assert [each.text for each in WRITERS_CALLS if "Unseen" in outsider.told(each, subjects)] == []
    assert sum("Unseen" in str(each.try_out(writer, subjects)) for each in WRITERS_CALLS) > 20
    block = "SELECT metagraph.block_tag(%s, 'Unseen')"
    assert value(outsider.connection, block, subjects["report"]) == 0


def test_counts_leave_out_what_is_hidden(db, outsider):
    def ask(query):
        return value(outsider.connection, query)

    shown = "SELECT count(*) FROM metagraph.entities WHERE concat(qualified_name) !~ 'secret'"
    assert ask("SELECT count(*) FROM metagraph.entities") == value(db, shown)
    assert ask("SELECT count(*) FROM reports") == value(
        db, shown + " AND type_name = 'report' AND status = 'ACTIVE'"
    )
    assert ask("SELECT metagraph.metrics()")["data"]["entity"]["entityActive"]["hive_table"] == 2
    tables = ask("""SELECT metagraph.basic_search('{"typeName": "hive_table", "limit": 1}')""")
    assert tables["approximateCount"] == 2
    facets = ask("""SELECT metagraph.quick_search('{"query": "sales"}')""")["aggregationMetrics"]
    assert {each["name"]: each["count"] for each in facets["__typeName"]} == {
        "hive_db": 1,
        "hive_table": 2,
        "hive_column": 3,
    }
    counted = ask("SELECT selected FROM metagraph.dsl('from hive_table select count() as n')")
    assert counted == {"n": 2}
    assert ask("SELECT count(*) FROM metagraph.suggest('sec')") == 0
    assert ask("SELECT metagraph.tag(metagraph.ref('hive_table', 'sales.orders'), 'Stale')") == 5


def test_lineage_has_anonymous_steps(db, outsider):
    walk = """SELECT qualified_name, type_name, depth, guid
              FROM metagraph.downstream(metagraph.ref('hive_table', 'sales.orders'))"""
    db.execute(walk)  # The connection's cache now has the names.
    db.execute(f"SET ROLE {OUTSIDER}")
    rows = db.execute(walk).fetchall()
    assert [row[:3] for row in rows] == [
        ("pay", "Process", 1),
        ("(hidden)", "DataSet", 1),
        ("(hidden)", "Process", 2),
        ("revenue", "report", 2),
        ("predict", "Process", 3),
        ("forecast", "report", 3),
    ]
    assert outsider.connection.execute(walk).fetchall() == rows
    with pytest.raises(errors.NoDataFound):
        db.execute("SELECT metagraph.get(%s)", [rows[1][3]])
    why = "SELECT route, source_guid FROM metagraph.why_tagged(metagraph.ref('report', 'revenue'))"
    assert db.execute(why).fetchall() == [(["(hidden)", "(hidden)", "revenue"], rows[1][3])]


def test_sending_back_what_was_read_keeps_what_is_hidden(db, outsider):
    subjects = showcase.subjects(db)
    before = db.execute("TABLE metagraph.relationships ORDER BY guid").fetchall()
    answer = value(
        outsider.connection, "SELECT metagraph.upsert(metagraph.get(%s))", subjects["table"]
    )
    assert "mutatedEntities" not in answer
    outsider.connection.execute(
        "SELECT metagraph.glossary_update('term', %(g)s, metagraph.glossary_get('term', %(g)s))",
        {"g": subjects["customer"]},
    )
    assert db.execute("TABLE metagraph.relationships ORDER BY guid").fetchall() == before


@pytest.mark.parametrize(
    "call",
    [
        "delete(metagraph.ref('hive_table', 'sales.orders'))",
        "rename(metagraph.ref('hive_table', 'sales.orders'), 'sales.other')",
        "glossary_delete('glossary', metagraph.glossary('Business'))",
    ],
)
def test_a_write_that_would_reach_what_is_hidden_is_refused(outsider, call):
    with pytest.raises(errors.InsufficientPrivilege, match="a policy hides") as caught:
        outsider.connection.execute(f"SELECT metagraph.{call}")
    assert "secret" not in str(caught.value)
