-- History, changes, as_of and retention.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('history', 2, '{base}');
SET metagraph.tenant = 'history';
CREATE ROLE regress_historian;
SELECT grant_tenant('history', 'regress_historian', 'write');

CREATE FUNCTION pg_temp.story(guid uuid, max_rows integer DEFAULT NULL) RETURNS SETOF text
LANGUAGE sql AS $$
  SELECT concat_ws(' ', CASE WHEN position IS NULL THEN 'pending' END, action, qualified_name, status,
                   CASE WHEN has_more THEN '...' END)
  FROM history($1, $2)
$$;
CREATE FUNCTION pg_temp.latest(guid uuid) RETURNS text LANGUAGE sql AS $$
  SELECT concat_ws(' ', action, pg_temp.named(old_values), '->', pg_temp.named(new_values))
  FROM history($1, 1)
$$;
-- Numbers what is pending, and returns a time that includes it.
CREATE FUNCTION pg_temp.moment() RETURNS timestamptz LANGUAGE sql AS $$
  SELECT maintain();
  SELECT numbered_at FROM tenant_status()
$$;

SELECT count(*) FROM create_types('{
  "entityDefs": [
    {"name": "sheet", "superTypes": ["DataSet"],
     "attributeDefs": [{"name": "size", "typeName": "int", "isOptional": true}]},
    {"name": "field", "superTypes": ["DataSet"]}],
  "businessMetadataDefs": [{"name": "audit", "attributeDefs": [
    {"name": "grade", "typeName": "int", "isOptional": true,
     "options": {"applicableEntityTypes": "[\"sheet\"]"}}]}],
  "relationshipDefs": [
    {"name": "sheet_fields", "relationshipCategory": "COMPOSITION", "propagateTags": "NONE",
     "endDef1": {"type": "sheet", "name": "fields", "cardinality": "SET", "isContainer": true},
     "endDef2": {"type": "field", "name": "sheet", "cardinality": "SINGLE"}},
    {"name": "citation", "relationshipCategory": "ASSOCIATION", "propagateTags": "NONE",
     "endDef1": {"type": "sheet", "name": "cites", "cardinality": "SET"},
     "endDef2": {"type": "sheet", "name": "citedBy", "cardinality": "SET"},
     "attributeDefs": [{"name": "page", "typeName": "int", "isOptional": true}]}]}');
SELECT action, type_name, guid, old_values, new_values->>'name' FROM changes() ORDER BY 2;
SELECT pg_temp.moment() AS empty \gset

-- An event is in history at once, and gets its position later.
SELECT pg_temp.put('sheet', 'a', '{"size": 1}'), pg_temp.put('sheet', 'b'), pg_temp.put('sheet', 'c');
SELECT pg_temp.id('a') AS a, pg_temp.id('b') AS b, pg_temp.id('c') AS c \gset
SELECT pg_temp.story(:'a'), pg_temp.latest(:'a');
SELECT pg_temp.moment() AS created \gset
SELECT pg_temp.story(:'a');

-- The actor is the role. Neither sending the same again nor a rollback leaves an event.
SET ROLE regress_historian;
SET metagraph.actor_label = 'nightly';
SELECT patch(:'a', '{"size": "2", "owner": "ann"}') ? 'mutatedEntities';
SELECT patch(:'a', '{"size": 2}') ? 'mutatedEntities';
RESET metagraph.actor_label;
RESET ROLE;
BEGIN;
SELECT pg_temp.edit('a', '{"size": 3}');
SELECT pg_temp.latest(:'a');
ROLLBACK;
SELECT action, nullif(actor, session_user), actor_label FROM history(:'a');
SELECT pg_temp.latest(:'a');

-- Labels, custom attributes and business metadata have actions of their own.
CREATE FUNCTION pg_temp.adorn(extras jsonb, name text DEFAULT 'c') RETURNS SETOF text LANGUAGE sql AS $$
  SELECT upsert(pg_temp.entity('sheet', name) || extras);
  SELECT concat_ws(' ', action, old_values, '->', new_values) FROM history(pg_temp.id(name))
  WHERE change_id = (SELECT change_id FROM history(pg_temp.id(name), 1))
$$;
SELECT pg_temp.adorn('{"customAttributes": {"k": "v"}}');
SELECT pg_temp.adorn('{"labels": ["x", "y"], "businessAttributes": {"audit": {"grade": 1}}}', 'adorned');

-- An edge is an event of both its ends.
SELECT link('p', ARRAY[:'a'::uuid], ARRAY[:'b'::uuid]) AS p \gset
SELECT pg_temp.latest(:'a');
SELECT pg_temp.moment() AS linked \gset
SELECT link('p', ARRAY[:'a'::uuid], ARRAY[:'c'::uuid]) = :'p';
SELECT pg_temp.latest(guid) FROM unnest(ARRAY[:'p', :'b', :'c']::uuid[]) guid;
SELECT pg_temp.moment() AS relinked \gset

SELECT create_relationship(pg_temp.expand(
  '{"typeName": "citation", "end1": "#a", "end2": "#b", "attributes": {"page": 1}}'))->>'guid' AS edge \gset
SELECT update_relationship(jsonb_build_object('guid', :'edge', 'attributes', '{"page": 2}'::jsonb)) IS NOT NULL;
SELECT pg_temp.latest(:'a');
SELECT delete_relationship(:'edge') IS NOT NULL;
SELECT pg_temp.story(:'b');
SELECT pg_temp.story(:'b', 2);

-- What an entity owns goes with it, and history outlives a purge.
SELECT pg_temp.put('field', 'c.1', '{"sheet": "@c"}');
SELECT pg_temp.id('c.1') AS field, pg_temp.moment() AS whole \gset
SELECT get(:'c') AS c_whole \gset
SELECT pg_temp.changes(delete(:'c'));
SELECT pg_temp.moment() AS deleted \gset
SELECT get(:'c') AS c_deleted \gset
SELECT purge(ARRAY[:'c', :'field']::uuid[]) IS NOT NULL;
SELECT pg_temp.moment() AS purged \gset
SELECT pg_temp.story(:'field');
SELECT pg_temp.story(:'c', 3);
SELECT pg_temp.latest(:'field');

-- An import keeps guids, and may give a shell a new one.
CREATE TEMP TABLE incoming AS
SELECT pg_temp.entity('sheet', 'i') || '{"guid": "00000000-0000-4000-8000-000000000001"}' AS document;
SELECT upsert(pg_temp.entity('sheet', 'a', '{"cites": ["@sheet:shell"]}'), create_shells => true) IS NOT NULL;
SELECT load('TABLE incoming', keep_guids => true)->'created';
UPDATE incoming SET document = jsonb_set(document, '{attributes,size}', '5');
SELECT load('TABLE incoming', keep_guids => true)->'updated';
UPDATE incoming SET document = document || '{"status": "DELETED"}';
INSERT INTO incoming VALUES
  (pg_temp.entity('sheet', 'shell') || '{"guid": "00000000-0000-4000-8000-000000000002"}'),
  (pg_temp.entity('sheet', 'dead') || '{"guid": "00000000-0000-4000-8000-000000000003", "status": "DELETED"}');
SELECT load('TABLE incoming', keep_guids => true)->'errors';
SELECT pg_temp.story(('00000000-0000-4000-8000-00000000000' || n)::uuid) FROM generate_series(1, 3) n;
SELECT action FROM changes() WHERE qualified_name = 'i';
-- After a second import, the guid of the first leads only to history.
SELECT load($$ SELECT pg_temp.entity('sheet', 'shell') || '{"guid": "00000000-0000-4000-8000-000000000004"}' $$,
            keep_guids => true)->'updated';
SELECT pg_temp.refusal($$ SELECT get('00000000-0000-4000-8000-000000000002') $$),
       (SELECT count(*) FROM history('00000000-0000-4000-8000-000000000002'));

-- changes() and history() agree, and since <= changed_at < until.
SELECT count(*) > 30, count(*) FILTER (WHERE NOT EXISTS (
  SELECT FROM history(c.guid) h
  WHERE (h.position, h.change_id, h.changed_at, h.old_values, h.new_values) IS NOT DISTINCT FROM
        (c.position, c.change_id, c.changed_at, c.old_values, c.new_values)))
FROM changes() c WHERE guid IS NOT NULL;
SELECT changed_at AS patched FROM history(:'a') WHERE actor_label = 'nightly' \gset
SELECT action, old_values, new_values FROM changes(:'patched', :'patched'::timestamptz + '1 us');
SELECT count(*) FROM changes(:'created', :'patched');
SELECT action, qualified_name FROM changes(:'whole', :'purged') ORDER BY change_id, 2;
SELECT (SELECT count(*) FROM changes('-infinity', 'infinity')) = (SELECT count(*) FROM changes()),
       (SELECT count(*) FROM changes('infinity')), (SELECT count(*) FROM changes(:'purged', :'whole'));

-- as_of
SELECT pg_temp.moment() AS imported \gset
CREATE TEMP TABLE moments (name, at) AS VALUES
  ('created', :'created'::timestamptz), ('linked', :'linked'), ('relinked', :'relinked'),
  ('deleted', :'deleted'), ('purged', :'purged'), ('infinity', 'infinity');
SELECT name, get(:'a', as_of => at)#>'{entity,attributes,size}',
       (SELECT string_agg(qualified_name, ' ') FROM downstream(:'a', as_of => at)),
       (SELECT string_agg(qualified_name || ':' || status, ' ' ORDER BY qualified_name)
        FROM downstream(:'a', include_deleted => true, as_of => at)),
       (SELECT string_agg(qualified_name, ' ') FROM upstream(:'b', as_of => at))
FROM moments;
SELECT get(:'c', as_of => :'whole') = :'c_whole', get(:'c', as_of => :'deleted') = :'c_deleted',
       get(:'a', as_of => now()) = get(:'a'),
       jsonb_array_length(get_many(ARRAY[:'a', :'c']::uuid[], as_of => :'whole')->'entities');
SELECT string_agg(qualified_name, ' ') FROM upstream(:'c', as_of => :'whole');
SELECT pg_temp.refusal(format('SELECT get(%L, as_of => %L)', guid, at))
FROM (VALUES (:'a', :'empty'), (:'a', '-infinity'), (:'c', :'purged')) t (guid, at);

SELECT bool_and(ARRAY(SELECT position FROM history(e.guid)) =
                ARRAY(SELECT position FROM feed() f WHERE f.guid = e.guid ORDER BY 1 DESC))
FROM entities e WHERE qualified_name <> 'shell';

-- A change counts from when it is numbered.
SELECT pg_temp.edit('a', '{"size": 4}');
SELECT get(:'a', as_of => now())#>'{entity,attributes,size}';
SELECT pg_temp.moment() AS resized \gset
SELECT get(:'a', as_of => :'resized'::timestamptz - interval '1 us')#>'{entity,attributes,size}',
       get(:'a', as_of => :'resized')#>'{entity,attributes,size}';

-- The past has the types that it had, and history can still show what a deleted type held.
SELECT get(:'a') AS a_before \gset
SELECT update_types(jsonb_build_object('entityDefs', jsonb_build_array(jsonb_insert(
  get_type('sheet'), '{attributeDefs,0}', '{"name": "colour", "typeName": "string", "isOptional": true}'))))
  IS NOT NULL;
SELECT pg_temp.edit('a', '{"colour": "red"}');
SELECT delete_types('{"relationshipDefs": [{"name": "sheet_fields"}], "entityDefs": [{"name": "field"}]}') IS NOT NULL;
SELECT pg_temp.moment() AS retyped \gset
SELECT action, type_name, jsonb_path_query_array(old_values, '$.attributeDefs.name'),
       jsonb_path_query_array(new_values, '$.attributeDefs.name')
FROM changes(:'resized') WHERE guid IS NULL ORDER BY change_id, 2;
SELECT get(:'a', as_of => :'resized') = :'a_before', get(:'c', as_of => :'whole') = :'c_whole',
       get(:'a', as_of => :'retyped')#>'{entity,attributes,colour}';
SELECT action, type_name, pg_temp.named(old_values), pg_temp.named(new_values) FROM history(:'field');

SELECT pg_temp.refusal(statement) FROM unnest(ARRAY[
  'SELECT history(gen_random_uuid())',
  format('SELECT history(%L, 0)', :'a'),
  'SELECT set_retention(''-1 day'')']) statement;
SELECT count(*) FROM history(NULL);
SET ROLE regress_historian;
SELECT pg_temp.refusal('SELECT set_retention(''1 day'')');
RESET ROLE;
SELECT revoke_tenant('history', 'regress_historian');
SET ROLE regress_historian;
SELECT pg_temp.refusal(format('SELECT history(%L)', :'a')), pg_temp.refusal('SELECT changes()');
RESET ROLE;

-- Retention
SELECT set_retention('7 years');
SELECT extract(epoch FROM retention)::bigint / 86400 FROM tenant_status();
SELECT changes_dropped FROM maintain();
SELECT get(:'a') AS a_kept \gset
SELECT set_retention('0');
SELECT changes_dropped > 20 FROM maintain();
SELECT set_retention(NULL);
SELECT dropped_position = last_position, dropped_until = :'retyped', retention
FROM maintenance WHERE tenant = 'history';
SELECT pg_temp.edit('a', '{"size": 5}');
SELECT pg_temp.moment() IS NOT NULL;
SELECT action, old_values, new_values, has_more FROM history(:'a');
SELECT action FROM changes();
SELECT action FROM changes(:'retyped');
SELECT get(:'a', as_of => :'retyped') = :'a_kept';
SELECT regexp_replace(pg_temp.refusal(statement), '1 to \d+', '1 to N') FROM unnest(ARRAY[
  'SELECT feed()',
  format('SELECT changes(%L)', :'resized'),
  format('SELECT get(%L, as_of => %L)', :'a', :'resized'),
  format('SELECT downstream(%L, as_of => %L)', :'a', :'resized'),
  format('SELECT history(%L)', :'c')]) statement;
-- Nothing is left of what was purged.
SELECT count(*) FROM kcv_get_slices('edgestore', ARRAY[uuid_send(:'c'), uuid_send(:'field')]);
SELECT * FROM verify();

SELECT drop_tenant('history');
DROP ROLE regress_historian;
