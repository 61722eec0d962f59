-- Crawls of made-up PostgreSQL schemas. It needs entity_helpers.sql.

CREATE TEMP TABLE crawl (n bigint GENERATED ALWAYS AS IDENTITY, document jsonb);

-- A table with its columns, in the schema that its name starts with.
CREATE FUNCTION pg_temp.tab(name text, columns text[] DEFAULT '{}', attributes jsonb DEFAULT '{}')
RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_object('entities', jsonb_build_array(pg_temp.entity('pg_table', name,
           jsonb_build_object('db', '@pg_database:db', 'namespace', '@pg_schema:' || split_part(name, '.', 1),
                              'columns', coalesce(jsonb_agg('@pg_column:' || name || '.' || c), '[]'))
           || attributes))
         || coalesce(jsonb_agg(pg_temp.entity('pg_column', name || '.' || c,
                                              jsonb_build_object('table', '@pg_table:' || name))), '[]'))
  FROM unnest(columns) c
$$;

-- A schema, with the database "db" on "host".
CREATE FUNCTION pg_temp.sch(name text) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_array(pg_temp.entity('rdbms_instance', 'host', '{"rdbms_type": "postgres"}'),
                           pg_temp.entity('pg_database', 'db', '{"instance": "@rdbms_instance:host"}'),
                           pg_temp.entity('pg_schema', name, '{"database": "@pg_database:db"}'))
$$;

-- The counts that are not zero, and whether anything was written.
CREATE FUNCTION pg_temp.counts(report jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT concat_ws(', ', string_agg(key || ' ' || value, ', ' ORDER BY key),
                   CASE WHEN report -> 'changeId' = 'null' THEN 'nothing written' END)
  FROM jsonb_each(report)
  WHERE jsonb_typeof(value) = 'number' AND value <> '0' AND key NOT IN ('rows', 'changeId')
$$;

CREATE FUNCTION pg_temp.run(source text, scope text, pct float8, VARIADIC documents jsonb[] DEFAULT '{}')
RETURNS text LANGUAGE sql AS $$
  DELETE FROM crawl;
  INSERT INTO crawl (document) SELECT unnest(documents);
  SELECT pg_temp.counts(sync('SELECT document FROM crawl ORDER BY n', source, scope, pct));
$$;

CREATE FUNCTION pg_temp.active() RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(qualified_name, ' ' ORDER BY qualified_name COLLATE "C") FROM entities
  WHERE status = 'ACTIVE' AND type_name NOT LIKE 'Atlas%'
$$;

CREATE FUNCTION pg_temp.values_of(name text, VARIADIC keys text[]) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_object_agg(key, attributes -> key) FROM entities, unnest(keys) key
  WHERE guid = pg_temp.id($1)
$$;
