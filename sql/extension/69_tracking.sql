
-- The host database, catalogued by itself

CREATE TABLE tracking_map (
  tenant        text COLLATE "C",
  schema_name   text COLLATE "C",
  database_name text NOT NULL,
  PRIMARY KEY (tenant, schema_name)
);
COMMENT ON TABLE tracking_map IS
  'The schemas that each tenant tracks. Read the view tracked_schemas instead.';
SELECT pg_catalog.pg_extension_config_dump('tracking_map', '');

CREATE TABLE tracking_backlog (
  id        bigserial PRIMARY KEY,
  tenant    text COLLATE "C" NOT NULL,
  change    json NOT NULL,
  relations regclass[] NOT NULL,
  error     text NOT NULL
);
COMMENT ON TABLE tracking_backlog IS
  'DDL that its own transaction could not catalog. The view tracked_schemas counts it.';
SELECT pg_catalog.pg_extension_config_dump('tracking_backlog', '');
SELECT pg_catalog.pg_extension_config_dump('tracking_backlog_id_seq', '');

CREATE FUNCTION track_ddl() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_track_ddl';
COMMENT ON FUNCTION track_ddl IS
  'Internal: the body of the event triggers that track_schema creates.';

CREATE FUNCTION track_schema(name text, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_track_schema';
COMMENT ON FUNCTION track_schema IS
  'Catalogs a schema that you own, now and at each DDL command, and returns its number of tables '
  'and views. Needs the admin level.';

CREATE FUNCTION untrack_schema(name text, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_untrack_schema';
COMMENT ON FUNCTION untrack_schema IS
  'Stops following a schema''s DDL. Its entities stay as they are. Needs the admin level.';

CREATE FUNCTION ref(relation regclass, column_name text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c STABLE COST 500 AS 'MODULE_PATHNAME', 'metagraph_ref_relation';
COMMENT ON FUNCTION ref(regclass, text, text) IS
  'The guid of a tracked table or view, or of one of its columns. Raises if there is none.';

CREATE FUNCTION record_lineage(statement text, name text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_record_lineage';
COMMENT ON FUNCTION record_lineage IS
  'Records the table and column lineage of an INSERT, UPDATE or MERGE without running it, and '
  'returns the guid of its process.';

CREATE VIEW tracked_schemas WITH (security_barrier) AS
SELECT m.tenant, m.schema_name, m.database_name,
       (SELECT count(*) FROM tracking_backlog b WHERE b.tenant = m.tenant) AS backlog,
       (SELECT error FROM tracking_backlog b WHERE b.tenant = m.tenant ORDER BY id LIMIT 1)
         AS backlog_reason
FROM tracking_map m JOIN tenants t ON t.name = m.tenant;
COMMENT ON VIEW tracked_schemas IS
  'The schemas that your tenants track, and how many DDL commands each tenant has yet to catalog. '
  'Needs no level.';

CREATE FUNCTION tracked_object(qualified_name text, tenant text DEFAULT NULL)
RETURNS TABLE (relation regclass, column_name text)
LANGUAGE c STABLE ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_tracked_object';
COMMENT ON FUNCTION tracked_object IS
  'The relation or column of this database that has a qualified name, if it is tracked.';

CREATE VIEW tracked_objects AS
SELECT e.guid, e.type_name, e.qualified_name, o.relation, o.column_name
FROM entities e, tracked_object(e.qualified_name) o
WHERE e.type_name IN ('pg_table', 'pg_view', 'pg_column') AND e.status = 'ACTIVE';
COMMENT ON VIEW tracked_objects IS 'The relation or column behind each guid that tracking made.';

GRANT SELECT ON tracked_schemas, tracked_objects TO PUBLIC;
