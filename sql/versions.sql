\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('default');
SELECT create_types('{"classificationDefs": [{"name": "PII"}]}') IS NOT NULL;
CREATE FUNCTION pg_temp.version(name text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN name || ' at ' || (get(pg_temp.id(name)) #>> '{entity,version}');
END $$;

-- Each change of the entity itself counts once, also within one statement.
SELECT pg_temp.put('DataSet', 'a'), pg_temp.put('Process', 'p'), pg_temp.version('a');
SELECT pg_temp.edit('a', '{"owner": "x", "description": "y"}'), pg_temp.version('a');
SELECT pg_temp.edit('a', '{"owner": "x"}'), pg_temp.version('a');
SELECT tag(pg_temp.id('a'), 'PII'), untag(pg_temp.id('a'), 'PII'), pg_temp.version('a');
SELECT pg_temp.edit('p', '{"inputs": ["@a"]}'), pg_temp.edit('p', '{"inputs": []}'), pg_temp.version('p'), pg_temp.version('a');

-- "version" is only an echo, and "expectedVersion" a condition.
SELECT pg_temp.changes(upsert(pg_temp.entity('DataSet', 'a', '{"owner": "echo"}') || '{"version": 1}')), pg_temp.version('a');
SELECT pg_temp.changes(upsert(pg_temp.entity('DataSet', 'a', '{"owner": "me"}') || '{"expectedVersion": 4}')), pg_temp.version('a');
SELECT pg_temp.changes(patch(pg_temp.id('a'), '{"owner": "you"}', expected_version => 5)), pg_temp.version('a');
SELECT pg_temp.changes(patch(pg_temp.id('a'), '{"owner": "any"}', expected_version => NULL)), pg_temp.version('a');
SELECT pg_temp.changes(patch(pg_temp.id('a'), '{"owner": "any"}', 'default'));
SELECT patch(pg_temp.id('a'), '{"owner": "late"}', 6);
SELECT pg_temp.refusals(
  $$ upsert(jsonb_build_array(pg_temp.entity('DataSet', 'b'), pg_temp.entity('DataSet', 'a') || '{"expectedVersion": 6}')) $$,
  $$ upsert(pg_temp.entity('DataSet', 'b') || '{"expectedVersion": 0}') $$,
  $$ upsert(pg_temp.entity('DataSet', 'a') || '{"expectedVersion": "new"}') $$,
  $$ patch(pg_temp.id('a'), '{"attributes": {"owner": "late"}, "expectedVersion": 6}') $$,
  $$ delete(pg_temp.id('a'), 6) $$,
  $$ delete(gen_random_uuid(), 0) $$);
SELECT pg_temp.changes(delete(pg_temp.id('a'), expected_version => 7)), pg_temp.version('a');
SELECT pg_temp.refusals($$ delete(pg_temp.id('a'), 7) $$);

-- A load checks a row once, although it writes this one twice.
SELECT load($$ SELECT pg_temp.entity('Process', 'p', '{"owner": "o", "inputs": ["@DataSet:d1000"]}') || '{"expectedVersion": 2}'
               UNION ALL SELECT pg_temp.entity('DataSet', 'd' || n) FROM generate_series(1, 1000) n $$) -> 'updated';
SELECT pg_temp.targets('p', 'inputs');
SELECT drop_tenant('default');
