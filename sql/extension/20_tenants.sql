
-- Tenants

CREATE TABLE tenant_map (
  name          text COLLATE "C" PRIMARY KEY,
  data_source   text NOT NULL DEFAULT 'local',
  -- For a data source that only another database has a row for.
  address       text,
  -- Of the tables in this database. A move makes them "frozen" and then "left" on one side, and
  -- "arriving" on the other. Null if there are none.
  state         text DEFAULT 'active' CHECK (state IN ('active', 'frozen', 'arriving', 'left')),
  -- The record of a move that is run from this database.
  moving_from   text,
  moving_to     text,
  shards        integer,
  created_at    timestamptz NOT NULL DEFAULT now(),
  -- The worker's. They are here because a broken tenant may have no room for them.
  last_error    text,
  last_error_at timestamptz
);
COMMENT ON TABLE tenant_map IS
  'Where each tenant lives. Read the view tenants instead; only the functions write here.';
SELECT pg_catalog.pg_extension_config_dump('tenant_map', '');

CREATE FUNCTION create_tenant(name text, shards integer DEFAULT 1, models text[] DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_create_tenant';
COMMENT ON FUNCTION create_tenant IS
  'Creates a tenant with the named type models, or with all of them. Its creator administers it.';
REVOKE ALL ON FUNCTION create_tenant FROM PUBLIC;

CREATE FUNCTION attach_tenant(name text)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_attach_tenant';
COMMENT ON FUNCTION attach_tenant IS
  'Adopts the schema of a tenant that was restored alone, or that outlived DROP EXTENSION.';
REVOKE ALL ON FUNCTION attach_tenant FROM PUBLIC;

CREATE FUNCTION drop_tenant(name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_drop_tenant';
COMMENT ON FUNCTION drop_tenant IS 'Drops a tenant and all that it holds. Needs the admin level.';

CREATE FUNCTION grant_tenant(name text, role text, level text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_grant_tenant';
COMMENT ON FUNCTION grant_tenant IS
  'Sets a role''s level in a tenant to read, write or admin. Needs the admin level.';

CREATE FUNCTION revoke_tenant(name text, role text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_revoke_tenant';
COMMENT ON FUNCTION revoke_tenant IS
  'Takes away the level that a role was given in a tenant. Needs the admin level.';

CREATE FUNCTION require_level(level text, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_require_level';
COMMENT ON FUNCTION require_level IS
  'Raises an error unless the current role has this level in the tenant: read, write or admin.';

CREATE VIEW tenants WITH (security_barrier) AS
SELECT t.name,
       CASE WHEN has_table_privilege(access.oid, 'TRUNCATE') THEN 'admin'
            WHEN has_table_privilege(access.oid, 'INSERT') THEN 'write'
            WHEN access.oid IS NOT NULL THEN 'read' END AS level,
       t.shards,
       t.data_source,
       n.nspname AS schema_name,
       t.created_at,
       t.data_source = 'local' AND t.state <> 'active' AS is_frozen,
       t.moving_to
FROM tenant_map t
LEFT JOIN pg_catalog.pg_namespace n
       ON n.nspname = ('metagraph_' || t.name)::name AND t.data_source = 'local'
LEFT JOIN pg_catalog.pg_class access ON access.relnamespace = n.oid AND access.relname = 'access'
WHERE has_table_privilege(CASE t.data_source WHEN 'local' THEN access.oid ELSE t.tableoid END,
                          'SELECT');
COMMENT ON VIEW tenants IS
  'The tenants that the current role may use, with its level. Superusers also see those elsewhere. '
  'Needs no level.';

GRANT SELECT ON tenants TO PUBLIC;
