-- What the engineer would call for documents that rarely change. It writes only if a row or an edge
-- differs, whereas ON CONFLICT ... WHERE would still lock each row. Looking first would slow a first
-- load, so that goes straight to upsert.
CREATE FUNCTION resend(document jsonb) RETURNS jsonb
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
  assignments jsonb;
  is_same boolean;
BEGIN
  WITH known AS (
    SELECT e.id, e.guid, s.guid AS sent_guid, s."relationshipAttributes" AS links
    FROM jsonb_to_recordset(document -> 'entities')
      AS s (guid text, "typeName" text, attributes jsonb, "relationshipAttributes" jsonb)
    LEFT JOIN LATERAL (
      SELECT id, guid FROM entity
      WHERE qualified_name = s.attributes ->> 'qualifiedName' AND type_name = s."typeName"
        AND attributes = s.attributes
      OFFSET 0) AS e ON true
  ), resolved AS MATERIALIZED (
    SELECT k.id, l.key AS role,
           coalesce(same_call.id, (
             SELECT id FROM entity
             WHERE qualified_name = reference #>> '{uniqueAttributes,qualifiedName}'
               AND type_name = reference ->> 'typeName')) AS other
    FROM known k
    CROSS JOIN jsonb_each(k.links) AS l
    CROSS JOIN jsonb_path_query(l.value, '$[*]') AS reference
    LEFT JOIN known same_call ON same_call.sent_guid = reference ->> 'guid'
  )
  SELECT jsonb_object_agg(sent_guid, guid), bool_and(id IS NOT NULL) AND NOT EXISTS (
           SELECT FROM resolved WHERE NOT EXISTS (
             SELECT FROM edge
             WHERE source = CASE role WHEN 'inputs' THEN other ELSE id END
               AND label = CASE WHEN role IN ('inputs', 'outputs') THEN 'flows' ELSE role END
               AND target = CASE role WHEN 'inputs' THEN id ELSE other END
             OFFSET 0))
  INTO assignments, is_same FROM known;
  IF is_same THEN
    RETURN jsonb_build_object('guidAssignments', assignments);
  END IF;
  RETURN upsert(document);
END
$$;
