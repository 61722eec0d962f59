-- Saved searches.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('saved', 2, '{base}');
SET metagraph.tenant = 'saved';
SELECT pg_temp.put('DataSet', 'orders'), pg_temp.put('DataSet', 'revenue');
CREATE ROLE regress_ann;
CREATE ROLE "regress_ann:b";
CREATE ROLE regress_stranger;
SELECT grant_tenant('saved', 'regress_ann', 'read'), grant_tenant('saved', 'regress_ann:b', 'read');
CREATE FUNCTION pg_temp.found(jsonb) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_path_query_array($1, '$.entities.displayText')
$$;

-- A reader keeps and runs searches.
SET ROLE regress_ann;
SELECT get_saved_searches() IS NULL, (SELECT count(*) FROM saved_searches);
SELECT save_search('b:all', 'DataSet orderby name') AS first \gset
SELECT save_search('basic', basic => '{"typeName": "DataSet", "query": "revenue"}') AS basic \gset
SELECT name, search_type, parameters, ui_parameters FROM saved_searches;
SELECT pg_temp.found(run_saved_search('b:all')), pg_temp.found(run_saved_search(guid => :'basic'));
SELECT save_search('b:all', 'DataSet orderby name desc') = :'first';
SELECT pg_temp.found(run_saved_search('b:all', owner => 'regress_ann'));

-- In Atlas's JSON. An update may rename, and keeps the type if it names none.
SELECT create_saved_search('{"name": "ui", "ownerName": "regress_ann", "searchType": "ADVANCED", "uiParameters": "x::1",
  "searchParameters": {"typeName": "DataSet", "query": "orderby name", "limit": 1, "offset": 1}}') AS ui \gset
SELECT :'ui'::jsonb - 'guid', get_saved_search('ui') = :'ui', pg_temp.found(run_saved_search('ui'));
SELECT update_saved_search(:'ui'::jsonb - 'uiParameters' - 'searchType' || '{"name": "renamed"}') - 'guid';
SELECT get_saved_search(guid => (:'ui'::jsonb->>'guid')::uuid)->>'name';
SELECT jsonb_path_query_array(get_saved_searches(), '$.name');
SELECT pg_temp.refusals($$get_saved_search('ui')$$,
  $$create_saved_search('{"name": "basic", "searchParameters": {}}')$$,
  $$update_saved_search(get_saved_search('renamed') || '{"name": "basic"}')$$,
  $$update_saved_search(get_saved_search('renamed') - 'guid')$$,
  $$update_saved_search(get_saved_search('renamed') || '{"guid": "x"}')$$,
  $$update_saved_search(get_saved_search('renamed') || '{"ownerName": "other"}')$$,
  $$create_saved_search('{"name": "x", "ownerName": "other", "searchParameters": {}}')$$,
  $$create_saved_search('{"searchParameters": {}}')$$, $$create_saved_search('{"name": "x"}')$$,
  $$create_saved_search('{"name": "x", "searchType": "FUZZY", "searchParameters": {}}')$$,
  $$create_saved_search('[]')$$, $$get_saved_searches('other')$$, $$run_saved_search('basic', owner => 'other')$$,
  $$save_search('x')$$, $$save_search('x', 'DataSet where')$$, $$save_search(repeat('x', 4097), 'DataSet')$$,
  $$save_search('x', basic => jsonb_build_object('query', repeat('x', 300000)))$$, $$run_saved_search()$$,
  $$delete_saved_search(guid => ref('DataSet', 'orders'))$$, $$delete_saved_search(guid => gen_random_uuid())$$,
  $$update_saved_search(get_saved_search('renamed') || jsonb_build_object('guid', ref('DataSet', 'orders')))$$,
  $$upsert(pg_temp.entity('DataSet', 'x'))$$);

-- Another role has its own, though its name and this one's run together.
SET ROLE "regress_ann:b";
SELECT save_search('all', 'Process') <> :'first', save_search('basic', 'Process') <> :'basic';
SELECT name, search_type FROM saved_searches;
SELECT pg_temp.refusals(format('get_saved_search(guid => %L)', :'first'), format('run_saved_search(guid => %L)', :'first'),
  format('delete_saved_search(guid => %L)', :'first'), format('update_saved_search(%L)', :'ui'::jsonb - 'ownerName'));
SET ROLE regress_stranger;
SELECT pg_temp.refusals($$save_search('x', 'DataSet')$$, '* FROM saved_searches');

-- Deleting frees the name.
SET ROLE regress_ann;
SELECT delete_saved_search('renamed'), delete_saved_search(guid => :'first'), delete_saved_search('basic');
SELECT get_saved_searches();
SELECT save_search('basic', 'DataSet') <> :'basic';
RESET ROLE;
SELECT selected FROM dsl('__AtlasUserProfile where name = regress_ann select savedSearches.uniqueName');
SELECT count(*) FROM verify();
SELECT drop_tenant('saved');
DROP ROLE regress_ann, "regress_ann:b", regress_stranger;
