-- A small tenant that uses every feature. What is tagged Secret has "secret" in its name, and
-- nothing else has. The roles must exist.
SET search_path = metagraph, public;
SELECT create_tenant('default', 2, '{hive,glossary,postgres,openlineage}');
SELECT set_retention(NULL);
SELECT grant_tenant('default', 'showcase_' || role, level)
FROM (VALUES ('reader', 'read'), ('writer', 'write'), ('outsider', 'write'), ('admin', 'admin'))
     AS levels (role, level);
SELECT create_types('{
  "enumDefs": [{"name": "cadence", "elementDefs": [{"value": "DAILY", "ordinal": 1},
                                                   {"value": "WEEKLY", "ordinal": 2}]}],
  "structDefs": [{"name": "schedule", "attributeDefs": [{"name": "every", "typeName": "cadence"}]}],
  "classificationDefs": [
    {"name": "PII", "attributeDefs": [{"name": "level", "typeName": "int", "isOptional": true}]},
    {"name": "Secret"}, {"name": "Stale"}],
  "entityDefs": [{"name": "unused"}, {"name": "report", "superTypes": ["DataSet"], "attributeDefs": [
    {"name": "schedule", "typeName": "schedule", "isOptional": true},
    {"name": "sizes", "typeName": "map<string,double>", "isOptional": true}]}],
  "businessMetadataDefs": [{"name": "Quality", "attributeDefs": [
    {"name": "score", "typeName": "int", "isOptional": true,
     "options": {"applicableEntityTypes": "[\"DataSet\"]"}}]}]}');

SELECT upsert('{"typeName": "hive_db",
  "attributes": {"qualifiedName": "sales", "name": "sales", "clusterName": "prod"}}');
SELECT upsert(jsonb_build_object(
  'entity', jsonb_build_object('typeName', 'hive_table', 'guid', '-100',
    'attributes', jsonb_build_object('qualifiedName', 'sales.' || name, 'name', name, 'owner', 'etl'),
    'relationshipAttributes', jsonb_build_object(
      'db', jsonb_build_object('guid', ref('hive_db', 'sales')),
      'columns', (SELECT jsonb_agg(jsonb_build_object('guid', (-n)::text))
                  FROM generate_series(1, cardinality(columns)) n))),
  'referredEntities', (
    SELECT jsonb_object_agg(-n, jsonb_build_object('typeName', 'hive_column', 'guid', (-n)::text,
      'attributes', jsonb_build_object('qualifiedName', format('sales.%s.%s', name, c), 'name', c,
                                       'type', 'string'),
      'relationshipAttributes', '{"table": {"guid": "-100"}}'::jsonb))
    FROM unnest(columns) WITH ORDINALITY AS listed (c, n))))
FROM (VALUES ('orders', '{id,email,secret_card}'::text[]), ('secret_pay', '{amount}'),
             ('returns', '{id}')) AS tables (name, columns);
SELECT load($$
  SELECT jsonb_build_object('typeName', 'report', 'attributes', jsonb_build_object(
    'qualifiedName', name, 'name', name, 'description', 'Größe ' || name,
    'schedule', '{"every": "DAILY"}'::jsonb, 'sizes', '{"rows": 1.5}'::jsonb))
  FROM unnest('{revenue,draft,dropped,purged,secret_dropped,secret_purged}'::text[]) name $$);
SELECT sync($$ SELECT '{"typeName": "report", "attributes": {"qualifiedName": "synced", "name": "synced"}}' $$,
            'crawler');
SELECT load($$ SELECT '{"typeName": "report", "guid": "00000000-0000-4000-8000-000000000001",
                        "attributes": {"qualifiedName": "imported", "name": "imported"}}' $$,
            keep_guids => true);
SELECT rename(ref('report', 'draft'), 'forecast');

SELECT link(process, ARRAY[ref('DataSet', input)], ARRAY[ref('DataSet', output)])
FROM (VALUES ('pay', 'sales.orders', 'sales.secret_pay'), ('secret_sum', 'sales.secret_pay', 'revenue'),
             ('predict', 'revenue', 'forecast'), ('secret_feed', 'secret_dropped', 'forecast'))
     AS steps (process, input, output);
SELECT tag(ref('hive_table', 'sales.secret_pay'), 'PII', '{"level": 3}');
SELECT tag(ref('hive_column', 'sales.orders.email'), 'PII',
           validity_periods => '[{"startTime": "2020/01/01 00:00:00", "timeZone": "UTC"}]');
SELECT tag(ref('report', 'secret_dropped'), 'Stale', remove_on_delete => false);
SELECT block_tag(ref('report', 'forecast'), 'PII');
SELECT add_labels(ref('hive_table', 'sales.orders'), '{gold}');
SELECT set_custom_attributes(ref('hive_table', 'sales.orders'), '{"team": "finance"}');
SELECT set_business_attributes(ref('hive_table', 'sales.orders'), '{"Quality": {"score": 9}}');

SELECT define_glossary('Business');
SELECT define_category('Business', name) FROM unnest('{People,Money}'::text[]) name;
SELECT define_term('Business', name, categories => '{People}')
FROM unnest('{Customer,Client,Lead,secret_term}'::text[]) name;
SELECT relate_terms('Business', 'Customer', 'synonyms', other)
FROM unnest('{Client,secret_term}'::text[]) other;
SELECT assign_term('Business', term, ref('hive_table', name))
FROM (VALUES ('Customer', 'sales.orders'), ('Customer', 'sales.secret_pay'),
             ('secret_term', 'sales.orders')) AS assigned (term, name);

SELECT tag(ARRAY(SELECT guid FROM entities WHERE qualified_name LIKE '%secret%'), 'Secret',
           propagate => false);
SELECT delete(ARRAY(SELECT guid FROM entities WHERE name ~ 'dropped|purged'));
SELECT purge(ARRAY(SELECT guid FROM entities WHERE name ~ 'purged'));

SELECT openlineage('{"eventTime": "2024-03-01T12:00:00Z", "eventType": "COMPLETE",
  "run": {"runId": "00000000-0000-4000-8000-000000000002"}, "job": {"namespace": "etl", "name": "sum"},
  "inputs": [{"namespace": "s3://shop", "name": "clicks"}],
  "outputs": [{"namespace": "s3://shop", "name": "visits"}]}');
SELECT move_hook_offset('ATLAS_HOOK', 0, NULL, 7, 0, 0);
SELECT keep_hook_piece('ATLAS_HOOK', 0, 6, 'split', 0, 'about sales.secret_pay');
SELECT add_dead_letter('ATLAS_HOOK', 0, 5, 'sales.secret_pay was refused', message =>
  '{"type": "ENTITY_DELETE_V2", "user": "hive", "entities": []}');
SELECT record_transfer('EXPORT', '{"operationStatus": "SUCCESS"}');
SELECT kcv_create_store('notes');
SELECT kcv_mutate_many('notes', '{a,a,b,c}', '{x,y,x,x}', '{1,2,3,4}');
SELECT kcv_mutate('notes', repeat('a', 3000)::bytea, ARRAY[repeat('x', 3000)::bytea], '{5}');

CREATE SCHEMA app;
CREATE TABLE app.people (id integer PRIMARY KEY, phone text);
CREATE TABLE app.phones (phone text);
CREATE VIEW app.directory AS SELECT * FROM app.people;
GRANT USAGE ON SCHEMA app TO PUBLIC;
GRANT SELECT ON ALL TABLES IN SCHEMA app TO PUBLIC;
SELECT track_schema('app');
SELECT tag(ref('app.people'::regclass, 'phone'), 'PII');
SELECT create_view('report', 'public.reports');
GRANT SELECT ON public.reports TO PUBLIC;

SELECT create_policy('hide', 'deny', '{entity-read}', '{showcase_outsider}', tags => '{Secret}');
SET ROLE showcase_reader;
SELECT save_search('tables', 'from hive_table');
SELECT subscribe('audit', after => 0);
RESET ROLE;
RESET search_path;
