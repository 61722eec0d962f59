"""The gateway's routes for OpenLineage, driven by the unmodified client openlineage-python."""

import gzip
import json
import uuid

import pytest
import requests
from gateway_support import PASSWORD, Client
from openlineage.client import OpenLineageClient
from openlineage.client import event_v2 as events
from openlineage.client.facet_v2 import column_lineage_dataset as lineage
from openlineage.client.facet_v2 import documentation_dataset, schema_dataset, sql_job
from support import value

ROUTE = "/api/v1/lineage"
TIME = "2024-03-01T12:00:00.123456+01:00"
EVENT = {"eventTime": TIME, "dataset": {"namespace": "n", "name": "d"}}
GZIP = {"Content-Encoding": "gzip"}
DATASETS = "SELECT count(*) FROM metagraph.entities WHERE type_name = 'openlineage_dataset'"


def client_of(gateway, key=f"loader:{PASSWORD}", **options):
    auth = {"type": "api_key", "apiKey": key}
    transport = {"type": "http", "url": gateway.url, "auth": auth, **options}
    return OpenLineageClient(config={"transport": transport})


def dataset_event(name):
    facets = {"documentation": documentation_dataset.DocumentationDatasetFacet("Daily sums")}
    return events.DatasetEvent(
        eventTime=TIME, dataset=events.StaticDataset("s3://b", name, facets=facets)
    )


def test_the_stock_client_reports_runs_jobs_and_datasets(gateway, db):
    client = client_of(gateway, compression="gzip")
    schema = schema_dataset.SchemaDatasetFacet([schema_dataset.SchemaDatasetFacetFields("amount")])
    source = lineage.InputField("s3://b", "orders", "amount", [lineage.Transformation("DIRECT")])
    columns = lineage.ColumnLineageDatasetFacet({"total": lineage.Fields([source])})
    run = events.Run(str(uuid.uuid4()))
    for state in (events.RunState.COMPLETE, events.RunState.START):
        client.emit(
            events.RunEvent(
                eventTime=TIME,
                eventType=state,
                run=run,
                job=events.Job("etl", "sum"),
                inputs=[events.InputDataset("s3://b", "orders", facets={"schema": schema})],
                outputs=[events.OutputDataset("s3://b", "sums", facets={"columnLineage": columns})],
            )
        )
    job = events.Job("etl", "show", {"sql": sql_job.SQLJobFacet("TABLE sums")})
    client.emit(
        events.JobEvent(eventTime=TIME, job=job, inputs=[events.InputDataset("s3://b", "sums")])
    )
    client_of(gateway).emit(dataset_event("sums"))

    def downstream(name):
        query = """SELECT name, attributes->>'description', attributes->>'queryText'
                   FROM (SELECT guid, depth, is_process
                         FROM metagraph.downstream(metagraph.ref('DataSet', %s))) reached
                   JOIN metagraph.entities USING (guid) ORDER BY depth, NOT is_process"""
        return db.execute(query, [name]).fetchall()

    assert downstream("orders@s3://b") == [
        ("sum", None, None),
        ("sums", "Daily sums", None),
        ("show", None, "TABLE sums"),
    ]
    assert [row[0] for row in downstream("orders#amount@s3://b")] == ["sum:total", "total"]
    guid = value(db, "SELECT metagraph.ref('Process', 'sum@etl')")
    latest = value(db, "SELECT metagraph.openlineage_run(%s)", guid)
    assert (latest["runId"], latest["state"]) == (run.runId, "COMPLETE")
    assert latest["eventTime"] == "2024-03-01T11:00:00.123Z"
    assert value(db, "SELECT min(actor) FROM metagraph.history(%s)", guid) == "loader"


def test_an_api_key_is_a_role_with_its_level_in_a_tenant(gateway, db):
    for key, status in {"loader:wrong": 401, PASSWORD[:7]: 401, f"analyst:{PASSWORD}": 403}.items():
        with pytest.raises(requests.HTTPError) as refused:
            client_of(gateway, key).emit(dataset_event("d"))
        assert refused.value.response.status_code == status
    db.execute("SELECT metagraph.create_tenant('sales', models => '{base}')")
    db.execute("SELECT metagraph.grant_tenant('sales', 'loader', 'write')")
    client = client_of(gateway, endpoint="tenant/sales/api/v1/lineage")
    with pytest.raises(requests.HTTPError) as refused:
        client.emit(dataset_event("d"))
    assert "add_models" in refused.value.response.json()["errorHint"]
    db.execute("SELECT metagraph.add_models('{openlineage}', 'sales')")
    client.emit(dataset_event("d"))
    assert value(db, DATASETS) == 0
    db.execute("SET metagraph.tenant = sales")
    assert value(db, DATASETS) == 1


def test_bodies_are_checked_after_unpacking_and_a_batch_is_whole(start_gateway, db):
    api = Client(start_gateway("--max-body", "100000").url)
    packed = gzip.compress(json.dumps(EVENT).encode())

    def status(data, headers=GZIP):
        return api.send("POST", ROUTE, data=data, headers=headers).status_code

    assert status(packed[:-9]) == status(b"{}") == status(gzip.compress(b"{")) == 400
    assert status(gzip.compress(b" " * 100_000 + b"{}")) == 413
    assert status(packed, {"Content-Encoding": "br"}) == 415
    refused = api.send("POST", f"{ROUTE}/batch", [EVENT, {}])
    assert refused.status_code == 400
    assert refused.json()["errorMessage"] == 'events[1]: "eventTime" is missing or empty'
    assert value(db, DATASETS) == 0
    api.do("POST", f"{ROUTE}/batch", [EVENT])
    assert status(packed) == 200
    assert value(db, DATASETS) == 1
