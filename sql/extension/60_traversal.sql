
-- Traversal

-- A bare literal would fit uuid and uuid[] alike, so a third form takes it as text.
CREATE FUNCTION downstream(guid uuid, max_depth integer DEFAULT NULL,
                           include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_downstream';
CREATE FUNCTION downstream(guids uuid[], max_depth integer DEFAULT NULL,
                           include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_downstream';
CREATE FUNCTION downstream(guids text, max_depth integer DEFAULT NULL,
                           include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_downstream';
COMMENT ON FUNCTION downstream(uuid, integer, boolean, text) IS
  'The datasets and processes that an entity feeds, nearest first. depth counts processes.';
COMMENT ON FUNCTION downstream(uuid[], integer, boolean, text) IS
  'The same for several entities at once.';
COMMENT ON FUNCTION downstream(text, integer, boolean, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION upstream(guid uuid, max_depth integer DEFAULT NULL,
                         include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_upstream';
CREATE FUNCTION upstream(guids uuid[], max_depth integer DEFAULT NULL,
                         include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_upstream';
CREATE FUNCTION upstream(guids text, max_depth integer DEFAULT NULL,
                         include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_upstream';
COMMENT ON FUNCTION upstream(uuid, integer, boolean, text) IS
  'The datasets and processes that feed an entity, nearest first. depth counts processes.';
COMMENT ON FUNCTION upstream(uuid[], integer, boolean, text) IS
  'The same for several entities at once.';
COMMENT ON FUNCTION upstream(text, integer, boolean, text) IS
  'The same for a guid, or an array of them, as text.';
