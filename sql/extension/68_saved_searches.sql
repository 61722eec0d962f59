
-- Saved searches. Each belongs to the role that saved it, which needs only the level read.

CREATE FUNCTION save_search(name text, dsl text DEFAULT NULL, basic jsonb DEFAULT NULL,
                            tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_save_search';
COMMENT ON FUNCTION save_search IS
  'Keeps a DSL query or a basic search''s parameters under a name, replacing what you had there. '
  'Needs the read level.';

CREATE FUNCTION run_saved_search(name text DEFAULT NULL, guid uuid DEFAULT NULL,
                                 owner text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_run_saved_search';
COMMENT ON FUNCTION run_saved_search IS
  'Runs one of your saved searches, by name or guid, and returns Atlas''s search result.';

CREATE FUNCTION delete_saved_search(name text DEFAULT NULL, guid uuid DEFAULT NULL,
                                    owner text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_delete_saved_search';
COMMENT ON FUNCTION delete_saved_search IS
  'Removes one of your saved searches, by name or guid. Needs the read level.';

CREATE FUNCTION list_saved_searches(tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, name text, search_type text, parameters jsonb, ui_parameters text)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_list_saved_searches';
COMMENT ON FUNCTION list_saved_searches IS 'The view saved_searches, for any tenant.';

CREATE VIEW saved_searches AS SELECT * FROM list_saved_searches();
COMMENT ON VIEW saved_searches IS
  'Your saved searches in the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON saved_searches TO PUBLIC;

-- The same in Atlas's JSON.

CREATE FUNCTION create_saved_search(search jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_create_saved_search';
COMMENT ON FUNCTION create_saved_search IS
  'Saves {name, searchType, searchParameters, uiParameters} under a new name, and returns it. '
  'Needs the read level.';

CREATE FUNCTION update_saved_search(search jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_update_saved_search';
COMMENT ON FUNCTION update_saved_search IS
  'Replaces the saved search that has the document''s guid, perhaps renaming it, and returns it. '
  'Needs the read level.';

CREATE FUNCTION get_saved_search(name text DEFAULT NULL, guid uuid DEFAULT NULL,
                                 owner text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_saved_search';
COMMENT ON FUNCTION get_saved_search IS 'One of your saved searches, by name or guid.';

CREATE FUNCTION get_saved_searches(owner text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_saved_searches';
COMMENT ON FUNCTION get_saved_searches IS
  'An array of your saved searches, or NULL if you never saved one.';
