# Tags against links, blocks and each other. Whatever the order, a copy is where a route leads.
#
# The datasets a, b, c, x and y start without lineage. The tagged s reaches t by two processes,
# left and right. In the results a star marks a source.

setup {
  SELECT metagraph.create_tenant('default', shards => 3, models => ARRAY['base']);
  SELECT metagraph.create_types(jsonb_build_object('category', 'CLASSIFICATION', 'name', name))
  FROM unnest(ARRAY['PII', 'Secret']) name;
  SELECT metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes', jsonb_build_object('qualifiedName', name, 'name', name)))
  FROM unnest(ARRAY['a', 'b', 'c', 's', 't', 'x', 'y']) name;
  CREATE FUNCTION id(name text) RETURNS uuid RETURN metagraph.ref('Asset', name);
  CREATE FUNCTION link(input text, output text, process text DEFAULT NULL) RETURNS boolean
  RETURN metagraph.link(coalesce(process, input || output), ARRAY[id(input)], ARRAY[id(output)]) IS NOT NULL;
  SELECT link('s', 't', 'left'), link('s', 't', 'right');
  SELECT metagraph.tag(id('s'), 'Secret', remove_on_delete => true);
  CREATE TABLE edge AS SELECT from_qualified_name AS process, guid FROM metagraph.relationships WHERE to_qualified_name = 't';
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION link, id; DROP TABLE edge; }

session one
setup { BEGIN; }
step tag_a { SELECT metagraph.tag(id('a'), 'PII'); }
step tag_a_and_commit { SELECT metagraph.tag(id('a'), 'PII') > 0 AS changed; COMMIT; }
step untag_s { SELECT metagraph.untag(id('s'), 'Secret'); }
step delete_s { SELECT metagraph.delete(id('s')) ? 'mutatedEntities' AS changed; }
step block_t { SELECT metagraph.block_tag(id('t'), 'Secret'); }
step block_left { SELECT metagraph.block_tag(id('left'), 'Secret'); }
step block_left_edge { SELECT metagraph.block_tag(guid, 'Secret') FROM edge WHERE process = 'left'; }
step repeatable1 { SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT FROM pg_backend_pid(); }
step commit1 { COMMIT; }

session two
setup { BEGIN; }
step link_ab { SELECT link('a', 'b'); }
step link_ab_and_commit { SELECT link('a', 'b'); COMMIT; }
step link_tx { SELECT link('t', 'x'); }
step link_st { SELECT link('s', 't'); }
step link_xy { SELECT link('x', 'y'); }
step block_right { SELECT metagraph.block_tag(id('right'), 'Secret'); }
step block_right_edge { SELECT metagraph.block_tag(guid, 'Secret') FROM edge WHERE process = 'right'; }
step unblock_right { SELECT metagraph.unblock_tag(id('right'), 'Secret'); }
step repeatable2 { SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT FROM pg_backend_pid(); }
step commit2 { COMMIT; }

session three
step link_bc { BEGIN; SELECT link('b', 'c'); }
step link_bc_and_commit { SELECT link('b', 'c'); }
step link_ty { BEGIN; SELECT link('t', 'y'); }
step close_right { SELECT metagraph.block_tag(id('right'), 'Secret'); }
step commit3 { COMMIT; }
step show {
  SELECT tag, string_agg(qualified_name || CASE WHEN is_direct THEN '*' ELSE '' END, ' ' ORDER BY qualified_name) AS holders
  FROM metagraph.tags GROUP BY tag
  UNION ALL SELECT 'faults', count(*)::text FROM metagraph.verify() ORDER BY 1;
}

# One tags a, one links a to b, one links b to c: all six orders, and c is tagged in each.
permutation tag_a link_bc link_ab commit1 commit3 commit2 show
permutation link_bc tag_a link_ab commit3 commit1 commit2 show
permutation link_ab link_bc tag_a commit2 commit3 commit1 show
permutation link_bc link_ab tag_a commit3 commit2 commit1 show
# A writer that has waited long stalls later ones, so here the third may or may not wait.
permutation tag_a link_ab_and_commit link_bc_and_commit(*, link_ab_and_commit) commit1 show
permutation link_ab tag_a_and_commit link_bc_and_commit(*, tag_a_and_commit) commit2 show
# The last link meets the tag on its way.
permutation tag_a link_ab commit1 link_bc commit2 commit3 show
permutation link_ab tag_a commit2 link_bc commit1 commit3 show

# Untagging, deleting the source and blocking, against a link: x is never left tagged.
permutation untag_s link_tx commit1 commit2 show
permutation link_tx untag_s commit2 commit1 show
permutation delete_s link_tx commit1 commit2 show
permutation link_tx delete_s commit2 commit1 show
permutation block_t link_tx commit1 commit2 show
permutation link_tx block_t commit2 commit1 show
permutation close_right block_left link_tx commit1 commit2 show
permutation close_right link_tx block_left commit2 commit1 show

# Each cuts one of two routes, and t loses the tag.
permutation block_left block_right commit1 commit2 show
permutation block_left_edge block_right_edge commit1 commit2 show
permutation block_right block_left_edge commit2 commit1 show

# The tag arrives by one route while the other is cut, and t has it.
permutation close_right block_left unblock_right commit1 commit2 show
permutation close_right unblock_right block_left commit2 commit1 show
permutation close_right block_left link_st commit1 commit2 show
permutation close_right link_st block_left commit2 commit1 show

# Under REPEATABLE READ, the writer whose snapshot lacks the other's change fails.
permutation repeatable2 tag_a commit1 link_ab commit2 show
permutation repeatable1 link_ab commit2 tag_a commit1 show
permutation repeatable2 untag_s link_tx commit1 commit2 show
permutation repeatable1 link_tx untag_s commit2 commit1 show
permutation repeatable2 block_left commit1 block_right commit2 show
permutation close_right repeatable2 block_left commit1 link_st commit2 show

# Nobody waits or fails: a link elsewhere, and two links from one tagged dataset.
permutation repeatable2 tag_a link_xy commit1 commit2 show
permutation repeatable2 untag_s commit1 link_xy commit2 show
permutation link_tx link_ty commit1 commit2 commit3 show
