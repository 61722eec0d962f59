
-- Policies

CREATE FUNCTION create_policy(name text, effect text, privileges text[],
                              roles text[] DEFAULT NULL, except_roles text[] DEFAULT NULL,
                              types text[] DEFAULT NULL, names text[] DEFAULT NULL,
                              tags text[] DEFAULT NULL, subjects text[] DEFAULT NULL,
                              description text DEFAULT NULL, replace boolean DEFAULT false,
                              tenant text DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_create_policy';
COMMENT ON FUNCTION create_policy IS
  'Denies, grants or revokes privileges by role, type, name and tag. Needs the admin level.';

CREATE FUNCTION drop_policy(name text, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_drop_policy';
COMMENT ON FUNCTION drop_policy IS 'Drops a policy. Needs the admin level.';

CREATE FUNCTION import_policies(document jsonb, tenant text DEFAULT NULL)
RETURNS integer LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_import_policies';
COMMENT ON FUNCTION import_policies IS
  'Replaces the policies "atlas:..." with those of Atlas''s policy file. Needs the admin level.';

CREATE FUNCTION list_policies(tenant text DEFAULT NULL)
RETURNS TABLE (name text, effect text, privileges text[], roles text[], except_roles text[],
               types text[], names text[], tags text[], subjects text[], covered_tags text[],
               type_categories text[], relationship_end integer, description text,
               set_at timestamptz, set_by text, problem text)
LANGUAGE c STABLE ROWS 20 AS 'MODULE_PATHNAME', 'metagraph_list_policies';
COMMENT ON FUNCTION list_policies IS 'The view policies, for any tenant. Needs the admin level.';

CREATE VIEW policies AS SELECT * FROM list_policies();
COMMENT ON VIEW policies IS
  'The policies of the tenant that the setting metagraph.tenant names. Needs the admin level.';

CREATE VIEW unenforced_policies AS
WITH administered AS MATERIALIZED (SELECT name FROM tenants WHERE level = 'admin')
SELECT t.name AS tenant, p.name, p.effect, p.privileges, p.problem
FROM administered t, list_policies(t.name) p
WHERE p.problem IS NOT NULL;
COMMENT ON VIEW unenforced_policies IS
  'The policies that do less than they say, and why, in all the tenants that you administer. Needs '
  'no level.';

GRANT SELECT ON policies, unenforced_policies TO PUBLIC;

CREATE FUNCTION explain_access(role text DEFAULT NULL, guid uuid DEFAULT NULL,
                               privilege text DEFAULT NULL, subject text DEFAULT NULL,
                               tenant text DEFAULT NULL)
RETURNS TABLE (privilege text, allowed boolean, policy text, reason text)
LANGUAGE c STABLE ROWS 20 AS 'MODULE_PATHNAME', 'metagraph_explain_access';
COMMENT ON FUNCTION explain_access IS
  'What a role may do, with an entity or at all, and why. Asking about another role takes the '
  'admin level.';
