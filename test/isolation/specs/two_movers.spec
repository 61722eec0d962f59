# Two calls of maintain() in one move, and two orders to reshard.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['base']);
  SELECT count(metagraph.link('p' || n)) FROM generate_series(1, 40) n;
}
teardown { SELECT metagraph.drop_tenant('default'); }

session a
step a_begin { BEGIN; }
step a_to_4 { SELECT FROM metagraph.reshard(4); }
step a_steps { SELECT changes_numbered, has_more FROM metagraph.maintain(30); }
step a_finishes { SELECT changes_numbered, has_more FROM metagraph.maintain(); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_to_3 { SELECT FROM metagraph.reshard(3); }
step b_finishes { SELECT changes_numbered, has_more FROM metagraph.maintain(); }
step show {
  SELECT shards, (SELECT count(*) FROM metagraph.entities) AS entities,
         (SELECT count(*) FROM metagraph.verify()) AS problems
  FROM metagraph.tenants;
}

permutation a_to_4 a_begin a_steps b_finishes a_commit show
permutation a_to_4 a_begin a_steps b_finishes a_rollback show
permutation a_to_4 a_begin a_finishes b_finishes a_commit show
permutation a_begin a_to_4 b_to_3 a_commit b_finishes show
# An order that commits during a step is not lost.
permutation a_to_4 a_begin a_finishes b_to_3 a_commit b_finishes show
