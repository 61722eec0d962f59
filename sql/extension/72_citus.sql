
-- What a coordinator of Citus calls on the node that has a tenant.

CREATE FUNCTION serve_store(name text, request bytea)
RETURNS bytea LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_serve_store';
COMMENT ON FUNCTION serve_store IS 'Internal: reads, writes or locks cells for the coordinator.';
REVOKE ALL ON FUNCTION serve_store FROM PUBLIC;
