-- Importing rows, and keeping search results as files.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('sheets', 2, '{base,glossary}');
SET metagraph.tenant = 'sheets';
CREATE FUNCTION pg_temp.failures(jsonb) RETURNS TABLE (number jsonb, remarks text) LANGUAGE sql AS $$
  SELECT item->'rowNumber', item->>'remarks' FROM jsonb_array_elements($1->'failedImportInfoList') item
$$;

-- Terms from a table. A renamed term and a renamed glossary answer to both their names.
SELECT define_glossary('Old') IS NOT NULL, define_term('Old', 'Client') IS NOT NULL;
SELECT glossary_update('term', term('Old', 'Client'), '{"name": "Customer"}', partial => true)->'name',
       glossary_update('glossary', glossary('Old'), '{"name": "Sales"}', partial => true)->'name';
SELECT import_terms(jsonb_agg(sheet)) AS report FROM (VALUES
  ('Sales', 'Buyer', 'Customer | Old:Client | a:b:Later', 'url: https://example.com', 1),
  ('Sales', 'Customer', NULL, NULL, 2),
  ('Old', 'Client', NULL, NULL, 3),
  ('Old', 'Buyer', NULL, NULL, 4),
  ('Never', 'a.b', NULL, NULL, 5),
  ('Never', 'Twice', NULL, 'a:1|a:2', 6),
  ('Ne@ver', 'Term', NULL, NULL, 7),
  ('a', 'b:Later', 'a:b:Later|1|2|3|4|5|6', NULL, 8),
  ('c:d', 'One', 'c:d:Two', NULL, 9),
  ('c:d', 'Two', NULL, NULL, 10)
) sheet (glossary_name, term_name, see_also, additional_attributes, id) \gset
SELECT * FROM pg_temp.failures(:'report');
SELECT :'report'::jsonb->'ignoredColumns';
SELECT qualified_name FROM glossaries ORDER BY qualified_name COLLATE "C";
SELECT qualified_name, glossary_get('term', guid)->'additionalAttributes',
       jsonb_path_query_array(glossary_get('term', guid), '$.seeAlso.displayText')
FROM terms ORDER BY qualified_name COLLATE "C";

-- What fails the whole call.
SELECT import_terms(NULL);
SELECT import_terms('{}');
SELECT import_terms('[1]');
SELECT import_terms('[{"GlossaryName": "Sales", "TermName": ["x"]}]');
SELECT import_terms('[{"GlossaryName": "Sales", "TermName": "x", "term_name": "y"}]');
SELECT import_terms('[{"GlossaryName": "Sales", "TermName": "x", "Synonims": "Buyer"}]');
SELECT import_terms('[{"GlossaryName": "Sales", "TermName": "Buyer", "rowNumber": 7}]');
SELECT import_terms(jsonb_agg('{}'::jsonb)) FROM generate_series(1, 50001);

-- Business attributes. A mandatory one may come in a later row.
SELECT count(*) FROM create_types(jsonb_build_object('businessMetadataDefs', jsonb_build_array(
  jsonb_build_object('name', 'Ops', 'attributeDefs', (
    SELECT jsonb_agg(jsonb_build_object('name', name, 'typeName', type, 'isOptional', name <> 'team',
      'options', '{"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "5", "validPattern": "[a-z]+"}'::jsonb))
    FROM (VALUES ('team', 'string'), ('tier', 'int'), ('paid', 'boolean'), ('sizes', 'map<string,int>')) a (name, type))))));
SELECT pg_temp.put('DataSet', 'orders'), pg_temp.put('DataSet', 'revenue');
CREATE TEMP TABLE settings (entity_type, entity_unique_attribute_value, business_attribute_name, business_attribute_value) AS VALUES
  ('DataSet', 'orders', 'Ops.tier', '1'::jsonb),
  ('DataSet', 'orders', 'Ops.tier', '2'),
  ('DataSet', 'orders', 'Ops.tier', '2.5'),
  ('DataSet', 'orders', 'Ops.paid', 'true'),
  ('DataSet', 'orders', 'Ops.sizes', '"a:1|b:2"'),
  ('DataSet', 'orders', 'Ops.team', '"bi"'),
  ('DataSet', 'orders', 'Ops.team', '"BI"'),
  ('DataSet', 'orders', 'Ops.team', '"toolong"'),
  ('DataSet', 'revenue', 'Ops.tier', '3');
SELECT * FROM pg_temp.failures(import_business_attributes((SELECT jsonb_agg(settings) FROM settings)));
SELECT qualified_name, business_attributes FROM entities WHERE type_name = 'DataSet' ORDER BY 1;

-- The same again writes nothing.
SELECT count(*) AS events FROM history(ref('DataSet', 'orders')) \gset
SELECT jsonb_array_length(import_business_attributes(jsonb_agg(settings))->'successImportInfoList') FROM settings;
SELECT count(*) = :events FROM history(ref('DataSet', 'orders'));

-- A reader imports nothing, but keeps files: the last ten, even of one millisecond.
CREATE ROLE regress_reader;
CREATE ROLE regress_outsider;
SELECT grant_tenant('sheets', 'regress_reader', 'read');
SET ROLE regress_reader;
SELECT import_terms('[{"GlossaryName": "Sales", "TermName": "x"}]');
SELECT import_business_attributes('[{}]');
SELECT create_download('dsl', '{"query": "DataSet select name orderby name"}') AS oldest \gset
SELECT to_json(substr(get_download(:'oldest'), 2));
SELECT count(DISTINCT create_download('basic', '{"typeName": "DataSet"}')) FROM generate_series(1, 10);
SELECT jsonb_array_length(get_downloads()->'searchDownloadRecords'), get_download(:'oldest') IS NULL,
       get_download(NULL) IS NULL;
SELECT get_downloads()#>>'{searchDownloadRecords,0,fileName}' AS newest \gset
SELECT create_download('quick', '{}');
SET ROLE regress_outsider;
SELECT get_downloads();
RESET ROLE;
SELECT get_downloads(), get_download(:'newest') IS NULL;
SELECT count(*) FROM kcv_get_slice('system_properties', 'download_texts');

-- Old files are gone at once, and anybody's next download erases them.
SELECT count(*) FROM (
  SELECT kcv_mutate('system_properties', 'downloads', array_agg(g_column),
                    array_agg(overlay(g_value PLACING int8send(0) FROM 1)))
  FROM kcv_get_slice('system_properties', 'downloads') cell (g_column, g_value)) aged;
SET ROLE regress_reader;
SELECT get_downloads(), get_download(:'newest') IS NULL;
RESET ROLE;
SELECT create_download('basic', '{"typeName": "DataSet"}') IS NOT NULL;
SELECT count(*) FROM kcv_get_slices('system_properties', '{downloads,download_texts}');

SELECT * FROM verify();
SELECT drop_tenant('sheets');
DROP ROLE regress_reader, regress_outsider;
