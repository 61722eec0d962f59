-- A name that is deleted and defined anew never meets values of its former type.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('type_reuse', models => '{base}');
SET metagraph.tenant = 'type_reuse';

SELECT create_types('{"businessMetadataDefs": [{"name": "bm", "attributeDefs": [{"name": "v", "typeName": "string",
  "isOptional": true, "options": {"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "9"}}]}]}') IS NOT NULL;
SELECT pg_temp.changes(upsert(pg_temp.entity('DataSet', 'd') || '{"businessAttributes": {"bm": {"v": "x"}}}'));
SELECT pg_temp.changes(delete(pg_temp.id('d')));
SELECT pg_temp.refusal($$SELECT delete_types('["bm"]')$$);
-- The value counts even when the attribute applies to no type any more.
SELECT update_types(get_type('bm') #- '{attributeDefs,0,options,applicableEntityTypes}') IS NOT NULL;
SELECT pg_temp.refusal($$SELECT delete_types('["bm"]')$$);
SELECT pg_temp.changes(purge(pg_temp.id('d')));
SELECT pg_temp.refusal($$SELECT delete_types('["bm"]')$$);

SELECT create_types('{"enumDefs": [{"name": "e", "elementDefs": [{"value": "A", "ordinal": 1}]}],
  "structDefs": [{"name": "s", "attributeDefs": [{"name": "e", "typeName": "e"}, {"name": "at", "typeName": "Asset"}]}],
  "entityDefs": [{"name": "gone", "superTypes": ["Asset"]},
    {"name": "holder", "superTypes": ["Asset"], "attributeDefs": [{"name": "s", "typeName": "s"}]}],
  "relationshipDefs": [{"name": "r", "relationshipCategory": "ASSOCIATION",
    "endDef1": {"type": "holder", "name": "to"}, "endDef2": {"type": "holder", "name": "from"}}]}') IS NOT NULL;
SELECT pg_temp.put('gone', 'g');
SELECT pg_temp.put('holder', 'h', '{"s": {"e": "A", "at": "@g"}, "to": "@holder:h"}');
SELECT pg_temp.changes(delete(ARRAY[pg_temp.id('g'), pg_temp.id('h')]));
SELECT pg_temp.refusal(format('SELECT delete_types(''["%s"]'')', name)) FROM unnest('{e,s,r,holder,gone}'::text[]) name;
-- A reference inside a value may outlive its target's type.
SELECT pg_temp.changes(purge(pg_temp.id('g')));
SELECT pg_temp.refusal($$SELECT delete_types('["gone"]')$$);
SELECT pg_temp.named(get(pg_temp.id('h'))#>'{entity,attributes,s}'), vertex(pg_temp.id('h')) IS NOT NULL;
SELECT create_types('{"enumDefs": [{"name": "gone", "elementDefs": [{"value": "A", "ordinal": 1}]}]}') IS NOT NULL;
SELECT pg_temp.named(get(pg_temp.id('h'))#>'{entity,attributes,s}'), vertex(pg_temp.id('h')) IS NOT NULL;

SELECT drop_tenant('type_reuse');
