
-- Tags. Those that write return how many tags, copies included, came, changed or went.

CREATE FUNCTION tag(guids uuid[], name text, attributes jsonb DEFAULT NULL,
                    propagate boolean DEFAULT NULL, validity_periods jsonb DEFAULT NULL,
                    remove_on_delete boolean DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_tag';
CREATE FUNCTION tag(guid uuid, name text, attributes jsonb DEFAULT NULL,
                    propagate boolean DEFAULT NULL, validity_periods jsonb DEFAULT NULL,
                    remove_on_delete boolean DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_tag';
CREATE FUNCTION tag(guids text, name text, attributes jsonb DEFAULT NULL,
                    propagate boolean DEFAULT NULL, validity_periods jsonb DEFAULT NULL,
                    remove_on_delete boolean DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_tag';
COMMENT ON FUNCTION tag(uuid[], text, jsonb, boolean, jsonb, boolean, text) IS
  'Puts a tag on entities or changes it, and copies it to all that they flow to. A null argument '
  'keeps what is stored. Returns how many tags, copies included, came, changed or went.';
COMMENT ON FUNCTION tag(uuid, text, jsonb, boolean, jsonb, boolean, text) IS
  'The same for one entity.';
COMMENT ON FUNCTION tag(text, text, jsonb, boolean, jsonb, boolean, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION untag(guids uuid[], name text, source uuid DEFAULT NULL,
                      missing_ok boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_untag';
CREATE FUNCTION untag(guid uuid, name text, source uuid DEFAULT NULL,
                      missing_ok boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_untag';
CREATE FUNCTION untag(guids text, name text, source uuid DEFAULT NULL,
                      missing_ok boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_untag';
COMMENT ON FUNCTION untag(uuid[], text, uuid, boolean, text) IS
  'Takes a tag and its copies off, or just the copy from a source that is deleted. Returns how '
  'many went.';
COMMENT ON FUNCTION untag(uuid, text, uuid, boolean, text) IS
  'The same for one entity.';
COMMENT ON FUNCTION untag(text, text, uuid, boolean, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION add_classifications(guids uuid[], classifications jsonb, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_add_classifications';
CREATE FUNCTION add_classifications(guid uuid, classifications jsonb, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_add_classifications';
CREATE FUNCTION add_classifications(guids text, classifications jsonb, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_add_classifications';
COMMENT ON FUNCTION add_classifications(uuid[], jsonb, text) IS
  'Like tag, with Atlas''s JSON. An entity that has one of them already is an error.';
COMMENT ON FUNCTION add_classifications(uuid, jsonb, text) IS
  'The same for one entity.';
COMMENT ON FUNCTION add_classifications(text, jsonb, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION update_classifications(guid uuid, classifications jsonb, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_update_classifications';
COMMENT ON FUNCTION update_classifications IS
  'Like tag, with Atlas''s JSON. The entity must be the source of each.';

CREATE FUNCTION get_classifications(guid uuid, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_classifications';
COMMENT ON FUNCTION get_classifications IS
  'An entity''s tags as Atlas''s JSON, by name, a direct one before the copies.';

CREATE FUNCTION get_classification(guid uuid, name text, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_classification';
COMMENT ON FUNCTION get_classification IS
  'An entity''s tag of this name as Atlas''s JSON, a direct one before any copy. Raises if there '
  'is none.';

CREATE FUNCTION associate_classification(request jsonb, skip_failed boolean DEFAULT false,
                                         tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_associate_classification';
COMMENT ON FUNCTION associate_classification IS
  'Adds the request''s classification to its entityGuids, or to the entities that its '
  'entityTypeName and entitiesUniqueAttributes name.';

CREATE FUNCTION set_classifications(request jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_classifications';
COMMENT ON FUNCTION set_classifications IS
  'Gives each entity of {"guidHeaderMap"} the direct tags of its header, and returns a log.';

CREATE FUNCTION block_tag(guid uuid, name text, source uuid DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_block_tag';
COMMENT ON FUNCTION block_tag IS
  'Keeps a tag, from one source or from all, from crossing a relationship or leaving an entity.';

CREATE FUNCTION unblock_tag(guid uuid, name text, source uuid DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_unblock_tag';
COMMENT ON FUNCTION unblock_tag IS 'Lifts the block on one source, or else all blocks on the tag.';

CREATE FUNCTION blocked_tags(guid uuid, tenant text DEFAULT NULL)
RETURNS TABLE (tag text, source_guid uuid)
LANGUAGE c STABLE ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_blocked_tags';
COMMENT ON FUNCTION blocked_tags IS
  'The tags that block_tag stops at a relationship or an entity. A null source_guid is every '
  'source.';

CREATE TYPE entity_tag AS (guid uuid, type_name text, qualified_name text, status text, tag text,
                           is_direct boolean, source_guids uuid[], attributes jsonb,
                           validity_periods jsonb, propagate boolean, remove_on_delete boolean,
                           tagged_at timestamptz, tagged_by text);
COMMENT ON TYPE entity_tag IS 'An entity and a tag. The details are those of its first source.';

CREATE FUNCTION tags_of(guid uuid, as_of timestamptz DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS SETOF entity_tag LANGUAGE c STABLE ROWS 2 AS 'MODULE_PATHNAME', 'metagraph_tags_of';
COMMENT ON FUNCTION tags_of IS 'The rows of the view tags for one entity.';

CREATE FUNCTION list_tags(name text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS SETOF entity_tag LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_list_tags';
COMMENT ON FUNCTION list_tags IS
  'The rows of the view tags for one tag and its subtypes, or for all tags, in any tenant.';

CREATE FOREIGN TABLE tag_rows (
  guid uuid, type_name text, qualified_name text, status text, tag text, is_direct boolean,
  source_guids uuid[], attributes jsonb, validity_periods jsonb, propagate boolean,
  remove_on_delete boolean, tagged_at timestamptz, tagged_by text)
SERVER metagraph OPTIONS (rows 'tags');
COMMENT ON FOREIGN TABLE tag_rows IS 'What the view tags reads.';

CREATE VIEW tags AS SELECT * FROM tag_rows;
COMMENT ON VIEW tags IS
  'A row for each entity and tag of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON tags TO PUBLIC;

CREATE FUNCTION why_tagged(guid uuid, name text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS TABLE (tag text, source_guid uuid, source_qualified_name text, source_status text,
               is_direct boolean, route text[], route_guids uuid[], relationship_guids uuid[])
LANGUAGE c STABLE ROWS 2 AS 'MODULE_PATHNAME', 'metagraph_why_tagged';
COMMENT ON FUNCTION why_tagged IS
  'Each source of an entity''s tags, with a shortest route from it. The route is null if none is '
  'left.';

CREATE FUNCTION stranded_tags(remove boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, type_name text, qualified_name text, status text, tag text,
               source_guid uuid, source_status text)
LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_stranded_tags';
COMMENT ON FUNCTION stranded_tags IS
  'Lists the copies of tags that deletes have left without a route. With remove, which takes the '
  'write level, also removes them. Needs the read level.';
