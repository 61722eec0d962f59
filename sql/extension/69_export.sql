
-- Export, import, and the record of exports and imports.

-- A call stamps what it writes with its start, however long its transaction then stays open.
CREATE FUNCTION change_marker() RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
  SELECT pg_stat_clear_snapshot();
  SELECT floor(1000 * extract(epoch FROM least(
           statement_timestamp(),
           CASE WHEN pg_is_in_recovery() THEN pg_last_xact_replay_timestamp() END,
           min(CASE WHEN backend_xid IS NOT NULL THEN xact_start ELSE query_start END))))::bigint
  FROM pg_stat_activity
  WHERE datname = current_database() AND backend_type = 'client backend'
    AND (backend_xid IS NOT NULL OR state = 'active')
$$;
COMMENT ON FUNCTION change_marker IS
  'A time, in milliseconds since 1970, that no change which is yet to be committed is older than. '
  'Needs no level.';

CREATE FUNCTION export(request jsonb DEFAULT NULL,
                       change_marker bigint DEFAULT metagraph.change_marker(),
                       tenant text DEFAULT NULL)
RETURNS TABLE (part text, guid uuid, entities integer, document json)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_export';
COMMENT ON FUNCTION export IS
  'The whole tenant, or what Atlas''s export request selects: rows of part "entity", then "types" and "info".';

CREATE FUNCTION import_entities(query text, on_error text DEFAULT 'stop',
                                progress boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (row_number bigint, guid uuid, type_name text, outcome text,
               lacks_references boolean, error jsonb)
LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_import_entities';
COMMENT ON FUNCTION import_entities IS
  'Like load with keep_guids, but returns a row for each entity written and each row rejected.';

CREATE FUNCTION record_transfer(operation text, result jsonb, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_record_transfer';
COMMENT ON FUNCTION record_transfer IS
  'Adds the result of an EXPORT or IMPORT to transfers(), and notes the marker of a replication '
  'peer. An IMPORT takes the write level. Needs the read level.';

CREATE FUNCTION transfers(tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, operation text, role text, started_at timestamptz, ended_at timestamptz,
               source text, target text, result jsonb)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_transfers';
COMMENT ON FUNCTION transfers IS
  'The recorded exports and imports, the newest first. Needs the admin level.';
