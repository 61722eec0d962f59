-- Events in short. Times are minutes, and the namespace is "n".

CREATE FUNCTION pg_temp.at(minute int) RETURNS text LANGUAGE sql AS $$
  SELECT to_char(timestamp '2024-01-01' + $1 * interval '1 minute', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
$$;

-- Names, or an array of datasets in which "schema", "symlink", "change" and "from" stand for facets.
CREATE FUNCTION pg_temp.datasets(short text) RETURNS jsonb LANGUAGE sql AS $$
  SELECT coalesce(jsonb_agg(jsonb_build_object(
    'namespace', coalesce(d->>'namespace', 'n'), 'name', d->'name',
    'facets', coalesce(d->'facets', '{}') || jsonb_strip_nulls(jsonb_build_object(
      'schema', (SELECT jsonb_build_object('fields', jsonb_agg(jsonb_build_object('name', field)))
                 FROM unnest(string_to_array(d->>'schema', ' ')) field HAVING count(*) > 0),
      'symlinks', (SELECT jsonb_build_object('identifiers', jsonb_build_array(
                     jsonb_build_object('namespace', 'n', 'name', d->'symlink'))) WHERE d ? 'symlink'),
      'lifecycleStateChange', (SELECT jsonb_build_object(
         'lifecycleStateChange', d->'change', 'previousIdentifier',
         (SELECT jsonb_build_object('namespace', 'n', 'name', d->'from') WHERE d ? 'from'))
         WHERE d ? 'change'))))), '[]')
  FROM jsonb_array_elements(CASE WHEN $1 LIKE '[%' THEN $1::jsonb ELSE (
    SELECT jsonb_agg(jsonb_build_object('name', name)) FROM unnest(string_to_array($1, ' ')) name) END) d
$$;

CREATE FUNCTION pg_temp.event(minute int, job text, inputs text, outputs text,
                              state text DEFAULT 'COMPLETE', run int DEFAULT NULL)
RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_object('eventTime', pg_temp.at($1), 'eventType', $5,
    'run', jsonb_build_object('runId', lpad(coalesce($6, $1)::text, 32, '0')::uuid),
    'job', jsonb_build_object('namespace', 'n', 'name', $2),
    'inputs', pg_temp.datasets($3), 'outputs', pg_temp.datasets($4))
$$;

CREATE FUNCTION pg_temp.send(event jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT pg_temp.changes(openlineage($1))
$$;

CREATE FUNCTION pg_temp.run(minute int, job text, inputs text, outputs text, state text DEFAULT 'COMPLETE')
RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN pg_temp.send(pg_temp.event($1, $2, $3, $4, $5));
END $$;

-- A dataset event.
CREATE FUNCTION pg_temp.describe(minute int, name text, facets jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT pg_temp.send(jsonb_build_object('eventTime', pg_temp.at($1),
    'dataset', jsonb_build_object('namespace', 'n', 'name', $2, 'facets', $3)))
$$;

-- The active inputs and outputs of the active processes with such names.
CREATE FUNCTION pg_temp.lineage(pattern text DEFAULT '%') RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(line, E'\n' ORDER BY name) FROM (
    SELECT from_qualified_name, concat_ws(' ',
      string_agg(to_qualified_name, ' ' ORDER BY to_qualified_name) FILTER (WHERE type_name LIKE '%inputs'),
      '>', from_qualified_name, '>',
      string_agg(to_qualified_name, ' ' ORDER BY to_qualified_name) FILTER (WHERE type_name LIKE '%outputs'))
    FROM relationships
    WHERE status = 'ACTIVE' AND type_name LIKE '%puts' AND from_qualified_name LIKE $1
    GROUP BY 1) lines (name, line)
$$;

CREATE FUNCTION pg_temp.attributes(pattern text) RETURNS SETOF jsonb LANGUAGE sql AS $$
  SELECT jsonb_strip_nulls(attributes) FROM entities
  WHERE status = 'ACTIVE' AND qualified_name LIKE $1 ORDER BY qualified_name
$$;

CREATE FUNCTION pg_temp.terms() RETURNS text LANGUAGE sql AS $$
  SELECT 'terms on: ' || coalesce(string_agg(to_qualified_name, ' ' ORDER BY to_qualified_name), 'nothing')
  FROM relationships WHERE status = 'ACTIVE' AND type_name = 'AtlasGlossarySemanticAssignment'
$$;
