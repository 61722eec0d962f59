-- The smallest example. The statements that return guids print nothing.
SELECT metagraph.create_tenant('default');
\o /dev/null
SELECT metagraph.upsert('{"entity": {"typeName": "DataSet", "attributes": {"qualifiedName": "orders@prod", "name": "orders"}}}');
SELECT metagraph.upsert('{"entity": {"typeName": "DataSet", "attributes": {"qualifiedName": "revenue@prod", "name": "revenue"}}}');
SELECT metagraph.link('build_revenue', inputs  => ARRAY[metagraph.ref('DataSet', 'orders@prod')],
                                       outputs => ARRAY[metagraph.ref('DataSet', 'revenue@prod')]);
\o
SELECT depth, qualified_name FROM metagraph.downstream(metagraph.ref('DataSet', 'orders@prod'));
SELECT metagraph.drop_tenant('default');

SELECT metagraph.create_tenant('traversal', models => '{base}');
SET metagraph.tenant = traversal;
SET search_path = metagraph;
\pset format unaligned
\pset footer off
\pset null -

CREATE FUNCTION pg_temp.id(text) RETURNS uuid
  RETURN (SELECT guid FROM entities WHERE qualified_name = $1);
CREATE FUNCTION pg_temp.ids(text[]) RETURNS uuid[]
  RETURN ARRAY(SELECT pg_temp.id(n) FROM unnest($1) AS n);
CREATE FUNCTION pg_temp.named(uuid) RETURNS text
  RETURN (SELECT qualified_name FROM entities WHERE guid = $1);
CREATE FUNCTION pg_temp.relations(jsonb) RETURNS text
  RETURN (SELECT string_agg(pair, ' ' ORDER BY pair COLLATE "C")
          FROM jsonb_array_elements($1 -> 'relations') AS r,
               concat(pg_temp.named((r ->> 'fromEntityId')::uuid), '>',
                      pg_temp.named((r ->> 'toEntityId')::uuid)) AS pair);
CREATE FUNCTION pg_temp.put(type_name text, name text, more jsonb DEFAULT '{}') RETURNS boolean
  RETURN upsert(jsonb_build_object('entity', jsonb_build_object('typeName', type_name,
    'attributes', jsonb_build_object('qualifiedName', name, 'name', name) || more))) IS NOT NULL;

-- Two ways from a to d, a cycle through d and e, and a process that reads e and writes nothing.
SELECT count(pg_temp.put('DataSet', n)) FROM unnest('{a,b,c,d,e,alone}'::text[]) AS n;
SELECT count(link(p, pg_temp.ids(i::text[]), pg_temp.ids(o::text[])))
FROM (VALUES ('split', '{a}', '{b,c}'), ('join', '{c,b}', '{d}'), ('direct', '{a}', '{d}'),
             ('forth', '{d}', '{e}'), ('back', '{e}', '{d}'), ('sink', '{e}', '{}')) AS v (p, i, o);
SELECT pg_temp.id('a') AS a, pg_temp.id('d') AS d, pg_temp.id('e') AS e,
       pg_temp.id('join') AS joiner \gset

-- downstream and upstream
SELECT depth, type_name, name, is_process, has_more, status FROM downstream(:'a') ORDER BY 1, 3;
SELECT depth, name, has_more FROM downstream(:'a', 1) ORDER BY 1, 2;
SELECT depth, name FROM upstream(:'joiner'::uuid) ORDER BY 1, 2;
SELECT depth, name, has_more FROM downstream(pg_temp.ids('{b,e,b}'), 1) ORDER BY 1, 2;
SELECT count(*) FROM downstream(NULL);
SELECT downstream_guids(:'a') = ARRAY(SELECT guid FROM downstream(:'a')) AS same_down,
       upstream_guids(pg_temp.ids('{b,e}')) =
         ARRAY(SELECT guid FROM upstream(pg_temp.ids('{b,e}'))) AS same_up,
       cardinality(downstream_guids(:'a'::uuid)) AS count, downstream_guids('{}') AS of_none,
       upstream_guids(NULL) AS of_null;
SELECT count(*) FROM upstream('{}');
SELECT * FROM downstream(:'a', 0);
SELECT * FROM upstream('00000000-0000-0000-0000-000000000001');

-- lineage leaves out the process that writes nothing.
SELECT l -> 'lineageDirection' AS direction, l -> 'lineageDepth' AS depth, l -> 'hasMore' AS more,
       pg_temp.relations(l)
FROM (VALUES (:'a'::uuid, 'output', 1), (:'a', 'OUTPUT', -1), (:'e', 'Input', 1),
             (:'joiner', 'BOTH', 1)) AS v (g, way, depth), lineage(g, way, depth) AS l;
SELECT lineage(pg_temp.id('alone')) - 'baseEntityGuid' AS empty, lineage(NULL) AS of_null;
SELECT (lineage(:'a') -> 'guidEntityMap' -> :'d') - 'guid' AS header;
SELECT lineage(:'a', 'sideways');

-- paths
SELECT depth, qualified_names, has_more, guids = pg_temp.ids(qualified_names) AS guids_match
FROM paths(:'a', :'e') ORDER BY 1, 2;
SELECT number, qualified_names, has_more FROM paths(:'a', :'e', max_paths => 1);
SELECT number, qualified_names, has_more FROM paths(:'a', :'e', max_depth => 2);
SELECT number FROM paths(:'a', :'e', max_depth => 1);
SELECT number FROM paths(:'e', :'a');
SELECT number FROM paths(:'d', :'d');
SELECT number FROM paths(:'a', :'e', 0);
SELECT from_qualified_name, to_qualified_name FROM path_edges(:'a', :'d') ORDER BY 1, 2;

-- render
SELECT render(:'a');
SELECT render(:'d', max_depth => 1);
SELECT render(pg_temp.id('b'), 'mermaid', max_depth => 1);
SELECT render(:'e', 'dot', 'upstream', 1);
SELECT render(pg_temp.id('alone')), render(NULL);
SELECT render(:'a', 'png');
SELECT render(:'a', direction => 'out');
BEGIN;
SELECT link(E'"]; x\\\n<b>&amp; #1\x01', pg_temp.ids('{alone}')) IS NOT NULL AS linked;
SELECT render(pg_temp.id('alone'), f) FROM unnest('{text,mermaid,dot}'::text[]) AS f;
ROLLBACK;

-- neighbours and traverse. The edge of shelf_books is stored from end 2 to end 1.
SELECT create_types('{
  "entityDefs": [
    {"name": "shelf", "superTypes": ["Asset"]},
    {"name": "book", "superTypes": ["Asset"], "attributeDefs": [
      {"name": "shelf", "typeName": "shelf", "isOptional": true},
      {"name": "about", "typeName": "DataSet", "isOptional": true}]}],
  "relationshipDefs": [
    {"name": "shelf_books", "relationshipCategory": "AGGREGATION", "propagateTags": "NONE",
     "endDef1": {"type": "shelf", "name": "books", "cardinality": "SET", "isContainer": true},
     "endDef2": {"type": "book", "name": "shelf", "cardinality": "SINGLE", "isLegacyAttribute": true}},
    {"name": "alike", "relationshipCategory": "ASSOCIATION", "propagateTags": "NONE",
     "endDef1": {"type": "book", "name": "alike", "cardinality": "SET"},
     "endDef2": {"type": "book", "name": "alike", "cardinality": "SET"}}]}') IS NOT NULL AS created;
SELECT pg_temp.put('shelf', 'top');
SELECT pg_temp.id('top') AS top \gset
SELECT pg_temp.put('book', 'one', jsonb_build_object('shelf', jsonb_build_object('guid', :'top'),
                                                     'about', jsonb_build_object('guid', :'a')));
SELECT pg_temp.id('one') AS one \gset
SELECT pg_temp.put('book', 'two',
                   jsonb_build_object('alike', jsonb_build_array(jsonb_build_object('guid', :'one'))));
SELECT name, attribute, direction, label, relationship_type, relationship_guid IS NOT NULL AS has_guid
FROM neighbours(:'one') ORDER BY 1;
SELECT name, attribute, direction FROM neighbours(:'a') ORDER BY 1;
SELECT name, direction FROM neighbours(:'joiner', 'inputs');
SELECT name FROM neighbours(:'joiner', 'imputs');
SELECT name FROM neighbours(:'joiner', 'owner');
SELECT depth, name, has_more, pg_temp.named(parent_guid) AS parent, relationship_type
FROM traverse(:'top', direction => 'out') ORDER BY 1, 2;
SELECT depth, name, has_more FROM traverse(:'top', max_depth => 2) ORDER BY 1, 2;
SELECT depth, name FROM traverse(:'one', '{shelf_books}', 'in');
SELECT depth, name FROM traverse(:'one', '{shelf_books}', 'out');
SELECT depth, name FROM traverse(:'one', '{}');
SELECT name FROM traverse(:'one', '{shelf_book}');
SELECT name FROM traverse(:'one', direction => 'up');
SELECT name FROM downstream(:'one');

-- Deleted entities
SELECT delete(pg_temp.ids('{direct,split,one}')) IS NOT NULL AS deleted;
SELECT count(*) FROM downstream(:'a');
SELECT count(*) FROM paths(:'a', :'d');
SELECT name, status, has_more FROM downstream(:'a', 1, include_deleted => true) ORDER BY 1;
SELECT pg_temp.relations(lineage(:'a', depth => 1));
SELECT count(*) FROM neighbours(:'top');
SELECT name, status, edge_status FROM neighbours(:'top', include_deleted => true);
SELECT count(*) FROM traverse(:'top');
SELECT name, status FROM traverse(:'top', max_depth => 1, include_deleted => true);

SELECT drop_tenant('traversal');
