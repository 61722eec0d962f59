-- Three dead letters: one whose cause has gone, one whose user is too long, and one without JSON.
SELECT metagraph.add_dead_letter('ATLAS_HOOK', 0, 0, 'the type was missing', message =>
  '{"type": "ENTITY_DELETE_V2", "entities": [{"typeName": "hive_db", "uniqueAttributes": {"qualifiedName": "old@prod"}}]}');
SET client_min_messages = error;
SELECT metagraph.receive_hooks(ARRAY[
  jsonb_build_object('version', '{"version": "1.0.0"}'::jsonb,
                     'message', message || jsonb_build_object('user', repeat('x', 300)))::text,
  'no JSON'], 'ATLAS_HOOK')
FROM metagraph.dead_letters;
