
-- Storage. The catalog's own stores and vertices need the admin level, and named stores the level
-- to read or to write. A null bound or limit is no bound or limit.

CREATE FUNCTION kcv_create_store(store text, tenant text DEFAULT NULL)
RETURNS boolean LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_kcv_create_store';
COMMENT ON FUNCTION kcv_create_store IS
  'Makes a named store, which is sharded, for data of your own. Returns false if it exists.';

CREATE FUNCTION kcv_drop_store(store text, tenant text DEFAULT NULL)
RETURNS boolean LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_kcv_drop_store';
COMMENT ON FUNCTION kcv_drop_store IS
  'Drops a named store with its cells. Returns false if there is none.';

CREATE FUNCTION kcv_stores(tenant text DEFAULT NULL)
RETURNS TABLE (store text)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_kcv_stores';
COMMENT ON FUNCTION kcv_stores IS 'The stores that kcv_create_store has made.';

CREATE FUNCTION kcv_get_slice(store text, key bytea, column_start bytea DEFAULT NULL,
                              column_end bytea DEFAULT NULL, max_cells integer DEFAULT NULL,
                              tenant text DEFAULT NULL)
RETURNS TABLE (g_column bytea, g_value bytea)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_kcv_get_slice';
COMMENT ON FUNCTION kcv_get_slice IS
  'The first cells of a key with column_start <= column < column_end, in order. The catalog''s own '
  'stores take the admin level.';

CREATE FUNCTION kcv_get_slices(store text, keys bytea[], column_start bytea DEFAULT NULL,
                               column_end bytea DEFAULT NULL, max_cells integer DEFAULT NULL,
                               tenant text DEFAULT NULL)
RETURNS TABLE (g_key bytea, g_column bytea, g_value bytea)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_kcv_get_slices';
COMMENT ON FUNCTION kcv_get_slices IS
  'Like kcv_get_slice, for many keys. max_cells counts for each key.';

CREATE FUNCTION kcv_keys(store text, key_start bytea DEFAULT NULL, key_end bytea DEFAULT NULL,
                         column_start bytea DEFAULT NULL, column_end bytea DEFAULT NULL,
                         max_cells integer DEFAULT NULL, max_keys integer DEFAULT NULL,
                         tenant text DEFAULT NULL)
RETURNS TABLE (g_key bytea, g_column bytea, g_value bytea)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_kcv_keys';
COMMENT ON FUNCTION kcv_keys IS
  'Like kcv_get_slice, for every key with key_start <= key < key_end, in order. max_cells counts '
  'for each.';

CREATE FUNCTION kcv_mutate(store text, key bytea, columns bytea[] DEFAULT NULL,
                           new_values bytea[] DEFAULT NULL, deleted_columns bytea[] DEFAULT NULL,
                           tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_kcv_mutate';
COMMENT ON FUNCTION kcv_mutate IS
  'Deletes and then writes cells of one key, unchecked. Returns the catalog''s change id, if any. '
  'The catalog''s own stores take the admin level.';

CREATE FUNCTION kcv_mutate_many(store text, keys bytea[] DEFAULT NULL, columns bytea[] DEFAULT NULL,
                                new_values bytea[] DEFAULT NULL, deleted_keys bytea[] DEFAULT NULL,
                                deleted_columns bytea[] DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_kcv_mutate_many';
COMMENT ON FUNCTION kcv_mutate_many IS 'Like kcv_mutate, with a key for each column.';

CREATE FUNCTION vertex(guid uuid, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_entity_vertex';
COMMENT ON FUNCTION vertex(uuid, text) IS
  'An entity''s properties and edges, as Atlas names them. Needs the admin level.';

CREATE FUNCTION vertex(type_name text, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_type_vertex';
COMMENT ON FUNCTION vertex(text, text) IS
  'A type''s properties and edges, as Atlas names them. Needs the admin level.';
