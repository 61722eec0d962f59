
-- Traversal

-- A bare literal would fit uuid and uuid[] alike, so a third form takes it as text.
CREATE FUNCTION downstream(guid uuid, max_depth integer DEFAULT NULL,
                           include_deleted boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                           tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_downstream';
CREATE FUNCTION downstream(guids uuid[], max_depth integer DEFAULT NULL,
                           include_deleted boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                           tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_downstream';
CREATE FUNCTION downstream(guids text, max_depth integer DEFAULT NULL,
                           include_deleted boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                           tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_downstream';
COMMENT ON FUNCTION downstream(uuid, integer, boolean, timestamptz, text) IS
  'The datasets and processes that an entity feeds, nearest first. depth counts processes.';
COMMENT ON FUNCTION downstream(uuid[], integer, boolean, timestamptz, text) IS
  'The same for several entities at once.';
COMMENT ON FUNCTION downstream(text, integer, boolean, timestamptz, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION upstream(guid uuid, max_depth integer DEFAULT NULL,
                         include_deleted boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                         tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_upstream';
CREATE FUNCTION upstream(guids uuid[], max_depth integer DEFAULT NULL,
                         include_deleted boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                         tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_upstream';
CREATE FUNCTION upstream(guids text, max_depth integer DEFAULT NULL,
                         include_deleted boolean DEFAULT false, as_of timestamptz DEFAULT NULL,
                         tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               is_process boolean, has_more boolean, status text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_upstream';
COMMENT ON FUNCTION upstream(uuid, integer, boolean, timestamptz, text) IS
  'The datasets and processes that feed an entity, nearest first. depth counts processes.';
COMMENT ON FUNCTION upstream(uuid[], integer, boolean, timestamptz, text) IS
  'The same for several entities at once.';
COMMENT ON FUNCTION upstream(text, integer, boolean, timestamptz, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION downstream_guids(guid uuid, tenant text DEFAULT NULL)
RETURNS uuid[] LANGUAGE c STABLE COST 100 AS 'MODULE_PATHNAME', 'metagraph_downstream_guids';
CREATE FUNCTION downstream_guids(guids uuid[], tenant text DEFAULT NULL)
RETURNS uuid[] LANGUAGE c STABLE COST 100 AS 'MODULE_PATHNAME', 'metagraph_downstream_guids';
CREATE FUNCTION downstream_guids(guids text, tenant text DEFAULT NULL)
RETURNS uuid[] LANGUAGE c STABLE COST 100 AS 'MODULE_PATHNAME', 'metagraph_downstream_guids';
COMMENT ON FUNCTION downstream_guids(uuid, text) IS
  'Just the guids of all that downstream() returns, in one array, which is much faster.';
COMMENT ON FUNCTION downstream_guids(uuid[], text) IS 'The same for several entities at once.';
COMMENT ON FUNCTION downstream_guids(text, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION upstream_guids(guid uuid, tenant text DEFAULT NULL)
RETURNS uuid[] LANGUAGE c STABLE COST 100 AS 'MODULE_PATHNAME', 'metagraph_upstream_guids';
CREATE FUNCTION upstream_guids(guids uuid[], tenant text DEFAULT NULL)
RETURNS uuid[] LANGUAGE c STABLE COST 100 AS 'MODULE_PATHNAME', 'metagraph_upstream_guids';
CREATE FUNCTION upstream_guids(guids text, tenant text DEFAULT NULL)
RETURNS uuid[] LANGUAGE c STABLE COST 100 AS 'MODULE_PATHNAME', 'metagraph_upstream_guids';
COMMENT ON FUNCTION upstream_guids(uuid, text) IS
  'Just the guids of all that upstream() returns, in one array, which is much faster.';
COMMENT ON FUNCTION upstream_guids(uuid[], text) IS 'The same for several entities at once.';
COMMENT ON FUNCTION upstream_guids(text, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION lineage(guid uuid, direction text DEFAULT 'BOTH', depth integer DEFAULT 3,
                        tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_lineage';
COMMENT ON FUNCTION lineage IS
  'Atlas''s lineage document, deleted entities included. direction is INPUT, OUTPUT or BOTH.';

CREATE FUNCTION lineage_on_demand(guid uuid, constraints jsonb DEFAULT NULL,
                                  tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_lineage_on_demand';
COMMENT ON FUNCTION lineage_on_demand IS
  'Like lineage, with a few relations for each entity, and which entities have more.';

CREATE FUNCTION paths(from_guid uuid, to_guid uuid, max_paths integer DEFAULT 100,
                      max_depth integer DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS TABLE (number integer, depth integer, guids uuid[], qualified_names text[],
               has_more boolean)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_paths';
COMMENT ON FUNCTION paths IS 'The ways in which one entity feeds another, shortest first.';

CREATE FUNCTION path_edges(from_guid uuid, to_guid uuid, tenant text DEFAULT NULL)
RETURNS TABLE (from_guid uuid, from_qualified_name text, to_guid uuid, to_qualified_name text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_path_edges';
COMMENT ON FUNCTION path_edges IS
  'Every lineage edge on the way from one entity to another, however many paths there are.';

CREATE FUNCTION neighbours(guid uuid, attribute text DEFAULT NULL,
                           include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, status text,
               attribute text, direction text, label text, relationship_type text,
               relationship_guid uuid, edge_status text)
LANGUAGE c STABLE ROWS 20 AS 'MODULE_PATHNAME', 'metagraph_neighbours';
COMMENT ON FUNCTION neighbours IS
  'A row for each edge of an entity, or for each edge of one attribute, in that one''s order.';

CREATE FUNCTION traverse(guid uuid, relationship_types text[] DEFAULT NULL,
                         direction text DEFAULT 'both', max_depth integer DEFAULT NULL,
                         include_deleted boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer,
               has_more boolean, status text, parent_guid uuid, relationship_type text)
LANGUAGE c STABLE ROWS 100 AS 'MODULE_PATHNAME', 'metagraph_traverse';
COMMENT ON FUNCTION traverse IS
  'What relationships lead to, nearest first. direction is out (end 1 to end 2), in or both.';

CREATE FUNCTION render(guid uuid, format text DEFAULT 'text', direction text DEFAULT 'both',
                       max_depth integer DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS text LANGUAGE c STABLE COST 1000 AS 'MODULE_PATHNAME', 'metagraph_render';
COMMENT ON FUNCTION render IS
  'Draws lineage as text, mermaid or dot. direction is upstream, downstream or both.';
