# Writers and old snapshots against the steps of a move. The hub is on shard 0 of 1 or 2, and on
# another of 4, so that a move in either direction can stop in the middle of its key.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['hive']);
  CREATE FUNCTION hub() RETURNS uuid RETURN 'dbdbdbdb-0000-4000-8000-000000000000'::uuid;
  CREATE FUNCTION put(name text) RETURNS boolean
  RETURN metagraph.upsert(jsonb_build_object('typeName', 'hive_table', 'attributes', jsonb_build_object(
    'qualifiedName', name, 'name', name, 'db', jsonb_build_object('guid', hub())))) ? 'mutatedEntities';
  SELECT metagraph.load($$SELECT jsonb_build_object('typeName', 'hive_db', 'guid', hub(), 'attributes',
    jsonb_build_object('qualifiedName', 'db', 'name', 'db', 'clusterName', 'c'))$$, keep_guids => true);
  SELECT count(put('t' || n)) FROM generate_series(1, 12) n;

  CREATE FUNCTION hub_cells() RETURNS SETOF bigint LANGUAGE plpgsql STABLE AS $$
  DECLARE name text;
  BEGIN
    FOR name IN SELECT table_name FROM metagraph.shards WHERE store = 'edgestore' ORDER BY shard LOOP
      RETURN QUERY EXECUTE format('SELECT count(*) FROM %s WHERE g_key = uuid_send(hub())', name);
    END LOOP;
  END $$;
  CREATE FUNCTION split_hub() RETURNS void LANGUAGE plpgsql AS $$
  BEGIN
    WHILE (SELECT count(*) < 2 FROM hub_cells() cells WHERE cells >= 5) LOOP
      ASSERT (SELECT has_more FROM metagraph.maintain(1)), 'the hub did not move';
    END LOOP;
  END $$;
  CREATE VIEW seen AS
  SELECT ARRAY(SELECT hub_cells()) AS hub_cells,
         jsonb_array_length(metagraph.get(hub()) -> 'entity' -> 'relationshipAttributes' -> 'tables') AS tables,
         (SELECT count(*) FROM metagraph.relationships WHERE status = 'ACTIVE') AS edges,
         (SELECT count(metagraph.find('hive_table', jsonb_build_object('qualifiedName', qualified_name)))
          FROM metagraph.entities) AS found,
         (SELECT count(*) FROM metagraph.history(hub())) AS events,
         (SELECT count(*) FROM metagraph.verify()) AS problems;
}
teardown {
  SELECT metagraph.drop_tenant('default');
  DROP VIEW seen;
  DROP FUNCTION split_hub, hub_cells, put, hub;
}

session m
step m_begin { BEGIN; }
step m_to_4 { SELECT FROM metagraph.reshard(4); }
step m_to_2 { SELECT FROM metagraph.reshard(2); }
step m_to_1 { SELECT FROM metagraph.reshard(1); }
step m_splits_hub { SELECT FROM split_hub(); }
step m_finishes { SELECT cells_moved > 0 AS moved, has_more FROM metagraph.maintain(); }
step m_commit { COMMIT; }
step m_rollback { ROLLBACK; }
step m_state {
  SELECT array_agg(state ORDER BY shard) AS states, target_shards, is_paused
  FROM metagraph.shards WHERE store = 'edgestore' GROUP BY 2, 3;
}
step show { TABLE seen; }

session w
step w_begin { BEGIN; }
step w_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM hub(); }
step w_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT FROM hub(); }
step w_reads { TABLE seen; }
step w_links { SELECT put('new'); }
step w_adds_loner { SELECT metagraph.link('loner') IS NOT NULL AS added; }
step w_edits_hub { SELECT metagraph.patch(hub(), jsonb_build_object('owner', 'w')) ? 'mutatedEntities' AS changed; }
step w_deletes_hub { SELECT metagraph.delete(hub()) ? 'mutatedEntities' AS changed; }
step w_adds_type { SELECT metagraph.create_types(jsonb_build_object('category', 'ENTITY', 'name', 'report')) IS NOT NULL AS created; }
step w_commit { COMMIT; }

# A step gives up on an open writer. Its wait is too short for the tester to notice reliably.
permutation m_to_4 w_begin w_links m_finishes(*) m_state w_commit m_finishes m_state show
# A writer waits for a step, and then follows the map that the step left. A reader does not wait.
permutation m_to_4 m_begin m_splits_hub w_reads w_links m_commit show m_finishes show
permutation m_to_4 m_begin m_splits_hub w_links m_rollback show
permutation m_to_4 m_begin m_splits_hub w_deletes_hub m_commit w_reads m_finishes show
# A snapshot from before a move or from its middle, up and down, keeps its rows and cannot write.
permutation m_to_4 w_repeatable m_splits_hub w_reads m_finishes w_reads w_links w_commit show
permutation m_to_4 m_splits_hub w_repeatable m_finishes w_reads w_edits_hub w_commit show
permutation m_to_4 m_finishes m_to_2 w_serializable m_splits_hub w_reads w_deletes_hub w_commit show
permutation m_to_4 m_finishes m_to_2 m_splits_hub w_serializable m_finishes w_reads w_links w_commit show
# Nor can it write what needs no stored cell, whose place it would get wrong.
permutation w_repeatable m_to_4 m_finishes w_adds_loner w_commit show
permutation w_repeatable m_to_4 m_finishes w_adds_type w_commit show
permutation m_to_4 w_repeatable m_begin m_splits_hub w_adds_loner m_commit w_commit show
# The map is as the snapshot knew it, but the rows are others.
permutation w_repeatable m_to_4 m_finishes m_to_1 m_finishes w_reads w_edits_hub w_commit show
# With no step since its snapshot, it writes on both sides of the cursor.
permutation m_to_4 m_splits_hub w_serializable w_links w_edits_hub w_commit show m_finishes show
# A new count waits for the move under way.
permutation m_to_4 m_splits_hub m_to_2 m_state w_links m_finishes m_state show
