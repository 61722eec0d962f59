\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
SELECT metagraph.create_tenant('types', models => '{avro}');
SET metagraph.tenant = 'types';
-- The names and versions in a document of types.
CREATE FUNCTION pg_temp.names(defs jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(format('%s v%s', def ->> 'name', def -> 'version'), ', ' ORDER BY def ->> 'name' COLLATE "C")
  FROM jsonb_path_query(defs, '$.*[*]') AS def $$;
CREATE FUNCTION pg_temp.define(defs jsonb) RETURNS text LANGUAGE sql AS
  $$ SELECT pg_temp.names(metagraph.create_types(defs)) $$;
-- Updates one place in a stored definition.
CREATE FUNCTION pg_temp.edit(name text, path text[], value jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT pg_temp.names(metagraph.update_types(jsonb_build_object(lower(def ->> 'category') || 'Defs',
                                              jsonb_build_array(jsonb_set(def, path, value)))))
  FROM metagraph.get_type(name) AS def $$;
CREATE FUNCTION pg_temp.put(type text, name text, more jsonb DEFAULT '{}') RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(key, ',' ORDER BY key) FROM jsonb_each(metagraph.upsert(jsonb_build_object(
    'typeName', type, 'attributes', jsonb_build_object('qualifiedName', name, 'name', name) || more))
    -> 'mutatedEntities') $$;
CREATE FUNCTION pg_temp.entity(name text) RETURNS jsonb LANGUAGE sql AS
  $$ SELECT metagraph.get(metagraph.ref('Referenceable', name)) -> 'entity' $$;
CREATE FUNCTION pg_temp.linked(name text, attribute text) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_path_query_array(pg_temp.entity(name) -> 'relationshipAttributes' -> attribute,
                                '$[*].displayText') $$;

-- One call takes all six categories, which may refer to each other in any order.
SELECT pg_temp.define('{
  "entityDefs": [
    {"name": "report", "superTypes": ["DataSet", "audited"], "attributeDefs": [
      {"name": "code", "typeName": "string", "isOptional": true},
      {"name": "tier", "typeName": "tier", "isOptional": true},
      {"name": "contacts", "typeName": "array<contact>", "cardinality": "LIST", "isOptional": true}]},
    {"name": "audited", "superTypes": ["Referenceable"], "attributeDefs": [
      {"name": "auditor", "typeName": "string", "isOptional": true, "defaultValue": "nobody"}]},
    {"name": "page", "superTypes": ["Asset"]}],
  "enumDefs": [{"name": "tier", "elementDefs": [{"value": "GOLD", "ordinal": 1}, {"value": "TIN", "ordinal": 2}]}],
  "structDefs": [{"name": "contact", "attributeDefs": [{"name": "email", "typeName": "string"}]}],
  "classificationDefs": [{"name": "Draft", "entityTypes": ["report"]}],
  "relationshipDefs": [{"name": "report_pages", "relationshipCategory": "COMPOSITION",
    "endDef1": {"type": "report", "name": "pages", "cardinality": "SET", "isContainer": true},
    "endDef2": {"type": "page", "name": "report"}}],
  "businessMetadataDefs": [{"name": "Costs", "attributeDefs": [{"name": "budget", "typeName": "int",
    "isOptional": true, "options": {"applicableEntityTypes": "[\"audited\"]"}}]}]}');
SELECT name, category, super_types, type_version FROM metagraph.types
WHERE name IN ('report', 'tier', 'contact', 'Draft', 'report_pages', 'Costs') ORDER BY category;

-- A type inherits from every supertype, and from a shared ancestor once.
SELECT metagraph.get_type('audited') -> 'subTypes',
       metagraph.get_type('report') #> '{businessAttributeDefs,Costs,0,name}';
SELECT pg_temp.put('report', 'r1', '{"code": "A", "tier": "gold", "contacts": [{"email": "a@x"}]}');
SELECT jsonb_strip_nulls(pg_temp.entity('r1') -> 'attributes');
SELECT metagraph.ref('audited', 'r1') = metagraph.ref('DataSet', 'r1');
SELECT pg_temp.put('report', 'r2', '{"tier": "lead"}');
SELECT pg_temp.put('report', 'r2', '{"contacts": [{}]}');

-- A type is a vertex.
SELECT * FROM jsonb_each_text(metagraph.vertex('audited') -> 'properties') WHERE key LIKE '\_\_type%';
SELECT jsonb_path_query(metagraph.vertex('report'), '$.edges[*].label') ORDER BY 1;

-- A misspelt name gets the nearest real one, and a misspelt list is not passed over in silence.
SELECT metagraph.get_type('Report');
SELECT pg_temp.put('reprot', 'x');
SELECT pg_temp.define('{"entityDefs": [{"name": "x", "superTypes": ["Dataset"]}]}');
SELECT pg_temp.define('{"entityDefs": [{"name": "x", "attributeDefs": [{"name": "a", "typeName": "array<strng>"}]}]}');
SELECT metagraph.delete_types('["pgae"]');
SELECT pg_temp.define('{"entityDefs": [{"name": "spare"}], "enumDef": [{"name": "lost"}]}');

-- Validation lists the problems of all phases at once, and stores nothing.
\set broken '{"entityDefs": [{"name": "a", "superTypes": ["a"]}, {"name": "b", "attributeDefs": [{"name": "n", "typeName": "int", "constraints": [{"type": "ownedRef"}]}, {"name": "about", "typeName": "page"}]}], "classificationDefs": [{"name": "c", "superTypes": ["Draft"], "entityTypes": ["page"]}], "relationshipDefs": [{"name": "d", "endDef1": {"type": "report", "name": "pages"}, "endDef2": {"type": "b", "name": "r"}}]}'
SELECT * FROM metagraph.validate_types(:'broken');
SELECT pg_temp.define(:'broken');
SELECT count(*) FROM metagraph.validate_types('{"entityDefs": [{"name": "b"}]}');
SELECT count(*) FROM metagraph.types WHERE name IN ('a', 'b', 'c', 'd');
SELECT phase, severity, message FROM metagraph.validate_types('[]');

-- A name is taken once. An update may add, but not drop, retype or demand.
SELECT pg_temp.define('{"structDefs": [{"name": "page", "attributeDefs": [{"name": "a", "typeName": "int"}]}]}');
SELECT pg_temp.define('{"entityDefs": [{"name": "page"}]}');
SELECT metagraph.update_types('{"entityDefs": [{"name": "absent"}]}');
SELECT pg_temp.edit('report', '{attributeDefs,9}', '{"name": "size", "typeName": "int", "isOptional": true}');
SELECT pg_temp.edit('report', '{attributeDefs,9}', '{"name": "must", "typeName": "int"}');
SELECT pg_temp.edit('report', '{attributeDefs,9}', '{"name": "auditor", "typeName": "int", "isOptional": true}');
SELECT pg_temp.edit('report', '{attributeDefs,0,typeName}', '"int"');
SELECT pg_temp.edit('audited', '{attributeDefs}', '[]');
SELECT pg_temp.edit('report', '{superTypes}', '["DataSet"]');
SELECT pg_temp.edit('report_pages', '{endDef2,name}', '"parent"');
-- Sending what is stored changes nothing, and returns it, even if only its guid names it.
SELECT pg_temp.edit('report', '{name}', '"report"'), pg_temp.edit('report', '{name}', 'null');
-- Entities keep an enum value that is withdrawn.
SELECT pg_temp.edit('tier', '{elementDefs}', '[{"value": "TIN", "ordinal": 2}]');
SELECT pg_temp.entity('r1') #>> '{attributes,tier}';

-- An attribute that becomes unique identifies the stored entities, unless two share a value.
SELECT pg_temp.put('report', 'r2', '{"code": "A"}');
\set VERBOSITY sqlstate
SELECT pg_temp.edit('report', '{attributeDefs,0,isUnique}', 'true');
SELECT pg_temp.put('report', 'r2', '{"code": "B", "size": 7}');
SELECT pg_temp.edit('report', '{attributeDefs,0,isUnique}', 'true');
SELECT pg_temp.put('page', 'p1', '{"report": {"typeName": "report", "uniqueAttributes": {"code": "B"}}}');
SELECT pg_temp.linked('r2', 'pages');
SELECT pg_temp.put('report', 'r2', '{"code": "A"}');
\set VERBOSITY default
SELECT pg_temp.edit('report', '{attributeDefs,0,isUnique}', 'false');
SELECT pg_temp.put('report', 'r2', '{"code": "A"}');
SELECT name FROM metagraph.find_all('report', '{"code": "A"}') ORDER BY 1;

-- A value is unique within one exact type, however far apart its holders are stored.
BEGIN;
SELECT metagraph.load($$ SELECT jsonb_build_object('typeName', 'audited', 'attributes',
  jsonb_build_object('qualifiedName', 'n' || i, 'auditor', 'a' || i)) FROM generate_series(1, 2500) AS i $$) -> 'created';
SELECT pg_temp.put('report', 'r1', '{"auditor": "a2500"}');
SAVEPOINT distinct_values;
SELECT pg_temp.edit('audited', '{attributeDefs,0,isUnique}', 'true');
ROLLBACK TO distinct_values;
SELECT pg_temp.put('audited', 'n1', '{"auditor": "a2500"}');
\set VERBOSITY sqlstate
SELECT pg_temp.edit('audited', '{attributeDefs,0,isUnique}', 'true');
\set VERBOSITY default
ROLLBACK;

-- An attribute that becomes indexable finds the values that were stored before.
SELECT pg_temp.edit('report', '{attributeDefs,3,isIndexable}', 'true');
SELECT name FROM metagraph.find_all('report', '{"size": 7}');

-- Edges follow a new label.
SELECT pg_temp.edit('report_pages', '{relationshipLabel}', '"has_page"');
SELECT pg_temp.linked('r2', 'pages'), pg_temp.linked('p1', 'report');
SELECT label FROM metagraph.relationships;

-- Plain references work without a relationship type, with a warning, and honour their constraints.
SELECT pg_temp.define('{"entityDefs": [
  {"name": "box", "superTypes": ["Asset"], "attributeDefs": [{"name": "items", "typeName": "array<item>",
    "cardinality": "SET", "isOptional": true, "constraints": [{"type": "ownedRef"}]}]},
  {"name": "item", "superTypes": ["Asset"], "attributeDefs": [{"name": "box", "typeName": "box",
    "isOptional": true, "constraints": [{"type": "inverseRef", "params": {"attribute": "items"}}]}]}]}');
SELECT pg_temp.put('box', 'b1');
SELECT pg_temp.put('item', 'i1', '{"box": {"typeName": "box", "uniqueAttributes": {"qualifiedName": "b1"}}}');
SELECT pg_temp.entity('b1') #>> '{attributes,items,0,guid}' = metagraph.ref('item', 'i1')::text;
-- When they gain one, their edges become its relationships.
SELECT pg_temp.define('{"relationshipDefs": [{"name": "box_items", "relationshipCategory": "COMPOSITION",
  "relationshipLabel": "holds",
  "endDef1": {"type": "box", "name": "items", "cardinality": "SET", "isContainer": true, "isLegacyAttribute": true},
  "endDef2": {"type": "item", "name": "box", "isLegacyAttribute": true}}]}');
SELECT pg_temp.linked('b1', 'items'), pg_temp.linked('i1', 'box');
SELECT type_name, label FROM metagraph.relationships ORDER BY 1;
SELECT jsonb_path_query_array(metagraph.delete(metagraph.ref('box', 'b1')), '$.mutatedEntities.DELETE[*].typeName');

-- An attribute may hide a relationship end: here "schema", which every DataSet has.
SELECT pg_temp.define('{"entityDefs": [{"name": "sheet", "superTypes": ["DataSet"],
  "attributeDefs": [{"name": "schema", "typeName": "string", "isOptional": true}]}]}');
SELECT pg_temp.put('sheet', 's1', '{"schema": "public"}');
SELECT pg_temp.put('avro_schema', 'v1', '{"type": "record", "namespace": "n", "associatedEntities": [
  {"typeName": "sheet", "uniqueAttributes": {"qualifiedName": "s1"}},
  {"typeName": "report", "uniqueAttributes": {"qualifiedName": "r1"}}]}');
SELECT e #> '{attributes,schema}', e -> 'relationshipAttributes' ? 'schema' FROM pg_temp.entity('s1') AS e;
SELECT name FROM metagraph.find_all('sheet', '{"schema": "public"}');
-- It may be added later too. The other end keeps showing the relationship.
SELECT pg_temp.linked('r1', 'schema');
SELECT pg_temp.edit('report', '{attributeDefs,9}', '{"name": "schema", "typeName": "string", "isOptional": true}');
SELECT pg_temp.put('report', 'r1', '{"schema": "sales"}');
SELECT pg_temp.entity('r1') #> '{attributes,schema}', pg_temp.linked('v1', 'associatedEntities');
-- A model file's warnings are in its rows.
SELECT * FROM metagraph.load_model('{"entityDefs": [{"name": "tab", "superTypes": ["DataSet"],
  "attributeDefs": [{"name": "schema", "typeName": "int"}]}]}');

-- Definitions that use a type block its deletion, and so do instances until they are purged.
SELECT metagraph.delete_types('["contact"]');
SELECT metagraph.delete_types('["audited"]');
SELECT metagraph.delete_types('["page"]');
SELECT metagraph.delete_types('["report_pages"]');
SELECT metagraph.delete_types('["string"]');
SELECT metagraph.ref('sheet', 's1') AS sheet \gset
SELECT metagraph.delete(:'sheet') IS NOT NULL;
SELECT metagraph.delete_types('["sheet"]');
SELECT metagraph.purge(:'sheet') IS NOT NULL;
SELECT pg_temp.names(metagraph.delete_types('{"entityDefs": [{"name": "sheet"}]}'));
SELECT pg_temp.linked('v1', 'associatedEntities');
-- Types that use each other go together.
SELECT metagraph.purge(array_agg(guid)) IS NOT NULL FROM metagraph.entities WHERE status = 'DELETED';
SELECT pg_temp.names(metagraph.delete_types('["box", "item", "box_items", "Draft", "Costs"]'));

-- What is rolled back leaves nothing in the connection's cache.
BEGIN;
SELECT pg_temp.define('{"entityDefs": [{"name": "brief", "superTypes": ["Asset"]}]}');
SAVEPOINT defined;
SELECT pg_temp.edit('brief', '{attributeDefs}', '[{"name": "n", "typeName": "int", "isOptional": true}]');
SELECT pg_temp.put('brief', 'x', '{"n": 1}');
ROLLBACK TO defined;
SELECT pg_temp.edit('brief', '{attributeDefs}', '[{"name": "s", "typeName": "string", "isOptional": true}]');
SELECT pg_temp.put('brief', 'x', '{"n": 1, "s": "one"}');
SELECT jsonb_strip_nulls(pg_temp.entity('x') -> 'attributes');
ROLLBACK;
SELECT metagraph.get_type('brief');
BEGIN;
SELECT pg_temp.names(metagraph.delete_types('"spare"'));
SELECT count(*) FROM metagraph.types WHERE name = 'spare';
ROLLBACK;
SELECT count(*) FROM metagraph.types WHERE name = 'spare';

SELECT metagraph.drop_tenant('types');
