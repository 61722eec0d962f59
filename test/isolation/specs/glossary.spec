# Writers of one glossary: the second waits only if they overlap, and then sees the first's work.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['glossary']);
  SELECT metagraph.define_glossary('G');
  SELECT metagraph.define_term('G', name) FROM unnest(ARRAY['t', 'u']) name;
  SELECT metagraph.define_category('G', name) FROM unnest(ARRAY['A', 'B']) name;
  SELECT metagraph.define_category('G', 'a', 'A'), metagraph.define_category('G', 'b', 'B');
  SELECT count(metagraph.link(name)) FROM unnest(ARRAY['p', 'q']) name;
}
teardown { SELECT metagraph.drop_tenant('default'); }

session a
setup { SET search_path = metagraph; BEGIN; }
step a_defines { SELECT define_term('G', 'new', 'from a') IS NOT NULL AS done; }
step a_renames { SELECT glossary_update('term', term('G', 't'), jsonb_build_object('name', 'new'), true)->>'name' AS name; }
step a_assigns { SELECT assign_term('G', 't', ref('Process', 'p')); }
step a_deletes { SELECT glossary_delete('term', term('G', 't')); }
step a_moves { SELECT move_category('G', 'A', 'b') IS NOT NULL AS done; }
step a_relates { SELECT relate_terms('G', 't', 'synonyms', 'u') IS NOT NULL AS done; }
step a_commit { COMMIT; }

session b
setup { SET search_path = metagraph; }
step b_defines { SELECT define_term('G', 'new', abbreviation => 'from b') IS NOT NULL AS done; }
step b_defines_another { SELECT define_term('G', 'other') IS NOT NULL AS done; }
step b_renames { SELECT glossary_update('term', term('G', 'u'), jsonb_build_object('name', 'new'), true)->>'name' AS name; }
step b_assigns { SELECT assign_term('G', 't', ref('Process', 'p')); }
step b_assigns_another { SELECT assign_term('G', 't', ref('Process', 'q')); }
step b_deletes { SELECT glossary_delete('glossary', glossary('G')); }
step b_moves { SELECT move_category('G', 'B', 'a') IS NOT NULL AS done; }
step b_adds_child { SELECT define_category('G', 'c', 'a') IS NOT NULL AS done; }
step b_relates { SELECT relate_terms('G', 'u', 'synonyms', 't') IS NOT NULL AS done; }
step terms { SELECT name, qualified_name, description, abbreviation FROM terms ORDER BY 1; }
step tree { SELECT qualified_name FROM categories ORDER BY qualified_name COLLATE "C"; }
step counts {
  SELECT (SELECT count(*) FROM term_assignments) AS assignments,
         (SELECT count(*) FROM term_relations) / 2 AS relations, (SELECT count(*) FROM verify()) AS faults;
}

permutation a_defines b_defines_another b_defines a_commit terms
permutation a_renames b_defines a_commit terms
permutation a_defines b_renames a_commit terms
permutation a_renames b_renames a_commit terms
permutation a_assigns b_assigns_another b_assigns a_commit counts
permutation a_assigns b_deletes a_commit counts
permutation a_deletes b_assigns a_commit counts
permutation a_moves b_moves a_commit tree
permutation a_moves b_adds_child a_commit tree
permutation a_relates b_relates a_commit counts
