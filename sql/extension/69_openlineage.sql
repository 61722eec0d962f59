
-- OpenLineage

CREATE FUNCTION openlineage(event jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_openlineage';
COMMENT ON FUNCTION openlineage IS
  'Applies an OpenLineage run, job or dataset event, or an array of them, and returns what changed.';

CREATE FUNCTION openlineage_run(job uuid, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_openlineage_run';
COMMENT ON FUNCTION openlineage_run IS
  'The id, state, times and facets of the latest run of an OpenLineage job, or NULL if it has none.';
