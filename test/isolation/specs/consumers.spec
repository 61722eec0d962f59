# Each event of a subscription goes to exactly one consumer that commits.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['base']);
  SELECT metagraph.subscribe('s');
  SELECT count(metagraph.link('p' || n)) FROM generate_series(1, 3) n;
}
setup { SELECT changes_numbered FROM metagraph.maintain(); }
teardown { SELECT metagraph.drop_tenant('default'); }

session a
setup { BEGIN; }
step a_takes_two { SELECT position, qualified_name FROM metagraph.consume('s', 2); }
step a_takes_all { SELECT position, qualified_name FROM metagraph.consume('s'); }
step a_subscribes { SELECT metagraph.subscribe('new', after => 1); }
step a_unsubscribes { SELECT FROM metagraph.unsubscribe('s'); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM metagraph.subscriptions; }
step b_takes_two { SELECT position, qualified_name FROM metagraph.consume('s', 2); }
step b_peeks { SELECT position, qualified_name FROM metagraph.peek('s', 2); }
step b_acknowledges { SELECT metagraph.acknowledge('s', 1); }
step b_subscribes { SELECT metagraph.subscribe('new'); }
step b_writes { SELECT metagraph.link('p4') IS NOT NULL AS added; }
step b_reshards { SELECT FROM metagraph.reshard(2); SELECT changes_numbered, has_more FROM metagraph.maintain(); }
step b_commit { COMMIT; }
step show { SELECT name, position, backlog FROM metagraph.subscriptions ORDER BY 1; }

permutation a_takes_two b_peeks b_takes_two a_commit show
permutation a_takes_two b_takes_two a_rollback show
permutation a_takes_all b_takes_two a_commit show
permutation b_repeatable a_takes_two b_takes_two a_commit b_commit show
# A late acknowledgement does not move it back.
permutation a_takes_two b_acknowledges a_commit show
permutation a_unsubscribes b_takes_two a_commit show
permutation a_subscribes b_subscribes a_commit show
# An open consumer holds up no writer, numberer or move.
permutation a_takes_two b_writes b_reshards a_commit show
