-- Shows entities and responses by name, since guids and times differ in every run.
\pset format unaligned
\pset tuples_only on
SET search_path = metagraph, public;

-- In any state; of several, the active one.
CREATE FUNCTION pg_temp.id(text) RETURNS uuid LANGUAGE sql AS $$
  SELECT guid FROM entities WHERE qualified_name = $1 ORDER BY status LIMIT 1
$$;

CREATE FUNCTION pg_temp.named(jsonb) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text := $1;
  entity record;
BEGIN
  FOR entity IN SELECT guid, qualified_name FROM entities LOOP
    result := replace(result, entity.guid::text, format('<%s>', entity.qualified_name));
  END LOOP;
  RETURN regexp_replace(result, '[0-9a-f]{8}-[0-9a-f-]{27}', '<guid>', 'g');
END $$;

CREATE FUNCTION pg_temp.changes(response jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(key || ' ' || names, '; ' ORDER BY key), 'no change')
  FROM jsonb_each(response->'mutatedEntities'),
       LATERAL (SELECT string_agg(name, ', ' ORDER BY name) AS names
                FROM jsonb_array_elements(value) header,
                     LATERAL (SELECT header#>>'{attributes,qualifiedName}' AS name) n) listed
$$;

-- A reference by name. Without a type, it takes that of the stored entity.
CREATE FUNCTION pg_temp.to(name text, type text DEFAULT NULL) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_object(
    'typeName', coalesce($2, (SELECT type_name FROM entities WHERE qualified_name = $1 LIMIT 1)),
    'uniqueAttributes', jsonb_build_object('qualifiedName', $1))
$$;

-- Replaces each string "@name" or "@type:name" with a reference by name, and "#name" with one by guid.
CREATE FUNCTION pg_temp.expand(document jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  result text := document;
  part text[];
BEGIN
  FOR part IN SELECT regexp_matches(result, '("([@#])(?:(\w+):)?([^"]+)")', 'g') LOOP
    result := replace(result, part[1], CASE part[2] WHEN '@' THEN pg_temp.to(part[4], part[3])
                      ELSE jsonb_build_object('guid', pg_temp.id(part[4])) END::text);
  END LOOP;
  RETURN result;
END $$;

CREATE FUNCTION pg_temp.entity(type text, name text, attributes jsonb DEFAULT '{}') RETURNS jsonb
LANGUAGE sql AS $$
  SELECT jsonb_build_object('typeName', type, 'attributes',
    jsonb_build_object('qualifiedName', name, 'name', name) || pg_temp.expand(attributes))
$$;

-- Runs a statement, and shows its error on one line.
CREATE FUNCTION pg_temp.refusal(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  detail text;
BEGIN
  EXECUTE statement;
  RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
  RETURN format('%s %s: %s', SQLSTATE, detail,
                regexp_replace(SQLERRM, '[0-9a-f]{8}-[0-9a-f-]{27}', '<guid>', 'g'));
END $$;

CREATE FUNCTION pg_temp.refusals(VARIADIC calls text[]) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT pg_temp.refusal('SELECT ' || call) FROM unnest(calls) call
$$;

CREATE FUNCTION pg_temp.put(type text, name text, attributes jsonb DEFAULT '{}') RETURNS text
LANGUAGE sql AS $$
  SELECT pg_temp.changes(upsert(pg_temp.entity($1, $2, $3)))
$$;

CREATE FUNCTION pg_temp.edit(name text, attributes jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT pg_temp.changes(patch(pg_temp.id($1), pg_temp.expand($2)))
$$;

-- What an attribute refers to, in order. A deleted edge is shown in brackets.
CREATE FUNCTION pg_temp.targets(name text, attribute text) RETURNS text LANGUAGE sql AS $$
  SELECT $1 || '.' || $2 || ': ' || coalesce(string_agg(
           format(CASE target->>'relationshipStatus' WHEN 'DELETED' THEN '(%s)' ELSE '%s' END,
                  (SELECT qualified_name FROM entities WHERE guid::text = target->>'guid')),
           ' ' ORDER BY target->>'relationshipStatus' = 'DELETED' IS TRUE,
                        CASE WHEN target->>'relationshipStatus' = 'DELETED' THEN 0 ELSE place END,
                        (SELECT qualified_name FROM entities WHERE guid::text = target->>'guid')),
         'none')
  FROM get(pg_temp.id($1)) document,
       jsonb_path_query(coalesce(document#>'{entity,relationshipAttributes}'->$2,
                                 document#>'{entity,attributes}'->$2), '$[*] ? (exists(@.guid))')
         WITH ORDINALITY AS t(target, place)
$$;

-- How many entities would change if what get() returns were sent back.
CREATE FUNCTION pg_temp.round_trip_changes() RETURNS bigint LANGUAGE sql AS $$
  SELECT count(*) FILTER (WHERE upsert(get(guid)) ? 'mutatedEntities')
  FROM entities WHERE NOT is_incomplete
$$;
