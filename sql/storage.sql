SELECT metagraph.create_tenant('storage', shards => 3, models => '{}');
SET metagraph.tenant = storage;
SET bytea_output = escape;

-- Each store is a table per shard, and only the first two are sharded.
SELECT store, count(*) FROM metagraph.shards GROUP BY 1 ORDER BY 1;
\d metagraph_storage.edgestore_0

-- A slice is start <= column < end, in unsigned byte order with a prefix first.
SELECT metagraph.kcv_mutate('edgestore', 'k', '{b,ab,a,"\\377",""}', '{2,1b,1,high,""}');
SELECT * FROM metagraph.kcv_get_slice('edgestore', 'k');
SELECT * FROM metagraph.kcv_get_slice('edgestore', 'k', 'a', 'b');
SELECT * FROM metagraph.kcv_get_slice('edgestore', 'k', 'a', max_cells => 1);
SELECT * FROM metagraph.kcv_get_slice('edgestore', 'k', 'b', 'a');
SELECT * FROM metagraph.kcv_get_slice('graphindex', 'k');

-- Deletions come first, an addition overwrites, and deleting what is absent is no error.
SELECT metagraph.kcv_mutate('edgestore', 'k', '{a,b}', '{kept,new}', '{a,ab,absent}');
SELECT * FROM metagraph.kcv_get_slice('edgestore', 'k', 'a', 'c');

-- Limits count for each key, and keys with no column in the slice are left out.
SELECT metagraph.kcv_mutate_many('edgestore', '{j,j,l,m}', '{a,b,a,z}', '{1,2,3,4}');
SELECT * FROM metagraph.kcv_get_slices('edgestore', '{l,absent,j}', max_cells => 1);
SELECT * FROM metagraph.kcv_keys('edgestore', column_start => 'a', column_end => 'c', max_cells => 1);
SELECT DISTINCT g_key FROM metagraph.kcv_keys('edgestore', 'k', 'm') ORDER BY 1;

-- A scan is in order across shards and across its own pages.
SELECT metagraph.kcv_mutate_many('graphindex', array_agg(int4send(i)), array_agg(''::bytea), array_agg(''::bytea))
FROM generate_series(1, 2500) AS i;
SELECT count(*), bool_and(g_key = int4send(ordinality::integer)) AS in_order
FROM metagraph.kcv_keys('graphindex') WITH ORDINALITY;

-- The other two stores, and rollback.
BEGIN;
SELECT metagraph.kcv_mutate('system_properties', 'mine', '{a}', '{1}');
SELECT metagraph.kcv_mutate('tx_log', 'mine', '{a}', '{2}');
SELECT * FROM metagraph.kcv_keys('system_properties');
SELECT * FROM metagraph.kcv_get_slice('tx_log', 'mine');
ROLLBACK;
SELECT * FROM metagraph.kcv_get_slice('tx_log', 'mine');

-- Mistakes.
SELECT * FROM metagraph.kcv_get_slice('edges', 'k');
SELECT * FROM metagraph.kcv_get_slice('edgestore', 'k', max_cells => -1);
SELECT metagraph.kcv_mutate('edgestore', 'k', '{a,b}', '{1}');
SELECT metagraph.kcv_mutate('edgestore', 'k', '{a}', '{NULL}');
SELECT metagraph.kcv_mutate('edgestore', repeat('k', 1025)::bytea, '{a}', '{1}');

-- Damage is an error, and so is a format of the future.
SELECT metagraph.kcv_mutate('edgestore', uuid_send('089c1ad4-9dde-4f9e-80c8-12a3046be337'), '{"\\001"}', '{"\\001\\000"}');
SELECT metagraph.get('089c1ad4-9dde-4f9e-80c8-12a3046be337');
SELECT metagraph.kcv_mutate('system_properties', 'configuration', '{format}', '{99}');
SELECT count(*) FROM metagraph.types;

SELECT metagraph.drop_tenant('storage');
