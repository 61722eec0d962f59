"""Who gets in: roles and passwords, sessions, CSRF, tenants and TLS."""

import subprocess
import uuid

import pytest
import requests
from gateway_support import PASSWORD, Client, entity
from psycopg import sql
from support import PATIENCE, value, wait_for

from scripts.gateway import PROGRAM, Gateway

BROWSER = {"User-Agent": "Mozilla/5.0"}
LOGIN = "/j_spring_security_check"
DOCUMENT = {"entity": entity("DataSet", "a")}


def status(client, path="admin/version", **options):
    return client.send("GET", path, **options).status_code


def new_role(db, name="role", password=PASSWORD):
    """A reader who must give a password."""
    role = f"{name} {uuid.uuid4().hex[:8]}"
    create = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {} IN ROLE rest_users, analyst")
    db.execute(create.format(sql.Identifier(role), password))
    return role


def logged_in(url, role="steward"):
    """A client that has only a cookie."""
    client = Client(url, role=None)
    form = {"j_username": role, "j_password": PASSWORD}
    assert client.send("POST", LOGIN, data=form).status_code == 200
    return client


def test_the_database_decides_access_and_records_the_user(api, db):
    guid = api.as_role("loader").create("DataSet", "a")
    assert value(db, "SELECT actor FROM metagraph.history(%s)", guid) == "loader"
    assert api.as_role("analyst").get(f"entity/guid/{guid}")["entity"]["createdBy"] == "loader"
    assert api.as_role("analyst").error("POST", "entity", DOCUMENT) == "403-00-001"
    assert api.as_role("stranger").error("GET", f"entity/guid/{guid}") == "403-00-001"


def test_a_wrong_password_never_gets_a_pooled_connection(api):
    assert status(api, "types/typedefs/headers") == 200
    for role, password in [("steward", "no"), ("steward", ""), ("nobody here", ""), ("x" * 64, "")]:
        assert status(api.as_role(role, password), "types/typedefs/headers") == 401


def test_without_credentials(api):
    nobody = api.as_role(None)
    refused = nobody.send("GET", "admin/version")
    assert (refused.status_code, refused.headers.get("WWW-Authenticate")) == (401, None)
    assert status(nobody, headers={"X-Requested-With": "XMLHttpRequest"}) == 419
    for header in ("Basic", "Basic !", "Basic c3Rld2FyZA==", "Basic Og==", "Bearer x"):
        assert status(nobody, headers={"Authorization": header}) == 401
    assert nobody.send("POST", "entity", data=b" " * 2**22).status_code == 401


def test_names_and_passwords_are_only_text(api, db):
    password = "' user=postgres \\ пароль"
    role = new_role(db, "x' dbname='postgres\\ 名", password)
    assert api.as_role(role, password).get("admin/session")["userName"] == role


def test_the_operators_password_is_never_lent(
    start_gateway, cluster, database, tmp_path, monkeypatch
):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    dsn = f"{cluster.dsn(database, 'steward')} password='{PASSWORD}'"
    with Gateway(dsn, tmp_path / "log") as gateway:
        assert status(Client(gateway.url, password="")) == 401
        assert Client(gateway.url, "analyst").get("admin/session")["userName"] == "analyst"


def test_a_login_that_needed_no_password_is_refused(api, start_gateway):
    refused = api.as_role("postgres", "anything").send("GET", "admin/version")
    assert refused.status_code == 401
    assert "asked for no password" in refused.text

    url = start_gateway("--allow-no-password").url
    assert Client(url, "postgres", "").get("admin/session")["userName"] == "postgres"
    assert status(Client(url, "steward", "no")) == 401
    assert status(Client(url, "postgres", ""), headers={"Host": "rebound.example"}) == 403


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--allow-no-password", "--listen", "0.0.0.0:0"], 2, "needs a loopback address"),
        (["--listen", "127.0.0.1"], 2, "not HOST:PORT"),
        (["--listen", "127.0.0.1:70000"], 2, "not HOST:PORT"),
        (["--db", "no such thing"], 2, '--db: missing "=" after "no"'),
        (["--db", "port=1"], 2, "name the database"),
        (["--tls-cert", __file__], 2, "requires --tls-key"),
        (["--tls-cert", __file__, "--tls-key", __file__], 1, "cannot serve"),
    ],
)
def test_it_does_not_start_with(options, code, message, tmp_path):
    defaults = {"--db": f"host={tmp_path} dbname=x", "--listen": "127.0.0.1:0"}
    words = [word for pair in defaults.items() if pair[0] not in options for word in pair]
    done = subprocess.run(
        [PROGRAM, "serve", *words, *options],
        env={},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, message in done.stderr) == (code, True), done.stderr


@pytest.mark.parametrize(
    "change", ["ALTER ROLE {} PASSWORD 'new'", "ALTER ROLE {} NOLOGIN", "DROP ROLE {}"]
)
def test_a_login_ends_with_its_lifetime(start_gateway, db, change):
    url, role = start_gateway("--login-lifetime", "1").url, new_role(db)
    clients = [Client(url, role), logged_in(url, role)]
    assert [status(each, "glossary") for each in clients] == [200, 200]
    db.execute(sql.SQL(change).format(sql.Identifier(role)))
    wait_for(lambda: [status(each, "glossary") for each in clients] == [401, 401], "the end")
    connected = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'metagraph serve'"
    wait_for(lambda: value(db, connected) == 0, "its connections to close")


def test_a_role_that_may_not_connect(api, db, database):
    db.execute(f"REVOKE CONNECT ON DATABASE {database} FROM PUBLIC")
    assert api.error("GET", "admin/version") == "403-00-001"


def test_sessions(api):
    cookie = api.send("GET", "admin/version").headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Lax", "Path=/"} < set(cookie.split("; "))
    assert "Set-Cookie" not in api.send("GET", "admin/version").headers
    api.session.auth = ("analyst", PASSWORD)
    assert api.get("admin/session")["userName"] == "analyst"
    api.session.auth = None
    assert api.get("admin/session")["userName"] == "analyst"

    first, second = logged_in(api.url), logged_in(api.url)
    kept = {"Cookie": f"ATLASSESSIONID={first.session.cookies['ATLASSESSIONID']}"}
    first.do("GET", "/logout.html")
    assert (status(first, headers=kept), status(second)) == (401, 200)

    wrong = {"j_username": "steward", "j_password": "no"}
    assert first.send("POST", LOGIN, data=wrong).status_code == 401
    assert first.send("POST", LOGIN, data={"j_username": "steward"}).status_code == 400
    assert first.send("POST", LOGIN, wrong).status_code == 400
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert first.send("POST", LOGIN, data=wrong, headers=foreign).status_code == 403


def test_a_roles_sessions_are_bounded(gateway):
    oldest, other = logged_in(gateway.url), logged_in(gateway.url, "analyst")
    for _ in range(100):
        logged_in(gateway.url).session.close()
    assert (status(oldest), status(other)) == (401, 200)


def test_the_session_route(api):
    session = api.as_role("loader").get("admin/session")
    assert (session["groups"], session["atlas.entity.create.allowed"]) == (["rest_users"], True)
    assert "Europe/Paris" in session["timezones"]
    assert api.as_role("analyst").get("admin/session")["atlas.entity.update.allowed"] is False


@pytest.mark.parametrize("sign", [BROWSER, {"Origin": "https://elsewhere.example"}])
def test_a_browser_writes_only_with_its_token(gateway, sign):
    browser, other = logged_in(gateway.url), logged_in(gateway.url)
    browser.session.headers.update(sign)
    for token in (None, "", other.get("admin/session")["_csrfToken"]):
        refused = browser.send("POST", "entity", DOCUMENT, headers={"X-XSRF-HEADER": token})
        assert (refused.status_code, list(refused.json())) == (400, ["msgDesc"])
    browser.session.headers["X-XSRF-HEADER"] = browser.get("admin/session")["_csrfToken"]
    assert "CREATE" in browser.post("entity", DOCUMENT)["mutatedEntities"]


def test_a_tenant_is_picked_for_one_request(start_gateway, db):
    db.execute("SELECT metagraph.create_tenant('a/b c', models => '{base}')")
    db.execute("SELECT metagraph.grant_tenant('a/b c', 'steward', 'write')")
    api = Client(start_gateway("--pool-size", "1").url)
    prefixed, header = Client(f"{api.url}/tenant/a%2Fb%20c"), {"X-Metagraph-Tenant": "a/b c"}
    path = f"entity/guid/{prefixed.create('DataSet', 'a')}"

    assert (status(api, path, headers=header), status(api, path)) == (200, 404)
    assert status(prefixed, path, headers=header) == 200
    assert status(prefixed, path, headers={"X-Metagraph-Tenant": "default"}) == 400
    assert status(api.as_role("analyst"), path, headers=header) == 403
    assert Client(f"{api.url}/tenant/none").error("GET", path) == "404-00-004"
    assert status(Client(start_gateway("--tenant", "a/b c").url), path) == 200


def test_tls(start_gateway, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test"]
    make += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(make, check=True, capture_output=True)
    api = Client(start_gateway("--tls-cert", certificate, "--tls-key", key).url)
    api.session.verify = str(certificate)
    assert api.url.startswith("https:")
    assert "; Secure" in api.send("GET", "admin/version").headers["Set-Cookie"]
    assert api.create("DataSet", "a", description="x" * 2**20)
    with pytest.raises(requests.ConnectionError):
        Client(api.url.replace("https", "http")).get("admin/version")
