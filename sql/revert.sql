\set ECHO none
\i sql/include/entity_helpers.sql
\i sql/include/sync_helpers.sql
\set ECHO all
SELECT create_tenant('default');
SELECT create_types('{"classificationDefs": [{"name": "PII", "attributeDefs": [{"name": "level", "typeName": "int", "isOptional": true}]}],
  "businessMetadataDefs": [{"name": "steward", "attributeDefs": [
    {"name": "team", "typeName": "string", "isOptional": true, "options": {"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "50"}},
    {"name": "tier", "typeName": "int", "isOptional": true, "options": {"applicableEntityTypes": "[\"DataSet\"]"}}]}]}') IS NOT NULL;
CREATE FUNCTION pg_temp.last() RETURNS bigint LANGUAGE sql AS $$ SELECT last_value FROM metagraph_default.changes $$;
CREATE FUNCTION pg_temp.undo(id bigint DEFAULT pg_temp.last()) RETURNS text LANGUAGE sql AS $$
  SELECT concat_ws('; left ', pg_temp.counts(report),
           (SELECT string_agg(concat_ws(' ', regexp_replace(c ->> 'qualifiedName', '@.*', ''), c ->> 'part', '(' || (c ->> 'reason') || ')'), ', '
                              ORDER BY c ->> 'qualifiedName' COLLATE "C", c ->> 'part' COLLATE "C")
            FROM jsonb_array_elements(report -> 'conflicts') c))
  FROM revert(id) report
$$;
CREATE FUNCTION pg_temp.tagged() RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(qualified_name, ' ' ORDER BY qualified_name COLLATE "C"), 'none') FROM tags
$$;

-- A create, its revert, and the revert of that.
SELECT pg_temp.put('DataSet', 'a', '{"owner": "o1", "description": "d1"}'), pg_temp.last() AS made \gset
SELECT revert(:made) - 'changeId', pg_temp.active();
SELECT pg_temp.undo(:made);
SELECT pg_temp.undo(), pg_temp.active();
SELECT action, old_values -> 'status', new_values -> 'status' FROM history(pg_temp.id('a'));

-- Each attribute goes back on its own.
SELECT pg_temp.edit('a', '{"owner": "o2", "description": "d2", "displayName": "A"}'), pg_temp.last() AS edited \gset
SELECT pg_temp.edit('a', '{"description": "d3", "userDescription": "u"}');
SELECT pg_temp.named(revert(:edited) - 'changeId');
SELECT pg_temp.values_of('a', 'owner', 'description', 'displayName', 'userDescription');
SELECT pg_temp.undo(:made);

-- So does each label, custom attribute and business attribute.
SELECT set_labels(pg_temp.id('a'), '{one,two}') IS NULL;
SELECT set_labels(pg_temp.id('a'), '{two,three}'), pg_temp.last() AS labelled \gset
SELECT set_custom_attributes(pg_temp.id('a'), '{"k": "1", "l": "1"}'), pg_temp.last() AS customised \gset
SELECT set_business_attributes(pg_temp.id('a'), '{"steward": {"team": "data", "tier": 1}}'), pg_temp.last() AS staffed \gset
SELECT add_labels(pg_temp.id('a'), '{four}') IS NULL, set_custom_attributes(pg_temp.id('a'), '{"k": "1", "l": "2"}') IS NULL,
       set_business_attributes(pg_temp.id('a'), '{"steward": {"tier": 2}}') IS NULL;
SELECT pg_temp.undo(id) FROM unnest(ARRAY[:labelled, :customised, :staffed]) id;
SELECT labels, custom_attributes, business_attributes FROM entities;

-- Renames: a swap, and an old name that has been taken.
SELECT pg_temp.put('DataSet', 'b'), pg_temp.id('a') AS a \gset
SELECT pg_temp.changes(upsert(jsonb_build_array(pg_temp.entity('DataSet', 'c') || jsonb_build_object('guid', :'a'),
                                                pg_temp.entity('DataSet', 'a') || jsonb_build_object('guid', pg_temp.id('b')))));
SELECT pg_temp.undo(), pg_temp.active(), pg_temp.id('a') = :'a';
SELECT pg_temp.edit('b', '{"qualifiedName": "c", "owner": "o"}'), pg_temp.last() AS renamed \gset
SELECT pg_temp.put('DataSet', 'b');
SELECT pg_temp.undo(:renamed), pg_temp.values_of('c', 'owner');

-- Tags, and the copies that a link brought.
SELECT tag(pg_temp.id('a'), 'PII', '{"level": 1}') AS n, pg_temp.last() AS tagged \gset
SELECT link('p', ARRAY[pg_temp.id('a')], ARRAY[pg_temp.id('b')]) IS NOT NULL;
SELECT link('p', NULL, ARRAY[pg_temp.id('c')]) IS NOT NULL, pg_temp.tagged();
SELECT pg_temp.undo(), pg_temp.tagged(), pg_temp.targets('p', 'outputs');
SELECT block_tag(pg_temp.id('p'), 'PII'), pg_temp.tagged();
SELECT pg_temp.undo(), pg_temp.tagged();
SELECT tag(pg_temp.id('a'), 'PII', '{"level": 2}') AS n, pg_temp.last() AS raised \gset
SELECT pg_temp.undo(:tagged);
SELECT untag(pg_temp.id('a'), 'PII'), pg_temp.undo(), pg_temp.tagged();
SELECT pg_temp.undo(:raised);
SELECT get_classification(pg_temp.id('a'), 'PII') -> 'attributes';
SELECT pg_temp.undo(:tagged), pg_temp.tagged();

-- Relationships and terms. A deleted term is removed outright, and comes back all the same.
SELECT guid AS input FROM relationships WHERE type_name = 'dataset_process_inputs' \gset
SELECT update_relationship(jsonb_build_object('guid', :'input', 'propagateTags', 'NONE')) ->> 'propagateTags',
       pg_temp.undo();
SELECT delete_relationship(:'input') ->> 'status', pg_temp.undo();
SELECT get_relationship(:'input') #>> '{relationship,status}', get_relationship(:'input') #>> '{relationship,propagateTags}';
SELECT define_glossary('Words') AS words, define_term('Words', 'Order') AS term, pg_temp.last() AS defined \gset
SELECT assign_term('Words', 'Order', pg_temp.id('a')), pg_temp.undo(:defined);
SELECT unassign_term('Words', 'Order', pg_temp.id('a')), pg_temp.undo();
SELECT pg_temp.targets('a', 'meanings') ~ 'Words';
SELECT pg_temp.undo(:defined + 1), pg_temp.targets('a', 'meanings');
SELECT tag(:'term'::uuid, 'PII'), pg_temp.changes(delete(:'words'::uuid)) IS NOT NULL, pg_temp.undo();
SELECT term('Words', 'Order') = :'term', (SELECT count(*) FROM tags_of(:'term'));
SELECT delete(:'term'::uuid) IS NULL AS n, pg_temp.last() AS forgotten \gset
SELECT delete(:'words'::uuid) IS NULL, pg_temp.undo(:forgotten);

-- A delete comes back with its children and edges, unless its name is taken.
SELECT pg_temp.changes(upsert(pg_temp.sch('s'))), pg_temp.changes(upsert(pg_temp.sch('t')));
SELECT pg_temp.changes(upsert(pg_temp.tab('s.a', '{x,y}'))), pg_temp.last() AS table_made \gset
SELECT pg_temp.changes(delete(ARRAY[pg_temp.id('s.a'), pg_temp.id('b')]));
SELECT pg_temp.undo(), pg_temp.targets('s.a', 'columns'), pg_temp.targets('s.a', 'namespace'), pg_temp.targets('p', 'outputs');
BEGIN;
SELECT pg_temp.changes(delete(pg_temp.id('s.a'))), pg_temp.last() AS dropped \gset
SELECT pg_temp.put('pg_table', 's.a', '{"db": "@db", "namespace": "@s"}');
SELECT pg_temp.undo(:dropped);
ROLLBACK;
BEGIN;
SELECT pg_temp.changes(delete(pg_temp.id('c'))), pg_temp.last() AS dropped \gset
SELECT pg_temp.changes(purge(pg_temp.id('c'))), pg_temp.undo(:dropped);
SELECT pg_temp.refusals('revert(pg_temp.last())');
ROLLBACK;

-- A single end is left if it has moved on, or if its old target is gone.
SELECT pg_temp.edit('s.a', '{"namespace": "@t"}'), pg_temp.last() AS moved \gset
SELECT pg_temp.changes(upsert(pg_temp.sch('u'))), pg_temp.edit('s.a', '{"namespace": "@u"}'), pg_temp.last() AS moved_on \gset
SELECT pg_temp.undo(:moved);
BEGIN;
SELECT pg_temp.changes(delete(pg_temp.id('t'))), pg_temp.undo(:moved_on), pg_temp.targets('s.a', 'namespace');
ROLLBACK;
SELECT pg_temp.undo(:moved_on), pg_temp.undo(:moved), pg_temp.targets('s.a', 'namespace');

-- A column that has gained a tag keeps its table.
SELECT tag(pg_temp.id('s.a.x'), 'PII'), pg_temp.undo(:table_made);
SELECT pg_temp.targets('s.a', 'columns'), pg_temp.targets('s.a', 'namespace');

-- Any change of a load or a sync stands for the whole call.
SELECT load($$ SELECT pg_temp.entity('Process', 'first', '{"inputs": ["@DataSet:m1100"]}')
               UNION ALL SELECT jsonb_build_object('typeName', 'DataSet', 'attributes', jsonb_build_object('qualifiedName', 'm' || n, 'name', 'm'))
                         FROM generate_series(1, 1100) n $$) -> 'created';
SELECT pg_temp.undo(pg_temp.last() - 1), pg_temp.active();
SELECT pg_temp.run('pg', NULL, 0, pg_temp.tab('t.a', '{x,y}', '{"owner": "o"}'), pg_temp.tab('t.b'));
SELECT pg_temp.run('pg', NULL, 100, pg_temp.tab('t.a', '{x,z}'));
SELECT pg_temp.undo(), pg_temp.targets('t.a', 'columns'), pg_temp.values_of('t.a', 'owner');
SELECT pg_temp.run('pg', NULL, 0, pg_temp.tab('t.a', '{x,y}', '{"owner": "o"}'), pg_temp.tab('t.b'));

-- A tag does not come back as one of another type that has its name.
SELECT untag(pg_temp.id('s.a.x'), 'PII') AS n, pg_temp.last() AS untagged \gset
SELECT delete_types('{"classificationDefs": [{"name": "PII"}]}') IS NULL AS n, pg_sleep(0.002) \gset
SELECT create_types('{"classificationDefs": [{"name": "PII"}]}') IS NULL, pg_temp.undo(:untagged);
SELECT count(*) FROM verify();

-- What cannot be undone. The ids are left out.
CREATE FUNCTION pg_temp.refused(id bigint) RETURNS text LANGUAGE sql AS $$
  SELECT regexp_replace(pg_temp.refusal(format('SELECT revert(%L)', id)), 'change \d+', 'change N', 'g')
$$;
SELECT pg_temp.refused(id) FROM unnest(ARRAY[pg_temp.last(), 1000000, -1, NULL]) id;
SELECT load($$ SELECT pg_temp.entity('DataSet', 'b') || jsonb_build_object('guid', gen_random_uuid()) $$, keep_guids => true) -> 'updated';
SELECT pg_temp.refused(pg_temp.last());
CREATE ROLE regress_reader;
SELECT grant_tenant('default', 'regress_reader', 'read');
SET ROLE regress_reader;
SELECT revert(1);
RESET ROLE;
SELECT pg_temp.refused(kcv_mutate('system_properties', 'mine', '{k}', '{v}'));
SELECT changes_numbered > 0 FROM maintain();
SELECT set_retention('0');
SELECT changes_dropped > 0 FROM maintain();
SELECT pg_temp.refused(:edited);
SELECT drop_tenant('default');
DROP ROLE regress_reader;
