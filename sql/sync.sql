\set ECHO none
\i sql/include/entity_helpers.sql
\i sql/include/sync_helpers.sql
\set ECHO all
SELECT create_tenant('default');
SELECT create_types('{"classificationDefs": [{"name": "PII"}]}') IS NOT NULL;

-- Rows come in any order. The same again takes no transaction id.
SELECT pg_temp.run('pg', NULL, 10, pg_temp.tab('s.a', '{x,y}'), pg_temp.tab('s.b', '{x}'), pg_temp.sch('s'));
BEGIN;
SELECT sync('SELECT document FROM crawl', 'pg');
SELECT pg_current_xact_id_if_assigned() IS NULL;
COMMIT;
SELECT * FROM sources_of(pg_temp.id('s.a'));

-- The ceiling. A refused sync leaves nothing, not even what it added.
SELECT pg_temp.run('pg', NULL, 10);
SELECT pg_temp.refusal($$ SELECT pg_temp.run('pg', NULL, 24, pg_temp.sch('s'), pg_temp.tab('s.a', '{x,y,z}')) $$);
SELECT pg_temp.refusal($$ SELECT sync('SELECT (1 / (n - n))::text FROM crawl', 'pg', max_delete_pct => 100) $$);
SELECT pg_temp.active();

-- What others add to a table stays through syncs, and comes back with the table.
SELECT pg_temp.id('s.b') AS b \gset
SELECT tag(pg_temp.id('s.b.x'), 'PII');
SELECT define_glossary('Words') IS NOT NULL, define_term('Words', 'Order') IS NOT NULL;
SELECT assign_term('Words', 'Order', :'b'::uuid);
SELECT pg_temp.edit('s.b', '{"description": "by a steward"}');
SELECT link('copy', ARRAY[pg_temp.id('s.a')], ARRAY[:'b'::uuid]) IS NOT NULL;
SELECT pg_temp.run('pg', NULL, 0, pg_temp.sch('s'), pg_temp.tab('s.a', '{x,y}'), pg_temp.tab('s.b', '{x}', '{"description": null}'));
SELECT pg_temp.run('pg', NULL, 25, pg_temp.sch('s'), pg_temp.tab('s.a', '{x,y}'));
SELECT pg_temp.active();
SELECT pg_temp.targets('copy', 'outputs');
SELECT pg_temp.run('pg', NULL, 0, pg_temp.sch('s'), pg_temp.tab('s.a', '{x,y}'), pg_temp.tab('s.b', '{x}'));
SELECT pg_temp.id('s.b') = :'b', pg_temp.values_of('s.b', 'description');
SELECT qualified_name, tag FROM tags;
SELECT pg_temp.targets('s.b', attribute) FROM unnest('{columns,namespace,meanings,outputFromProcesses}'::text[]) attribute;

-- Values: a steward's edit holds until the source sends something new, and a description for good.
CREATE FUNCTION pg_temp.send(attributes jsonb, source text DEFAULT 'values') RETURNS text LANGUAGE sql AS $$
  SELECT pg_temp.run(source, NULL, 0, pg_temp.entity('rdbms_instance', 'v', attributes || '{"rdbms_type": "t"}'));
$$;
CREATE FUNCTION pg_temp.v() RETURNS jsonb LANGUAGE sql AS $$
  SELECT pg_temp.values_of('v', 'owner', 'description', 'comment', 'port')
$$;
SELECT pg_temp.send('{"owner": "o1", "description": "d1", "comment": "c1", "port": 5}');
SELECT pg_temp.send('{"owner": "o1", "description": "d2", "comment": "c1", "port": 5}');
SELECT pg_temp.edit('v', '{"owner": "steward", "description": "steward"}');
SELECT pg_temp.send('{"owner": "o1", "description": "d2", "comment": "c1", "port": 5}');
SELECT pg_temp.v();
SELECT pg_temp.send('{"owner": "o2", "description": "d3", "comment": "c1", "port": 5}');
SELECT pg_temp.v();
-- What it stops sending goes, unless somebody else wrote it.
SELECT pg_temp.send('{"owner": null}');
SELECT pg_temp.v();
-- Clearing a value hands it back to the source.
SELECT pg_temp.edit('v', '{"description": null}');
SELECT pg_temp.send('{"description": "d3"}');
SELECT pg_temp.v();

-- Two sources that differ settle down. A shared value goes with the last that sends it.
SELECT pg_temp.send('{"owner": "one", "comment": "both"}');
SELECT pg_temp.send('{"owner": "two", "comment": "both"}', 'second');
SELECT pg_temp.send('{"owner": "one", "comment": "both"}');
SELECT pg_temp.send('{"owner": "two", "comment": "both"}', 'second');
SELECT pg_temp.run('values', NULL, 100);
SELECT pg_temp.v();
SELECT pg_temp.send('{}', 'second');
SELECT pg_temp.v();
SELECT pg_temp.run('second', NULL, 100);

-- Custom attributes count as one value.
SELECT pg_temp.run('custom', NULL, 0, pg_temp.entity('DataSet', 'c') || '{"customAttributes": {"k": "v"}}');
SELECT custom_attributes FROM entities WHERE qualified_name = 'c';
SELECT pg_temp.run('custom', NULL, 0, pg_temp.entity('DataSet', 'c'));
SELECT custom_attributes FROM entities WHERE qualified_name = 'c';

-- An entity that was there before is never deleted, and keeps the values that it had.
SELECT pg_temp.put('DataSet', 'mine', '{"owner": "me"}');
SELECT pg_temp.run('guest', NULL, 0, pg_temp.entity('DataSet', 'mine', '{"owner": "me", "displayName": "Mine"}'));
SELECT pg_temp.refusal($$ SELECT pg_temp.run('guest', NULL, 10) $$);
SELECT pg_temp.run('guest', NULL, 100);
SELECT pg_temp.values_of('mine', 'name', 'owner', 'displayName'), (SELECT count(*) FROM sources_of(pg_temp.id('mine')));

-- Edges: only those that a sync made go, and not while the other end still sends them.
SELECT pg_temp.run('jobs', NULL, 0, pg_temp.entity('Process', 'job', '{"inputs": ["@s.a", "@s.b"]}'));
SELECT pg_temp.edit('job', '{"inputs": ["@s.a", "@s.b", "@mine", "@c"]}');
SELECT pg_temp.run('jobs', NULL, 0, pg_temp.entity('Process', 'job', '{"inputs": ["@s.a", "@s.b", "@c"]}'));
SELECT pg_temp.run('jobs', NULL, 0, pg_temp.entity('Process', 'job', '{"inputs": ["@s.b"]}'));
SELECT pg_temp.targets('job', 'inputs');
SELECT pg_temp.run('ends', NULL, 0, pg_temp.entity('DataSet', 'e', '{"inputToProcesses": ["@job"]}'));
SELECT pg_temp.run('jobs', NULL, 0, pg_temp.entity('Process', 'job', '{"inputs": ["@e"]}'));
SELECT pg_temp.run('ends', NULL, 0, pg_temp.entity('DataSet', 'e'));
SELECT pg_temp.targets('job', 'inputs');
SELECT pg_temp.run('jobs', NULL, 0, pg_temp.entity('Process', 'job'));
SELECT pg_temp.targets('job', 'inputs');

-- Rows that each send a part of one entity add up.
SELECT pg_temp.run('parts', NULL, 0, pg_temp.entity('Process', 'p', '{"inputs": ["@s.a"], "owner": "o"}'),
                   pg_temp.entity('Process', 'p', '{"inputs": ["@s.b"]}')) FROM generate_series(1, 2);
SELECT pg_temp.targets('p', 'inputs'), pg_temp.values_of('p', 'owner');
SELECT count(*) FROM verify();
SELECT drop_tenant('default');

-- Scopes: each schema comes with the database. They and the whole source take turns without writing.
SELECT create_tenant('default');
SELECT pg_temp.run('pg', NULL, 0, pg_temp.sch('s'), pg_temp.tab('s.a', '{x,y}'), pg_temp.sch('t'), pg_temp.tab('t.a'), pg_temp.tab('t.b'));
SELECT pg_temp.run('pg', 's', 0, pg_temp.sch('s'), pg_temp.tab('s.a', '{x,y}')),
       pg_temp.run('pg', 't', 0, pg_temp.sch('t'), pg_temp.tab('t.a'), pg_temp.tab('t.b')),
       pg_temp.run('pg', NULL, 0, pg_temp.sch('s'), pg_temp.tab('s.a', '{x,y}'), pg_temp.sch('t'), pg_temp.tab('t.a'), pg_temp.tab('t.b'))
FROM generate_series(1, 2);
SELECT * FROM sources_of(pg_temp.id('db'));
SELECT pg_temp.refusal($$ SELECT pg_temp.run('pg', 't', 10, pg_temp.sch('t'), pg_temp.tab('t.a')) $$);
SELECT pg_temp.run('pg', 't', 100);
SELECT pg_temp.active();
SELECT * FROM sources_of(pg_temp.id('db'));

-- A column that somebody else added stays, and so do its owners until it goes.
SELECT pg_temp.put('pg_column', 's.a.virtual', '{"table": "@s.a"}');
SELECT pg_temp.run('pg', 's', 20, pg_temp.sch('s'), pg_temp.tab('s.a', '{x}'));
SELECT pg_temp.targets('s.a', 'columns');
SELECT pg_temp.run('pg', NULL, 25);
SELECT pg_temp.active();
SELECT pg_temp.named(kept) FROM jsonb_array_elements(sync('SELECT document FROM crawl', 'pg') -> 'keptGuids') kept ORDER BY 1;
SELECT pg_temp.changes(delete(pg_temp.id('s.a.virtual')));
SELECT pg_temp.run('pg', 's', 100);
SELECT pg_temp.active();

-- Another source makes entities of its own, and none comes back over one that has its name.
SELECT pg_temp.run('other', NULL, 0, pg_temp.sch('t'));
SELECT pg_temp.run('pg', 't', 0, pg_temp.sch('t'), pg_temp.tab('t.a'));
SELECT pg_temp.targets('t.a', 'namespace'), count(*) FROM entities WHERE qualified_name = 't';

-- Several batches, with references to later ones.
CREATE TEMP VIEW many AS
  SELECT n, jsonb_build_object('typeName', 'pg_table', 'attributes', jsonb_build_object(
    'qualifiedName', 'm' || n, 'name', 'm',
    'db', '{"typeName": "pg_database", "uniqueAttributes": {"qualifiedName": "db"}}'::jsonb,
    'namespace', '{"typeName": "pg_schema", "uniqueAttributes": {"qualifiedName": "m"}}'::jsonb)) AS document
  FROM generate_series(1, 1200) n UNION ALL SELECT 9999, pg_temp.sch('m');
SELECT pg_temp.counts(sync('SELECT document FROM many WHERE n > ' || skipped || ' ORDER BY n', 'many', max_delete_pct => 100))
FROM unnest('{0,0,1100,0,0}'::int[]) skipped;
SELECT status, count(*) FROM relationships WHERE type_name = 'pg_schema_relations' GROUP BY 1 ORDER BY 1;

SELECT pg_temp.refusals($$ sync('SELECT 1', 'pg') $$, $$ sync('SELECT document FROM crawl', NULL) $$,
  $$ sync('SELECT document FROM crawl', '') $$, $$ sync('SELECT document FROM crawl', 'pg', '') $$,
  $$ sync('SELECT document FROM crawl', 'pg', max_delete_pct => 'NaN') $$,
  $$ sync('SELECT document FROM crawl', 'pg', max_delete_pct => 101) $$,
  $$ sync('SELECT document FROM crawl', 'pg', max_delete_pct => NULL) $$,
  $$ pg_temp.run('pg', NULL, 100, pg_temp.tab('nowhere.a')) $$);

-- The query runs as the caller, who needs the write level.
CREATE ROLE regress_syncer;
SELECT grant_tenant('default', 'regress_syncer', 'read');
SET ROLE regress_syncer;
SELECT sync('SELECT NULL::jsonb WHERE false', 'mine');
RESET ROLE;
SELECT grant_tenant('default', 'regress_syncer', 'write');
SET ROLE regress_syncer;
SELECT sync('SELECT document FROM crawl', 'mine');
RESET ROLE;
SELECT count(*) FROM verify();
SELECT drop_tenant('default');
DROP ROLE regress_syncer;
