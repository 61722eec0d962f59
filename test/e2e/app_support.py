"""A window on the web app, and the data that its tests share."""

import re

from gateway_support import PASSWORD
from playwright.sync_api import expect
from psycopg.types.json import Jsonb
from support import PATIENCE, value

expect.set_options(timeout=PATIENCE * 1000)


class App:
    """It fails its test if a page throws, breaks the content security policy or asks elsewhere."""

    def __init__(self, browser, url, **options):
        self.url = url
        self.faults = []
        settings = {"viewport": {"width": 1440, "height": 860}, "locale": "en-US"}
        self.context = browser.new_context(**settings | {"timezone_id": "UTC"} | options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)

    def _note_message(self, message):
        if message.type in ("error", "warning") and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def _note_request(self, request):
        if not request.url.removeprefix("blob:").startswith(self.url + "/"):
            self.faults.append(request.url)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        assert self.faults == []

    def log_in(self, role, password=PASSWORD):
        """By the form's own route, without showing a page."""
        form = {"j_username": role, "j_password": password}
        assert self.context.request.post(f"{self.url}/j_spring_security_check", form=form).ok

    def open(self, path="/", tenant="default"):
        """Loads the page afresh, as a link from elsewhere would."""
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}/?tenant={tenant}#{path}")
        return self.page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(
            self.page.locator("input, textarea, select")
        )

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def hits(self):
        return self.page.get_by_role("list", name="Results").locator("a.name")

    def submit(self, action, **fields):
        """Fills in the open dialog, and waits until it has closed."""
        for label, text in fields.items():
            self.dialog.get_by_label(re.compile(f"^{label}")).fill(text)
        self.dialog.get_by_role("button", name=action, exact=True).click()
        expect(self.dialog).to_have_count(0)


def dataset(db, name, **attributes):
    """Returns the guid of a new DataSet."""
    document = {
        "typeName": "DataSet",
        "attributes": {"qualifiedName": name, "name": name} | attributes,
    }
    db.execute("SELECT metagraph.upsert(%s)", (Jsonb(document),))
    return value(db, "SELECT metagraph.ref('DataSet', %s)", name)


def link(db, name, inputs, outputs):
    return value(db, "SELECT metagraph.link(%s, %s::uuid[], %s::uuid[])", name, inputs, outputs)


def shop(db):
    """customer feeds contacts, which feeds mailing. Its column email is PII, and is an Email."""
    db.execute("""
        SELECT metagraph.track_schema('public');
        CREATE TABLE customer (id int PRIMARY KEY, email text, country text);
        CREATE VIEW contacts AS SELECT lower(email) AS address, country FROM customer;
        CREATE VIEW mailing AS SELECT 'mailto:' || address AS target FROM contacts;
        COMMENT ON TABLE customer IS 'Whoever has an account';
        SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII"}]}');
        SELECT metagraph.tag(metagraph.ref('customer'::regclass, 'email'), 'PII');
        SELECT metagraph.define_glossary('Sales'), metagraph.define_term('Sales', 'Email');
        SELECT metagraph.assign_term('Sales', 'Email',
                                     metagraph.ref('customer'::regclass, 'email'))""")


def ref(db, relation, column=None):
    return value(db, "SELECT metagraph.ref(%s::regclass, %s)", relation, column)
