
-- Shards and the worker. The functions that change something need the admin level.

CREATE FUNCTION reshard(shards integer, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_reshard';
COMMENT ON FUNCTION reshard IS
  'Sets the number of shards and returns. The worker moves the cells; the view shards shows how '
  'far. Needs the admin level.';

CREATE FUNCTION set_split_size(bytes bigint, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_split_size';
COMMENT ON FUNCTION set_split_size IS
  'Has the worker double the shards when those of the edgestore average more than this. Null is '
  'never. Needs the admin level.';

CREATE FUNCTION set_retention(keep interval, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_retention';
COMMENT ON FUNCTION set_retention IS
  'Has the worker drop history and feed events that are older than this. Null keeps everything. '
  'Needs the admin level.';

CREATE FUNCTION maintain(max_cells bigint DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS TABLE (changes_numbered bigint, changes_dropped bigint, cells_moved bigint,
               has_more boolean)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_maintain';
COMMENT ON FUNCTION maintain IS
  'Does the worker''s work in your transaction: numbers the feed, applies retention and moves up '
  'to max_cells cells. Once it has moved any, writers wait for your commit. Needs the admin level.';

CREATE FUNCTION tenant_status(tenant text DEFAULT NULL)
RETURNS TABLE (backlog bigint, oldest_pending_at timestamptz, last_position bigint,
               numbered_at timestamptz, dropped_position bigint, dropped_until timestamptz,
               retention interval, split_size bigint, shards integer, next_shards integer,
               target_shards integer, progress double precision, is_paused boolean,
               worker_pid integer, error text)
LANGUAGE c STABLE ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_tenant_status';
COMMENT ON FUNCTION tenant_status IS 'What the views maintenance and shards show, for one tenant.';

CREATE VIEW maintenance WITH (security_barrier) AS
SELECT t.name AS tenant, s.backlog, s.oldest_pending_at, s.last_position, s.numbered_at,
       s.retention, s.dropped_position, s.dropped_until, s.split_size, s.shards, s.target_shards,
       s.worker_pid, coalesce(m.last_error, s.error) AS last_error, m.last_error_at
FROM tenants t JOIN tenant_map m USING (name), tenant_status(t.name) s
WHERE t.data_source = 'local';
COMMENT ON VIEW maintenance IS
  'The backlog, retention and last error in the worker, for each tenant that you may read. Needs '
  'no level.';

CREATE FUNCTION table_size(relation regclass)
RETURNS TABLE (bytes bigint, estimated_rows bigint)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_table_size';
COMMENT ON FUNCTION table_size IS
  'Internal: the size of a table with its indexes, also on another node of Citus.';

CREATE VIEW shards WITH (security_barrier) AS
WITH status AS MATERIALIZED (
  SELECT t.name, t.schema_name, s.* FROM tenants t, tenant_status(t.name) s
  WHERE t.data_source = 'local')
SELECT s.name AS tenant, store, shard,
       format('%I.%I', s.schema_name, c.relname) AS table_name,
       (SELECT bytes FROM table_size(c.oid)) AS bytes,
       nullif(c.reltuples, -1)::bigint AS estimated_cells,
       CASE WHEN shard < least(s.shards, s.next_shards) THEN 'active'
            WHEN shard < s.shards THEN 'draining'
            WHEN shard < s.next_shards THEN 'filling'
            WHEN s.shards IS NOT NULL THEN 'unused' END AS state,
       s.target_shards, round(s.progress::numeric, 2) AS progress, s.is_paused
FROM status s
JOIN pg_catalog.pg_namespace n ON n.nspname = s.schema_name
JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relkind = 'r',
     regexp_match(c.relname, '^(edgestore|graphindex|named_stores|system_properties|tx_log)'
                             '(?:_(\d{1,3}))?$') AS part,
     LATERAL (SELECT part[1] AS store, coalesce(part[2]::integer, 0) AS shard) AS parts
WHERE part IS NOT NULL;
COMMENT ON VIEW shards IS
  'The tables behind each tenant that you may read, with their sizes and the progress of '
  'resharding. Needs no level.';

GRANT SELECT ON maintenance, shards TO PUBLIC;

CREATE FUNCTION verify(tenant text DEFAULT NULL)
RETURNS TABLE (part text, problem text, guid uuid, store text, g_key bytea, g_column bytea)
LANGUAGE c STABLE ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_verify';
COMMENT ON FUNCTION verify IS
  'Reads the whole tenant, and returns a row for each contradiction. It holds up nobody. Needs the '
  'admin level.';
