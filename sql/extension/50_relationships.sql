
-- Relationships

CREATE FUNCTION link(process text, inputs uuid[] DEFAULT NULL, outputs uuid[] DEFAULT NULL,
                     tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_link';
COMMENT ON FUNCTION link IS
  'Sets the inputs and outputs of the process with this qualified name, creating it if need be, '
  'and returns its guid. Null keeps a side as it is.';

CREATE FUNCTION create_relationship(relationship jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_create_relationship';
COMMENT ON FUNCTION create_relationship IS
  'Creates {"typeName": ..., "end1": ..., "end2": ..., "attributes": ...} and returns it.';

CREATE FUNCTION update_relationship(relationship jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_update_relationship';
COMMENT ON FUNCTION update_relationship IS
  'Changes the attributes or propagateTags of the relationship with the document''s guid.';

CREATE FUNCTION delete_relationship(guid uuid, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_delete_relationship';
COMMENT ON FUNCTION delete_relationship IS 'Marks a relationship as deleted. Its ends stay.';

CREATE FUNCTION get_relationship(guid uuid, extended_info boolean DEFAULT false,
                                 tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE COST 500 AS 'MODULE_PATHNAME', 'metagraph_get_relationship';
COMMENT ON FUNCTION get_relationship IS
  'A relationship, and with extended_info the headers of its ends.';

CREATE FUNCTION list_relationships(tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, label text, from_guid uuid, from_qualified_name text,
               to_guid uuid, to_qualified_name text, status text, propagate_tags text,
               attributes jsonb, created_at timestamptz, created_by text)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_list_relationships';
COMMENT ON FUNCTION list_relationships IS 'The view relationships, for any tenant.';

CREATE FOREIGN TABLE relationship_rows (
  guid uuid, type_name text, label text, from_guid uuid, from_qualified_name text, to_guid uuid,
  to_qualified_name text, status text, propagate_tags text, attributes jsonb,
  created_at timestamptz, created_by text)
SERVER metagraph OPTIONS (rows 'relationships');
COMMENT ON FOREIGN TABLE relationship_rows IS 'What the view relationships reads.';

CREATE VIEW relationships AS SELECT * FROM relationship_rows;
COMMENT ON VIEW relationships IS
  'The active and deleted relationships of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON relationships TO PUBLIC;
