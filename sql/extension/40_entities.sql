
-- Entities

CREATE FUNCTION upsert(document jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_upsert';
COMMENT ON FUNCTION upsert(jsonb, text) IS
  'Creates or updates an entity, an array of them, {"entity": ...} or {"entities": [...]}, and '
  'returns what changed. Attributes that are left out stay.';

CREATE FUNCTION upsert(document jsonb, create_shells boolean, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_upsert_with_shells';
COMMENT ON FUNCTION upsert(jsonb, boolean, text) IS
  'With create_shells, makes an incomplete entity for each reference by name that finds none.';

CREATE FUNCTION patch(guid uuid, changes jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_patch';
COMMENT ON FUNCTION patch IS
  'Changes some attributes of an entity, such as {"owner": "etl"}, and returns what changed.';

CREATE FUNCTION set_attribute(guid uuid, name text, value jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_attribute';
COMMENT ON FUNCTION set_attribute IS
  'Like patch, for one single value or reference. An attribute that the type lacks is an error.';

CREATE FUNCTION rename(guid uuid, qualified_name text, expected_version bigint DEFAULT NULL,
                       tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_rename';
COMMENT ON FUNCTION rename IS
  'Renames an entity, and those that it owns whose names follow its own. Returns their number.';

CREATE FUNCTION load(query text, keep_guids boolean DEFAULT false, on_error text DEFAULT 'stop',
                     tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_load';
COMMENT ON FUNCTION load IS
  'Upserts the documents that a query returns, in any order, and returns counts and errors. '
  'on_error is stop or report. keep_guids follows the rules of Atlas''s import.';

-- A bare literal would fit uuid and uuid[] alike, so a third form takes it as text.
CREATE FUNCTION delete(guids uuid[], tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_delete';
CREATE FUNCTION delete(guid uuid, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_delete';
CREATE FUNCTION delete(guids text, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_delete';
COMMENT ON FUNCTION delete(uuid[], text) IS
  'Marks entities, and what they own, as deleted, and returns what changed.';
COMMENT ON FUNCTION delete(uuid, text) IS 'The same for one entity.';
COMMENT ON FUNCTION delete(text, text) IS 'The same for a guid, or an array of them, as text.';

CREATE FUNCTION purge(guids uuid[], tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_purge';
CREATE FUNCTION purge(guid uuid, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_purge';
CREATE FUNCTION purge(guids text, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_purge';
COMMENT ON FUNCTION purge(uuid[], text) IS
  'Removes deleted entities and their edges for good. Needs the admin level.';
COMMENT ON FUNCTION purge(uuid, text) IS 'The same for one entity.';
COMMENT ON FUNCTION purge(text, text) IS 'The same for a guid, or an array of them, as text.';

CREATE FUNCTION get(guid uuid, min_ext_info boolean DEFAULT false,
                    ignore_relationships boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                    tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_get';
COMMENT ON FUNCTION get IS
  'An entity in any state, with the entities that it owns as referredEntities. as_of reads the '
  'past.';

CREATE FUNCTION get_many(guids uuid[], min_ext_info boolean DEFAULT false,
                         ignore_relationships boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                         tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_get_many';
COMMENT ON FUNCTION get_many IS 'Like get, for several entities in one document.';

CREATE FUNCTION get_header(guid uuid, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 500 AS 'MODULE_PATHNAME', 'metagraph_get_header';
COMMENT ON FUNCTION get_header IS 'An entity''s main attributes, tags and terms.';

CREATE FUNCTION ref(type_name text, qualified_name text, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c STABLE COST 500 AS 'MODULE_PATHNAME', 'metagraph_ref';
COMMENT ON FUNCTION ref IS
  'The guid of the active entity of a type or subtype with this name. Raises if there is none.';

CREATE FUNCTION ref_unique(type_name text, attributes jsonb, missing_ok boolean DEFAULT false,
                           tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c STABLE COST 500 AS 'MODULE_PATHNAME', 'metagraph_ref_unique';
COMMENT ON FUNCTION ref_unique IS
  'Like ref, by any unique attributes, such as {"name": "x"}. With missing_ok, null if there is '
  'none.';

CREATE FUNCTION find(type_name text, attributes jsonb, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c STABLE COST 500 AS 'MODULE_PATHNAME', 'metagraph_find';
COMMENT ON FUNCTION find IS
  'The guid of the active entity with these attributes, or null. Raises if there are several.';

CREATE FUNCTION find_all(type_name text, attributes jsonb, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_find_all';
COMMENT ON FUNCTION find_all IS 'The active entities of a type or subtype with these attributes.';

CREATE FUNCTION list_entities(tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, status text,
               attributes jsonb, is_incomplete boolean, created_at timestamptz, created_by text,
               updated_at timestamptz, updated_by text, labels text[], custom_attributes jsonb,
               business_attributes jsonb)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_list_entities';
COMMENT ON FUNCTION list_entities IS 'The view entities, for any tenant.';

CREATE FOREIGN TABLE entity_rows (
  guid uuid, type_name text, qualified_name text, name text, status text, attributes jsonb,
  is_incomplete boolean, created_at timestamptz, created_by text, updated_at timestamptz,
  updated_by text, labels text[], custom_attributes jsonb, business_attributes jsonb)
SERVER metagraph OPTIONS (rows 'entities');
COMMENT ON FOREIGN TABLE entity_rows IS 'What the view entities reads.';

CREATE VIEW entities AS SELECT * FROM entity_rows;
COMMENT ON VIEW entities IS
  'The active and deleted entities of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON entities TO PUBLIC;
