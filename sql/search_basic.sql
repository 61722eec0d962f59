-- Atlas's searches: parameters, results and errors.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('basic', 2);
SET metagraph.tenant = 'basic';

CREATE FUNCTION pg_temp.hits(result jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT (result->>'approximateCount') || ': ' || coalesce(string_agg(hit->>'displayText', ' ' ORDER BY place), 'none')
  FROM jsonb_array_elements(result->'entities') WITH ORDINALITY AS h(hit, place)
$$;
CREATE FUNCTION pg_temp.basic(VARIADIC requests text[]) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT request || ' -> ' || pg_temp.hits(basic_search('{"sortBy": "name"}' || request::jsonb))
  FROM unnest(requests) request
$$;
CREATE FUNCTION pg_temp.test(attribute text, operator text, value text DEFAULT NULL) RETURNS jsonb
LANGUAGE sql AS $$
  SELECT jsonb_build_object('typeName', 'hive_table', 'sortBy', 'name', 'entityFilters',
    jsonb_build_object('attributeName', attribute, 'operator', operator, 'attributeValue', value))
$$;

SELECT create_types('{"classificationDefs": [
  {"name": "PII", "attributeDefs": [{"name": "level", "typeName": "int", "isOptional": true},
                                    {"name": "reason", "typeName": "string", "isOptional": true}]},
  {"name": "PII_Strict", "superTypes": ["PII"]}, {"name": "Gold"}]}') IS NOT NULL;
SELECT pg_temp.put('hive_db', 'sales', '{"clusterName": "prod", "owner": "dba"}');
SELECT pg_temp.put('hive_table', name, '{"db": "@sales"}' || attributes::jsonb) FROM (VALUES
  ('orders', '{"owner": "etl", "retention": 30, "aliases": ["o", "bestellungen"], "parameters": {"format": "orc"}, "createTime": "2020-02-29"}'),
  ('order_items', '{"owner": "etl", "retention": 7, "aliases": ["o"], "comment": ""}'),
  ('Customers', '{"owner": "crm", "temporary": true, "comment": "a, b"}'),
  ('old', '{}')) AS t(name, attributes);
SELECT pg_temp.edit('order_items', jsonb_build_object('createTime', now()));
SELECT pg_temp.put('hive_column', name, jsonb_build_object('table', '@orders', 'type', 'int', 'position', place))
FROM unnest('{total,id,gone}'::text[]) WITH ORDINALITY AS c(name, place);
SELECT pg_temp.flow('orders', 'copy', 'report');
SELECT tag(pg_temp.id('orders'), 'PII', '{"level": 1, "reason": "names"}'),
       tag(pg_temp.id('orders'), 'PII_Strict', '{"level": 3}', propagate => false),
       tag(pg_temp.id('Customers'), 'Gold'),
       add_labels(pg_temp.id('orders'), '{gold,daily}'), add_labels(pg_temp.id('Customers'), '{golden}'),
       set_custom_attributes(pg_temp.id('orders'), '{"ticket": "A-1"}');
SELECT define_glossary('Finance') IS NOT NULL, define_term('Finance', 'Revenue') IS NOT NULL,
       assign_term('Finance', 'Revenue', pg_temp.id('total'));
SELECT pg_temp.changes(delete(pg_temp.ids('old gone')));

-- Types, tags and terms.
SELECT pg_temp.basic(
  '{"typeName": "hive_table"}', '{"typeName": "hive_table", "excludeDeletedEntities": true}',
  '{"typeName": "hive_db, nope,Process"}', '{"typeName": "DataSet", "includeSubTypes": false}',
  '{"typeName": "_ALL_ENTITY_TYPES", "limit": 2, "offset": 1, "sortOrder": "DESCENDING"}',
  '{"typeName": "AtlasGlossaryTerm"}', '{"query": "revenue"}', '{"termName": "Revenue@Finance"}',
  '{"classification": "PII"}', '{"classification": "Gold,PII_Strict"}', '{"classification": "*_S*"}',
  '{"classification": "_CLASSIFIED"}', '{"classification": "Gold,_NOT_CLASSIFIED", "typeName": "hive_table"}',
  '{"classification": "PII", "tagFilters": {"level": 3}}',
  '{"classification": "PII", "tagFilters": {"level": 3}, "includeSubClassifications": false}',
  '{"classification": "PII", "tagFilters": {"level": 3, "reason": "names"}}',
  '{"classification": "*", "tagFilters": {"__typeName": "Gold", "__entityStatus": "ACTIVE"}}',
  '{"typeName": "hive_table", "sortBy": "owner", "sortOrder": "DESCENDING", "query": "NOT items"}',
  '{"typeName": "hive_db", "entityFilters": {"condition": null, "criterion": []}, "tagFilters": null}');

-- Operators and system attributes.
SELECT concat_ws(' ', a, o, v, '->', pg_temp.hits(basic_search(pg_temp.test(a, o, v)))) FROM (VALUES
  ('owner', 'eq', 'etl'), ('owner', '=', 'ETL'), ('owner', 'neq', 'etl'), ('owner', '<', 'etl'),
  ('retention', 'gte', '7'), ('retention', '>', '7.5'), ('retention', '<', '1e30'), ('retention', '=', '7.0'),
  ('name', 'BEGINS_WITH', 'order'), ('name', 'endsWith', 'ers'), ('name', 'contains', 'der'),
  ('comment', 'not_contains', 'a'), ('name', 'like', 'o*s'), ('name', 'like', 'ol?'), ('name', 'like', 'tom'),
  ('comment', 'isNull', NULL), ('comment', 'notNull', NULL), ('comment', 'notEmpty', NULL),
  ('name', 'in', 'old, orders'), ('comment', 'in', '["a, b"]'), ('name', 'in', ' [ "old", "orders" ]'), ('retention', 'in', '[7,8]'),
  ('aliases', 'contains', 'o'), ('aliases', 'contains', 'bestell'), ('aliases', 'containsAll', 'o,bestellungen'),
  ('aliases', 'containsAny', 'x,bestellungen'), ('name', 'containsAll', 'item,ord'),
  ('parameters', 'contains', 'format=orc'), ('temporary', '=', 'true'),
  ('createTime', 'timerange', '1582934400000,1582934400000'), ('createTime', 'timerange', 'LAST_7_DAYS'),
  ('createTime', '=', '2020-02-29'), ('__timestamp', 'time_range', 'LAST_MONTH'),
  ('__state', '=', 'DELETED'), ('__isIncomplete', '=', '1'), ('__typeName', 'endsWith', 'table'),
  ('__labels', '=', 'gold'), ('__labels', 'contains', 'gold'), ('__labels', 'containsAll', 'gold,daily'),
  ('__customAttributes', 'contains', 'ticket=A-1'), ('__customAttributes', 'contains', 'ticket=A'),
  ('__classificationNames', '=', 'Gold'), ('__propagatedClassificationNames', 'notNull', NULL),
  ('__classificationsText', 'contains', 'names'), ('__pendingTasks', 'notNull', NULL),
  ('__historicalGuids', 'notNull', NULL), ('__createdBy', 'isNull', NULL),
  ('Asset.owner', '=', 'crm'), ('db.owner', '=', 'dba'), ('columns.name', '=', 'id'), ('columns', 'isNull', NULL)
) AS t(a, o, v);
SELECT pg_temp.hits(basic_search(pg_temp.test('__guid', '=', pg_temp.id('old')::text)));

-- The result, with what was asked for and filtered on.
SELECT pg_temp.named((basic_search(pg_temp.test('retention', 'gt', '7') ||
  '{"limit": 99999, "attributes": ["db", "aliases", "nope"], "includeClassificationAttributes": true}')
  #- '{entities,0,classifications,1}')::jsonb);
SELECT basic_search('{"typeName": "hive_table", "sortBy": "name", "attributes": ["name", "owner", "__state"],
                      "excludeHeaderAttributes": true}') - 'searchParameters';
SELECT basic_search('{"query": "nothing", "marker": "*"}') - 'searchParameters';

-- Quick, attribute and full-text search.
SELECT pg_temp.hits(r->'searchResults'), r->'aggregationMetrics' FROM quick_search('{"query": "o", "limit": 2, "sortBy": "name"}') r;
SELECT pg_temp.hits(quick_search('{"typeName": "DataSet"}')->'searchResults');
SELECT pg_temp.hits(attribute_search('{"typeName": "hive_table", "attrValuePrefix": "order_"}')),
       pg_temp.hits(attribute_search('{"typeName": "DataSet", "attrName": "owner", "attrValuePrefix": "c"}'));
SELECT r->>'queryType', hit#>>'{entity,displayText}', round((hit->>'score')::numeric, 1)
FROM full_text_search('{"query": "order", "offset": 1}') r, jsonb_array_elements(r->'fullTextResult') hit;

-- Related entities and relationships.
SELECT request || ' -> ' || pg_temp.hits(related_search(jsonb_build_object('guid', pg_temp.id('orders')) || request::jsonb))
FROM unnest(ARRAY['{"relation": "columns"}', '{"relation": "columns", "excludeDeletedEntities": true}',
  '{"relation": "__hive_table.columns", "sortBy": "position", "limit": 2, "offset": 1}',
  '{"relation": "db", "limit": -1}', '{"relation": "inputToProcesses"}', '{"relation": "nope"}']) request;
SELECT pg_temp.named(relationship_search('{"relationshipName": "hive_table_columns",
  "relationshipFilters": {"attributeName": "__state", "operator": "=", "attributeValue": "DELETED"}}') - 'searchParameters');
SELECT assign_term('Finance', 'Revenue', pg_temp.id(name), confidence => confidence)
FROM (VALUES ('id', 10), ('orders', 90), ('report', 50)) AS t(name, confidence);
SELECT r->'approximateCount', jsonb_path_query_array(r, '$.relations[*].attributes.confidence'),
       jsonb_path_query_array(relationship_search(p || jsonb_build_object('marker', r->'nextMarker')),
                              '$.relations[*].attributes.confidence')
FROM CAST('{"relationshipName": "AtlasGlossarySemanticAssignment", "sortBy": "confidence", "limit": 2,
            "sortOrder": "DESCENDING", "marker": "*", "relationshipFilters":
            {"attributeName": "confidence", "operator": ">", "attributeValue": "5"}}' AS jsonb) p,
     relationship_search(p) r;

-- Refusals.
SELECT pg_temp.refusal(format('SELECT basic_search(%L)', request)) FROM unnest(ARRAY[
  '{}', '[]', '{"typeName": "hive_tabel"}', '{"classification": "PI"}', '{"termName": "Revenue@Nope"}',
  '{"query": "a", "limit": -1}', '{"query": "a", "offset": -1}', '{"query": "a", "sortOrder": "up"}',
  '{"query": "a", "entityFilters": {"name": "x"}}', '{"query": "a", "tagFilters": {"level": 1}}',
  '{"classification": "P*", "tagFilters": {"level": 1}}',
  '{"typeName": "hive_table,hive_db", "entityFilters": {"retention": 1}}',
  '{"typeName": "hive_table,hive_db", "sortBy": "retention"}', '{"typeName": "hive_table", "sortBy": "aliases"}',
  '{"typeName": "hive_table", "entityFilters": {"criterion": [{"name": "x"}]}}',
  '{"typeName": "hive_table", "entityFilters": {"condition": "OR", "criterion": [5]}}',
  '{"query": "a", "marker": "*", "offset": 1}', '{"query": "a", "marker": "zz"}',
  pg_temp.test('name', 'near', 'x'), pg_temp.test('', '=', 'x'), pg_temp.test('name', '=', ''),
  pg_temp.test('retention', '=', 'soon'), pg_temp.test('retention', 'startsWith', '1'),
  pg_temp.test('createTime', 'timerange', 'SOON'), pg_temp.test('db', '=', 'sales'),
  '{"classification": "_NOT_CLASSIFIED", "tagFilters": {"level": 1}}', '{"classification": "*", "tagFilters": {"level": 1}}',
  pg_temp.test('name', 'in', '["a'), pg_temp.test('name', 'containsAll', ','), pg_temp.test('name', '=', repeat('a', 3000000)),
  pg_temp.test('name', 'in', repeat('a,', 10001))]::text[]) request;
SELECT regexp_replace(pg_temp.refusal(format('SELECT basic_search(%L)', jsonb_build_object('typeName', 'hive_db', 'marker',
  basic_search('{"typeName": "hive_table", "limit": 1, "marker": "*"}')->'nextMarker'))), '"\w+"', '...');
SELECT pg_temp.refusals($$attribute_search('{"typeName": "DataSet"}')$$, $$full_text_search('{}')$$,
  $$attribute_search('{"attrValuePrefix": "a"}')$$,
  $$related_search('{"relation": "db"}')$$, $$related_search('{"guid": "x", "relation": "db"}')$$,
  $$related_search(jsonb_build_object('guid', pg_temp.id('orders'), 'relation', 'name'))$$,
  $$relationship_search('{"relationshipName": "hive_table"}')$$);

-- An attribute that becomes indexable or unique is indexed for the entities that exist.
CREATE FUNCTION pg_temp.redefine(change jsonb) RETURNS boolean LANGUAGE sql AS $$
  SELECT update_types(jsonb_build_object('entityDefs', jsonb_build_array(jsonb_build_object(
    'name', 'part', 'superTypes', '["DataSet"]'::jsonb, 'attributeDefs',
    jsonb_build_array('{"name": "serial", "typeName": "int", "isOptional": true}' || change))))) IS NOT NULL
$$;
SELECT create_types('{"entityDefs": [{"name": "part", "superTypes": ["DataSet"],
  "attributeDefs": [{"name": "serial", "typeName": "int", "isOptional": true}]}]}') IS NOT NULL;
SELECT upsert(jsonb_agg(pg_temp.entity('part', 'p' || chr(96 + i), jsonb_build_object('serial', least(i, 3) + i / 11)))) IS NOT NULL
FROM generate_series(1, 12) i;
SELECT pg_temp.redefine('{"isIndexable": true}');
SELECT pg_temp.basic('{"typeName": "part", "entityFilters": {"serial": 4}}');
SELECT pg_temp.refusals($$pg_temp.redefine('{"isUnique": true}')$$);
SELECT delete(pg_temp.ids('pd pe pf pg ph pi pj pl')) IS NOT NULL;
SELECT pg_temp.redefine('{"isUnique": true}');
SELECT pg_temp.basic('{"typeName": "part", "entityFilters": {"serial": 4}}');
SELECT pg_temp.redefine('{}');
SELECT pg_temp.basic('{"typeName": "part", "entityFilters": {"serial": 4}}');
SELECT * FROM verify();
SELECT drop_tenant('basic');
