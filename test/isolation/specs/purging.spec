# No edge outlives a purge of its end.

setup {
  SELECT metagraph.create_tenant('default', shards => 3, models => ARRAY['base']);
  SELECT metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
    jsonb_build_object('qualifiedName', 'd', 'name', 'd')));
  CREATE TABLE d AS SELECT metagraph.ref('DataSet', 'd') AS guid;
  SELECT metagraph.link('old', ARRAY[guid]) FROM d;
  SELECT metagraph.delete(guid) FROM d;
  SELECT metagraph.link('p') IS NOT NULL AS ready;
  -- The error for a missing entity has its guid, which differs from run to run.
  CREATE FUNCTION link() RETURNS text LANGUAGE plpgsql AS $$
  BEGIN
    PERFORM metagraph.link('p', ARRAY[guid]) FROM d;
    RETURN 'linked';
  EXCEPTION WHEN OTHERS THEN RETURN SQLSTATE;
  END $$;
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION link; DROP TABLE d; }

session a
step a_begin { BEGIN; }
step a_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM d; }
step a_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT count(*) FROM d; }
step a_purges { SELECT metagraph.purge(guid) ? 'mutatedEntities' AS changed FROM d; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_begin { BEGIN; }
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM d; }
step b_links { SELECT link(); }
step b_purges { SELECT metagraph.purge(guid) ? 'mutatedEntities' AS changed FROM d; }
step b_deletes_old { SELECT metagraph.delete(metagraph.ref('Process', 'old')) ? 'mutatedEntities' AS changed; }
step b_commit { COMMIT; }
step show {
  SELECT ARRAY(SELECT qualified_name FROM metagraph.entities ORDER BY 1) AS entities,
         ARRAY(SELECT from_qualified_name || ' ' || status FROM metagraph.relationships ORDER BY 1) AS edges,
         (SELECT count(*) FROM metagraph.verify()) AS problems;
}

permutation b_begin b_links a_purges b_commit show
permutation a_begin a_purges b_links a_commit show
permutation a_begin a_purges b_links a_rollback show
permutation a_begin a_purges b_purges a_commit show
permutation a_begin a_purges b_deletes_old a_commit show
# The new edge changed no row that the purge knows of.
permutation a_repeatable b_links a_purges a_commit show
permutation a_serializable b_begin b_links a_purges b_commit a_commit show
permutation b_repeatable a_purges b_links b_commit show
