
-- Atlas's query language.

CREATE FUNCTION dsl(query text, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, selected jsonb,
               has_more boolean)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_dsl';
COMMENT ON FUNCTION dsl IS
  'Runs a query in Atlas''s DSL, and returns a row for each entity or group of values.';

CREATE FUNCTION dsl_search(parameters jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_dsl_search';
COMMENT ON FUNCTION dsl_search IS
  'Runs {query, typeName, classification, limit, offset} as DSL, and returns Atlas''s search result.';
