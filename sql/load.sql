\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
SELECT metagraph.create_tenant('load', shards => 2, models => '{base}');
SET metagraph.tenant = 'load';
SELECT metagraph.create_types('{
  "entityDefs": [
    {"name": "node", "superTypes": ["Asset"], "attributeDefs": [{"name": "size", "typeName": "int", "isOptional": true}]},
    {"name": "part", "superTypes": ["Asset"]},
    {"name": "note", "attributeDefs": [{"name": "text", "typeName": "string"}]}],
  "relationshipDefs": [
    {"name": "chain", "endDef1": {"type": "node", "name": "next"},
                      "endDef2": {"type": "node", "name": "previous", "cardinality": "SET"}},
    {"name": "parts", "relationshipCategory": "COMPOSITION", "endDef2": {"type": "part", "name": "whole"},
     "endDef1": {"type": "node", "name": "parts", "cardinality": "SET", "isContainer": true}},
    {"name": "notes", "endDef1": {"type": "note", "name": "about"},
                      "endDef2": {"type": "node", "name": "notes", "cardinality": "SET"}}]}') IS NOT NULL;
CREATE FUNCTION pg_temp.named(name text, type text DEFAULT 'node') RETURNS jsonb LANGUAGE sql STRICT AS $$
  SELECT jsonb_build_object('typeName', type, 'uniqueAttributes', jsonb_build_object('qualifiedName', name)) $$;
CREATE FUNCTION pg_temp.node(name text, next text DEFAULT NULL, more jsonb DEFAULT '{}') RETURNS jsonb
LANGUAGE sql AS $$
  SELECT jsonb_build_object('typeName', 'node', 'attributes', more || jsonb_strip_nulls(
           jsonb_build_object('qualifiedName', name, 'name', name, 'next', pg_temp.named(next)))) $$;
CREATE FUNCTION pg_temp.part(name text) RETURNS jsonb LANGUAGE sql AS
  $$ SELECT pg_temp.node(name, NULL, jsonb_build_object('whole', pg_temp.named('a'))) || '{"typeName": "part"}' $$;
CREATE FUNCTION pg_temp.next(name text) RETURNS text LANGUAGE sql AS
  $$ SELECT metagraph.get(metagraph.ref('node', name)) #>> '{entity,relationshipAttributes,next,displayText}' $$;
-- The counts that are not zero, then a line per error.
CREATE FUNCTION pg_temp.brief(report jsonb) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT string_agg(key || ' ' || value, ', ' ORDER BY key) FROM jsonb_each(report - 'errors')
  WHERE value NOT IN ('0', 'false')
  UNION ALL
  SELECT concat_ws(' ', e ->> 'row', e ->> 'sqlState', e ->> 'errorMessage')
  FROM jsonb_array_elements(report -> 'errors') AS e $$;
-- Loads documents with a batch of others between each two, so that no two share a batch.
CREATE FUNCTION pg_temp.apart(documents jsonb[], keep_guids boolean DEFAULT false, on_error text DEFAULT 'stop')
RETURNS SETOF text LANGUAGE sql AS $f$
  SELECT pg_temp.brief(metagraph.load(format($$
    SELECT CASE i WHEN 1 THEN document ELSE pg_temp.node('filler', NULL, jsonb_build_object('description', repeat('x', 300000))) END
    FROM unnest(%L::jsonb[]) WITH ORDINALITY AS d (document, n), generate_series(1, 2) AS i
    ORDER BY n, i $$, documents), keep_guids, on_error)) $f$;
CREATE TEMP VIEW stored AS
SELECT string_agg(name || CASE status WHEN 'ACTIVE' THEN '' ELSE '(deleted)' END, ' ' ORDER BY name, status)
FROM metagraph.entities WHERE name <> 'filler';

-- The whole report. The filler that apart() sends is counted as unchanged from here on.
SELECT metagraph.load($$ SELECT pg_temp.node('filler', NULL, jsonb_build_object('description', repeat('x', 300000))) $$);
SELECT pg_temp.brief(metagraph.load('SELECT NULL::jsonb WHERE false'));

-- Rows come in any order: each of these refers to the next, and the last to the first.
BEGIN;
\set ring 'SELECT pg_temp.node(''n'' || i, ''n'' || i % 2500 + 1) FROM generate_series(1, 2500) AS i'
SELECT pg_temp.brief(metagraph.load(:'ring'));
SELECT count(*), pg_temp.next('n1000'), pg_temp.next('n2500') FROM metagraph.relationships;
SELECT pg_temp.brief(metagraph.load(:'ring'));
ROLLBACK;

-- Large rows end a batch early. A row whose only change is a reference to a later one is an update.
BEGIN;
SELECT pg_temp.apart(ARRAY[pg_temp.node('a', 'b'), pg_temp.node('b', 'a'), pg_temp.node('self', 'self')]);
SELECT pg_temp.next('a'), pg_temp.next('b'), pg_temp.next('self');
SELECT pg_temp.apart(ARRAY[pg_temp.node('a', 'c'), pg_temp.node('c')]);
SELECT pg_temp.next('a'), count(*) FROM metagraph.relationships WHERE status = 'ACTIVE';
ROLLBACK;

-- The column is jsonb, json or text. Blank lines are passed over, but keep their row numbers.
BEGIN;
SELECT pg_temp.brief(metagraph.load($$ SELECT pg_temp.node('json')::json $$));
SELECT pg_temp.brief(metagraph.load($$ VALUES (U&'\FEFF' || pg_temp.node('text')::text || E'\r'), (''), (E' \r'),
  ('{"typeName": '), (NULL), ('7'), (jsonb_build_array(pg_temp.node('x'), pg_temp.node('y'))::text) $$,
  on_error => 'report'));
TABLE stored;
ROLLBACK;
SELECT metagraph.load('SELECT 1');
SELECT metagraph.load($$ SELECT '{}'::jsonb, 2 $$);
SELECT metagraph.load('CREATE TABLE t ()');
SELECT metagraph.load('');
SELECT metagraph.load('{"typeName": "node"}');
SELECT metagraph.load('SELECT 1', on_error => 'skip');

-- By default the first bad row undoes the whole load.
SELECT pg_temp.apart(ARRAY[pg_temp.node('a'), pg_temp.node('b', NULL, '{"size": "big"}')]);
SELECT pg_temp.apart(ARRAY[pg_temp.node('a'), pg_temp.node('b', 'absent')]);
TABLE stored;

-- A reported row leaves nothing behind, and takes the rows that depend on it along.
BEGIN;
SELECT pg_temp.apart(ARRAY[
  pg_temp.node('a', 'b'), pg_temp.node('b', 'bad'), pg_temp.node('good', 'fine'),
  jsonb_build_array(pg_temp.node('sibling'), pg_temp.node('bad', NULL, '{"size": "big"}')),
  pg_temp.node('c', 'sibling'), pg_temp.node('d', 'absent'), pg_temp.node('fine'),
  pg_temp.node('loop1', 'loop2'), pg_temp.node('loop2', 'loop1', '{"size": "big"}')], on_error => 'report');
TABLE stored;
-- The same within one batch. A rejected update leaves the entity as it was.
SELECT pg_temp.brief(metagraph.load($$ VALUES (pg_temp.node('a', 'bad')), (pg_temp.node('bad', NULL, '{"size": []}')),
  (pg_temp.node('good', 'absent', '{"size": 1}')), (pg_temp.node('new', 'good')) $$, on_error => 'report'));
SELECT *, pg_temp.next('good'), (SELECT attributes -> 'size' FROM metagraph.entities WHERE name = 'good') FROM stored;
ROLLBACK;
-- Only the first 10,000 errors are listed.
SELECT r -> 'rejected', jsonb_array_length(r -> 'errors'), r -> 'hasMoreErrors', r #> '{errors,0}'
FROM metagraph.load($$ SELECT '{"typeName": "nod"}' FROM generate_series(1, 10001) $$, on_error => 'report') AS r;

-- An entity without a unique attribute is created once per row, though its row is written twice.
BEGIN;
SELECT jsonb_build_object('typeName', 'note', 'attributes',
                          jsonb_build_object('text', 'hello', 'about', pg_temp.named('a'))) AS note \gset
SELECT pg_temp.apart(ARRAY[:'note', :'note', pg_temp.node('a')]);
SELECT (SELECT count(*) FROM metagraph.entities WHERE type_name = 'note'), count(*) FROM metagraph.relationships;
ROLLBACK;

-- The last row about an entity wins, within a batch and across batches.
BEGIN;
SELECT pg_temp.brief(metagraph.load($$ SELECT pg_temp.node('a', NULL, jsonb_build_object('size', i)) FROM generate_series(1, 3) AS i $$));
SELECT pg_temp.apart(ARRAY[pg_temp.node('b', 'late', '{"size": 1}'), pg_temp.node('b', 'a', '{"size": 2}'), pg_temp.node('late')]);
SELECT name, attributes -> 'size', pg_temp.next(name) FROM metagraph.entities WHERE name IN ('a', 'b') ORDER BY 1;
ROLLBACK;

-- A row may name an owned entity that a later row drops, but not one that an earlier row dropped.
BEGIN;
SELECT pg_temp.apart(ARRAY[pg_temp.node('a'), pg_temp.part('p1'), pg_temp.part('p2')]);
SELECT pg_temp.node('a', NULL, jsonb_build_object('parts', ARRAY[pg_temp.named('p1', 'part'), pg_temp.named('p2', 'part')])) AS both,
       pg_temp.node('a', NULL, jsonb_build_object('parts', ARRAY[pg_temp.named('p1', 'part')])) AS fewer \gset
SAVEPOINT whole;
SELECT pg_temp.apart(ARRAY[pg_temp.node('first', 'last'), :'both', :'fewer', pg_temp.node('last')]);
TABLE stored;
ROLLBACK TO whole;
SELECT pg_temp.apart(ARRAY[pg_temp.node('first', 'last'), :'fewer', :'both', pg_temp.node('last')]);
ROLLBACK;

-- keep_guids keeps guids, states and authors, and skips references that stay missing.
BEGIN;
\set one 00000000-0000-4000-8000-000000000001
\set two 00000000-0000-4000-8000-000000000002
\set old 00000000-0000-4000-8000-000000000003
SELECT pg_temp.node('a', NULL, jsonb_build_object('next', jsonb_build_object('guid', :'two')))
       || jsonb_build_object('guid', :'one', 'createdBy', 'ann', 'createTime', 1000) AS a,
       pg_temp.node('b', 'absent') || jsonb_build_object('guid', :'two') AS b,
       pg_temp.node('a') || jsonb_build_object('guid', :'old', 'status', 'DELETED') AS gone \gset
SELECT metagraph.load(format('SELECT %L', :'a'), on_error => 'report') #>> '{errors,0,hint}';
-- An entity that exists under its name takes the incoming guid, and keeps its relationships.
SELECT pg_temp.apart(ARRAY[pg_temp.node('b'), pg_temp.node('c', 'b')]);
SELECT pg_temp.apart(ARRAY[:'a', :'b', :'gone']::jsonb[], keep_guids => true);
SELECT *, metagraph.ref('node', 'a') = :'one', metagraph.ref('node', 'b') = :'two',
       pg_temp.next('a'), pg_temp.next('c'), metagraph.get(:'one') #>> '{entity,createdBy}' FROM stored;
SELECT pg_temp.apart(ARRAY[:'a', :'b', :'gone']::jsonb[], keep_guids => true);
ROLLBACK;

-- The query runs as the caller, with the caller's search path and row security, in every batch.
CREATE ROLE regress_loader;
SELECT metagraph.grant_tenant('load', 'regress_loader', 'write');
CREATE SCHEMA staging;
CREATE TABLE staging.lines AS SELECT i FROM generate_series(1, 3000) AS i;
GRANT USAGE ON SCHEMA staging TO regress_loader;
SET search_path = staging;
\set lines 'SELECT pg_temp.node(current_user || '' '' || current_schema) FROM lines'
SET ROLE regress_loader;
SELECT metagraph.load(:'lines');
RESET ROLE;
GRANT SELECT ON lines TO regress_loader;
ALTER TABLE lines ENABLE ROW LEVEL SECURITY;
CREATE POLICY half ON lines USING (i % 2 = 0);
SET ROLE regress_loader;
SELECT pg_temp.brief(metagraph.load(:'lines'));
RESET ROLE;
RESET search_path;
SELECT name, created_by FROM metagraph.entities WHERE name <> 'filler';

-- It may read the catalog, and does not see what the load writes. Its own errors are never reported.
SELECT pg_temp.brief(metagraph.load($$ SELECT pg_temp.node('copy of ' || name) FROM metagraph.entities $$));
SELECT metagraph.load($$ SELECT pg_temp.node((1 / i)::text) FROM generate_series(0, 1) AS i $$, on_error => 'report');

DROP TABLE staging.lines;
DROP SCHEMA staging;
SELECT metagraph.drop_tenant('load');
DROP ROLE regress_loader;
