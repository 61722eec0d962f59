# A delete holds one end of an edge and waits for a third entity. A writer that drops the edge
# must not get hold of it meanwhile, or each would wait for the other.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['base']);
  CREATE FUNCTION put(name text) RETURNS jsonb
  RETURN metagraph.upsert(jsonb_build_object('typeName', 'DataSet',
    'attributes', jsonb_build_object('qualifiedName', name, 'name', name)));
  CREATE FUNCTION dataset(name text) RETURNS uuid RETURN metagraph.ref('DataSet', name);
}
# Keys follow the order of creation.
setup { SELECT metagraph.link('p'); DO 'BEGIN PERFORM pg_sleep(0.002); END'; }
setup { SELECT put('d'); DO 'BEGIN PERFORM pg_sleep(0.002); END'; }
setup { SELECT put('w'); SELECT metagraph.link('p', ARRAY[dataset('d')]) IS NOT NULL AS linked; }
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION put, dataset; }

session a
step a_deletes { SELECT metagraph.delete(ARRAY[dataset('d'), dataset('w')]) ? 'mutatedEntities' AS changed; }

session b
step b_unlinks { SELECT metagraph.link('p', ARRAY[]::uuid[]) IS NOT NULL AS done; }

session c
setup { BEGIN; }
step c_edits { SELECT metagraph.patch(dataset('w'), jsonb_build_object('owner', 'c')) ? 'mutatedEntities' AS changed; }
step c_rollback { ROLLBACK; }
step show { SELECT from_qualified_name, to_qualified_name, status FROM metagraph.relationships; }

permutation c_edits a_deletes b_unlinks(a_deletes) c_rollback show
