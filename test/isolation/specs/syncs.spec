# Syncs and reverts against other writers.

setup {
  SELECT metagraph.create_tenant('default', models => ARRAY['base']);
  SELECT metagraph.create_types(jsonb_build_object(
    'entityDefs', jsonb_build_array(jsonb_build_object('name', 'node', 'superTypes', ARRAY['Asset']),
                                    jsonb_build_object('name', 'part', 'superTypes', ARRAY['Asset'])),
    'relationshipDefs', jsonb_build_array(jsonb_build_object('name', 'nest', 'relationshipCategory', 'COMPOSITION',
      'endDef1', jsonb_build_object('type', 'node', 'name', 'parts', 'cardinality', 'SET', 'isContainer', true),
      'endDef2', jsonb_build_object('type', 'part', 'name', 'whole')))));
  CREATE FUNCTION refers(attribute text, type text, name text) RETURNS jsonb
  RETURN jsonb_build_object(attribute, jsonb_build_array(jsonb_build_object('typeName', type,
    'uniqueAttributes', jsonb_build_object('qualifiedName', name))));
  CREATE FUNCTION entity(type text, name text, more jsonb DEFAULT jsonb_build_object()) RETURNS jsonb
  RETURN jsonb_build_object('typeName', type, 'attributes', jsonb_build_object('qualifiedName', name, 'name', name) || more);
  CREATE FUNCTION send(source text, names text[], more jsonb DEFAULT jsonb_build_object()) RETURNS text
  RETURN (SELECT format('created %s, deleted %s, kept %s', r -> 'created', r -> 'deleted', r -> 'kept')
          FROM metagraph.sync(format('SELECT entity(''node'', name, %L) FROM unnest(%L::text[]) name', more, names),
                              source, max_delete_pct => 100) r);
  CREATE TABLE first AS SELECT (metagraph.sync($$ SELECT entity('node', 't') $$, 'one') ->> 'changeId')::bigint AS change;
}
teardown { SELECT metagraph.drop_tenant('default'); DROP FUNCTION send, entity, refers; DROP TABLE first; }

session a
setup { BEGIN; }
step a_sync { SELECT send('one', ARRAY['t', 'u']); }
step a_other_source { SELECT send('two', ARRAY['t']); }
step a_describe { SELECT metagraph.patch(metagraph.ref('node', 't'), jsonb_build_object('description', 'steward')) ? 'mutatedEntities' AS wrote; }
step a_add_child {
  SELECT metagraph.upsert(entity('part', 't.c', jsonb_build_object('whole', jsonb_build_object('guid', metagraph.ref('node', 't')))))
         ? 'mutatedEntities' AS wrote;
}
step a_send_edge {
  SELECT metagraph.sync($$ SELECT entity('DataSet', 'd', refers('inputToProcesses', 'Process', 'p')) $$, 'two') -> 'unchanged' AS unchanged;
}
step a_commit { COMMIT; }

session b
step b_sync { SELECT send('one', ARRAY['t', 'v'], jsonb_build_object('description', 'crawl')); }
step b_empty { SELECT send('one', ARRAY[]::text[]); }
step b_send_edge {
  SELECT metagraph.sync($$ VALUES (entity('DataSet', 'd')), (entity('Process', 'p', refers('inputs', 'DataSet', 'd'))) $$, 'jobs') -> 'created' AS created;
}
step b_drop_edge {
  SELECT metagraph.sync($$ VALUES (entity('DataSet', 'd')), (entity('Process', 'p')) $$, 'jobs') -> 'removedEdges' AS removed;
}
step b_revert { SELECT r -> 'deleted' AS deleted, r #>> ARRAY['conflicts', '0', 'reason'] AS reason FROM first, metagraph.revert(change) r; }
step show {
  SELECT qualified_name, status, attributes ->> 'description' AS description,
         (SELECT string_agg(source, ' ') FROM metagraph.sources_of(guid)) AS sources
  FROM metagraph.entities ORDER BY 1;
}

# Syncs of one source take turns, so the later crawl is what remains.
permutation a_sync b_sync a_commit show
permutation a_describe b_sync a_commit show
# An entity that gains a child or a source while it is being deleted stays.
permutation a_add_child b_empty a_commit show
permutation a_other_source b_empty a_commit show
# So does an edge that another source starts to send from its far end.
permutation b_send_edge a_send_edge b_drop_edge a_commit
permutation a_describe b_revert a_commit show
permutation a_add_child b_revert a_commit show
