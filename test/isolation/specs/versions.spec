# Two writers have read the same version. The second waits, and fails if the first commits.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['base']);
  CREATE FUNCTION table_of(owner text) RETURNS jsonb
  RETURN jsonb_build_object('typeName', 'DataSet', 'attributes',
    jsonb_build_object('qualifiedName', 'x', 'name', 'x', 'owner', owner));
  CREATE TABLE x AS SELECT (metagraph.upsert(table_of('nobody')) #>> ARRAY['mutatedEntities', 'CREATE', '0', 'guid'])::uuid AS guid;
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION table_of; DROP TABLE x; }

session a
setup { BEGIN; }
step a_patch { SELECT metagraph.patch(guid, jsonb_build_object('owner', 'a'), expected_version => 0) ? 'mutatedEntities' AS wrote FROM x; }
step a_link { SELECT metagraph.link('p', inputs => ARRAY[guid]) IS NOT NULL AS wrote FROM x; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_patch { SELECT metagraph.patch(guid, jsonb_build_object('owner', 'b'), expected_version => 0) ? 'mutatedEntities' AS wrote FROM x; }
step b_upsert { SELECT metagraph.upsert(table_of('b') || jsonb_build_object('expectedVersion', 0)) ? 'mutatedEntities' AS wrote; }
step b_delete { SELECT metagraph.delete(guid, expected_version => 0) ? 'mutatedEntities' AS wrote FROM x; }
step show {
  SELECT e ->> 'version' AS version, e ->> 'status' AS status, e #>> ARRAY['attributes', 'owner'] AS owner
  FROM x, LATERAL (SELECT metagraph.get(guid) -> 'entity' AS e) entity;
}

permutation a_patch b_patch a_commit show
permutation a_patch b_upsert a_commit show
permutation a_patch b_delete a_commit show
permutation a_patch b_patch a_rollback show
# A link from the other end is no edit.
permutation a_link b_patch a_commit show
