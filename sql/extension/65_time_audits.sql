
-- Atlas's audits and metrics

CREATE FUNCTION entity_audit(guid uuid, count integer DEFAULT 100, start_key text DEFAULT NULL,
                             action text DEFAULT NULL, "offset" integer DEFAULT NULL,
                             sort_by text DEFAULT NULL, descending boolean DEFAULT false,
                             tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_entity_audit';
COMMENT ON FUNCTION entity_audit IS
  'An entity''s history as Atlas''s audit events: newest first from start_key, or else sorted.';

CREATE FUNCTION retagged_entities(since timestamptz DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_retagged_entities';
COMMENT ON FUNCTION retagged_entities IS
  'The headers, with their tags, of the entities whose own tags have changed since a time.';

CREATE FUNCTION admin_audit(parameters jsonb DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_admin_audit';
COMMENT ON FUNCTION admin_audit IS
  'Purges, imports and changes of types, by {auditFilters, limit, offset, sortBy, sortOrder}. '
  'Needs the admin level.';

CREATE FUNCTION admin_audit_details(guid uuid, "limit" integer DEFAULT 10,
                                    "offset" integer DEFAULT 0, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_admin_audit_details';
COMMENT ON FUNCTION admin_audit_details IS
  'The headers of the entities that an entry of admin_audit purged.';

CREATE FUNCTION metrics(with_subtypes boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 10000 AS 'MODULE_PATHNAME', 'metagraph_metrics';
COMMENT ON FUNCTION metrics IS 'Atlas''s metrics: counts of entities by type, state and tag.';
