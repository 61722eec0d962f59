
-- Drawing

CREATE TYPE drawn_entity AS (guid uuid, type_name text, qualified_name text, name text,
                             depth integer, is_process boolean, has_more boolean, next uuid[],
                             left_out integer, tags text[], container_guid uuid,
                             container_type_name text, container_qualified_name text,
                             container_name text);
COMMENT ON TYPE drawn_entity IS 'An entity in lineage, with its edges, tags and container.';

CREATE FUNCTION downstream_graph(guid uuid, max_depth integer DEFAULT 3,
                                 max_fanout integer DEFAULT 100, max_entities integer DEFAULT 1000,
                                 as_of timestamptz DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS SETOF drawn_entity LANGUAGE c STABLE ROWS 100
AS 'MODULE_PATHNAME', 'metagraph_downstream_graph';
COMMENT ON FUNCTION downstream_graph IS
  'An entity and a limited part of what it feeds, each with its edges, tags and container.';

CREATE FUNCTION upstream_graph(guid uuid, max_depth integer DEFAULT 3,
                               max_fanout integer DEFAULT 100, max_entities integer DEFAULT 1000,
                               as_of timestamptz DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS SETOF drawn_entity LANGUAGE c STABLE ROWS 100
AS 'MODULE_PATHNAME', 'metagraph_upstream_graph';
COMMENT ON FUNCTION upstream_graph IS
  'An entity and a limited part of what feeds it, each with its edges, tags and container.';

CREATE FUNCTION containers(guid uuid, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, name text, depth integer)
LANGUAGE c STABLE ROWS 3 AS 'MODULE_PATHNAME', 'metagraph_containers';
COMMENT ON FUNCTION containers IS
  'What an entity lies in, from the nearest outwards: for a column, its table, schema and so on.';
