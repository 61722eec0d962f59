\i sql/include/tag_helpers.sql

-- Without the database's name.
CREATE FUNCTION pg_temp.short(text) RETURNS text LANGUAGE sql AS $$
  SELECT replace($1, current_database() || '.', '')
$$;

-- The datasets that an entity is directly made from.
CREATE FUNCTION pg_temp.sources(uuid) RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(regexp_replace(qualified_name, '^\w+\.\w+\.', ''), ' '
                             ORDER BY qualified_name COLLATE "C"), '-')
  FROM upstream($1, 1) WHERE NOT is_process
$$;

CREATE FUNCTION pg_temp.lineage_of(relation regclass) RETURNS text LANGUAGE sql AS $$
  SELECT format('from %s: %s', pg_temp.sources(ref(relation)), string_agg(
           attname || ' < ' || pg_temp.sources(ref(relation, attname)), '; ' ORDER BY attnum))
  FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
$$;
