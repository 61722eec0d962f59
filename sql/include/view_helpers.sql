\i sql/include/tag_helpers.sql

CREATE FUNCTION pg_temp.plan(query text, options text DEFAULT '') RETURNS SETOF text
LANGUAGE plpgsql AS $$
BEGIN
  RETURN QUERY EXECUTE format('EXPLAIN (%s COSTS OFF) %s', options, query);
END $$;

-- How a query's foreign scans find their rows, how many it returns, and whether it reads more than
-- 500 of a tenant's rows for that.
CREATE FUNCTION pg_temp.effort(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  counting CONSTANT text := $q$ SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0))
    FROM pg_stat_xact_user_tables WHERE schemaname = 'metagraph_' || current_setting('metagraph.tenant') $q$;
  plan jsonb;
  before bigint;
  after bigint;
BEGIN
  PERFORM count(*) FROM types;  -- A connection reads the types once.
  EXECUTE counting INTO before;
  EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
  EXECUTE counting INTO after;
  RETURN format('%s; %s rows; %s',
    (SELECT string_agg(access #>> '{}', ', ') FROM jsonb_path_query(plan, 'strict $.**.Access', silent => true) access),
    (plan #> '{0,Plan,Actual Rows}')::bigint,
    CASE WHEN after - before > 500 THEN 'READS MUCH' ELSE 'reads little' END);
END $$;

CREATE FUNCTION pg_temp.efforts(VARIADIC queries text[]) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT pg_temp.effort('SELECT * FROM ' || query) FROM unnest(queries) query
$$;

-- A database with 3,000 tables, of which t7 is deleted.
CREATE FUNCTION pg_temp.warehouse() RETURNS void LANGUAGE sql AS $$
  SELECT pg_temp.put('hive_db', name, '{"clusterName": "c"}') FROM unnest('{hub,spare}'::text[]) name;
  SELECT load($q$ SELECT jsonb_build_object('typeName', 'hive_table', 'attributes', jsonb_build_object(
    'qualifiedName', 't' || i, 'name', 'n' || i % 1000, 'retention', i, 'temporary', i = 5,
    'db', jsonb_build_object('typeName', 'hive_db', 'uniqueAttributes',
                             jsonb_build_object('qualifiedName', CASE i WHEN 9 THEN 'spare' ELSE 'hub' END))))
    FROM generate_series(1, 3000) i $q$);
  SELECT delete(pg_temp.id('t7'));
$$;
