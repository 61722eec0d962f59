-- A key that is close to a known one gets a warning.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('misspelt_keys', models => '{base}');
SET metagraph.tenant = 'misspelt_keys';

SELECT message, hint FROM validate_types('{
  "enumDefs": [{"name": "e", "elementDefs": [{"value": "A", "ordinal": 1, "descripton": "a"}]}],
  "entityDefs": [{"name": "t", "supertypes": ["DataSet"], "comment": "far from any key", "subTypes": [],
    "attributeDefs": [{"name": "a", "typeName": "int", "optional": true}]}],
  "relationshipDefs": [{"name": "r", "endDef1": {"type": "t", "name": "x", "cardinalty": "SET"},
                                     "endDef2": {"type": "t", "name": "y"}}]}');
SELECT pg_temp.changes(upsert(pg_temp.entity('Process', 'p') || '{"relationshipattributes": {}, "meanings": [], "comment": 1}'));
SELECT pg_temp.changes(upsert(jsonb_build_object('entity', pg_temp.entity('Process', 'p'), 'referedEntities', '{}'::jsonb)));
SELECT load($$ SELECT pg_temp.entity('DataSet', i::text) || '{"lables": ["a"]}' FROM generate_series(1, 3) i $$)->'created';

SELECT drop_tenant('misspelt_keys');
