-- The views entities, relationships and tags: what they read, under which snapshot, and for whom.
\set ECHO none
\i sql/include/view_helpers.sql
\set ECHO all
SELECT create_tenant('views', 2, '{hive}');
SET metagraph.tenant = 'views';
SELECT pg_temp.warehouse();
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}, {"name": "Common"}]}');
SELECT link('p', pg_temp.ids('t1'), pg_temp.ids('t2')) IS NOT NULL;
SELECT tag(pg_temp.id('t1'), 'PII'),
       tag(ARRAY(SELECT guid FROM entities WHERE type_name = 'hive_table' AND status = 'ACTIVE'), 'Common', propagate => false);
ANALYZE metagraph_views.directory;

-- Entities. Only the last three scan.
SELECT pg_temp.efforts(
  $$ entities WHERE guid = ref('hive_table', 't1') $$,
  $$ entities WHERE guid = ANY ((SELECT pg_temp.ids('t1 t7 t1') || NULL::uuid)::uuid[]) $$,
  $$ entities WHERE qualified_name = 't7' AND status = 'DELETED' $$,
  $$ entities WHERE qualified_name IN ('t1', 't2', 'none') $$,
  $$ entities WHERE qualified_name = (SELECT 't' || max(i) FROM generate_series(1, 3) i) $$,
  $$ entities WHERE 'n7'::varchar = name AND type_name = 'hive_table' $$,
  $$ entities WHERE name = 'n7' AND qualified_name = 't1007' $$,
  $$ entities WHERE name = current_catalog $$,
  $$ entities WHERE type_name IN ('hive_db', 'Process', 'PII', 'none') $$,
  $$ entities LIMIT 10 $$,
  $$ entities WHERE type_name = 'hive_table' LIMIT 10 $$,
  $$ entities WHERE name LIKE 'n7' $$,
  $$ entities WHERE name = 'n7' OR qualified_name = 't1' $$,
  $$ entities WHERE name = 'n7' || left(random()::text, 0) $$);

-- Relationships. A hub is read whole only if all its edges are asked for.
SELECT pg_temp.efforts(
  $$ relationships WHERE guid = (SELECT guid FROM relationships WHERE from_qualified_name = 't3') $$,
  $$ relationships WHERE from_guid = ref('hive_table', 't1') $$,
  $$ relationships WHERE from_qualified_name = 't7' $$,
  $$ relationships WHERE to_guid = ref('hive_db', 'hub') LIMIT 10 $$,
  $$ relationships WHERE from_qualified_name = 'hub' $$,
  $$ relationships WHERE to_qualified_name = 'hub' AND type_name = 'process_dataset_outputs' $$,
  $$ relationships WHERE to_guid = ref('hive_db', 'hub') AND from_qualified_name = 't2999' $$,
  $$ relationships WHERE type_name = 'dataset_process_inputs' $$,
  $$ relationships LIMIT 10 $$,
  $$ relationships WHERE to_qualified_name = 'hub' $$);

-- Tags.
SELECT pg_temp.efforts(
  $$ tags WHERE guid = ref('hive_table', 't2') $$,
  $$ tags WHERE qualified_name = 't2' AND tag = 'Common' $$,
  $$ tags WHERE tag = 'PII' $$,
  $$ tags WHERE tag = 'Common' LIMIT 10 $$,
  $$ tags LIMIT 10 $$,
  $$ tags WHERE tag = 'Common' $$);

-- Joins look rows up for a small other side, and scan for a large one.
SELECT pg_temp.efforts(
  $$ downstream(ref('hive_table', 't1')) JOIN entities USING (guid) $$,
  $$ tags JOIN entities USING (guid) WHERE tag = 'PII' $$,
  $$ unnest('{t1,t2,none}'::text[]) qualified_name LEFT JOIN entities USING (qualified_name) $$,
  $$ entities e JOIN relationships ON to_guid = e.guid JOIN entities f ON f.guid = from_guid WHERE e.name = 'spare' $$,
  $$ tags JOIN entities e ON e.guid = ANY (source_guids) WHERE tags.qualified_name = 'p' $$,
  $$ entities e WHERE name = 'n2' AND EXISTS (SELECT FROM tags WHERE guid = e.guid AND tag = 'PII') $$,
  $$ (VALUES ('t1'), ('t2')) v (qualified_name)
     JOIN (SELECT qualified_name FROM entities UNION ALL SELECT qualified_name FROM tags) u USING (qualified_name) $$,
  $$ generate_series(1, 100000) i JOIN entities ON qualified_name = 't' || i $$);

-- Only the columns in use are built.
SELECT pg_temp.plan('SELECT count(*) FROM entities', 'VERBOSE,');
SELECT pg_temp.plan($$ SELECT labels FROM entities WHERE name = 'n1' AND type_name = 'hive_table' AND is_incomplete $$, 'VERBOSE,');
SELECT e::text = l::text FROM entities e, list_entities() l WHERE e.qualified_name = 't1' AND l.guid = e.guid;

-- Any collation will do by which only the same bytes are equal. test_views.py tries another.
SELECT pg_temp.efforts($$ entities WHERE qualified_name = 't1' COLLATE "C" $$);

-- A cursor keeps its snapshot and its tenant, and a statement does not see its own writes.
SELECT create_tenant('views_other', models => '{base}');
BEGIN;
DECLARE tables SCROLL CURSOR FOR SELECT name FROM entities WHERE type_name = 'hive_table';
MOVE 20 IN tables;
SELECT count(purge(guid)) FROM entities WHERE status = 'DELETED';
SELECT count(pg_temp.put('hive_table', qualified_name || 'x')) FROM entities WHERE type_name = 'hive_table' AND name LIKE 'n1_';
SELECT count(*) FROM create_types('{"entityDefs": [{"name": "late"}]}');
SET LOCAL metagraph.tenant = 'views_other';
\set QUIET off
MOVE ALL IN tables;
MOVE BACKWARD ALL IN tables;
\set QUIET on
ROLLBACK;
BEGIN;
SELECT pg_temp.edit('t1', jsonb_build_object('owner', i)), (SELECT attributes->>'owner' FROM entities WHERE qualified_name = 't' || i / i)
FROM generate_series(1, 2) i;
SELECT attributes->>'owner' FROM entities WHERE qualified_name = 't1';
ROLLBACK;

-- A kept plan follows the setting and the role.
SET plan_cache_mode = force_generic_plan;
PREPARE named (text) AS SELECT count(*) FROM entities WHERE name = $1;
EXPLAIN (COSTS OFF) EXECUTE named('n1');
EXECUTE named('n1');
EXECUTE named(NULL);
SET metagraph.tenant = 'views_other';
EXECUTE named('n1');
SET metagraph.tenant = 'views_none';
EXECUTE named('n1');
SET metagraph.tenant = 'views';
CREATE FUNCTION pg_temp.estimate(type text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
  plan jsonb;
BEGIN
  EXECUTE format('EXPLAIN (FORMAT JSON) SELECT FROM entities WHERE type_name = %L', type) INTO plan;
  RETURN plan #> '{0,Plan,Plan Rows}';
END $$;
CREATE ROLE views_outsider;
CREATE VIEW public.of_owner AS SELECT * FROM entities;
GRANT SELECT ON of_owner TO views_outsider;
GRANT CREATE ON SCHEMA public TO views_outsider;
SET ROLE views_outsider;
EXECUTE named('n1');
EXECUTE named(NULL);
SELECT count(*) FROM of_owner;
CREATE FOREIGN TABLE public.by_hand (name text) SERVER metagraph OPTIONS (tenant 'views');
SELECT count(*) FROM by_hand;
-- Estimates tell an outsider nothing: both types look alike.
SELECT pg_temp.estimate('hive_db') = pg_temp.estimate('hive_table');
RESET ROLE;
SELECT pg_temp.estimate('hive_db') < pg_temp.estimate('hive_table') / 100;
RESET plan_cache_mode;

-- A table made by hand can have only what the catalog can fill.
ALTER FOREIGN TABLE by_hand ADD guid text;
SELECT count(*) FROM by_hand;
ALTER FOREIGN TABLE by_hand DROP guid, ADD status text;
SELECT by_hand FROM by_hand WHERE name = 'hub';
ALTER FOREIGN TABLE by_hand OPTIONS (rows 'terms');
ALTER FOREIGN TABLE by_hand OPTIONS (rows 'tags', type 'DataSet');
ALTER SERVER metagraph OPTIONS (host 'elsewhere');
DROP VIEW of_owner;
DROP OWNED BY views_outsider;
DROP ROLE views_outsider;

-- Writes are refused, but the views can feed them, and be read beside parallel workers.
INSERT INTO entities (name) VALUES ('new');
SELECT pg_temp.refusal($$ UPDATE relationships SET label = '' $$), pg_temp.refusal('DELETE FROM tags');
CREATE TABLE public.notes AS SELECT 't' || i AS qualified_name, NULL AS name FROM generate_series(1, 3) i;
UPDATE notes SET name = e.name FROM entities e WHERE e.qualified_name = notes.qualified_name;
SELECT notes.name, tag FROM notes JOIN tags USING (qualified_name) WHERE tag = 'PII' ORDER BY 1 FOR UPDATE;
BEGIN;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
EXPLAIN (COSTS OFF) SELECT count(*) FROM notes JOIN entities USING (qualified_name);
SELECT count(*) FROM notes JOIN entities USING (qualified_name);
ROLLBACK;
DROP TABLE notes;
SELECT drop_tenant('views'), drop_tenant('views_other');
