-- References between entities, and the edges that they make.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('references', models => '{hive}');
SET metagraph.tenant = 'references';

-- A referred entity is written only if a reference leads to it.
SELECT pg_temp.changes(upsert('{
  "entity": {"typeName": "hive_table", "guid": "-1", "attributes": {"qualifiedName": "t", "name": "t",
    "columns": [{"guid": "-3"}, {"guid": "-2"}], "partitionKeys": [{"guid": "-4"}],
    "db": {"typeName": "hive_db", "uniqueAttributes": {"qualifiedName": "db"}}}},
  "entities": [{"typeName": "hive_db", "attributes": {"qualifiedName": "db", "name": "db", "clusterName": "c"}}],
  "referredEntities": {
    "-2": {"typeName": "hive_column", "attributes": {"qualifiedName": "a", "name": "a", "type": "int", "table": {"guid": "-1"}}},
    "-3": {"typeName": "hive_column", "attributes": {"qualifiedName": "b", "name": "b", "type": "int", "table": {"guid": "-1"}}},
    "-4": {"typeName": "hive_column", "attributes": {"qualifiedName": "day", "name": "day", "type": "date", "table": {"guid": "-1"}}},
    "-5": {"typeName": "DataSet", "attributes": {"qualifiedName": "unreached", "name": "u"}}}}'));
-- Both ends show an edge, and a partition key does not become a column by naming its table.
SELECT pg_temp.targets('t', 'columns'), pg_temp.targets('t', 'partitionKeys'), pg_temp.targets('db', 'tables');
SELECT pg_temp.put('hive_column', 'day', '{"type": "date", "table": "@t"}');
SELECT pg_temp.named(entity#>'{relationshipAttributes,table}'), pg_temp.named(entity#>'{attributes,table}')
FROM jsonb_extract_path(get(pg_temp.id('day')), 'entity') entity;

-- An entity that gains an edge is listed as updated.
SELECT pg_temp.put('hive_table', 'u', '{"db": "#db"}');
-- A null under "attributes" means nothing. Under "relationshipAttributes" it clears.
SELECT pg_temp.put('hive_table', 'u', '{"db": null}');
SELECT pg_temp.changes(upsert(pg_temp.entity('hive_table', 'u') || '{"relationshipAttributes": {"db": null}}'));
SELECT pg_temp.targets('u', 'db');
-- A removed reference comes back as a new edge.
SELECT pg_temp.edit('u', '{"db": "@db"}');
SELECT pg_temp.targets('u', 'db'), pg_temp.targets('db', 'tables');

-- A child has one parent, whichever end moves it, and moving does not delete it.
SELECT pg_temp.edit('a', '{"table": "@u"}');
SELECT pg_temp.edit('u', '{"columns": ["@a", "@b"]}');
SELECT pg_temp.targets('t', 'columns'), pg_temp.targets('u', 'columns');
SELECT pg_temp.changes(upsert(jsonb_build_array(pg_temp.entity('hive_table', 'u', '{"columns": ["@b"]}'),
                                                pg_temp.entity('hive_table', 't', '{"columns": ["@a"]}'))));
-- So a column can become a partition key.
SELECT pg_temp.edit('t', '{"columns": [], "partitionKeys": ["@day", "@a"]}');
SELECT pg_temp.targets('t', 'partitionKeys'), pg_temp.targets('a', 'table');
-- What one entity of a call undoes and a later one asks for again stays as it was.
SELECT pg_temp.changes(upsert(jsonb_build_array(pg_temp.entity('hive_table', 't', '{"columns": ["@b"]}'),
                                                pg_temp.entity('hive_table', 'u', '{"columns": ["@b"]}'))));
-- A child that its owner lets go is deleted.
SELECT pg_temp.edit('t', '{"partitionKeys": ["@day"]}');

SELECT pg_temp.refusal(format($$SELECT pg_temp.put('hive_table', 'v', %L)$$, attributes)) FROM unnest(ARRAY[
  '{"db": "@hive_db:nowhere"}', '{"db": {"guid": "-9"}}', format('{"db": {"guid": "%s"}}', gen_random_uuid()),
  '{"db": "@t"}', '{"db": {"typeName": "hive_db"}}', '{"columns": "@b"}',
  '{"db": {"typeName": "hive_db", "uniqueAttributes": {"name": "db"}}}']) attributes;
-- The child of a composition needs its parent.
SELECT pg_temp.refusal($$SELECT pg_temp.put('hive_column', 'c', '{"type": "int"}')$$);
SELECT pg_temp.refusal($$SELECT pg_temp.edit('b', '{"table": null}')$$);

-- A shell stands in for a missing target. A patch leaves it a shell, and an upsert completes it.
SELECT pg_temp.changes(upsert(pg_temp.entity('hive_table', 'v', '{"db": "@hive_db:later"}'), create_shells => true));
SELECT pg_temp.edit('later', '{"owner": "ann"}');
SELECT is_incomplete, jsonb_strip_nulls(attributes) FROM entities WHERE qualified_name = 'later';
SELECT pg_temp.put('hive_db', 'later', '{"clusterName": "c"}');
SELECT is_incomplete, pg_temp.targets('later', 'tables') FROM entities WHERE qualified_name = 'later';

-- References that no relationship type covers.
SELECT count(*) FROM create_types('{
  "structDefs": [{"name": "pointer", "attributeDefs": [{"name": "at", "typeName": "node"}]}],
  "entityDefs": [{"name": "node", "superTypes": ["Asset"], "attributeDefs": [
    {"name": "steps", "typeName": "array<node>", "cardinality": "LIST", "isOptional": true},
    {"name": "log", "typeName": "array<node>", "cardinality": "LIST", "isOptional": true,
     "options": {"isAppendOnPartialUpdate": "true"}},
    {"name": "roles", "typeName": "map<string,node>", "isOptional": true},
    {"name": "notes", "typeName": "map<string,node>", "isOptional": true,
     "options": {"isAppendOnPartialUpdate": "true"}},
    {"name": "soft", "typeName": "node", "isOptional": true, "options": {"isSoftReference": "true"}},
    {"name": "pointer", "typeName": "pointer", "isOptional": true},
    {"name": "boss", "typeName": "node", "isOptional": true,
     "constraints": [{"type": "inverseRef", "params": {"attribute": "staff"}}]},
    {"name": "staff", "typeName": "array<node>", "cardinality": "SET", "isOptional": true,
     "constraints": [{"type": "inverseRef", "params": {"attribute": "boss"}}]}]}]}');
SELECT pg_temp.put('node', name) FROM unnest('{n,x,y,z}'::text[]) name;

-- A list keeps its order and its repeats.
SELECT pg_temp.edit('n', '{"steps": ["@z", "@x", "@z", "@n"]}'), pg_temp.targets('n', 'steps');
SELECT pg_temp.edit('n', '{"steps": ["@z", "@x", "@z", "@n"]}');
SELECT pg_temp.edit('n', '{"steps": ["@x", "@z", "@y"]}'), pg_temp.targets('n', 'steps');
SELECT pg_temp.edit('n', '{"log": ["@y"]}');
SELECT pg_temp.edit('n', '{"log": ["@z", "@n", "@x"]}'), pg_temp.targets('n', 'log');

SELECT pg_temp.edit('n', '{"log": ["@x", "@y"]}');
-- A map has an edge for each key.
SELECT pg_temp.edit('n', '{"roles": {"first": "@x", "second": "@x", "third": "@x"}}');
SELECT pg_temp.edit('n', '{"roles": {"first": "@y", "second": "@x"}}');
SELECT key, value#>>'{uniqueAttributes,qualifiedName}', value->>'relationshipStatus'
FROM jsonb_each(get(pg_temp.id('n'))#>'{entity,attributes,roles}') ORDER BY 1;

-- One that appends replaces only the keys that are sent.
SELECT pg_temp.edit('n', '{"notes": {"first": "@x", "second": "@x"}}');
SELECT pg_temp.edit('n', '{"notes": {"second": "@y", "third": "@z"}}');
SELECT key, value#>>'{uniqueAttributes,qualifiedName}', value->>'relationshipStatus'
FROM jsonb_each(get(pg_temp.id('n'))#>'{entity,attributes,notes}') ORDER BY 1;
-- A soft reference, or one inside a struct, must resolve when written and makes no edge.
SELECT pg_temp.edit('x', '{"soft": "@y", "pointer": {"at": "@z"}}');
SELECT pg_temp.named(attributes->'soft'), pg_temp.named(attributes->'pointer') FROM entities WHERE qualified_name = 'x';
SELECT pg_temp.named(v#>'{properties,node.soft}'), jsonb_path_query_array(v, '$.edges[*] ? (@.direction == "OUT").label')
FROM vertex(pg_temp.id('x')) v;
SELECT pg_temp.refusal($$SELECT pg_temp.edit('x', '{"soft": "@node:nowhere"}')$$);

-- inverseRef keeps an opposite edge, from either side.
SELECT pg_temp.edit('x', '{"boss": "@y"}'), pg_temp.targets('y', 'staff');
SELECT pg_temp.edit('z', '{"staff": ["@x"]}'), pg_temp.targets('x', 'boss'), pg_temp.targets('y', 'staff');
SELECT pg_temp.edit('x', '{"boss": null}'), pg_temp.targets('z', 'staff');

-- Sending back what was read revives none of the removed references.
SELECT pg_temp.round_trip_changes();

-- Every target is of the declared type, with or without a relationship type.
SET client_min_messages = error;
SELECT create_types('{"structDefs": [{"name": "mark", "attributeDefs": [{"name": "at", "typeName": "page"}]}],
  "entityDefs": [{"name": "page", "superTypes": ["Asset"]}, {"name": "cover", "superTypes": ["page"]},
  {"name": "book", "superTypes": ["Asset"], "attributeDefs": [
    {"name": "pages", "typeName": "array<page>", "isOptional": true, "constraints": [{"type": "ownedRef"}]},
    {"name": "first", "typeName": "page", "isOptional": true, "options": {"isSoftReference": "true"}},
    {"name": "marks", "typeName": "array<mark>", "isOptional": true},
    {"name": "sections", "typeName": "map<string,array<page>>", "isOptional": true},
    {"name": "topic", "typeName": "objectid", "isOptional": true}]}]}') IS NOT NULL;
RESET client_min_messages;
SELECT pg_temp.put('book', 'book'), pg_temp.put('cover', 'cover');
SELECT pg_temp.refusal(format('SELECT pg_temp.edit(''book'', %L)', format(shape, target)))
FROM unnest('{@db,@cover}'::text[]) target,
     unnest(ARRAY['{"pages": ["%s"]}', '{"first": "%s"}', '{"marks": [{"at": "%s"}]}',
                  '{"sections": {"a": ["%s"]}}', '{"topic": "%s"}']) shape ORDER BY target DESC, shape;

-- A reference by name leads to a referred entity too, and on from there.
SELECT pg_temp.changes(upsert(jsonb_build_object(
  'entity', pg_temp.entity('Process', 'reads', '{"inputs": ["@DataSet:far"]}'),
  'referredEntities', jsonb_build_object(
    '-1', pg_temp.entity('hive_table', 'far', '{"db": "@hive_db:farther"}'),
    '-2', pg_temp.entity('hive_db', 'farther', '{"clusterName": "c"}'),
    '-3', pg_temp.entity('Process', 'far'), '-4', pg_temp.entity('no_such_type', 'far')))));
SELECT pg_temp.targets('reads', 'inputs'), pg_temp.targets('far', 'db');

-- Entities may share a temporary guid, unless a reference could mean either.
CREATE FUNCTION pg_temp.twins(a text, b text, inputs jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT pg_temp.named(upsert(jsonb_build_array(
    pg_temp.entity('DataSet', a) || '{"guid": "-1"}', pg_temp.entity('DataSet', b) || '{"guid": "-1"}',
    pg_temp.entity('Process', 'user', jsonb_build_object('inputs', inputs))))->'guidAssignments')
$$;
SELECT pg_temp.put('DataSet', 'one');
SELECT pg_temp.twins('one', 'two', '[]');
SELECT pg_temp.twins('two', 'two', '[{"guid": "-1"}]'), pg_temp.targets('user', 'inputs');
SELECT pg_temp.refusal($$SELECT pg_temp.twins('one', 'two', '[{"guid": "-1"}]')$$);

-- Upserting cannot change one of several unique values, and says how to.
SELECT create_types('{"entityDefs": [{"name": "coded", "superTypes": ["Asset"],
  "attributeDefs": [{"name": "code", "typeName": "string", "isOptional": true, "isUnique": true}]}]}') IS NOT NULL;
SELECT pg_temp.put('coded', 'a1', '{"code": "old"}');
SELECT load($$ SELECT pg_temp.entity('coded', 'a1', '{"code": "new"}') $$, on_error => 'report') #>> '{errors,0,hint}';
SELECT pg_temp.edit('a1', '{"code": "new"}');

SELECT drop_tenant('references');
