-- OpenLineage events.
\set ECHO none
\i sql/include/tag_helpers.sql
\i sql/include/openlineage_helpers.sql
\set ECHO all
SELECT create_tenant('openlineage', 2, '{base,glossary}');
SET metagraph.tenant = 'openlineage';
\set SHOW_CONTEXT never
SELECT pg_temp.run(1, 'load', 'a', 'b');
SELECT count(*) FROM add_models('{openlineage}');
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}]}');

-- A run. DIRECT is column lineage, and INDIRECT only table lineage.
SELECT pg_temp.event(1, 'load', '[{"name": "raw", "schema": "id email country"}]', '[{"name": "clean",
  "schema": "id contact", "facets": {"columnLineage": {
    "fields": {
      "id": {"inputFields": [{"namespace": "n", "name": "raw", "field": "ID"}]},
      "contact": {"inputFields": [
        {"namespace": "n", "name": "raw", "field": "email",
         "transformations": [{"type": "DIRECT", "subtype": "TRANSFORMATION", "masking": true}]},
        {"namespace": "n", "name": "raw", "field": "country",
         "transformations": [{"type": "INDIRECT", "subtype": "CONDITIONAL"}]}]}},
    "dataset": [{"namespace": "n", "name": "optouts", "field": "email",
                 "transformations": [{"type": "INDIRECT", "subtype": "FILTER"}]}]}}}]') AS load \gset
SELECT pg_temp.send(:'load');
SELECT pg_temp.lineage();
SELECT attributes->'indirectInputs', attributes->'transformations' FROM entities WHERE name = 'load:contact';
SELECT tag(pg_temp.id('raw#email@n'), 'PII');
SELECT pg_temp.holders();

-- The same again writes nothing at all, and the next run adds no version.
BEGIN;
SELECT pg_temp.send(:'load'), pg_current_xact_id_if_assigned() IS NULL;
COMMIT;
SELECT count(*) AS versions FROM entities, history(guid) \gset
SELECT pg_temp.send(pg_temp.event(2, 'load', '', '', 'START', 3));
SELECT openlineage_run(pg_temp.id('load@n'))->>'state';
SELECT pg_temp.send(:'load'::jsonb || pg_temp.event(3, 'load', '', '') - '{inputs,outputs}'::text[]);
SELECT count(*) - :versions FROM entities, history(guid);
SELECT openlineage_run(pg_temp.id('load@n'));

-- A failed run only adds lineage. The next that completes replaces it, but for what people added.
SELECT pg_temp.put('DataSet', 'manual');
SELECT count(*) FROM create_relationship(jsonb_build_object('typeName', 'dataset_process_inputs',
  'end1', pg_temp.to('load@n'), 'end2', pg_temp.to('manual')));
SELECT pg_temp.run(4, 'load', 'other', 'clean', 'FAIL');
SELECT pg_temp.lineage('load@n');
SELECT pg_temp.run(5, 'load', 'other', 'clean');
SELECT pg_temp.lineage();
SELECT pg_temp.holders();
SELECT pg_temp.send(:'load');

-- Facets. The latest of each counts, and unknown ones are kept.
SELECT pg_temp.describe(10, 'doc', '{
  "documentation": {"description": "First", "_producer": "p"}, "acme_cost": {"usd": 3, "_schemaURL": "u"},
  "ownership": {"owners": [{"name": "team:data"}, {"name": "user:ann"}]},
  "tags": {"tags": [{"key": "tier", "value": "gold"}, {"key": "pii", "value": "true", "field": "who.mail"}]},
  "schema": {"fields": [{"name": "n", "type": "int", "description": "A count"},
                        {"name": "who", "type": "struct", "fields": [{"name": "mail", "type": "text"}]}]}}');
SELECT pg_temp.attributes('doc%');
SELECT tag(pg_temp.id('doc#who.mail@n'), 'PII');
SELECT pg_temp.holders();
SELECT pg_temp.describe(9, 'doc', '{"documentation": {"description": "Older"}, "schema": {"fields": [{"name": "old"}]}}');
SELECT pg_temp.edit('doc@n', '{"description": "By hand"}');
SELECT pg_temp.describe(11, 'doc', '{"documentation": {"description": "Second"}, "acme_cost": {"_deleted": true},
  "ownership": {"owners": [{"name": "user:bo"}]}, "schema": {"fields": [{"name": "n", "type": "bigint"}]}}');
SELECT pg_temp.attributes('doc%');
SELECT pg_temp.describe(12, 'doc', '{"schema": {"_deleted": true}}');
SELECT pg_temp.send(pg_temp.event(12, 'query', 'doc', '') - '{run,eventType}'::text[] || '{"job": {"namespace": "n",
  "name": "query", "facets": {"sql": {"query": "SELECT 1"}, "jobType": {"integration": "DBT"}}}}');
SELECT pg_temp.attributes('query@n'), openlineage_run(pg_temp.id('query@n')) IS NULL;

-- Readers of different fields neither remove nor move them.
SELECT pg_temp.run(13, 'wide', '[{"name": "source", "schema": "a b"}]', '');
SELECT pg_temp.run(14, 'narrow', '[{"name": "source", "schema": "b"}]', '');

-- A dropped dataset comes back with its guid, tags, terms and lineage. A failed drop is none.
SELECT pg_temp.run(20, 'make', '', '[{"name": "daily", "schema": "x"}]');
SELECT pg_temp.run(21, 'use', 'daily', 'report');
SELECT pg_temp.id('daily@n') AS daily \gset
SELECT tag(:'daily', 'PII');
SELECT define_glossary('Words') IS NOT NULL;
SELECT define_term('Words', 'Day') IS NOT NULL;
SELECT assign_term('Words', 'Day', pg_temp.ids('daily@n daily#x@n'));
SELECT pg_temp.run(22, 'drop', '', '[{"name": "daily", "change": "DROP"}]', 'FAIL');
SELECT pg_temp.run(23, 'drop', '', '[{"name": "daily", "change": "DROP"}]');
SELECT pg_temp.lineage('use@n'), pg_temp.terms();
SELECT pg_temp.run(24, 'make', '', '[{"name": "daily", "schema": "x", "change": "CREATE"}]');
SELECT pg_temp.id('daily@n') = :'daily', pg_temp.lineage('use@n'), pg_temp.terms(), pg_temp.holders();

-- So does one that a person deleted, once an event names it.
SELECT pg_temp.changes(delete(pg_temp.ids('daily@n')));
SELECT pg_temp.run(24, 'make', '', 'daily');
SELECT pg_temp.lineage('use@n'), pg_temp.terms();

-- A rename keeps them too, and frees the name.
SELECT pg_temp.send(jsonb_build_array(
  pg_temp.event(26, 'anew', '', '[{"name": "daily", "schema": "x"}]'),
  pg_temp.event(25, 'rename', '', '[{"name": "weekly", "change": "RENAME", "from": "daily"}]')));
SELECT pg_temp.id('weekly@n') = :'daily', pg_temp.lineage('use@n'), pg_temp.terms();

-- A symlink makes one dataset of two, with what people added to either.
SELECT pg_temp.run(30, 'spark', '', '[{"name": "/files/t", "schema": "c"}]');
SELECT pg_sleep(0.002);
SELECT pg_temp.run(31, 'dbt', '[{"name": "db.t", "schema": "c"}]', 'mart');
SELECT untag(pg_temp.ids('weekly@n doc#who.mail@n raw#email@n'), 'PII') > 0, tag(pg_temp.id('db.t@n'), 'PII');
SELECT assign_term('Words', 'Day', pg_temp.ids('db.t#c@n'));
SELECT pg_temp.edit('db.t@n', '{"description": "By hand"}');
SELECT pg_temp.run(32, 'spark', '', '[{"name": "/files/t", "symlink": "db.t"}]');
SELECT pg_temp.attributes('/files/t@n'), pg_temp.lineage('dbt@n'), pg_temp.terms(), pg_temp.holders();
SELECT pg_temp.run(33, 'dbt', '[{"name": "db.t", "schema": "c"}]', 'mart');

-- A PostgreSQL table is its own entity, which takes over from a stand-in and is never changed.
SELECT count(*) FROM add_models('{postgres}');
SELECT pg_temp.run(40, 'copy', '[{"namespace": "postgres://db:5432", "name": "shop.public.user", "schema": "Mail"}]',
  '[{"name": "out", "facets": {"columnLineage": {"fields": {"m": {"inputFields": [
    {"namespace": "postgres://db:5432", "name": "shop.public.user", "field": "Mail"}]}}}}}]');
SELECT untag(pg_temp.id('/files/t@n'), 'PII') > 0, tag(pg_temp.id('shop.public.user#Mail@postgres://db:5432'), 'PII');
SELECT pg_temp.put('rdbms_instance', 'server', '{"rdbms_type": "PostgreSQL"}');
SELECT pg_temp.put('pg_database', 'shop', '{"instance": "@server"}');
SELECT pg_temp.put('pg_schema', 'shop.public', '{"database": "@shop"}');
SELECT pg_temp.put('pg_table', 'shop.public."user"', '{"comment": "Tracked", "db": "@shop", "namespace": "@shop.public"}');
SELECT pg_temp.put('pg_column', 'shop.public."user"."Mail"',
  jsonb_build_object('data_type', 'text', 'table', pg_temp.to('shop.public."user"')));
SELECT jsonb_agg(attributes ORDER BY guid) AS tracked FROM entities WHERE type_name LIKE 'pg%' \gset
SELECT pg_temp.run(41, 'fill', '', '[{"namespace": "postgresql://other", "name": "shop.public.user",
  "schema": "more", "facets": {"documentation": {"description": "From an event"}}}]');
SELECT pg_temp.run(42, 'peek', '[{"namespace": "postgres://db:5432", "name": "shop.public.user"}]', '');
SELECT pg_temp.lineage('copy@n%'), pg_temp.lineage('fill@n'), pg_temp.holders();
SELECT pg_temp.run(43, 'drop', '', '[{"namespace": "postgres://db:5432", "name": "shop.public.user", "change": "DROP"}]');
SELECT jsonb_agg(attributes ORDER BY guid) = :'tracked' FROM entities WHERE type_name LIKE 'pg%' AND status = 'ACTIVE';
-- Earlier events follow its rename, and do not bring it back once it is deleted.
SELECT pg_temp.edit('shop.public."user"', '{"qualifiedName": "shop.public.people"}'),
       pg_temp.edit('shop.public."user"."Mail"', '{"qualifiedName": "shop.public.people.\"Mail\""}');
SELECT pg_temp.run(44, 'fill', '', '', 'START'), pg_temp.lineage('fill@n');
SELECT pg_temp.changes(delete(pg_temp.ids('shop.public.people')));
SELECT pg_temp.run(45, 'fill', '', '', 'START'), pg_temp.lineage('fill@n');
SELECT pg_temp.run(46, 'elsewhere', '[{"namespace": "mysql://db", "name": "shop.public.people"}]', '');

-- No two names meet.
SELECT pg_temp.run(50, 'odd', '[{"name": "p#q"}, {"name": "p", "schema": "q"}, {"name": "p@n"}]', '');

-- Bad events.
SELECT pg_temp.refusal(format('SELECT openlineage(%L)', event)) FROM unnest(ARRAY[
  NULL, '7', '{}', '[]', jsonb_build_array(:'load'::jsonb, '{"eventTime": "2024-01-01T00:00:00Z"}'::jsonb)]) event;
SELECT pg_temp.refusal(format('SELECT openlineage(%L)', :'load'::jsonb || change)) FROM unnest(ARRAY[
  '{"eventTime": "yesterday"}', '{"eventTime": 2024}', '{"eventType": "DONE"}', '{"run": {}}', '{"job": null}',
  '{"job": {"name": "j"}}', '{"job": {"namespace": "n", "name": "j", "facets": {"sql": 1}}}', '{"inputs": {}}',
  '{"inputs": [{"namespace": "n", "name": "d", "facets": {"schema": {"fields": [{"type": "int"}]}}}]}',
  '{"outputs": [{"namespace": "n", "name": "d", "facets": {"columnLineage": {"fields": {"f": {"inputFields": [{}]}}}}}]}',
  jsonb_build_object('job', jsonb_build_object('namespace', 'n', 'name', repeat('x', 5000)))]::jsonb[]) change;
SELECT pg_temp.refusal($$SELECT openlineage_run(pg_temp.id('manual'))$$);
SELECT count(*) FROM verify();
SELECT drop_tenant('openlineage');
