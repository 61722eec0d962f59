-- Stores for data of one's own, beside the catalog.
SET search_path = metagraph, public;
SET metagraph.tenant = named;
SET bytea_output = escape;
SELECT create_tenant('named', 2, '{base}');
CREATE TEMP VIEW tables AS
SELECT store, count(*) FROM shards WHERE tenant = 'named' GROUP BY 1 ORDER BY 1;
CREATE TEMP VIEW catalog_cells AS
SELECT * FROM kcv_keys('edgestore') UNION ALL SELECT * FROM kcv_keys('graphindex');
CREATE TEMP TABLE catalog_before AS TABLE catalog_cells;

-- The first store makes the tables, here in the middle of a move.
SELECT reshard(3);
SELECT count(*) FROM maintain(max_cells => 2);
SELECT shards, target_shards FROM maintenance WHERE tenant = 'named';
SELECT kcv_create_store('a'), kcv_create_store('b'), kcv_create_store('a') AS again;
SELECT * FROM kcv_stores();
TABLE tables;

-- Stores are apart. Deletions come first, and of two writes the later counts.
SELECT kcv_mutate_many('a', '{k,k,k,l,""}', '{x,y,z,x,""}', '{1,2,3,4,""}');
SELECT kcv_mutate('b', 'k', '{x}', '{other}');
SELECT kcv_mutate('a', 'k', '{x,x}', '{early,late}', '{x,y,absent}');
SELECT * FROM kcv_keys('a');
SELECT * FROM kcv_get_slice('b', 'k');
SELECT * FROM kcv_get_slices('a', '{l,absent,k}', max_cells => 1);
SELECT * FROM kcv_keys('a', column_start => 'x', max_keys => 1);

-- Keys and columns of any length keep their order.
CREATE FUNCTION pg_temp.long(ending integer) RETURNS bytea
RETURN (repeat('m', 40000) || ending)::bytea;
SELECT count(kcv_mutate('b', pg_temp.long(k), ARRAY[pg_temp.long(c)], ARRAY[(k || '.' || c)::bytea]))
FROM generate_series(1, 9) k, generate_series(1, 9) c;
SELECT length(g_key) AS key, length(g_column) AS "column", g_value
FROM kcv_keys('b', pg_temp.long(3), NULL, pg_temp.long(5), max_cells => 2, max_keys => 2);

-- Every step of resharding, up and down, keeps every cell, and takes writes.
SELECT count(kcv_mutate('a', int4send(n), '{c}', '{0}')) FROM generate_series(1, 200) n;
CREATE TEMP TABLE expected AS SELECT * FROM kcv_keys('a');
CREATE FUNCTION pg_temp.finish_move() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  steps integer := 0;
BEGIN
  WHILE (SELECT shards <> target_shards FROM maintenance WHERE tenant = 'named') LOOP
    PERFORM maintain(max_cells => 30);
    steps := steps + 1;
    UPDATE expected SET g_value = int4send(steps) WHERE g_column = 'c';
    PERFORM kcv_mutate('a', g_key, ARRAY[g_column], ARRAY[g_value]) FROM expected;
    ASSERT ARRAY(SELECT c::text FROM kcv_keys('a') c)
         = ARRAY(SELECT e::text FROM expected e ORDER BY g_key, g_column);
    ASSERT (SELECT count(*) FROM kcv_keys('b')) = 82;
  END LOOP;
  RETURN steps > 3;
END $$;
SELECT pg_temp.finish_move();
SELECT count(*) > 0 AS reached_new_shard FROM metagraph_named.named_stores_2;
SELECT reshard(1);
SELECT pg_temp.finish_move();
SELECT count(*) FROM metagraph_named.named_stores_0;

-- The catalog has seen none of it, and goes on.
SELECT count(*) FROM ((TABLE catalog_cells EXCEPT TABLE catalog_before)
                      UNION (TABLE catalog_before EXCEPT TABLE catalog_cells)) AS differences;
SELECT * FROM verify();

-- A dropped store leaves no cell, and one of the same name starts empty.
SELECT kcv_drop_store('a'), kcv_drop_store('a') AS again;
SELECT count(*) FROM metagraph_named.named_stores_0;
SELECT * FROM kcv_get_slice('a', 'k');
SELECT kcv_mutate('a', 'k');
SELECT kcv_create_store('a');
SELECT * FROM kcv_keys('a');

SELECT kcv_create_store('edgestore');
SELECT kcv_drop_store('tx_log');
SELECT kcv_create_store('');
SELECT kcv_create_store(repeat('n', 201));
SELECT kcv_create_store(NULL);
SELECT * FROM kcv_keys('b', max_keys => -1);

SELECT drop_tenant('named');
