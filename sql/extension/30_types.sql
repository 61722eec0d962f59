
-- Types

CREATE FUNCTION create_types(definitions jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_create_types';
COMMENT ON FUNCTION create_types IS
  'Creates the types of {"entityDefs": [...], ...} and returns them. Needs the admin level.';

CREATE FUNCTION update_types(definitions jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_update_types';
COMMENT ON FUNCTION update_types IS
  'Replaces whole type definitions and returns them. Needs the admin level.';

CREATE FUNCTION delete_types(definitions jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_delete_types';
COMMENT ON FUNCTION delete_types IS
  'Deletes unused types, given as definitions or as an array of names. Needs the admin level.';

CREATE FUNCTION import_types(definitions jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_import_types';
COMMENT ON FUNCTION import_types IS
  'Adds the missing types, attributes and enum values of an export. Needs the admin level.';

CREATE FUNCTION validate_types(definitions jsonb, tenant text DEFAULT NULL)
RETURNS TABLE (phase integer, severity text, type_name text, attribute text, code text,
               message text, hint text)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_validate_types';
COMMENT ON FUNCTION validate_types IS
  'Lists every problem that creating or updating these types would meet. Stores nothing.';

CREATE FUNCTION load_model(file jsonb, tenant text DEFAULT NULL)
RETURNS TABLE (type_name text, patch_id text, outcome text, message text)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_load_model';
COMMENT ON FUNCTION load_model IS
  'Applies one of Atlas''s model files or patch files. Needs the admin level.';

CREATE FUNCTION load_model_folder(path text, tenant text DEFAULT NULL)
RETURNS TABLE (file text, type_name text, patch_id text, outcome text, message text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  FOR file IN
    WITH folders (name) AS (
      SELECT entry || '/' FROM pg_ls_dir(path) AS entry
      WHERE (pg_stat_file(path || '/' || entry)).isdir AND entry <> 'patches' AND entry !~ '^(\.|__)'
      UNION ALL
      SELECT ''
    )
    SELECT name || part || entry
    FROM folders, unnest(ARRAY['', 'patches/']) AS part,
         pg_ls_dir(path || '/' || name || part, true, false) AS entry
    WHERE entry ~* '^[^.].*\.json$'
    ORDER BY name = '', name COLLATE "C", part, entry COLLATE "C"
  LOOP
    DECLARE
      content jsonb;
    BEGIN
      BEGIN
        content := ltrim(pg_read_file(path || '/' || file), U&'\FEFF');
      EXCEPTION WHEN data_exception THEN
        RAISE EXCEPTION 'file "%" is not JSON in UTF-8: %', file, SQLERRM USING ERRCODE = SQLSTATE;
      END;
      RETURN QUERY SELECT file, * FROM metagraph.load_model(content, tenant);
    END;
  END LOOP;
  IF file IS NULL THEN
    RAISE EXCEPTION 'folder "%" has no model files', path USING ERRCODE = 'undefined_file';
  END IF;
END
$$;
COMMENT ON FUNCTION load_model_folder IS
  'Applies a folder of model files on the server, in Atlas''s order. Needs the right to read it.';

CREATE FUNCTION get_type(name text, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_type';
COMMENT ON FUNCTION get_type IS 'A type''s definition, with its subtypes and relationships.';

CREATE FUNCTION list_types(tenant text DEFAULT NULL)
RETURNS TABLE (name text, category text, super_types text[], service_type text, description text,
               type_version text, version bigint, guid uuid, definition jsonb)
LANGUAGE c STABLE ROWS 250 AS 'MODULE_PATHNAME', 'metagraph_list_types';
COMMENT ON FUNCTION list_types IS 'The view types, for any tenant.';

CREATE VIEW types AS SELECT * FROM list_types();
COMMENT ON VIEW types IS 'The types of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON types TO PUBLIC;
