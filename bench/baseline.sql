-- The rival: the two tables that an engineer would write. They take the same JSON as metagraph,
-- validate nothing and keep no history.

CREATE TABLE entity (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  guid           uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
  type_name      text COLLATE "C" NOT NULL,
  qualified_name text COLLATE "C" NOT NULL,
  name           text COLLATE "C",
  status         text NOT NULL DEFAULT 'ACTIVE',
  attributes     jsonb NOT NULL,
  UNIQUE (qualified_name, type_name)
);

-- Lineage is stored under one label and the way data flows, which suits a recursive query best.
CREATE TABLE edge (
  source bigint,
  label  text COLLATE "C",
  target bigint,
  PRIMARY KEY (source, label, target)
);
CREATE INDEX ON edge (target, label, source);

CREATE FUNCTION upsert(document jsonb) RETURNS jsonb
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
  assignments jsonb;
BEGIN
  WITH sent AS (
    SELECT guid, "typeName" AS type_name, attributes ->> 'qualifiedName' AS qualified_name,
           attributes, "relationshipAttributes" AS links
    FROM jsonb_to_recordset(document -> 'entities')
      AS (guid text, "typeName" text, attributes jsonb, "relationshipAttributes" jsonb)
  ), written AS (
    INSERT INTO entity (type_name, qualified_name, name, attributes)
    SELECT type_name, qualified_name, attributes ->> 'name', attributes FROM sent
    ON CONFLICT (qualified_name, type_name)
      DO UPDATE SET name = excluded.name, attributes = excluded.attributes
    RETURNING id, guid, type_name, qualified_name
  ), known AS (
    SELECT w.id, w.guid, s.guid AS sent_guid, s.links
    FROM sent s JOIN written w USING (type_name, qualified_name)
  ), linked AS (
    INSERT INTO edge
    SELECT CASE label WHEN 'inputs' THEN other ELSE id END,
           CASE WHEN label IN ('inputs', 'outputs') THEN 'flows' ELSE label END,
           CASE label WHEN 'inputs' THEN id ELSE other END
    FROM (SELECT k.id, l.key AS label,
                 coalesce(same_call.id, (
                   SELECT id FROM entity
                   WHERE qualified_name = reference #>> '{uniqueAttributes,qualifiedName}'
                     AND type_name = reference ->> 'typeName')) AS other
          FROM known k
          CROSS JOIN jsonb_each(k.links) AS l
          CROSS JOIN jsonb_path_query(l.value, '$[*]') AS reference
          LEFT JOIN known same_call ON same_call.sent_guid = reference ->> 'guid'
          OFFSET 0) AS resolved
    ON CONFLICT DO NOTHING
  )
  SELECT jsonb_object_agg(sent_guid, guid) INTO assignments FROM known;
  RETURN jsonb_build_object('guidAssignments', assignments);
END
$$;
