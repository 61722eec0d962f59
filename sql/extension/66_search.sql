-- Search

CREATE FUNCTION search(query text DEFAULT NULL, type_name text DEFAULT NULL, tag text DEFAULT NULL,
                       term text DEFAULT NULL, filters jsonb DEFAULT NULL,
                       include_deleted boolean DEFAULT false, sort_by text DEFAULT NULL,
                       descending boolean DEFAULT false, max_rows integer DEFAULT 1000,
                       tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, rank double precision,
               is_near_match boolean, has_more boolean)
LANGUAGE c STABLE ROWS 50 AS 'MODULE_PATHNAME', 'metagraph_search';
COMMENT ON FUNCTION search IS
  'The entities that match a text, the best first. A type, tag, term and filters narrow it.';

CREATE FUNCTION suggest(prefix text, attribute text DEFAULT NULL, max_rows integer DEFAULT 5,
                        tenant text DEFAULT NULL)
RETURNS TABLE (suggestion text, entities bigint, is_estimate boolean, has_more boolean)
LANGUAGE c STABLE ROWS 5 AS 'MODULE_PATHNAME', 'metagraph_suggest';
COMMENT ON FUNCTION suggest IS 'The most frequent names and words that start with a prefix.';

-- These take the parameters of Atlas's routes, and return its results.

CREATE FUNCTION basic_search(parameters jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 5000 AS 'MODULE_PATHNAME', 'metagraph_basic_search';
COMMENT ON FUNCTION basic_search IS
  'Atlas''s basic search: a page and the count for {"query", "typeName", "classification", '
  '"entityFilters", ...}.';

CREATE FUNCTION quick_search(parameters jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 5000 AS 'MODULE_PATHNAME', 'metagraph_quick_search';
COMMENT ON FUNCTION quick_search IS
  'Like basic_search, with counts by type, state, owner and service, and without subtypes.';

CREATE FUNCTION attribute_search(parameters jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 5000 AS 'MODULE_PATHNAME', 'metagraph_attribute_search';
COMMENT ON FUNCTION attribute_search IS
  'The entities of {"typeName"} whose {"attrName"} starts with {"attrValuePrefix"}.';

CREATE FUNCTION full_text_search(parameters jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 5000 AS 'MODULE_PATHNAME', 'metagraph_full_text_search';
COMMENT ON FUNCTION full_text_search IS 'The entities that have {"query"}, each with its score.';

CREATE FUNCTION related_search(parameters jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 5000 AS 'MODULE_PATHNAME', 'metagraph_related_search';
COMMENT ON FUNCTION related_search IS
  'The entities to which {"relation"}, an attribute or an edge label, leads from {"guid"}.';

CREATE FUNCTION relationship_search(parameters jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 5000 AS 'MODULE_PATHNAME', 'metagraph_relationship_search';
COMMENT ON FUNCTION relationship_search IS
  'The relationships of the type {"relationshipName"} that pass {"relationshipFilters"}.';
