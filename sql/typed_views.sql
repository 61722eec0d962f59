-- Typed views: their columns, lookups, refreshing and rights.
\set ECHO none
\i sql/include/view_helpers.sql
\set ECHO all
SELECT create_tenant('typed', 2, '{hive}');
SET metagraph.tenant = 'typed';
SET timezone = 'UTC';
CREATE SCHEMA bi;
CREATE FUNCTION pg_temp.columns(regclass) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT concat_ws(' | ', attname, format_type(atttypid, NULL), col_description($1, attnum))
  FROM pg_attribute WHERE attrelid = $1 AND attnum > 0 ORDER BY attnum
$$;
-- From pairs such as "size:int". All are optional and indexable.
CREATE FUNCTION pg_temp.definition(name text, parent text, VARIADIC attributes text[]) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_object('entityDefs', jsonb_build_array(jsonb_build_object(
    'name', name, 'superTypes', jsonb_build_array(parent), 'attributeDefs', jsonb_agg(jsonb_build_object(
      'name', split_part(pair, ':', 1), 'typeName', split_part(pair, ':', 2), 'isOptional', true, 'isIndexable', true)))))
  FROM unnest(attributes) pair
$$;

-- Every kind of attribute.
SELECT count(*) FROM create_types('{
  "enumDefs": [{"name": "colour", "elementDefs": [{"value": "RED", "ordinal": 1}]}],
  "structDefs": [{"name": "point", "attributeDefs": [{"name": "x", "typeName": "int"}]}]}');
SELECT count(*) FROM create_types(pg_temp.definition('sample', 'Referenceable',
  'flag:boolean', 'tiny:byte', 'small:short', 'size:int', 'big:long', 'ratio:float', 'score:double',
  'huge:biginteger', 'price:bigdecimal', 'seenAt:date', 'colour:colour', 'spot:point', 'spots:array<point>',
  'sizes:array<int>', 'times:array<date>', 'prices:array<bigdecimal>', 'grid:array<array<int>>',
  'options:map<string,string>', 'next:sample', 'peers:array<sample>', 'byKey:map<string,sample>'));
SELECT count(upsert(jsonb_build_object('typeName', 'sample', 'attributes', jsonb_build_object('qualifiedName', name))))
FROM unnest('{a,b,c}'::text[]) name;
SELECT pg_temp.edit('a', '{"flag": true, "tiny": -1, "small": 300, "size": 70000, "big": 9000000000, "ratio": 0.5,
  "score": 0.1, "huge": 100000000000000000000, "price": 1.50, "seenAt": "1969-12-31T23:59:59.123Z", "colour": "red",
  "spot": {"x": 1}, "spots": [{"x": 2}], "sizes": [3, 1], "times": [0], "prices": [], "grid": [[1], [2, 3]],
  "options": {"k": "v"}, "next": "@b", "peers": ["@c", "@b"], "byKey": {"k": "@c"}}');
SELECT create_view('sample', 'bi.samples'), create_view('sample', 'bi.all_samples', include_deleted => true);
SELECT pg_temp.columns('bi.samples');
SELECT obj_description('bi.samples'::regclass), obj_description('bi.samples_rows'::regclass);
SELECT pg_temp.named(to_jsonb(s) - '{created_at,updated_at,created_by,updated_by}'::text[])
FROM bi.samples s WHERE qualified_name IN ('a', 'b') ORDER BY qualified_name;

-- Each finds one row, but the last six none. Decimals and infinities are compared in a scan.
SELECT pg_temp.efforts(VARIADIC ARRAY(SELECT 'bi.samples WHERE ' || test FROM unnest(ARRAY[
  'flag', 'tiny = -1', 'small = 300::bigint', 'size IN (70000, 5)', 'big = 9000000000', 'ratio = 0.5',
  'score = 0.1', 'huge = 100000000000000000000.00', $$ seen_at = '1969-12-31 23:59:59.123' $$, $$ colour = 'RED' $$,
  $$ next = ref('sample', 'b') $$, 'price = 1.5', $$ seen_at IN ('infinity', '1969-12-31 23:59:59.123') $$,
  'ratio = 0.50000000001', 'huge = 0.5', $$ colour = 'red' $$, $$ seen_at = '1969-12-31 23:59:59.1231' $$,
  $$ score = 'NaN' $$, 'tiny = 65535']) test));

-- Without include_deleted, a deleted entity is neither a row nor a target.
SELECT pg_temp.changes(delete(pg_temp.id('c')));
SELECT (SELECT string_agg(qualified_name, ' ' ORDER BY qualified_name) FROM bi.samples),
       (SELECT string_agg(qualified_name || ':' || status, ' ' ORDER BY qualified_name) FROM bi.all_samples),
       (SELECT pg_temp.named(to_jsonb(peers)) FROM bi.samples WHERE qualified_name = 'a');

-- Lookups, joins and limits, with subtypes. Only the last two scan.
SELECT pg_temp.warehouse();
ANALYZE metagraph_typed.directory;
SELECT create_view('hive_table', 'bi.tables'), create_view('hive_db', 'bi.dbs'), create_view('DataSet', 'bi.datasets');
SELECT pg_temp.efforts(
  $$ bi.tables WHERE guid = ref('hive_table', 't1') $$,
  $$ bi.tables WHERE guid = ref('hive_db', 'spare') $$,
  $$ bi.datasets WHERE qualified_name = 't1' $$,
  $$ bi.datasets WHERE name = 'n7' $$,
  $$ bi.tables WHERE temporary $$,
  $$ bi.tables WHERE NOT temporary LIMIT 10 $$,
  $$ bi.tables LIMIT 10 $$,
  $$ bi.tables WHERE db = ref('hive_db', 'hub') LIMIT 10 $$,
  $$ (SELECT t.name FROM bi.tables t JOIN bi.dbs d ON t.db = d.guid WHERE d.name = 'spare') q $$,
  $$ (SELECT d.name FROM bi.tables t JOIN bi.dbs d ON t.db = d.guid WHERE t.name = 'n9') q $$,
  $$ (SELECT name FROM bi.dbs) q $$,
  $$ (SELECT tables FROM bi.dbs) q $$,
  $$ bi.tables WHERE retention = 12 $$);
SELECT count(*), count(DISTINCT guid) FROM bi.tables WHERE NOT temporary;
SELECT name, cardinality(tables) FROM bi.dbs ORDER BY 1;

-- Names that clash, are long or are odd.
SELECT count(*) FROM create_types(pg_temp.definition('odd one', 'Referenceable',
  'status:int', 'name:int', 'myURLPath:string', 'my_url_path:string', 'a"; DROP TABLE x; --''\:string',
  repeat('é', 40) || '1:int', repeat('é', 40) || '2:int'));
SELECT create_view('odd one', 'bi."Odd ""one"""');
SELECT pg_temp.columns('bi."Odd ""one"""');
SELECT count(*) FROM create_types(pg_temp.definition('wide', 'Referenceable',
  VARIADIC ARRAY(SELECT format('a%s:int', i) FROM generate_series(1, 1600) i)));
SELECT create_view('wide', 'bi.wide');
SELECT create_view('wide', 'bi.wide', attributes => '{a9,a1,a9}'), refresh_view('bi.wide');
SELECT create_view('wide', 'bi.wide', attributes => '{a2}');
SELECT string_agg(split_part(line, ' ', 1), ' ') FROM pg_temp.columns('bi.wide') line;
SELECT pg_temp.refusals(
  $$ create_view('hive_tabel', 'bi.x') $$, $$ create_view('point', 'bi.x') $$, $$ create_view('wide', 'bi.x', false, '{b}') $$,
  $$ create_view('sample', 'nowhere.x') $$, $$ create_view('sample', '') $$, $$ create_view('sample', 'x; DROP TABLE y') $$,
  $$ create_view('sample', NULL) $$, $$ create_view('sample', 'bi.tables') $$, $$ create_view('sample', 'bi.tables_rows') $$,
  $$ refresh_view('entities') $$, $$ refresh_view('bi.x') $$, $$ drop_view('tenants') $$);

-- The caller needs the level read and the right to create. Each reader needs the level too.
CREATE ROLE typed_analyst;
CREATE ROLE typed_guest;
GRANT USAGE ON SCHEMA bi TO PUBLIC;
SELECT count(*) FROM create_types(pg_temp.definition('report', 'Asset', 'pages:int'));
SELECT pg_temp.put('report', 'r1', '{"pages": 1}');
SET ROLE typed_analyst;
SELECT pg_temp.refusals($$ create_view('report', 'bi.reports') $$);
RESET ROLE;
SELECT grant_tenant('typed', 'typed_analyst', 'read');
SET ROLE typed_analyst;
SELECT pg_temp.refusals($$ create_view('report', 'bi.reports') $$, $$ refresh_view('bi.tables') $$, $$ drop_view('bi.tables') $$);
RESET ROLE;
GRANT CREATE ON SCHEMA bi TO typed_analyst;
SET ROLE typed_analyst;
SELECT create_view('report', 'bi.reports');
GRANT SELECT ON bi.reports TO typed_guest;
CREATE VIEW bi.long_reports AS SELECT name FROM bi.reports WHERE pages > 1;
ALTER VIEW bi.reports RENAME pages TO cover;
ALTER VIEW bi.reports SET (security_barrier);
SET ROLE typed_guest;
SELECT name FROM bi.reports;
RESET ROLE;
SELECT grant_tenant('typed', 'typed_guest', 'read');

-- It shows later subtypes and stays with its tenant. A refresh keeps what was done to it.
SELECT count(*) FROM update_types(pg_temp.definition('report', 'Asset', 'pages:int', 'cover:string'));
SELECT count(*) FROM create_types(pg_temp.definition('memo', 'report', 'urgent:boolean'));
SELECT pg_temp.put('memo', 'r2', '{"pages": 2, "cover": "blue"}');
SET metagraph.tenant = 'elsewhere';
SELECT * FROM bi.long_reports;
SELECT refresh_view('bi.reports');
SELECT refresh_view('bi.reports'), reloptions, relowner::regrole FROM pg_class WHERE oid = 'bi.reports'::regclass;
SET ROLE typed_guest;
SELECT type_name, name, cover, cover_2 FROM bi.reports ORDER BY name;
RESET ROLE;
SET metagraph.tenant = 'typed';
SELECT pg_temp.refusal($$ UPDATE bi.reports SET cover = 2 $$), pg_temp.refusal($$ SELECT drop_view('bi.reports') $$);

-- Once its type is deleted and defined anew, a lost attribute is null and a changed one an error.
SELECT count(delete(guid)) FROM bi.reports;
SELECT count(purge(guid)) FROM entities WHERE type_name IN ('report', 'memo');
SELECT count(*) FROM delete_types('{"entityDefs": [{"name": "memo"}, {"name": "report"}]}');
SELECT count(*) FROM bi.reports;
SELECT count(*) FROM create_types(pg_temp.definition('report', 'Asset', 'pages:string'));
SELECT pg_temp.put('report', 'r3', '{"pages": "many"}');
SELECT name, cover_2 IS NULL, (SELECT count(*) FROM bi.reports WHERE cover_2 = 'blue') FROM bi.reports;
SELECT cover FROM bi.reports;
SELECT pg_temp.refusals($$ count(*) FROM bi.reports WHERE cover = 1 $$, $$ refresh_view('bi.reports') $$);

-- The table that DROP VIEW leaves is replaced, and one that is in use is left alone.
DROP VIEW bi.long_reports, bi.reports;
SELECT create_view('report', 'bi.reports');
ALTER VIEW bi.reports RENAME TO renamed;
SELECT create_view('report', 'bi.reports');
SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class WHERE relname ~ '^(reports|renamed)';
SELECT drop_view('bi.renamed'), drop_view('bi.reports'), create_view('report', 'pg_temp.mine');
SELECT pages, (SELECT count(*) FROM pg_class WHERE relname ~ '^(reports|renamed)') FROM mine;

SELECT drop_tenant('typed');
SELECT count(*) FROM bi.tables;
SET client_min_messages = warning;
DROP SCHEMA bi CASCADE;
DROP ROLE typed_analyst, typed_guest;
