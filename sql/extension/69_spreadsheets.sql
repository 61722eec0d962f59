
-- Spreadsheets. A row is an object whose keys are the headers of its columns.

CREATE FUNCTION import_terms(rows jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_import_terms';
COMMENT ON FUNCTION import_terms IS
  'Creates terms and their glossaries from [{GlossaryName, TermName, ...}], and lists bad rows.';

CREATE FUNCTION import_business_attributes(rows jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_import_business_attributes';
COMMENT ON FUNCTION import_business_attributes IS
  'Merges [{EntityType, EntityUniqueAttributeValue, BusinessAttributeName, BusinessAttributeValue}] into entities, and lists bad rows.';

-- A download belongs to the role that made it, which needs only the level read.

CREATE FUNCTION create_download(kind text, parameters jsonb, labels jsonb DEFAULT NULL,
                                tenant text DEFAULT NULL)
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_create_download';
COMMENT ON FUNCTION create_download IS
  'Runs a "basic" or "dsl" search, keeps the result for a day as a CSV file, and returns its name. '
  'Needs the read level.';

CREATE FUNCTION get_downloads(tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_downloads';
COMMENT ON FUNCTION get_downloads IS 'Lists your CSV files, the newest first, in Atlas''s JSON.';

CREATE FUNCTION get_download(file_name text, tenant text DEFAULT NULL)
RETURNS text LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_download';
COMMENT ON FUNCTION get_download IS 'The text of one of your CSV files, or NULL if it is gone.';
