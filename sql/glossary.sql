-- Glossaries, categories and terms: by name, and in Atlas's JSON.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('no_glossary', models => '{base}');
SELECT define_glossary('Finance', tenant => 'no_glossary');
SELECT pg_temp.refusals($$list_terms('no_glossary')$$, $$glossary_list('glossaries', tenant => 'no_glossary')$$);
SELECT drop_tenant('no_glossary');

SELECT create_tenant('glossary', 3, '{glossary}');
SET metagraph.tenant = 'glossary';
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}]}');
-- The events since it was last called.
CREATE TEMP TABLE seen AS SELECT 0::bigint AS position;
CREATE FUNCTION pg_temp.news() RETURNS text LANGUAGE sql AS $$
  SELECT maintain();
  WITH events AS (SELECT * FROM feed((SELECT position FROM seen), 100000)),
       noted AS (UPDATE seen SET position = coalesce((SELECT max(position) FROM events), position))
  SELECT coalesce(string_agg(action || ' ' || qualified_name, ', ' ORDER BY change_id, action, qualified_name), 'nothing')
  FROM events WHERE action NOT LIKE 'TYPE%'
$$;
CREATE FUNCTION pg_temp.tree() RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(qualified_name, ' ' ORDER BY qualified_name COLLATE "C") FROM categories
$$;

-- Defining. NULL leaves a field, an empty value clears it, and repeating writes nothing.
SELECT define_glossary('Fin', 'Money', language => 'en') AS fin, define_glossary('Law') AS law \gset
SELECT define_category('Fin', 'Sales') AS sales, define_category('Fin', 'Retail', parent => 'Sales') AS retail \gset
SELECT define_term('Fin', 'Revenue', 'Income', 'REV', '{a,b}', categories => '{Retail,Sales}', attributes => '{"k": "v"}') AS revenue \gset
SELECT pg_temp.news();
SELECT define_glossary('Fin') = glossary('Fin'), define_category('Fin', 'Retail') = category('Fin', 'Retail.Sales'),
       define_term('Fin', 'Revenue', 'Income', categories => '{Sales,Retail,Sales}') = term('Fin', 'Revenue'), term('Fin', NULL);
SELECT pg_temp.news();
SELECT pg_temp.named(to_jsonb(t)) FROM glossaries t ORDER BY name;
SELECT pg_temp.named(to_jsonb(t)) FROM categories t ORDER BY name;
SELECT pg_temp.named(to_jsonb(t)) FROM terms t;
SELECT define_term('Fin', 'Revenue', abbreviation => '', examples => '{}', categories => '{Retail}') = :'revenue';
SELECT description, abbreviation IS NULL, examples, categories FROM terms;
SELECT pg_temp.refusals($$define_glossary(' ')$$, $$define_term('Fin', NULL)$$, $$define_category('Fin', '')$$,
  $$define_term('Fin', 'a.b')$$, $$define_term('Tax', 'x')$$, $$define_term('Fin', 'x', categories => '{None}')$$,
  $$define_term('Fin', 'x', attributes => '[1]')$$, $$define_category('Law', 'x', 'Sales')$$);
SELECT term('Fin', 'Revenu');

-- Categories: namesakes, moves and cycles.
SELECT define_category('Fin', 'Other', 'Sales') <> define_category('Fin', 'Other', 'Retail'), define_category('Fin', 'Costs') IS NOT NULL;
SELECT category('Fin', 'Other');
SELECT move_category('Fin', 'Retail', 'Costs') = :'retail';
SELECT pg_temp.tree();
SELECT pg_temp.refusals($$move_category('Fin', 'Costs', 'Other.Retail.Costs')$$, $$move_category('Fin', 'Costs', 'Costs')$$,
  $$move_category('Fin', 'Other.Sales', 'Retail')$$);
BEGIN;
SELECT pg_temp.changes(delete(category('Fin', 'Costs')));
SELECT pg_temp.tree();
SELECT define_category('Fin', 'Other', '') IS NOT NULL;
SELECT pg_temp.refusals($$delete(category('Fin', 'Retail'))$$);
ROLLBACK;
SELECT move_category('Fin', 'Retail', NULL) = :'retail';
SELECT pg_temp.tree();

-- Relations.
SELECT define_term('Fin', 'Turnover') AS turnover, define_term('Law', 'Income') AS income \gset
SELECT pg_temp.news() AS _ \gset
SELECT relate_terms('Fin', 'Revenue', 'synonyms', 'Turnover') = relate_terms('Fin', 'Turnover', 'synonyms', 'Revenue', status => 'DRAFT'),
       relate_terms('Fin', 'Revenue', 'isA', 'Income', 'Law', steward => 'ann') IS NOT NULL;
SELECT pg_temp.news();
SELECT glossary, term, relation, other_term, other_glossary, status, steward FROM term_relations ORDER BY 1, 2, 3;
SELECT relate_terms('Fin', 'Revenue', 'synonym', 'Turnover');
SELECT unrelate_terms('Fin', 'Revenue', 'likes', 'Turnover');
SELECT pg_temp.refusals($$relate_terms('Fin', 'Revenue', 'seeAlso', 'Revenue')$$,
  $$relate_terms('Fin', 'Revenue', 'seeAlso', 'Turnover', status => 'VALIDATED')$$);
BEGIN;
SELECT unrelate_terms('Law', 'Income', 'classifies', 'Revenue', 'Fin'), unrelate_terms('Fin', 'Revenue', 'isA', 'Income', 'Law'),
       unrelate_terms('Fin', 'Turnover', 'synonyms', 'Revenue');
SELECT count(DISTINCT relate_terms('Fin', 'Revenue', r, 'Turnover'))
FROM unnest('{antonyms,classifies,isA,preferredTerms,preferredToTerms,replacedBy,replacementTerms,seeAlso,synonyms,translatedTerms,translationTerms,validValues,validValuesFor}'::text[]) r;
SELECT term, count(DISTINCT relation) FROM term_relations GROUP BY 1 ORDER BY 1;
ROLLBACK;

-- Assignment. A term's tags spread to its entities and on through lineage.
SELECT pg_temp.flow('a', 'p', 'b'), pg_temp.flow('c', 'q', 'd'), tag(:'revenue', 'PII');
SELECT pg_temp.id('a') AS a, pg_temp.id('c') AS c \gset
SELECT pg_temp.news() AS _ \gset
SELECT assign_term('Fin', 'Revenue', :'a', confidence => 90, steward => 'ann', status => 'VALIDATED');
SELECT pg_temp.news();
SELECT numbered_at AS assigned FROM tenant_status() \gset
SELECT assign_term('Fin', 'Revenue', pg_temp.ids('a c c')), assign_term('Fin', 'Revenue', pg_temp.ids('a c')),
       assign_term('Fin', 'Revenue', pg_temp.id('a'), confidence => 95);
SELECT pg_temp.holders();
SELECT route FROM why_tagged(pg_temp.id('b'));
SELECT qualified_name, glossary, term, status, confidence, steward, assigned_by = current_user FROM term_assignments ORDER BY 1;
SELECT pg_temp.refusals($$assign_term('Fin', 'Revenue', term('Fin', 'Turnover'))$$, $$assign_term('Fin', 'Revenue', gen_random_uuid())$$,
  $$delete(term('Fin', 'Revenue'))$$, $$glossary_delete('glossary', glossary('Fin'))$$);
SELECT pg_temp.news() AS _ \gset
SELECT unassign_term('Fin', 'Revenue', :'a'), unassign_term('Fin', 'Revenue', :'a');
SELECT pg_temp.news();
SELECT pg_temp.holders();
SELECT action FROM history(:'a') WHERE action ~ 'TERM|RELATION';
SELECT (SELECT count(*) FROM terms_of(:'a')), term, confidence FROM terms_of(:'a', as_of => :'assigned');
SELECT glossary_get('term', :'revenue', as_of => :'assigned')#>>'{assignedEntities,0,displayText}';
BEGIN;
SELECT assign_term('Fin', 'Revenue', pg_temp.ids('c d'), confidence => 5);
SELECT qualified_name, action FROM unnest(pg_temp.ids('c d')) id, history(id, 1) ORDER BY 1;
ROLLBACK;
-- A deleted entity does not hold its term back, nor one that goes in the same call.
BEGIN;
SELECT pg_temp.changes(delete(:'c'::uuid));
SELECT pg_temp.refusals($$assign_term('Fin', 'Turnover', pg_temp.id('c'))$$, $$delete(term('Fin', 'Revenue'))$$);
SELECT count(*) FROM verify();
ROLLBACK;
BEGIN;
SELECT pg_temp.changes(delete(ARRAY[:'c', :'revenue']::uuid[]));
SELECT count(*) FROM verify();
ROLLBACK;

-- Atlas's JSON: reading.
SELECT pg_temp.named(glossary_get('term', :'revenue'));
SELECT pg_temp.named(glossary_get('category', :'retail'));
SELECT pg_temp.named(glossary_get('glossary', :'law', detailed => true));
SELECT list, jsonb_path_query_array(glossary_list(list, guid), '$[*].name'), jsonb_path_query_array(glossary_list(list, guid, 2, 1, 'desc'), '$[*].displayText')
FROM (VALUES ('glossaries', NULL::uuid), ('terms', :'fin'), ('terms/headers', :'fin'), ('categories', :'fin'), ('categories/headers', :'fin')) v(list, guid);
SELECT pg_temp.named(glossary_list(list, guid))
FROM (VALUES ('category/terms', :'retail'::uuid), ('category/related', category('Fin', 'Other.Sales')), ('terms/related', :'income')) v(list, guid);
SELECT jsonb_array_length(glossary_list('terms/assignedEntities', :'revenue')), glossary_list('terms', :'fin', skip => 9);
SELECT pg_temp.refusals($$glossary_get('term', glossary('Fin'))$$, $$glossary_get('word', glossary('Fin'))$$, $$glossary_get('term', gen_random_uuid())$$,
  $$glossary_list('words')$$, $$glossary_list('terms')$$, $$glossary_list('glossaries', skip => -1)$$, $$glossary_list('glossaries', sort => 'up')$$);
-- Sending back what was read writes nothing.
SELECT pg_temp.news() AS _ \gset
SELECT bool_and(glossary_update(kind, guid, glossary_get(kind, guid)) = glossary_get(kind, guid))
FROM (SELECT 'term', guid FROM terms UNION SELECT 'category', guid FROM categories UNION SELECT 'glossary', guid FROM glossaries) v(kind, guid);
SELECT pg_temp.round_trip_changes();
SELECT pg_temp.news();

-- Creating. A list is all or nothing.
CREATE FUNCTION pg_temp.item(name text, glossary text, more jsonb DEFAULT '{}') RETURNS jsonb
RETURN jsonb_build_object('name', name, 'anchor', jsonb_build_object('glossaryGuid', glossary(glossary))) || more;
CREATE FUNCTION pg_temp.category(glossary text, name text) RETURNS jsonb
RETURN jsonb_build_object('categoryGuid', category(glossary, name));
SELECT pg_temp.named(glossary_create('glossary', '{"name": "Tax", "qualifiedName": "tax.example", "usage": "All"}'));
SELECT jsonb_path_query_array(glossary_create('term', jsonb_build_array(
  pg_temp.item('VAT', 'Tax', '{"classifications": [{"typeName": "PII"}]}'),
  pg_temp.item('Duty', 'Tax', jsonb_build_object('seeAlso', jsonb_build_array(jsonb_build_object('termGuid', :'income', 'source', 'law')))))),
  '$[*].qualifiedName');
SELECT pg_temp.holders(), (SELECT source FROM term_relations WHERE term = 'Duty');
SELECT glossary_create('category', pg_temp.item('Costs', 'Fin', jsonb_build_object('parentCategory', pg_temp.category('Fin', 'Sales'),
  'childrenCategories', jsonb_build_array(pg_temp.category('Fin', 'Retail')))))->>'qualifiedName';
SELECT pg_temp.tree();
SELECT pg_temp.refusals($$glossary_create('glossary', '{"name": "Fin"}')$$, $$glossary_create('term', '{"name": "x"}')$$,
  $$glossary_create('term', jsonb_build_array(pg_temp.item('x', 'Fin'), pg_temp.item('x', 'Fin')))$$, $$term('Fin', 'x')$$,
  $$glossary_create('category', pg_temp.item('Sales', 'Fin'))$$, $$glossary_create('term', '[1]')$$,
  $$glossary_create('term', pg_temp.item('x', 'Fin', '{"synonyms": [{"termGuid": "y"}]}'))$$,
  $$glossary_create('category', pg_temp.item('x', 'Law', jsonb_build_object('parentCategory', pg_temp.category('Fin', 'Sales'))))$$,
  $$glossary_create('category', pg_temp.item('x', 'Law', jsonb_build_object('childrenCategories', jsonb_build_array(pg_temp.category('Fin', 'Sales')))))$$);

-- A full update drops what it does not list, but not assignments. A new anchor changes qualified names.
SELECT key FROM jsonb_object_keys(glossary_update('term', :'revenue', pg_temp.item('Revenue', 'Law'))) key;
SELECT glossary, qualified_name FROM terms WHERE guid = :'revenue';
SELECT glossary_update('category', :'sales', pg_temp.item('Sales', 'Law',
  jsonb_build_object('childrenCategories', jsonb_build_array(pg_temp.category('Fin', 'Costs.Sales')))))->>'qualifiedName';
SELECT pg_temp.tree(), (SELECT count(*) FROM categories WHERE glossary = 'Law');

-- A renamed term keeps its qualified name, and answers to both names.
SELECT glossary_update('term', :'income', '{"name": "Earnings", "usage": "Rare"}', partial => true) - 'guid' - 'anchor' - 'seeAlso';
SELECT term('Law', 'Earnings') = :'income', define_term('Law', 'Income') = :'income', define_term('Law', 'Earnings') = :'income';
SELECT pg_temp.refusals($$glossary_update('term', term('Law', 'Revenue'), '{"name": "Earnings"}', true)$$,
  $$glossary_update('term', term('Law', 'Revenue'), '{"name": null}', true)$$,
  $$glossary_update('term', term('Law', 'Revenue'), '{"language": "en"}', true)$$, $$glossary_update('glossary', glossary('Law'), '{}', true)$$);

-- Assigning and removing.
SELECT glossary_assign(:'turnover', jsonb_build_array(jsonb_build_object('guid', :'a', 'relationshipAttributes', '{"attributes": {"confidence": 7}}'::jsonb)));
SELECT term, confidence FROM terms_of(:'a');
SELECT pg_temp.refusals($$glossary_unassign(term('Fin', 'Turnover'), jsonb_build_object('guid', pg_temp.id('a')))$$,
  $$glossary_unassign(term('Fin', 'Turnover'), glossary_list('terms/assignedEntities', term('Law', 'Revenue')))$$);
SELECT glossary_unassign(guid, glossary_list('terms/assignedEntities', guid)) FROM unnest(ARRAY[:'turnover', :'revenue']::uuid[]) guid;
SELECT pg_temp.holders();

-- Levels.
CREATE ROLE regress_glossary_reader;
SELECT grant_tenant('glossary', 'regress_glossary_reader', 'read');
SET ROLE regress_glossary_reader;
SELECT count(*), term('Fin', 'Turnover') = :'turnover' FROM terms;
SELECT pg_temp.refusals($$define_term('Fin', 'x')$$, $$assign_term('Fin', 'Turnover', pg_temp.id('a'))$$, $$glossary_delete('glossary', glossary('Fin'))$$);
RESET ROLE;
SELECT revoke_tenant('glossary', 'regress_glossary_reader');
SET ROLE regress_glossary_reader;
SELECT pg_temp.refusals('* FROM terms', $$glossary_list('glossaries')$$);
RESET ROLE;

-- A glossary takes its terms and categories with it.
SELECT glossary_delete('glossary', :'law');
SELECT pg_temp.tree(), string_agg(qualified_name, ' ' ORDER BY name), (SELECT count(*) FROM term_relations) FROM terms;
SELECT * FROM verify();
SELECT drop_tenant('glossary');
DROP ROLE regress_glossary_reader;
