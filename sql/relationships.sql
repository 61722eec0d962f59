-- Relationships as things of their own.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('relationships', models => '{glossary}');
SET metagraph.tenant = 'relationships';

SELECT count(*) FROM create_types('{
  "entityDefs": [{"name": "team", "superTypes": ["Asset"]},
                 {"name": "person", "superTypes": ["Asset"]},
                 {"name": "club", "superTypes": ["Asset"], "options": {"appendRelationshipsOnPartialUpdate": "[\"fans\"]"}}],
  "relationshipDefs": [
    {"name": "membership", "relationshipCategory": "AGGREGATION", "propagateTags": "ONE_TO_TWO",
     "endDef1": {"type": "team", "name": "members", "cardinality": "SET", "isContainer": true},
     "endDef2": {"type": "person", "name": "team", "cardinality": "SINGLE"},
     "attributeDefs": [{"name": "role", "typeName": "string", "isOptional": true},
                       {"name": "hours", "typeName": "int", "isOptional": true, "defaultValue": "40"}]},
    {"name": "support", "relationshipCategory": "ASSOCIATION", "propagateTags": "NONE",
     "endDef1": {"type": "club", "name": "fans", "cardinality": "SET"},
     "endDef2": {"type": "person", "name": "clubs", "cardinality": "SET"}},
    {"name": "marriage", "relationshipCategory": "ASSOCIATION", "propagateTags": "NONE",
     "endDef1": {"type": "person", "name": "spouse", "cardinality": "SINGLE"},
     "endDef2": {"type": "person", "name": "spouse", "cardinality": "SINGLE"}}]}');
SELECT count(pg_temp.put('team', name)) FROM unnest('{red,blue}'::text[]) name;
SELECT count(pg_temp.put('person', name)) FROM unnest('{ann,bob,cat}'::text[]) name;
CREATE FUNCTION pg_temp.relate(document jsonb) RETURNS jsonb LANGUAGE sql AS $$
  SELECT create_relationship(pg_temp.expand(document)) - '{createTime,updateTime,createdBy,updatedBy}'::text[]
$$;
CREATE TEMP VIEW edges AS
  SELECT type_name, from_qualified_name, to_qualified_name, status, propagate_tags, attributes
  FROM relationships ORDER BY 1, 2, 3, 4;

SELECT pg_temp.named(pg_temp.relate('{"typeName": "membership", "end1": "@red", "end2": "#ann", "attributes": {"role": "lead"}}'));
SELECT guid AS lead FROM relationships \gset
SELECT pg_temp.targets('red', 'members'), get(pg_temp.id('ann'))#>'{entity,relationshipAttributes,team,relationshipAttributes}';
SELECT pg_temp.named(jsonb_path_query_array(get_relationship(:'lead', extended_info => true),
                                            '$.referredEntities.*.displayText ? (@ == "ann")'));
SELECT (edge->'properties') - '{_r__guid,__timestamp,__modificationTimestamp,__createdBy,__modifiedBy}'::text[], edge->>'label'
FROM jsonb_array_elements(vertex(pg_temp.id('red'))->'edges') edge;

-- Swapped ends are put right, and a given guid and propagation are kept.
SELECT pg_temp.relate('{"typeName": "membership", "end1": "@bob", "end2": "@red", "propagateTags": "NONE",
                        "guid": "00000000-0000-4000-8000-000000000001"}')->>'guid' LIKE '%-000000000001';
TABLE edges;

SELECT pg_temp.refusal(format('SELECT pg_temp.relate(%L)', document)) FROM unnest(ARRAY[
  '{"typeName": "friendship", "end1": "@ann", "end2": "@bob"}',
  '{"typeName": "membership", "end1": "@red"}',
  '{"typeName": "membership", "end1": "@red", "end2": "@person:dan"}',
  '{"typeName": "membership", "end1": "@red", "end2": "@blue"}',
  '{"typeName": "membership", "end1": "@red", "end2": "@cat", "propagateTags": "BOTH"}',
  '{"typeName": "membership", "end1": "@red", "end2": "@cat", "attributes": {"hours": "many"}}',
  '{"typeName": "membership", "end1": "@red", "end2": "@cat", "guid": "00000000-0000-4000-8000-000000000001"}',
  '{"typeName": "membership", "end1": "@red", "end2": "@ann"}',
  '{"typeName": "membership", "end1": "@blue", "end2": "@ann"}']) document;

-- An update needs only the guid, keeps what it omits, and changes neither type nor ends.
CREATE FUNCTION pg_temp.amend(guid uuid, changes jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT concat_ws(' ', r->'attributes', r->>'propagateTags')
  FROM update_relationship(pg_temp.expand(changes) || jsonb_build_object('guid', guid)) r
$$;
SELECT pg_temp.amend(:'lead', '{"attributes": {"hours": 20}}');
SELECT pg_temp.amend(:'lead', '{"end1": "@red", "end2": "@ann", "propagateTags": "NONE"}');
SELECT pg_temp.refusal(format('SELECT pg_temp.amend(%L, %L)', :'lead', changes))
FROM unnest(ARRAY['{"typeName": "marriage"}', '{"end2": "@cat"}']) changes;

-- A deleted relationship can still be read, and frees its ends.
SELECT delete_relationship(:'lead')->>'status', pg_temp.targets('red', 'members');
SELECT get_relationship(:'lead')#>>'{relationship,status}';
SELECT pg_temp.refusal(format('SELECT delete_relationship(%L)', :'lead'));
SELECT pg_temp.refusal('SELECT get_relationship(gen_random_uuid())');

-- A reference may carry its edge's attributes, which count when the edge is made.
SELECT pg_temp.edit('ann', jsonb_build_object('team', pg_temp.to('blue') || '{"relationshipAttributes": {"role": "new"}}'));
SELECT pg_temp.edit('ann', jsonb_build_object('team', pg_temp.to('blue') || '{"relationshipAttributes": {"role": "other"}}'));
-- Replacing a single end makes a new relationship, and updates both targets.
SELECT pg_temp.edit('bob', '{"team": "@blue"}');
TABLE edges;

-- A symmetric relationship is one edge, which either end reads and replaces.
SELECT pg_temp.edit('ann', '{"spouse": "@bob"}'), pg_temp.targets('bob', 'spouse');
SELECT pg_temp.edit('bob', '{"spouse": "@ann"}');
SELECT pg_temp.refusal($$SELECT pg_temp.relate('{"typeName": "marriage", "end1": "@bob", "end2": "@ann"}')$$);
SELECT pg_temp.edit('cat', '{"spouse": "@bob"}'), pg_temp.targets('ann', 'spouse'), pg_temp.targets('bob', 'spouse');

-- An array that its type declares as appending only gains elements.
SELECT pg_temp.put('club', 'chess', '{"fans": ["@ann"]}');
SELECT pg_temp.put('club', 'chess', '{"fans": ["@bob"]}');
SELECT * FROM edges WHERE type_name = 'support';

-- Between internal types a deleted relationship is removed.
SELECT pg_temp.put('AtlasGlossary', 'g');
SELECT pg_temp.put('AtlasGlossaryTerm', 'car', '{"anchor": "@g"}');
SELECT pg_temp.put('AtlasGlossaryTerm', 'auto', '{"anchor": "@g", "synonyms": ["@car", "@AtlasGlossaryTerm:auto"]}');
SELECT pg_temp.targets('car', 'synonyms'), pg_temp.targets('auto', 'synonyms');
SELECT pg_temp.edit('car', '{"synonyms": []}'), pg_temp.targets('auto', 'synonyms');

-- link() makes a process, and later replaces only the side that it is given.
SELECT count(pg_temp.put('DataSet', name)) FROM unnest('{raw,clean,report}'::text[]) name;
SELECT link('job', ARRAY[pg_temp.id('raw')], ARRAY[pg_temp.id('clean')]) IS NOT NULL;
SELECT link('job', outputs => ARRAY[pg_temp.id('report')]) = pg_temp.id('job');
SELECT pg_temp.targets('job', 'inputs'), pg_temp.targets('job', 'outputs');

-- In an import whose ends give one relationship two guids, the source's counts, in either order.
CREATE FUNCTION pg_temp.import_end(name text, attribute text, reference jsonb, guid text) RETURNS text
LANGUAGE sql AS $$
  SELECT load(format('SELECT %L::jsonb', pg_temp.entity(type_name, $1) || jsonb_build_object(
           'relationshipAttributes', jsonb_build_object(attribute, jsonb_build_array(
             reference || jsonb_build_object('relationshipGuid', '00000000-0000-4000-8000-00000000000' || $4))))),
         keep_guids => true)
  FROM entities WHERE qualified_name = $1;
  SELECT right(r.guid::text, 1) FROM relationships r WHERE type_name = 'support' AND to_qualified_name = 'cat'
$$;
SELECT pg_temp.put('club', 'go', '{"fans": ["@cat"]}');
SELECT pg_temp.import_end('cat', 'clubs', pg_temp.to('go'), 'b');
SELECT pg_temp.import_end('go', 'fans', pg_temp.to('cat'), 'a');
SELECT pg_temp.import_end('cat', 'clubs', pg_temp.to('go'), 'b');
SELECT pg_temp.round_trip_changes();

SELECT drop_tenant('relationships');
