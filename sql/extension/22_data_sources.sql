
-- Data sources: the other databases that hold tenants. "local" is this one.

CREATE TABLE data_source_map (
  name     text COLLATE "C" PRIMARY KEY,
  address  text CHECK ((address IS NULL) = (name = 'local')),
  standbys text[] NOT NULL DEFAULT '{}'
);
COMMENT ON TABLE data_source_map IS
  'Where each data source is. Read the view data_sources instead; only the functions write here.';
SELECT pg_catalog.pg_extension_config_dump('data_source_map', '');

CREATE FUNCTION add_data_source(name text, address text, replace boolean DEFAULT false)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_add_data_source';
COMMENT ON FUNCTION add_data_source IS
  'Names another database by a libpq URL or connection string, which may not hold a password.';

CREATE FUNCTION remove_data_source(name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_remove_data_source';
COMMENT ON FUNCTION remove_data_source IS 'Removes a data source that has no tenant.';

CREATE FUNCTION set_standbys(data_source text, addresses text[])
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_set_standbys';
COMMENT ON FUNCTION set_standbys IS
  'Replaces the addresses of a data source''s standbys, from which a gateway may read.';

CREATE FUNCTION place_tenant(name text, data_source text, address text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_place_tenant';
COMMENT ON FUNCTION place_tenant IS
  'Notes that a tenant is on a data source, and moves nothing. A null data source forgets it.';

REVOKE ALL ON FUNCTION add_data_source, remove_data_source, set_standbys, place_tenant FROM PUBLIC;

CREATE VIEW data_sources AS
SELECT name, address, coalesce(standbys, '{}') AS standbys
FROM data_source_map FULL JOIN (VALUES ('local')) AS here (name) USING (name);
COMMENT ON VIEW data_sources IS
  'The databases on which tenants can be. "local" is this one. Needs no level.';

CREATE VIEW remote_tenants WITH (security_barrier) AS
SELECT t.name, t.data_source, coalesce(t.address, s.address) AS address,
       coalesce(s.standbys, '{}') AS standbys
FROM tenant_map t LEFT JOIN data_source_map s ON s.name = t.data_source AND t.address IS NULL
WHERE t.data_source <> 'local';
COMMENT ON VIEW remote_tenants IS
  'Where a client must connect for each tenant that is not here. Needs no level.';

GRANT SELECT ON data_sources, remote_tenants TO PUBLIC;

-- The steps of "metagraph tenant move". Each may be taken twice.

CREATE FUNCTION record_move(name text, data_source text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_record_move';
COMMENT ON FUNCTION record_move IS
  'Notes that a tenant is about to move to a data source, or with null that the move is over.';

CREATE FUNCTION freeze_tenant(name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_freeze_tenant';
COMMENT ON FUNCTION freeze_tenant IS
  'Waits for a tenant''s writers, and refuses later ones with SQLSTATE 40001. Reads go on.';

CREATE FUNCTION thaw_tenant(name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_thaw_tenant';
COMMENT ON FUNCTION thaw_tenant IS 'Lets a frozen tenant, or one that has arrived, be written.';

CREATE FUNCTION describe_tenant(name text)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_describe_tenant';
COMMENT ON FUNCTION describe_tenant IS
  'The tables, counters and levels of a tenant, for receive_tenant.';

CREATE FUNCTION receive_tenant(name text, description jsonb)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_receive_tenant';
COMMENT ON FUNCTION receive_tenant IS
  'Makes the bare tables of a tenant. Fill them and call admit_tenant in the same transaction.';

CREATE FUNCTION admit_tenant(name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_admit_tenant';
COMMENT ON FUNCTION admit_tenant IS
  'Indexes a tenant that was received. It can be read, but stays frozen.';

CREATE FUNCTION discard_tenant(name text)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_discard_tenant';
COMMENT ON FUNCTION discard_tenant IS
  'Drops the tables of a tenant that has left, or that arrived and was never thawed.';

REVOKE ALL ON FUNCTION record_move, freeze_tenant, thaw_tenant, describe_tenant, receive_tenant,
                       admit_tenant, discard_tenant FROM PUBLIC;
