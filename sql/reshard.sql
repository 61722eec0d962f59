-- Changing the number of shards while the tenant is in use.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('reshard', models => '{base}');
SET metagraph.tenant = 'reshard';
SELECT load($$ SELECT pg_temp.entity('DataSet', 'd' || i) FROM generate_series(0, 200) i $$)->'created';
SELECT ref('DataSet', 'd0') AS source \gset
SELECT link('hub', ARRAY[:'source'::uuid],
            ARRAY(SELECT ref('DataSet', 'd' || i) FROM generate_series(1, 200) i)) IS NOT NULL;

CREATE TEMP VIEW layout AS
  SELECT string_agg(state, ' ' ORDER BY shard), target_shards, is_paused,
         (SELECT shards FROM tenants WHERE name = 'reshard'), (SELECT count(*) FROM verify()) AS faults
  FROM shards WHERE tenant = 'reshard' AND store = 'edgestore' GROUP BY 2, 3;
CREATE TEMP VIEW cells AS
  SELECT s AS store, k.* FROM unnest('{edgestore,graphindex}'::text[]) s, kcv_keys(s) k;
CREATE FUNCTION pg_temp.digest() RETURNS text
  RETURN (SELECT md5(string_agg(c::text, '')) FROM cells c);
-- The shards of the edge store that hold cells of a key, or any cells.
CREATE FUNCTION pg_temp.holders(key bytea DEFAULT NULL) RETURNS integer[] LANGUAGE plpgsql AS $$
DECLARE
  result integer[];
  part record;
  holds boolean;
BEGIN
  FOR part IN SELECT * FROM shards WHERE tenant = current_setting('metagraph.tenant')
                                     AND store = 'edgestore' ORDER BY shard LOOP
    EXECUTE format('SELECT EXISTS (SELECT FROM %s WHERE g_key = coalesce($1, g_key))', part.table_name)
      INTO holds USING key;
    IF holds THEN result := result || part.shard; END IF;
  END LOOP;
  RETURN result;
END $$;
SELECT pg_temp.digest() AS digest \gset

-- Up. Every step leaves the same cells, and progress never goes back.
SELECT reshard(4);
TABLE layout;
SELECT DISTINCT progress FROM shards WHERE tenant = 'reshard';
DO $$
DECLARE
  digest text := pg_temp.digest();
  reached float := 0;
  latest float;
BEGIN
  WHILE (maintain(100)).has_more LOOP
    latest := (tenant_status()).progress;
    ASSERT latest >= reached AND latest < 1, 'progress';
    ASSERT pg_temp.digest() = digest, 'cells';
    ASSERT NOT EXISTS (SELECT FROM verify()), 'verify';
    reached := latest;
    COMMIT;
  END LOOP;
  ASSERT reached > 0.2, 'no progress was shown';
END $$;
TABLE layout;
SELECT pg_temp.holders(), pg_temp.digest() = :'digest';

-- Down. A step that is rolled back has not happened, and emptied tables stay.
SELECT reshard(2);
BEGIN;
SELECT cells_moved > 0, has_more FROM maintain();
ROLLBACK;
TABLE layout;
SELECT cells_moved > 0, has_more FROM maintain();
TABLE layout;
SELECT pg_temp.holders(), pg_temp.digest() = :'digest';

-- Back to the current count before anything has moved.
SELECT reshard(3), reshard(2);
TABLE layout;
SELECT * FROM maintain();

-- A new count during a move applies after it, even if it is the count that the move began with.
SELECT reshard(5);
SELECT has_more FROM maintain(50);
SELECT reshard(2);
TABLE layout;
SELECT has_more FROM maintain();
TABLE layout;
SELECT reshard(3);
SELECT has_more FROM maintain(50);
SELECT reshard(1);
TABLE layout;
SELECT has_more FROM maintain();
TABLE layout;
SELECT pg_temp.holders(), pg_temp.digest() = :'digest';

-- The cursor stops inside a hub's key. Its guid is imported, so that it is known to change shards.
SELECT '00000000-0000-4000-8000-000000000001' AS hub \gset
SELECT load(format('SELECT %L::jsonb', pg_temp.entity('Process', 'fixed') || jsonb_build_object('guid', :'hub')),
            keep_guids => true)->'created';
CREATE FUNCTION pg_temp.feed_to(first integer, last integer) RETURNS boolean
  RETURN link('fixed', ARRAY[ref('DataSet', 'd0')],
              ARRAY(SELECT ref('DataSet', 'd' || i) FROM generate_series(first, last) i)) IS NOT NULL;
SELECT pg_temp.feed_to(1, 150), pg_temp.changes(delete(ref('Process', 'hub')));
SELECT get(:'hub') AS before, uuid_send(:'hub') AS key \gset
CREATE TEMP TABLE hub_cells AS SELECT * FROM kcv_get_slice('edgestore', :'key');
SELECT reshard(8);
SELECT clock_timestamp() AS earlier FROM maintain(60) \gset
SELECT pg_temp.holders(:'key');
SELECT get(:'hub') = :'before', (SELECT count(*) FROM downstream(:'source'));
-- A slice with any limit is the same as before, on either side of the cursor and across it.
SELECT bool_and(ARRAY(SELECT g_column FROM kcv_get_slice('edgestore', :'key', start, max_cells => n)) =
                ARRAY(SELECT g_column FROM hub_cells WHERE g_column >= start ORDER BY 1 LIMIT n)),
       bool_and(ARRAY(SELECT g_column FROM kcv_keys('edgestore', :'key', :'key'::bytea || '\x00', start, max_cells => n)) =
                ARRAY(SELECT g_column FROM hub_cells WHERE g_column >= start ORDER BY 1 LIMIT n))
FROM (SELECT g_column AS start FROM hub_cells) starts, unnest('{1,7,1000}'::integer[]) n;
BEGIN;
SELECT kcv_mutate('edgestore', :'key', array_agg(g_column), array_agg('new'::bytea)) > 0 FROM hub_cells;
SELECT count(*) = (SELECT count(*) FROM hub_cells), bool_and(g_value = 'new')
FROM kcv_get_slices('edgestore', ARRAY[:'key'::bytea]);
SELECT kcv_mutate('edgestore', :'key', deleted_columns => array_agg(g_column)) > 0 FROM hub_cells;
SELECT pg_temp.holders(:'key') IS NULL;
ROLLBACK;
SELECT pg_temp.feed_to(101, 200), pg_temp.edit('fixed', '{"owner": "ann"}'), pg_temp.put('DataSet', 'new');
SELECT pg_temp.changes(delete(ref('DataSet', 'd200')));
CREATE TEMP VIEW answers AS
  SELECT count(*), min(qualified_name), max(qualified_name) FROM downstream(:'hub');
TABLE answers;
SELECT get(:'hub', as_of => :'earlier') = :'before', (SELECT count(*) FROM history(:'hub'));
TABLE layout;
SELECT has_more FROM maintain();
SELECT pg_temp.holders(:'key');
TABLE answers;
TABLE layout;

SELECT pg_temp.refusal('SELECT ' || statement) FROM unnest(ARRAY[
  'reshard(0)', 'reshard(100000)', 'reshard(NULL)', 'reshard(2, ''absent'')', 'maintain(0)',
  'set_split_size(1000)', 'set_split_size(-1)']) statement;
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT pg_temp.refusal('SELECT maintain()');
ROLLBACK;
CREATE ROLE regress_resharder;
SELECT grant_tenant('reshard', 'regress_resharder', 'write');
SET ROLE regress_resharder;
SELECT DISTINCT pg_temp.refusal('SELECT ' || statement)
FROM unnest('{reshard(2),set_split_size(NULL),maintain(),verify()}'::text[]) statement;
SELECT count(*) FROM shards WHERE tenant = 'reshard';
RESET ROLE;
-- The tables that an administrator adds are the tenant's owner's, and closed like the others.
SELECT grant_tenant('reshard', 'regress_resharder', 'admin');
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO regress_resharder;
SET ROLE regress_resharder;
SELECT reshard(9);
SELECT has_more FROM maintain();
SELECT * FROM verify();
RESET ROLE;
ALTER DEFAULT PRIVILEGES REVOKE SELECT ON TABLES FROM regress_resharder;
SELECT count(DISTINCT tableowner) FROM pg_tables WHERE schemaname = 'metagraph_reshard';
SELECT drop_tenant('reshard');
DROP ROLE regress_resharder;

-- A split size. The room that cells leave behind in a table is no reason to split again.
SELECT create_tenant('split', models => '{}');
SET metagraph.tenant = 'split';
SELECT kcv_mutate_many('edgestore', array_agg(int4send(i)), array_agg('c'::bytea),
                       array_agg(repeat('x', 900)::bytea)) > 0
FROM generate_series(1, 3400) i;
SELECT set_split_size(pg_size_bytes('4 MB'));
SELECT cells_moved FROM maintain();
SELECT set_split_size(pg_size_bytes('1 MB'));
SELECT cells_moved > 0, has_more FROM maintain();
SELECT cells_moved FROM maintain();
SELECT shards, split_size FROM maintenance WHERE tenant = 'split';
-- It overrides a smaller count, until it is unset.
SELECT reshard(1);
SELECT cells_moved > 0 FROM maintain();
SELECT cells_moved > 0 FROM maintain();
SELECT shards > 1 FROM maintenance WHERE tenant = 'split';
SELECT set_split_size(NULL), reshard(1);
SELECT has_more FROM maintain();
SELECT shards, split_size, (SELECT count(*) FROM kcv_keys('edgestore')) FROM maintenance WHERE tenant = 'split';
SELECT drop_tenant('split');
