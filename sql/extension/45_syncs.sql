
-- Syncs, reverts, and writes that name a version

CREATE FUNCTION sync(query text, source text, scope text DEFAULT NULL,
                     max_delete_pct double precision DEFAULT 10, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_sync';
COMMENT ON FUNCTION sync IS
  'Like load, and removes what the source sent before and no longer does. It fails if more than '
  'max_delete_pct per cent of the scope''s entities would go.';

CREATE FUNCTION sources_of(guid uuid, tenant text DEFAULT NULL)
RETURNS TABLE (source text, scope text)
LANGUAGE c STABLE ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_sources_of';
COMMENT ON FUNCTION sources_of IS 'The sources and scopes whose syncs send an entity.';

CREATE FUNCTION revert(change_id bigint, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_revert';
COMMENT ON FUNCTION revert IS
  'Undoes the call that made a change, as a new change. What was edited since stays, and is listed.';

CREATE FUNCTION patch(guid uuid, changes jsonb, expected_version bigint, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_patch_at_version';
COMMENT ON FUNCTION patch(uuid, jsonb, bigint, text) IS
  'Changes some attributes of an entity, or raises if it is at another version.';

CREATE FUNCTION delete(guid uuid, expected_version bigint, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_delete_at_version';
COMMENT ON FUNCTION delete(uuid, bigint, text) IS
  'Deletes one entity and what it owns, or raises if it is at another version.';
