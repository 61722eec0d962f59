-- The tag of a purged source is kept until its last copy goes. Finding that out reads few of them.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('purged', 1, '{base}');
SET metagraph.tenant = 'purged';
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}]}');
SELECT load($$SELECT pg_temp.entity('DataSet', 'd' || n) FROM generate_series(0, 2000) n$$)->'created';
SELECT ref('DataSet', 'd0') AS source \gset
SELECT link('p', ARRAY[:'source'::uuid], ARRAY(SELECT guid FROM entities WHERE guid <> :'source')) IS NOT NULL;
SELECT tag(:'source', 'PII');
SELECT ref('DataSet', 'd1') AS holder \gset
SELECT delete(ARRAY[:'source', :'holder']::uuid[]) IS NOT NULL, purge(:'source') IS NOT NULL;

CREATE FUNCTION pg_temp.index_cells_read() RETURNS numeric LANGUAGE sql AS $$
  SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables
  WHERE schemaname = 'metagraph_purged' AND relname LIKE 'graphindex%'
$$;
BEGIN;
SELECT pg_temp.index_cells_read() AS before \gset
SELECT pg_temp.changes(purge(:'holder'));
SELECT untag(ref('DataSet', 'd2'), 'PII', source => :'source');
SELECT pg_temp.index_cells_read() - :before < 100;
COMMIT;

-- All copies but one, and then that one.
SELECT untag(array_agg(guid), 'PII', source => :'source') FROM tags WHERE qualified_name <> 'd1000';
SELECT pg_temp.holders();
SELECT untag(ref('DataSet', 'd1000'), 'PII', source => :'source');
SELECT pg_temp.holders(), (SELECT count(*) FROM kcv_keys('graphindex', '\x0063', '\x0064'));

SELECT drop_tenant('purged');
