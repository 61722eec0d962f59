\echo Use "CREATE EXTENSION metagraph" to load this file. \quit

DO $$
BEGIN
  IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
    RAISE EXCEPTION 'metagraph needs a database whose encoding is UTF8, not %',
      pg_catalog.getdatabaseencoding() USING ERRCODE = 'feature_not_supported';
  END IF;
  -- Whoever owns the schema could put functions of their own in the place of ours.
  IF NOT (SELECT rolsuper FROM pg_catalog.pg_namespace n
          JOIN pg_catalog.pg_roles r ON r.oid = n.nspowner WHERE nspname = 'metagraph') THEN
    RAISE EXCEPTION 'schema "metagraph" belongs to a role that is not a superuser'
      USING ERRCODE = 'insufficient_privilege', HINT = 'Drop the schema, or change its owner.';
  END IF;
END
$$;

GRANT USAGE ON SCHEMA metagraph TO PUBLIC;

CREATE FUNCTION compact_json(answer jsonb) RETURNS text
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'metagraph_compact_json';
COMMENT ON FUNCTION compact_json IS
  'Any jsonb as text without spaces, sooner than a cast gives it. Needs no level.';
