
-- Labels, custom attributes and business attributes. Each function returns all that the entity
-- then has of that kind.

CREATE FUNCTION set_labels(guid uuid, labels text[], tenant text DEFAULT NULL)
RETURNS text[] LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_labels';
COMMENT ON FUNCTION set_labels IS 'Replaces an entity''s labels, and returns them.';

CREATE FUNCTION add_labels(guid uuid, labels text[], tenant text DEFAULT NULL)
RETURNS text[] LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_add_labels';
COMMENT ON FUNCTION add_labels IS 'Adds labels to an entity, and returns all that it has.';

CREATE FUNCTION remove_labels(guid uuid, labels text[], tenant text DEFAULT NULL)
RETURNS text[] LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_remove_labels';
COMMENT ON FUNCTION remove_labels IS 'Takes labels off an entity, and returns those that are left.';

CREATE FUNCTION set_custom_attributes(guid uuid, attributes jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_custom_attributes';
COMMENT ON FUNCTION set_custom_attributes IS
  'Replaces an entity''s custom attributes with {"key": "value"}, and returns them.';

CREATE FUNCTION set_business_attributes(guid uuid, attributes jsonb,
                                        overwrite boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_business_attributes';
COMMENT ON FUNCTION set_business_attributes IS
  'Merges {"metadata": {"attribute": value}} into an entity''s, or overwrites them, and returns all.';

CREATE FUNCTION remove_business_attributes(guid uuid, attributes jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_remove_business_attributes';
COMMENT ON FUNCTION remove_business_attributes IS
  'Removes {"metadata": {"attribute": null}}, or all of {"metadata": {}}, and returns what is left.';
