-- How tags follow lineage.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('propagation', 3, '{base,hive}');
SET metagraph.tenant = 'propagation';
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}, {"name": "Data", "entityTypes": ["DataSet"]}]}');

-- Two routes from a to d, and a cycle from d back to b.
SELECT pg_temp.flow('a', 'p', 'b c'), pg_temp.flow('b', 'q', 'd'), pg_temp.flow('c', 'r', 'x'),
       pg_temp.flow('x', 's', 'd'), pg_temp.flow('d', 't', 'b');
SELECT pg_temp.id('a') AS a, pg_temp.id('b') AS b, pg_temp.id('d') AS d \gset
SELECT tag(:'a', 'PII');
SELECT pg_temp.holders();
SELECT tag, source_qualified_name, source_status, is_direct, route, route_guids[1] = :'a',
       relationship_guids[4] = pg_temp.edge('q', 'd') FROM why_tagged(:'d');
SELECT is_direct, route, relationship_guids FROM why_tagged(:'a', 'PII');

-- A copy goes only with its last route, and a cycle does not keep itself tagged.
BEGIN;
SELECT block_tag(pg_temp.edge('p', 'b'), 'PII');
SELECT route FROM why_tagged(:'b');
SELECT block_tag(pg_temp.id('r'), 'PII');
SELECT pg_temp.holders();
-- A block at a process holds for later outputs and sources too.
SELECT pg_temp.flow('c', 'r', 'x y'), tag(pg_temp.id('c'), 'PII');
SELECT pg_temp.holders();
SELECT * FROM blocked_tags(pg_temp.id('r'));
SELECT unblock_tag(pg_temp.id('r'), 'PII'), block_tag(pg_temp.id('s'), 'PII', :'a');
SELECT pg_temp.holders();
SELECT tag, source_guid = :'a' FROM blocked_tags(pg_temp.id('s'));
ROLLBACK;

-- A source in a cycle gets no copy of its own tag. Without propagate there are no copies.
BEGIN;
SELECT tag(:'b', 'PII'), untag(:'a', 'PII');
SELECT pg_temp.holders();
SELECT tag(:'b', 'PII', propagate => false);
SELECT pg_temp.holders();
ROLLBACK;

-- A new edge carries tags on, through entities that may not have them.
BEGIN;
SELECT tag(:'d', 'Data'), pg_temp.flow('e', 'v', 'f');
SELECT pg_temp.flow('d', 'u', ''), pg_temp.flow('d', 'u', 'e');
SELECT pg_temp.holders('Data'), pg_temp.holders();
SELECT route FROM why_tagged(pg_temp.id('f'), 'Data');
SELECT count(*) FROM update_types('{"classificationDefs": [{"name": "Data", "entityTypes": ["DataSet", "Process"]}]}');
SELECT pg_temp.holders('Data');
ROLLBACK;

-- A relationship's direction and blocked list, as Atlas's clients send them.
BEGIN;
SELECT pg_temp.edge('p', 'c') AS edge \gset
SELECT update_relationship(jsonb_build_object('guid', :'edge', 'propagateTags', 'NONE'))->'propagatedClassifications';
SELECT pg_temp.holders();
SELECT update_relationship(jsonb_build_object('guid', :'edge', 'propagateTags', 'ONE_TO_TWO'))#>'{propagatedClassifications,0,typeName}';
SELECT update_relationship(r || jsonb_build_object('blockedPropagatedClassifications', r->'propagatedClassifications'))
       #>'{blockedPropagatedClassifications,0,typeName}'
FROM (SELECT get_relationship(:'edge')->'relationship') s (r);
SELECT pg_temp.holders(), (SELECT array_agg(source_guid = :'a') FROM blocked_tags(:'edge'));
SELECT block_tag(:'edge', 'PII'), update_relationship(get_relationship(:'edge')) IS NOT NULL;
SELECT tag, source_guid = :'a' FROM blocked_tags(:'edge');
SELECT update_relationship(jsonb_build_object('guid', :'edge', 'blockedPropagatedClassifications', '[]'::jsonb)) IS NOT NULL;
SELECT pg_temp.holders();
ROLLBACK;

-- Deleting lineage leaves copies, which stranded_tags() finds.
BEGIN;
SELECT pg_temp.flow('a', 'p', 'b'), pg_temp.changes(delete(pg_temp.id('t')));
SELECT pg_temp.holders();
SELECT source_qualified_name, route IS NULL FROM why_tagged(pg_temp.id('x'));
SELECT qualified_name, status, tag, source_guid = :'a', source_status FROM stranded_tags() ORDER BY 1;
SELECT count(*) FROM stranded_tags(remove => true);
SELECT pg_temp.holders(), (SELECT count(*) FROM stranded_tags());
ROLLBACK;

-- A block in a stranded cycle takes only what lies beyond it.
BEGIN;
SELECT pg_temp.flow('b', 'q', 'd out'), pg_temp.changes(delete(pg_temp.ids('p s')));
SELECT block_tag(pg_temp.id('q'), 'PII');
SELECT pg_temp.holders();
SELECT unblock_tag(pg_temp.id('q'), 'PII'), pg_temp.flow('d', 'merge', 'd beyond'), block_tag(pg_temp.id('merge'), 'PII');
SELECT pg_temp.changes(delete(pg_temp.id('q'))), unblock_tag(pg_temp.id('merge'), 'PII'), block_tag(pg_temp.id('merge'), 'PII');
SELECT pg_temp.holders();
ROLLBACK;

-- A block survives a round trip before its tag has come, and the deletion of its type.
BEGIN;
SELECT block_tag(pg_temp.edge('p', 'c'), 'Data', :'a'), update_relationship(get_relationship(pg_temp.edge('p', 'c'))) IS NOT NULL;
SELECT delete_types('{"classificationDefs": [{"name": "Data"}]}') IS NOT NULL;
SELECT tag FROM blocked_tags(pg_temp.edge('p', 'c'));
SELECT unblock_tag(pg_temp.edge('p', 'c'), 'Data');
SELECT count(*) FROM blocked_tags(pg_temp.edge('p', 'c'));
ROLLBACK;

-- An entity that takes the guid of a purged source does not spread its tag.
BEGIN;
SELECT pg_temp.changes(delete(:'a')), pg_temp.changes(purge(:'a'));
SELECT load(format('SELECT %L::jsonb', pg_temp.entity('DataSet', 'heir') || jsonb_build_object('guid', :'a')), keep_guids => true)->'created';
SELECT pg_temp.flow('heir', 'u', 'z');
SELECT pg_temp.holders();
ROLLBACK;

-- The copies of a deleted source stay, even after a purge, until they are removed.
BEGIN;
SELECT pg_temp.changes(delete(:'a'));
SELECT get_classifications(:'d')#>'{0,entityStatus}', untag(:'d', 'PII', source => :'a');
SELECT pg_temp.holders();
SELECT pg_temp.changes(purge(:'a'));
SELECT source_guid = :'a', source_qualified_name, source_status, route FROM why_tagged(:'b');
SELECT count(*) FROM stranded_tags(true);
SELECT pg_temp.holders(), (SELECT count(*) FROM kcv_keys('graphindex', '\x0063', '\x0064'));
ROLLBACK;
BEGIN;
SELECT tag(:'a', 'PII', remove_on_delete => true);
SELECT pg_temp.changes(delete(:'a'));
SELECT pg_temp.holders();
ROLLBACK;

-- When a relationship type begins or ceases to carry tags, its edges follow.
BEGIN;
SELECT pg_temp.put('hive_table', 'orders'), pg_temp.put('hive_column', 'id', '{"type": "int", "table": "@orders"}');
SELECT untag(:'a', 'PII'), tag(pg_temp.id('orders'), 'PII');
CREATE FUNCTION pg_temp.carry(flow text) RETURNS text LANGUAGE sql AS $$
  SELECT update_types(jsonb_build_object('relationshipDefs',
           jsonb_build_array(get_type('hive_table_columns') || jsonb_build_object('propagateTags', flow))));
  SELECT pg_temp.holders()
$$;
SELECT pg_temp.carry(flow) FROM unnest('{ONE_TO_TWO,TWO_TO_ONE,BOTH,NONE}'::text[]) flow;
ROLLBACK;

-- An import replaces an entity's own tags, restores copies in any order, and moves tags to a new guid.
BEGIN;
CREATE TEMP TABLE incoming AS
SELECT pg_temp.entity('DataSet', name) || jsonb_build_object('guid', '00000000-0000-4000-8000-00000000000' || n,
         'classifications', jsonb_build_array(jsonb_build_object('typeName', tag, 'propagate', true,
                                              'entityGuid', '00000000-0000-4000-8000-00000000000' || source))) AS document
FROM (VALUES (1, 'far', 'Data', 2), (2, 'a', 'Data', 2), (3, 'orphan', 'Data', 9)) v (n, name, tag, source);
SELECT load('TABLE incoming', keep_guids => true) - 'errors';
SELECT pg_temp.holders(), pg_temp.holders('Data');
SELECT source_guids FROM tags_of(:'d');
SELECT load('TABLE incoming', keep_guids => true)->'unchanged';
ROLLBACK;

SELECT drop_tenant('propagation');
