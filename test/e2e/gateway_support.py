"""A plain HTTP client for the gateway's tests, and the documents that they share."""

import uuid

import requests
from support import PATIENCE

PASSWORD = "correct horse: battery"
# With their levels in the tenant.
ROLES = {"steward": "admin", "loader": "write", "analyst": "read", "stranger": None}
NO_GUID = str(uuid.UUID(int=404))


class Client:
    """A path is under /api/atlas/v2, unless it starts with admin or a slash."""

    def __init__(self, url, role="steward", password=PASSWORD):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.auth = role and (role.encode(), password.encode())

    def as_role(self, role, password=PASSWORD):
        return Client(self.url, role, password)

    def send(self, method, path, body=None, **options):
        """Returns the response, whatever its status. The options are those of `requests`."""
        if not path.startswith("/"):
            path = ("/api/atlas/" if path.startswith("admin") else "/api/atlas/v2/") + path
        return self.session.request(method, self.url + path, json=body, timeout=PATIENCE, **options)

    def call(self, method, path, body=None, **query):
        """The JSON of an answer that must be 200."""
        response = self.send(method, path, body, params=query)
        assert response.status_code == 200, response.text
        assert response.headers["Content-Type"].startswith("application/json")
        return response.json()

    def get(self, path, **query):
        return self.call("GET", path, **query)

    def post(self, path, body=None, **query):
        return self.call("POST", path, body, **query)

    def put(self, path, body=None, **query):
        return self.call("PUT", path, body, **query)

    def do(self, method, path, body=None, **query):
        """For an answer that must be 204."""
        response = self.send(method, path, body, params=query)
        assert response.status_code == 204, response.text

    def error(self, method, path, body=None, **query):
        """Atlas's code, less its prefix, of an answer whose status must be the code's."""
        response = self.send(method, path, body, params=query)
        assert response.status_code >= 400, response.text
        code = response.json()["errorCode"].removeprefix("ATLAS-")
        assert response.status_code == int(code[:3]), response.text
        assert response.json()["errorMessage"]
        return code

    def create(self, type_name, name, **attributes):
        """Returns the guid of a new entity."""
        answer = self.post("entity", {"entity": entity(type_name, name, "-1", **attributes)})
        return answer["guidAssignments"]["-1"]


def entity(type_name, qualified_name, guid=None, **attributes):
    return {
        "typeName": type_name,
        "guid": guid,
        "attributes": {"qualifiedName": qualified_name, "name": qualified_name} | attributes,
    }


def optional(name, type_name, **more):
    """An attribute's definition."""
    return {"name": name, "typeName": type_name, "isOptional": True} | more
