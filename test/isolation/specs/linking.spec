# Linking to an entity is no edit of it, but it does wait for a delete, a purge or a change of types.

setup {
  SELECT metagraph.create_tenant('default', shards => 3, models => ARRAY['hive']);
  CREATE FUNCTION named(type_name text, name text) RETURNS jsonb
  RETURN jsonb_build_object('typeName', type_name, 'uniqueAttributes', jsonb_build_object('qualifiedName', name));
  CREATE FUNCTION put(type_name text, name text, links jsonb DEFAULT NULL) RETURNS boolean
  RETURN metagraph.upsert(jsonb_build_object('typeName', type_name, 'relationshipAttributes', links,
    'attributes', jsonb_build_object('qualifiedName', name, 'name', name)
                  || CASE type_name WHEN 'hive_db' THEN jsonb_build_object('clusterName', 'c') ELSE jsonb_build_object() END)) ? 'mutatedEntities';
  CREATE TABLE db AS SELECT 'dbdbdbdb-0000-4000-8000-000000000000'::uuid AS guid;
  SELECT metagraph.load($$SELECT jsonb_build_object('typeName', 'hive_db', 'guid', guid, 'attributes',
    jsonb_build_object('qualifiedName', 'db', 'name', 'db', 'clusterName', 'c')) FROM db$$, keep_guids => true);
  SELECT put('hive_db', 'db2'), put('hive_table', 't');
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION named, put; DROP TABLE db; }

session a
setup { BEGIN; }
step a_adds_table { SELECT put('hive_table', 'a', jsonb_build_object('db', named('hive_db', 'db'))); }
step a_edits_db { SELECT metagraph.patch(guid, jsonb_build_object('owner', 'a')) ? 'mutatedEntities' AS changed FROM db; }
step a_links_from_db { SELECT put('hive_db', 'db', jsonb_build_object('tables', jsonb_build_array(named('hive_table', 't')))); }
step a_deletes_db { SELECT metagraph.delete(guid) ? 'mutatedEntities' AS changed FROM db; }
step a_purges_db { SELECT metagraph.purge(guid) ? 'mutatedEntities' AS changed FROM db; }
step a_adds_type { SELECT metagraph.create_types(jsonb_build_object('category', 'ENTITY', 'name', 'report')) IS NOT NULL AS created; }
step a_commit { COMMIT; }

session b
step b_adds_table { SELECT put('hive_table', 'b', jsonb_build_object('db', named('hive_db', 'db'))); }
step b_links_from_table { SELECT put('hive_table', 't', jsonb_build_object('db', named('hive_db', 'db'))); }
step b_links_elsewhere { SELECT put('hive_table', 't', jsonb_build_object('db', named('hive_db', 'db2'))); }
step b_links_by_guid { SELECT put('hive_table', 't', jsonb_build_object('db', to_jsonb(db))) FROM db; }
step b_deletes_db { SELECT metagraph.delete(guid) ? 'mutatedEntities' AS changed FROM db; }
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM db; }
step b_commit { COMMIT; }
step show { SELECT from_qualified_name, to_qualified_name, status FROM metagraph.relationships ORDER BY 1, 2; }

# Neither waits.
permutation a_adds_table b_adds_table a_commit show
permutation a_edits_db b_adds_table a_commit show
# One edge from its two ends, and a single end that two writers fill.
permutation a_links_from_db b_links_from_table a_commit show
permutation a_links_from_db b_links_elsewhere a_commit show
# A link against a delete, in both orders, and against a purge.
permutation a_deletes_db b_adds_table a_commit show
permutation a_deletes_db b_links_by_guid a_commit show
permutation a_adds_table b_deletes_db a_commit show
permutation b_repeatable a_adds_table a_commit b_deletes_db b_commit show
permutation b_deletes_db a_purges_db b_links_by_guid a_commit show
# A write against a change of types.
permutation a_adds_type b_adds_table a_commit show
permutation b_repeatable a_adds_type a_commit b_adds_table b_commit show
