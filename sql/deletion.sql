-- Deleting and purging, and what goes with an entity.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('deletion', models => '{hive,hbase,glossary}');
SET metagraph.tenant = 'deletion';

SELECT pg_temp.put('hive_db', 'db', '{"clusterName": "c"}');
SELECT pg_temp.put('hive_table', 't', '{"db": "@db", "comment": "kept"}');
SELECT pg_temp.put('hive_column', name, '{"type": "int", "table": "@t"}') FROM unnest('{a,b}'::text[]) name;
SELECT pg_temp.put('Process', 'reader', '{"inputs": ["@t"]}');
SELECT pg_temp.id('t') AS old \gset

-- Deleting a child leaves its owner. Deleting the owner takes its children, listed as they were.
SELECT pg_temp.changes(delete(pg_temp.id('a'))), pg_temp.targets('t', 'columns');
SELECT pg_temp.changes(response), jsonb_path_query_array(response, '$.*.DELETE[*].status') FROM delete(:'old') response;
SELECT status, attributes->>'comment' FROM entities WHERE guid = :'old';
-- Its incoming edges are deleted, but it stays in its database.
SELECT pg_temp.targets('reader', 'inputs'), pg_temp.targets('db', 'tables'),
       get(pg_temp.id('db'))#>>'{entity,relationshipAttributes,tables,0,entityStatus}';
SELECT pg_temp.round_trip_changes();

-- Deleted and unknown guids are passed over.
SELECT delete(ARRAY[:'old', gen_random_uuid()]);
SELECT delete('{}'::uuid[]);

-- Its name is free for a new entity. By guid it can be edited and referred to, and stays deleted.
SELECT find('hive_table', '{"qualifiedName": "t"}') IS NULL;
SELECT pg_temp.put('Process', 'late', '{"inputs": ["#t"]}'), pg_temp.targets('late', 'inputs');
SELECT pg_temp.put('Process', 'late', '{"inputs": ["#t"]}');
SELECT pg_temp.put('hive_table', 't');
SELECT patch(:'old', '{"comment": "edited"}');
SELECT status, attributes->>'comment' FROM entities WHERE qualified_name = 't' ORDER BY 1;

-- Purging passes over active entities, and removes deleted ones with their children and edges.
SELECT purge(pg_temp.id('t'));
SELECT pg_temp.changes(purge(:'old'));
SELECT pg_temp.targets('reader', 'inputs'), pg_temp.targets('db', 'tables');
SELECT pg_temp.refusal(format('SELECT get(%L)', :'old'));

-- An aggregation does not cascade. A composition does, even if its edges run from the children.
SELECT pg_temp.edit('t', '{"db": "@db"}');
SELECT pg_temp.changes(delete(pg_temp.id('db')));
SELECT pg_temp.put('hbase_namespace', 'space', '{"clusterName": "c"}');
SELECT pg_temp.put('hbase_table', name, '{"namespace": "@space", "uri": "u"}') FROM unnest('{h1,h2}'::text[]) name;
SELECT pg_temp.edit('space', '{"tables": ["@h1"]}');
SELECT pg_temp.changes(delete(pg_temp.id('space')));

-- A process goes with its last output, and its column lineage with it.
SELECT pg_temp.put('hive_table', name) FROM unnest('{out1,out2}'::text[]) name;
SELECT pg_temp.put('hive_process', 'p', '{"outputs": ["@out1", "@out2"], "startTime": 1, "endTime": 2,
  "userName": "u", "operationType": "o", "queryText": "q", "queryPlan": "q", "queryId": "q"}');
SELECT pg_temp.put('hive_column_lineage', 'p.c', '{"depenendencyType": "SIMPLE", "query": "@p"}');
SELECT pg_temp.changes(delete(pg_temp.id('out1')));
SELECT pg_temp.changes(delete(pg_temp.id('out2')));
SELECT pg_temp.changes(purge(pg_temp.id('out2')));

-- Entities of internal types are removed at once.
SELECT pg_temp.put('AtlasGlossary', 'glossary');
SELECT pg_temp.put('AtlasGlossaryTerm', 'term', '{"anchor": "@glossary", "assignedEntities": ["@t"]}');
SELECT pg_temp.refusal($$SELECT delete(pg_temp.id('glossary'))$$);
SELECT pg_temp.edit('term', '{"assignedEntities": []}');
SELECT pg_temp.changes(delete(pg_temp.id('glossary')));
SELECT pg_temp.id('term') IS NULL, pg_temp.targets('t', 'meanings');

SELECT count(*) FROM create_types('{"entityDefs": [
  {"name": "box", "superTypes": ["Asset"], "attributeDefs": [
    {"name": "inner", "typeName": "box", "isOptional": true, "constraints": [{"type": "ownedRef"}]},
    {"name": "parts", "typeName": "array<box>", "isOptional": true, "constraints": [{"type": "ownedRef"}],
     "options": {"isSoftReference": "true"}},
    {"name": "lid", "typeName": "lid", "isOptional": true,
     "constraints": [{"type": "inverseRef", "params": {"attribute": "box"}}]}]},
  {"name": "lid", "superTypes": ["Asset"], "attributeDefs": [{"name": "box", "typeName": "box"}]}]}');
SELECT count(pg_temp.put('box', 'b' || i)) FROM generate_series(1, 7) i;

-- Replacing an owned reference deletes the former child, be the reference soft or not.
SELECT pg_temp.edit('b1', '{"inner": "@b2", "parts": ["@b3", "@b4"]}');
SELECT pg_temp.edit('b1', '{"inner": "@b5", "parts": ["@b4"]}');
-- A softly owned child that another owner takes in the same call lives on.
SELECT pg_temp.changes(upsert(jsonb_build_array(pg_temp.entity('box', 'b1', '{"parts": []}'),
                                                pg_temp.entity('box', 'b5', '{"parts": ["@b4"]}'))));
-- So does one that goes from a soft reference to an edge, or back.
SELECT pg_temp.edit('b5', '{"parts": [], "inner": "@b4"}');
SELECT pg_temp.edit('b5', '{"parts": ["@b4"], "inner": null}');
-- The cascade is transitive, and ends at a cycle.
SELECT pg_temp.edit('b5', '{"inner": "@b1"}');
SELECT pg_temp.changes(delete(pg_temp.id('b1')));

-- A mandatory reference blocks a delete only where an inverseRef would empty it.
SELECT pg_temp.put('lid', 'l6', '{"box": "@b6"}'), pg_temp.put('lid', 'l7', '{"box": "@b7"}');
SELECT pg_temp.edit('b7', '{"lid": "@l7"}');
SELECT pg_temp.changes(delete(pg_temp.id('b6')));
SELECT pg_temp.refusal($$SELECT delete(pg_temp.id('b7'))$$);
SELECT pg_temp.changes(delete(ARRAY[pg_temp.id('b7'), pg_temp.id('l7')]));

SELECT drop_tenant('deletion');
