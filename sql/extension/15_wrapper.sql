
-- The foreign-data wrapper beneath the views. A view over a function would always read everything.

CREATE FUNCTION fdw_handler()
RETURNS fdw_handler LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'metagraph_fdw_handler';
COMMENT ON FUNCTION fdw_handler IS 'Internal: the handler of the foreign-data wrapper.';

CREATE FUNCTION fdw_validator(options text[], catalog oid)
RETURNS void LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'metagraph_fdw_validator';
COMMENT ON FUNCTION fdw_validator IS 'Internal: checks the foreign-data wrapper''s options.';

CREATE FOREIGN DATA WRAPPER metagraph HANDLER fdw_handler VALIDATOR fdw_validator;
COMMENT ON FOREIGN DATA WRAPPER metagraph IS 'Reads the catalog for its views, through its indexes.';

CREATE SERVER metagraph FOREIGN DATA WRAPPER metagraph;
COMMENT ON SERVER metagraph IS 'The tenants of this database.';
-- This gives access to no tenant: each scan checks the level of the current role.
GRANT USAGE ON FOREIGN SERVER metagraph TO PUBLIC;
