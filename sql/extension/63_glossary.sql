
-- The glossary, by name. In what writes, NULL leaves a field and an empty value clears it.

CREATE FUNCTION define_glossary(name text, description text DEFAULT NULL,
                                long_description text DEFAULT NULL, language text DEFAULT NULL,
                                usage text DEFAULT NULL, attributes jsonb DEFAULT NULL,
                                tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_define_glossary';
COMMENT ON FUNCTION define_glossary IS
  'Creates or updates a glossary, and returns its guid. Null leaves a field as it is.';

CREATE FUNCTION define_category(glossary text, name text, parent text DEFAULT NULL,
                                description text DEFAULT NULL, long_description text DEFAULT NULL,
                                attributes jsonb DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_define_category';
COMMENT ON FUNCTION define_category IS
  'Creates or updates a category, and returns its guid. Null leaves a field as it is. It never '
  'moves one.';

CREATE FUNCTION define_term(glossary text, name text, description text DEFAULT NULL,
                            abbreviation text DEFAULT NULL, examples text[] DEFAULT NULL,
                            categories text[] DEFAULT NULL, long_description text DEFAULT NULL,
                            usage text DEFAULT NULL, attributes jsonb DEFAULT NULL,
                            tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_define_term';
COMMENT ON FUNCTION define_term IS
  'Creates or updates a term, and returns its guid. Null leaves a field as it is.';

CREATE FUNCTION move_category(glossary text, name text, parent text, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_move_category';
COMMENT ON FUNCTION move_category IS
  'Moves a category and its descendants under another, or with NULL to the top level.';

CREATE FUNCTION glossary(name text, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_glossary';
COMMENT ON FUNCTION glossary IS 'The guid of a glossary. It is an error if there is none.';

CREATE FUNCTION category(glossary text, name text, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_category';
COMMENT ON FUNCTION category IS
  'The guid of a category, by its name or a path such as child.parent. It must exist.';

CREATE FUNCTION term(glossary text, name text, tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_term';
COMMENT ON FUNCTION term IS 'The guid of a term. It is an error if there is none.';

CREATE FUNCTION relate_terms(glossary text, term text, relation text, other_term text,
                             other_glossary text DEFAULT NULL, description text DEFAULT NULL,
                             expression text DEFAULT NULL, status text DEFAULT NULL,
                             steward text DEFAULT NULL, source text DEFAULT NULL,
                             tenant text DEFAULT NULL)
RETURNS uuid LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_relate_terms';
COMMENT ON FUNCTION relate_terms IS
  'Relates two terms, as with synonyms or isA, and returns the relationship''s guid.';

CREATE FUNCTION unrelate_terms(glossary text, term text, relation text, other_term text,
                               other_glossary text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS boolean LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_unrelate_terms';
COMMENT ON FUNCTION unrelate_terms IS
  'Removes a relation between two terms, and tells if there was one.';

CREATE FUNCTION assign_term(glossary text, term text, guids uuid[], description text DEFAULT NULL,
                            expression text DEFAULT NULL, status text DEFAULT NULL,
                            confidence integer DEFAULT NULL, steward text DEFAULT NULL,
                            source text DEFAULT NULL, created_by text DEFAULT NULL,
                            tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_assign_term';
COMMENT ON FUNCTION assign_term(text, text, uuid[], text, text, text, integer, text, text, text, text) IS
  'Assigns a term to entities, with its tags. Returns how many assignments came or changed.';

CREATE FUNCTION assign_term(glossary text, term text, guid uuid, description text DEFAULT NULL,
                            expression text DEFAULT NULL, status text DEFAULT NULL,
                            confidence integer DEFAULT NULL, steward text DEFAULT NULL,
                            source text DEFAULT NULL, created_by text DEFAULT NULL,
                            tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_assign_term';
COMMENT ON FUNCTION assign_term(text, text, uuid, text, text, text, integer, text, text, text, text) IS
  'The same for one entity.';

CREATE FUNCTION assign_term(glossary text, term text, guids text, description text DEFAULT NULL,
                            expression text DEFAULT NULL, status text DEFAULT NULL,
                            confidence integer DEFAULT NULL, steward text DEFAULT NULL,
                            source text DEFAULT NULL, created_by text DEFAULT NULL,
                            tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_assign_term';
COMMENT ON FUNCTION assign_term(text, text, text, text, text, text, integer, text, text, text, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION unassign_term(glossary text, term text, guids uuid[], tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_unassign_term';
COMMENT ON FUNCTION unassign_term(text, text, uuid[], text) IS
  'Takes a term and its tags off entities. Returns how many assignments went.';

CREATE FUNCTION unassign_term(glossary text, term text, guid uuid, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_unassign_term';
COMMENT ON FUNCTION unassign_term(text, text, uuid, text) IS 'The same for one entity.';

CREATE FUNCTION unassign_term(glossary text, term text, guids text, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_unassign_term';
COMMENT ON FUNCTION unassign_term(text, text, text, text) IS
  'The same for a guid, or an array of them, as text.';

CREATE FUNCTION list_glossaries(tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, name text, qualified_name text, description text, long_description text,
               language text, usage text, attributes jsonb)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_list_glossaries';
COMMENT ON FUNCTION list_glossaries IS 'The view glossaries, for any tenant.';

CREATE VIEW glossaries AS SELECT * FROM list_glossaries();
COMMENT ON VIEW glossaries IS
  'The glossaries of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON glossaries TO PUBLIC;

CREATE FUNCTION list_categories(tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, glossary text, name text, qualified_name text, parent text,
               description text, long_description text, attributes jsonb, glossary_guid uuid,
               parent_guid uuid)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_list_categories';
COMMENT ON FUNCTION list_categories IS 'The view categories, for any tenant.';

CREATE VIEW categories AS SELECT * FROM list_categories();
COMMENT ON VIEW categories IS
  'The glossary categories of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON categories TO PUBLIC;

CREATE FUNCTION list_terms(tenant text DEFAULT NULL)
RETURNS TABLE (guid uuid, glossary text, name text, qualified_name text, description text,
               abbreviation text, examples text[], categories text[], long_description text,
               usage text, attributes jsonb, glossary_guid uuid, category_guids uuid[])
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_list_terms';
COMMENT ON FUNCTION list_terms IS 'The view terms, for any tenant.';

CREATE VIEW terms AS SELECT * FROM list_terms();
COMMENT ON VIEW terms IS
  'The glossary terms of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON terms TO PUBLIC;

CREATE FUNCTION list_term_relations(tenant text DEFAULT NULL)
RETURNS TABLE (glossary text, term text, relation text, other_term text, other_glossary text,
               description text, expression text, status text, steward text, source text,
               term_guid uuid, other_term_guid uuid, relationship_guid uuid)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_list_term_relations';
COMMENT ON FUNCTION list_term_relations IS 'The view term_relations, for any tenant.';

CREATE VIEW term_relations AS SELECT * FROM list_term_relations();
COMMENT ON VIEW term_relations IS
  'Each relation between terms, from both ends, of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON term_relations TO PUBLIC;

CREATE TYPE term_assignment AS (guid uuid, type_name text, qualified_name text, glossary text,
                                term text, description text, expression text, status text,
                                confidence integer, steward text, source text, created_by text,
                                assigned_at timestamptz, assigned_by text, term_guid uuid,
                                relationship_guid uuid);
COMMENT ON TYPE term_assignment IS 'An active entity and a term that it has.';

CREATE FUNCTION list_term_assignments(tenant text DEFAULT NULL)
RETURNS SETOF term_assignment LANGUAGE c STABLE
AS 'MODULE_PATHNAME', 'metagraph_list_term_assignments';
COMMENT ON FUNCTION list_term_assignments IS 'The view term_assignments, for any tenant.';

CREATE VIEW term_assignments AS SELECT * FROM list_term_assignments();
COMMENT ON VIEW term_assignments IS
  'A row for each active entity and term of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON term_assignments TO PUBLIC;

CREATE FUNCTION terms_of(guid uuid, as_of timestamptz DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS SETOF term_assignment LANGUAGE c STABLE ROWS 2 AS 'MODULE_PATHNAME', 'metagraph_terms_of';
COMMENT ON FUNCTION terms_of IS 'The rows of the view term_assignments for one entity.';

-- The glossary in Atlas's JSON. A kind is glossary, category or term.

CREATE FUNCTION glossary_create(kind text, document jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_glossary_create';
COMMENT ON FUNCTION glossary_create IS
  'Creates a glossary, category or term, or an array of them, from Atlas''s JSON.';

CREATE FUNCTION glossary_get(kind text, guid uuid, detailed boolean DEFAULT false,
                             as_of timestamptz DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_glossary_get';
COMMENT ON FUNCTION glossary_get IS
  'A glossary, category or term as Atlas''s JSON. A detailed glossary has all that is in it.';

CREATE FUNCTION glossary_update(kind text, guid uuid, document jsonb,
                                partial boolean DEFAULT false, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_glossary_update';
COMMENT ON FUNCTION glossary_update IS
  'Replaces a glossary, category or term with its links, or sets some of its texts.';

CREATE FUNCTION glossary_delete(kind text, guid uuid, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_glossary_delete';
COMMENT ON FUNCTION glossary_delete IS
  'Deletes a glossary, category or term, which must exist and be of that kind.';

CREATE FUNCTION glossary_list(list text, guid uuid DEFAULT NULL, max_rows integer DEFAULT NULL,
                              skip integer DEFAULT 0, sort text DEFAULT 'ASC',
                              tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_glossary_list';
COMMENT ON FUNCTION glossary_list IS
  'A page of one of Atlas''s lists, such as glossaries, terms or terms/assignedEntities.';

CREATE FUNCTION glossary_assign(term uuid, entities jsonb, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_glossary_assign';
COMMENT ON FUNCTION glossary_assign IS 'Like assign_term, with Atlas''s JSON.';

CREATE FUNCTION glossary_unassign(term uuid, entities jsonb, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_glossary_unassign';
COMMENT ON FUNCTION glossary_unassign IS
  'Like unassign_term, with Atlas''s JSON. Each entity needs its relationshipGuid.';
