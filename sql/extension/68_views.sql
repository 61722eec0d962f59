
-- Typed views

CREATE FUNCTION create_view(type_name text, view_name text, include_deleted boolean DEFAULT false,
                            attributes text[] DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_create_view';
COMMENT ON FUNCTION create_view IS
  'Makes a view of a type and its subtypes, with a typed column for each attribute or those given. '
  'Needs the read level.';

CREATE FUNCTION refresh_view(view_name text)
RETURNS text[] LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_refresh_view';
COMMENT ON FUNCTION refresh_view IS
  'Adds to a typed view of yours a column for each attribute that its type has gained, and returns '
  'their names. Needs the read level.';

CREATE FUNCTION drop_view(view_name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_drop_view';
COMMENT ON FUNCTION drop_view IS
  'Drops a typed view of yours, and the foreign table beneath it. Needs the read level.';
