-- Tags on entities: their values, their errors, and where they show.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('tags', 2, '{base}');
SET metagraph.tenant = 'tags';
SELECT count(*) FROM create_types('{"classificationDefs": [
  {"name": "PII"},
  {"name": "Email", "superTypes": ["PII"]},
  {"name": "Level", "attributeDefs": [{"name": "level", "typeName": "int"},
                                      {"name": "note", "typeName": "string", "isOptional": true}]},
  {"name": "Grade", "superTypes": ["Level"]},
  {"name": "Job", "entityTypes": ["Process"]}]}');
SELECT pg_temp.flow('a', 'p', 'b'), pg_temp.put('DataSet', 'c');
SELECT pg_temp.id('a') AS a, pg_temp.id('b') AS b, pg_temp.id('c') AS c, pg_temp.id('p') AS p \gset

-- tag() adds or changes, counts copies too, and writes nothing the second time.
SELECT tag(:'a', 'Grade', '{"level": 1}', validity_periods => '{"startTime": "2030/01/01 00:00:00", "timeZone": "Asia/Tokyo"}');
SELECT tag(:'a', 'Grade', '{"note": "n"}');
SELECT max(id) AS logged FROM metagraph_tags.tx_log \gset
SELECT tag(:'a', 'Grade', '{"note": "n"}'), tag(:'a', 'Grade');
SELECT max(id) - :logged FROM metagraph_tags.tx_log;
SELECT qualified_name, tag, is_direct, source_guids = ARRAY[:'a'::uuid], attributes, validity_periods, tagged_by = current_user
FROM tags ORDER BY 1;
SELECT tag(:'a', 'Grade', validity_periods => '[]');
SELECT tag(ARRAY[:'b', :'c', :'b']::uuid[], 'Email', propagate => false), tag(:'a'::uuid, 'PII'), tag('{}'::uuid[], 'PII');

-- A tag's subtypes count as it.
SELECT qualified_name, tag FROM list_tags('PII') ORDER BY 1, 2;
SELECT tag, is_direct FROM tags_of(:'b');

-- Entities, headers, relationships and vertices show them as Atlas does.
SELECT pg_temp.named(jsonb_array_elements(get(:'b')#>'{entity,classifications}'));
SELECT get_classifications(:'b') = get(:'b')#>'{entity,classifications}';
SELECT patch(:'b', '{"owner": "o"}')#>'{mutatedEntities,PARTIAL_UPDATE,0,classificationNames}',
       lineage(:'a')#>ARRAY['guidEntityMap', :'p', 'classificationNames'];
SELECT jsonb_path_query_array(get_relationship(pg_temp.edge('p', 'b')), '$.relationship.propagatedClassifications[*].typeName');
SELECT key, value FROM jsonb_each(vertex(:'b')->'properties') WHERE key ~* 'trait|classification';
SELECT e->'properties'->'__name', e->'properties'->'__isPropagated',
       pg_temp.named(e#>'{vertex,properties}' #- '{__timestamp}' #- '{__modificationTimestamp}' #- '{__createdBy}' #- '{__modifiedBy}')
FROM jsonb_path_query(vertex(:'b'), '$.edges[*] ? (@.label == "classifiedAs")') e;
SELECT pg_temp.round_trip_changes();

-- A refused tag names the cause and changes nothing.
SELECT max(id) AS logged FROM metagraph_tags.tx_log \gset
SELECT tag(:'c', 'PIII');
SELECT tag(ARRAY[:'p', :'c']::uuid[], 'Job');
SELECT pg_temp.refusals(VARIADIC array_agg(format(call, :'c', :'b', :'a', :'p'))) FROM unnest(ARRAY[
  $$tag(gen_random_uuid(), 'PII')$$, $$tag(%1$L, 'DataSet')$$, $$tag(%1$L, NULL)$$,
  $$tag(%1$L, 'Level')$$, $$tag(%1$L, 'Level', '{"level": "high"}')$$, $$tag(%1$L, 'Level', '[1]')$$,
  $$tag(%3$L, 'Grade', '{"level": null}')$$,
  $$tag(%1$L, 'PII', validity_periods => '[1]')$$,
  $$tag(%1$L, 'PII', validity_periods => '{"start": "2030/01/01 00:00:00"}')$$,
  $$tag(%1$L, 'PII', validity_periods => '{"startTime": "2030-01-01"}')$$,
  $$tag(%1$L, 'PII', validity_periods => '{"endTime": "2030/02/30 00:00:00"}')$$,
  $$tag(%1$L, 'PII', validity_periods => '{"startTime": "2030/01/02 00:00:00", "endTime": "2030/01/01 00:00:00"}')$$,
  $$tag(%1$L, 'PII', validity_periods => '{"timeZone": "Mars/Olympus"}')$$,
  $$untag(%1$L, 'Nothing')$$, $$untag(%1$L, 'PII')$$, $$untag(%4$L, 'PII')$$,
  $$untag(%2$L, 'PII', source => %3$L)$$, $$untag(%2$L, 'PII', source => %1$L)$$,
  $$add_classifications(%1$L, '[]')$$, $$add_classifications(%1$L, '{}')$$,
  $$add_classifications(%1$L, '{"typeName": "PII", "propagate": "perhaps"}')$$,
  $$add_classifications(%1$L, '{"typeName": "Email"}')$$,
  $$add_classifications(%1$L, '[{"typeName": "PII"}, {"typeName": "PII"}]')$$,
  $$update_classifications(%2$L, '{"typeName": "PII"}')$$,
  $$update_classifications(%2$L, get_classifications(%3$L)->1)$$,
  $$update_classifications(%3$L, '{"typeName": "Grade"}')$$,
  $$block_tag(gen_random_uuid(), 'PII')$$, $$block_tag(%4$L, 'PII', gen_random_uuid())$$,
  $$delete_types('{"classificationDefs": [{"name": "Email"}]}')$$]) call;
SELECT max(id) - :logged FROM metagraph_tags.tx_log;

-- Atlas's forms: what an update omits stays, and a copy that is sent back is passed over.
SELECT add_classifications(:'c', get_classifications(:'a') || '{"typeName": "Level", "attributes": {"level": 3, "typo": 1},
  "propagate": false, "validityPeriods": [{"timeZone": "PST", "endTime": "2031/12/31 23:59:59"}]}');
SELECT update_classifications(:'c', '{"typeName": "Level", "attributes": {"level": 4}}');
SELECT pg_temp.named(get_classifications(:'c')->1);
SELECT untag(ARRAY[:'a', :'c']::uuid[], 'Level', missing_ok => true);

-- A new entity brings its tags, checked like any others. An update leaves them alone.
SELECT pg_temp.changes(upsert(pg_temp.entity('Process', 'q', '{"outputs": ["#c"]}') || '{"classifications": [{"typeName": "Job"}, {"typeName": "PII"}]}'));
SELECT pg_temp.changes(upsert(pg_temp.entity('Process', 'q') || '{"classifications": []}'));
SELECT pg_temp.holders('Job'), pg_temp.holders();
SELECT pg_temp.refusal($$SELECT upsert(pg_temp.entity('DataSet', 'x') || '{"classifications": [{"typeName": "Job"}]}')$$);

BEGIN;
SELECT pg_temp.changes(upsert(jsonb_build_array(pg_temp.entity('Process', 'twice'), pg_temp.entity('Process', 'twice') || '{"classifications": [{"typeName": "Job"}], "labels": ["l"]}')));
SELECT pg_temp.holders('Job'), get(pg_temp.id('twice'))#>'{entity,labels}';
-- Another call of tag() leaves a tag that does not propagate so.
SELECT tag(:'b', 'Email', '{}');
ROLLBACK;

-- History has them at the source and at each copy, and as_of has the past.
SELECT changes_numbered > 0 FROM maintain();
SELECT numbered_at AS tagged FROM tenant_status() \gset
SELECT untag(:'a', 'Grade'), block_tag(:'p', 'PII');
SELECT action, tag, old_values#>'{classifications,0,attributes}', new_values#>'{classifications,0,attributes}' FROM history(:'b');
SELECT action, tag FROM history(:'a');
SELECT action, old_values, new_values FROM history(:'p', 1);
SELECT count(*) > 20, count(*) FILTER (WHERE NOT EXISTS (
  SELECT FROM history(c.guid) h
  WHERE (h.change_id, h.action, h.tag, h.old_values, h.new_values) IS NOT DISTINCT FROM
        (c.change_id, c.action, c.tag, c.old_values, c.new_values)))
FROM changes() c WHERE guid IS NOT NULL;
SELECT action, qualified_name FROM feed() WHERE tag = 'PII' ORDER BY 2, 1;
SELECT (SELECT array_agg(tag) FROM tags_of(:'b', :'tagged')), (SELECT array_agg(tag) FROM tags_of(:'b')),
       jsonb_path_query_array(get(:'b', as_of => :'tagged'), '$.entity.classifications[*].attributes');

-- A reader may look, and no more.
CREATE ROLE regress_tag_reader;
SELECT grant_tenant('tags', 'regress_tag_reader', 'read');
SET ROLE regress_tag_reader;
SELECT (SELECT count(*) FROM tags), (SELECT count(*) FROM why_tagged(:'p')), (SELECT count(*) FROM stranded_tags());
SELECT DISTINCT pg_temp.refusals(format($$tag(%L, 'PII')$$, :'c'), format($$untag(%L, 'PII')$$, :'a'),
                                 format($$block_tag(%L, 'PII')$$, :'a'), 'stranded_tags(true)');
RESET ROLE;

-- verify() finds a copy that is missing, one without its source, and a wrong index.
CREATE TEMP VIEW faults AS SELECT DISTINCT part, problem FROM verify() ORDER BY 1, 2;
CREATE FUNCTION pg_temp.erase_tags(holder uuid) RETURNS boolean
RETURN kcv_mutate('edgestore', uuid_send(holder), deleted_columns =>
                  ARRAY(SELECT g_column FROM kcv_get_slice('edgestore', uuid_send(holder), '\x05'))) > 0;
BEGIN;
SELECT pg_temp.erase_tags(:'p');
TABLE faults;
ROLLBACK;
BEGIN;
SELECT pg_temp.erase_tags(:'a');
TABLE faults;
ROLLBACK;
BEGIN;
SELECT bool_and(kcv_mutate('graphindex', g_key, deleted_columns => ARRAY[g_column]) > 0)
FROM kcv_keys('graphindex', '\x0063', '\x0064') WHERE position(uuid_send(:'b') IN g_column) > 0;
TABLE faults;
ROLLBACK;
TABLE faults;

SELECT drop_tenant('tags');
DROP ROLE regress_tag_reader;
