# Positions follow commits and have no gaps, whatever becomes of the change ids.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['base']);
  CREATE FUNCTION put(name text, owner text DEFAULT NULL) RETURNS boolean
  RETURN metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
    jsonb_build_object('qualifiedName', name, 'name', name, 'owner', owner))) ? 'mutatedEntities';
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION put; }

session a
step a_begin { BEGIN; }
step a_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM metagraph.feed(); }
step a_puts_x { SELECT put('x', 'a'); }
step a_puts_y { SELECT put('y', 'a'); }
step a_undoes_z { SAVEPOINT s; SELECT put('z'); ROLLBACK TO s; }
step a_renames_y { SELECT metagraph.patch(metagraph.ref('DataSet', 'y'), jsonb_build_object('qualifiedName', 'renamed')) ? 'mutatedEntities' AS changed; }
step a_maintains { SELECT changes_numbered FROM metagraph.maintain(); }
step a_reads { SELECT count(*) FROM metagraph.feed(); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_begin { BEGIN; }
step b_puts_y { SELECT put('y', 'b'); }
step b_links_y { SELECT metagraph.link('p', ARRAY[metagraph.ref('DataSet', 'y')]) IS NOT NULL AS linked; }
step b_unlinks_y { SELECT metagraph.link('p', ARRAY[]::uuid[]) IS NOT NULL AS unlinked; }
step b_deletes_p { SELECT metagraph.delete(metagraph.ref('Process', 'p')) ? 'mutatedEntities' AS changed; }
step b_purges_p { SELECT metagraph.purge(guid) ? 'mutatedEntities' AS changed FROM metagraph.entities WHERE qualified_name = 'p'; }
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM pg_backend_pid(); }
step b_commit { COMMIT; }

session m
step m_maintains { SELECT changes_numbered FROM metagraph.maintain(); }
step show {
  SELECT position, dense_rank() OVER (ORDER BY change_id) AS id_rank, action, qualified_name
  FROM metagraph.feed() ORDER BY 1;
}
step verify { SELECT problem FROM metagraph.verify(); }

# The lower id commits later, or never.
permutation a_begin a_puts_x b_puts_y m_maintains a_commit m_maintains show verify
permutation a_begin a_puts_x b_puts_y m_maintains a_rollback a_puts_x m_maintains show verify
permutation a_begin a_puts_x a_undoes_z b_puts_y a_puts_y a_commit m_maintains show verify
# A transaction's own changes stay pending, or a change that they follow could come after them.
permutation a_begin a_puts_x b_puts_y a_maintains a_commit m_maintains show verify
# Two numberers take turns, and the second numbers what the first did not.
permutation a_puts_x a_begin a_maintains b_puts_y m_maintains a_commit show verify
permutation a_puts_x a_begin a_maintains b_puts_y m_maintains a_rollback show verify
# An old snapshot has its own end of the feed, and cannot number.
permutation a_puts_x a_repeatable m_maintains a_reads a_maintains a_rollback a_reads
# A link's event names the neighbour, so it must not follow a rename with the old name.
permutation b_puts_y a_begin a_renames_y b_links_y a_commit m_maintains show
permutation b_puts_y b_begin b_links_y a_renames_y m_maintains b_commit m_maintains show
permutation b_puts_y b_links_y a_begin a_renames_y b_unlinks_y a_commit m_maintains show
permutation b_puts_y b_links_y b_deletes_p b_begin b_purges_p a_renames_y b_commit m_maintains show
permutation b_puts_y b_links_y b_deletes_p a_begin a_renames_y b_purges_p a_commit m_maintains show
# Another edit of that neighbour is no overlap.
permutation b_puts_y b_links_y b_deletes_p b_repeatable a_puts_y b_purges_p b_commit m_maintains show
