# Under REPEATABLE READ and SERIALIZABLE, an overlap is a serialization failure and nothing else is.

setup {
  SELECT metagraph.create_tenant('default', shards => 3, models => ARRAY['hive']);
  CREATE FUNCTION put(name text, db text) RETURNS boolean
  RETURN metagraph.upsert(jsonb_build_object('typeName', 'hive_table', 'attributes', jsonb_build_object(
    'qualifiedName', name, 'name', name, 'db', jsonb_build_object('guid', metagraph.ref('hive_db', db))))) ? 'mutatedEntities';
  CREATE FUNCTION edit(attribute text, value text, name text DEFAULT 't') RETURNS boolean
  RETURN metagraph.patch(metagraph.ref('hive_table', name), jsonb_build_object(attribute, value)) ? 'mutatedEntities';
  CREATE FUNCTION owner_of(name text) RETURNS text
  RETURN metagraph.get(metagraph.ref('hive_table', name)) -> 'entity' -> 'attributes' ->> 'owner';
  SELECT metagraph.upsert(jsonb_build_object('typeName', 'hive_db', 'attributes',
    jsonb_build_object('qualifiedName', name, 'name', name, 'clusterName', 'c')))
  FROM unnest(ARRAY['db', 'db2', 'db3']) name;
  SELECT put('t', 'db'), put('u', 'db');
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION put, edit, owner_of; }

session a
step a_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM pg_backend_pid(); }
step a_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT owner_of('u'); }
step a_adds_table { SELECT put('a', 'db'); }
step a_moves_t { SELECT put('t', 'db2'); }
step a_edits_t { SELECT edit('owner', 'a'); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM pg_backend_pid(); }
step b_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT owner_of('t'); }
step b_adds_table { SELECT put('b', 'db'); }
step b_moves_t { SELECT put('t', 'db3'); }
step b_edits_t { SELECT edit('description', 'b'); }
step b_edits_u { SELECT edit('owner', 'b', 'u'); }
step b_commit { COMMIT; }
step show {
  SELECT e.qualified_name, e.attributes ->> 'owner' AS owner, e.attributes ->> 'description' AS description, r.to_qualified_name AS db
  FROM metagraph.entities e JOIN metagraph.relationships r ON r.from_guid = e.guid AND r.status = 'ACTIVE' ORDER BY 1;
}

# Linking to one database is no overlap.
permutation a_repeatable b_repeatable a_adds_table a_commit b_adds_table b_commit show
permutation a_repeatable b_repeatable a_edits_t b_edits_t a_commit b_commit show
permutation a_repeatable b_repeatable a_edits_t b_edits_t a_rollback b_commit show
permutation a_repeatable b_repeatable a_moves_t b_moves_t a_commit b_commit show
# Each reads what the other writes, which only SERIALIZABLE refuses.
permutation a_repeatable b_repeatable a_edits_t b_edits_u a_commit b_commit show
permutation a_serializable b_serializable a_edits_t b_edits_u a_commit b_commit show
