\i sql/include/entity_helpers.sql

CREATE FUNCTION pg_temp.ids(names text) RETURNS uuid[] LANGUAGE sql AS $$
  SELECT coalesce(array_agg(pg_temp.id(name)), '{}') FROM unnest(string_to_array($1, ' ')) name
$$;

-- Makes the datasets that it names, and the process between them.
CREATE FUNCTION pg_temp.flow(inputs text, process text, outputs text) RETURNS void LANGUAGE sql AS $$
  SELECT pg_temp.put('DataSet', name) FROM unnest(string_to_array($1 || ' ' || $3, ' ')) name
  WHERE name <> '' AND pg_temp.id(name) IS NULL;
  SELECT link($2, pg_temp.ids($1), pg_temp.ids($3));
$$;

CREATE FUNCTION pg_temp.edge(one text, other text) RETURNS uuid LANGUAGE sql AS $$
  SELECT guid FROM relationships
  WHERE status = 'ACTIVE' AND ARRAY[$1, $2] <@ ARRAY[from_qualified_name, to_qualified_name]
$$;

-- Who has a tag. A star marks a source, and a number counts several sources.
CREATE FUNCTION pg_temp.holders(tag text DEFAULT 'PII') RETURNS text LANGUAGE sql AS $$
  SELECT $1 || ': ' || coalesce(string_agg(
           concat(qualified_name, CASE WHEN is_direct THEN '*' END,
                  '/' || nullif(cardinality(source_guids), 1)), ' ' ORDER BY qualified_name), 'nobody')
         || coalesce((SELECT ' FAULT ' || min(problem) FROM verify()), '')
  FROM tags WHERE tag = $1
$$;
