# Two writers send the same new entity. The second waits, plans again and updates it; under
# stricter isolation it gets a serialization failure.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['base']);
  CREATE FUNCTION put(name text, attribute text, value text) RETURNS text
  RETURN (SELECT jsonb_object_keys(metagraph.upsert(jsonb_build_object('typeName', 'DataSet',
    'attributes', jsonb_build_object('qualifiedName', name, 'name', name, attribute, value))) -> 'mutatedEntities'));
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION put; }

session a
step a_begin { BEGIN; }
step a_upsert { SELECT put('x', 'owner', 'a'); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_begin { BEGIN; }
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM metagraph.entities; }
step b_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT count(*) FROM metagraph.entities; }
step b_write_first { SELECT put('other', 'owner', 'b'); }
step b_upsert { SELECT put('x', 'description', 'b'); }
step b_commit { COMMIT; }
step show {
  SELECT qualified_name, attributes ->> 'owner' AS owner, attributes ->> 'description' AS description
  FROM metagraph.entities ORDER BY 1;
}

permutation a_begin a_upsert b_upsert a_commit show
permutation a_begin a_upsert b_upsert a_rollback show
# A later write of a transaction has no subtransaction to roll back.
permutation a_begin a_upsert b_begin b_write_first b_upsert a_commit b_commit show
permutation b_repeatable a_upsert b_upsert b_commit show
permutation b_serializable a_begin a_upsert b_upsert a_commit b_commit show
