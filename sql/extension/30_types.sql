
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

CREATE FUNCTION add_models(models text[], tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_add_models';
COMMENT ON FUNCTION add_models IS
  'Adds what the tenant lacks of these bundled models, and returns that. Needs the admin level.';

CREATE FUNCTION validate_types(definitions jsonb, tenant text DEFAULT NULL)
RETURNS TABLE (phase integer, severity text, type_name text, attribute text, code text,
               message text, hint text)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_validate_types';
COMMENT ON FUNCTION validate_types IS
  'Lists every problem in these new or changed definitions. Reads no entity and stores nothing.';

CREATE FUNCTION load_model(file jsonb, tenant text DEFAULT NULL)
RETURNS TABLE (type_name text, patch_id text, outcome text, message text)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_load_model';
COMMENT ON FUNCTION load_model IS
  'Applies one of Atlas''s model files or patch files. Needs the admin level.';

CREATE FUNCTION load_model_folder(path text, tenant text DEFAULT NULL)
RETURNS TABLE (file text, type_name text, patch_id text, outcome text, message text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  files text[];
  detail text;
  hint text;
  context text;
BEGIN
  -- A missing tenant or level is no fault of the first file.
  PERFORM FROM metagraph.load_model('{"patches": []}', tenant);

  WITH folders (name) AS (
    SELECT entry || '/' FROM pg_ls_dir(path) AS entry
    WHERE (pg_stat_file(path || '/' || entry, true)).isdir
      AND entry <> 'patches' AND entry !~ '^(\.|__)'
    UNION ALL
    SELECT ''
  )
  SELECT array_agg(name || part || entry
                   ORDER BY name = '', name COLLATE "C", part, entry COLLATE "C")
  INTO files
  FROM folders, unnest(ARRAY['', 'patches/']) AS part,
       pg_ls_dir(path || '/' || name || part, true, false) AS entry
  WHERE entry ~* '^[^.].*\.json$';
  IF files IS NULL THEN
    RAISE EXCEPTION 'folder "%" has no model files', path USING ERRCODE = 'undefined_file';
  END IF;

  -- One block for all the files, because each block that writes is a subtransaction.
  BEGIN
    FOREACH file IN ARRAY files LOOP
      RETURN QUERY SELECT file, * FROM metagraph.load_model(
        ltrim(pg_read_file(path || '/' || file), U&'\FEFF')::jsonb, tenant);
    END LOOP;
  EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT,
                            context = PG_EXCEPTION_CONTEXT;
    message := format('file "%s"%s: %s', file,
                      substring(context FROM '^JSON data(, line \d+)'), SQLERRM);
    IF SQLSTATE = '22021' THEN
      hint := 'Save the file as UTF-8.';
    END IF;
    -- RAISE cannot be told to leave out a field, and would show an empty one.
    IF detail <> '' AND hint <> '' THEN
      RAISE USING ERRCODE = SQLSTATE, MESSAGE = message, DETAIL = detail, HINT = hint;
    ELSIF detail <> '' THEN
      RAISE USING ERRCODE = SQLSTATE, MESSAGE = message, DETAIL = detail;
    ELSIF hint <> '' THEN
      RAISE USING ERRCODE = SQLSTATE, MESSAGE = message, HINT = hint;
    END IF;
    RAISE USING ERRCODE = SQLSTATE, MESSAGE = message;
  END;
END
$$;
COMMENT ON FUNCTION load_model_folder IS
  'Applies a folder of model files on the server, in Atlas''s order. You must be allowed to read '
  'the server''s files. Needs the admin level.';

CREATE FUNCTION get_type(name text, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_type';
COMMENT ON FUNCTION get_type IS 'A type''s definition, with its subtypes and relationships.';

CREATE FUNCTION get_definition(name text DEFAULT NULL, guid uuid DEFAULT NULL,
                               category text DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_definition';
COMMENT ON FUNCTION get_definition IS
  'Like get_type, by name or guid. If a category is given, a type of another one counts as '
  'missing.';

CREATE FUNCTION get_types(filter jsonb DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_types';
COMMENT ON FUNCTION get_types IS
  'The definitions that pass {"type", "name", "supertype", "servicetype", "notname", ...}.';

CREATE FUNCTION get_type_headers(filter jsonb DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_get_type_headers';
COMMENT ON FUNCTION get_type_headers IS 'Like get_types, with only the guid, name and category.';

CREATE FUNCTION list_types(tenant text DEFAULT NULL)
RETURNS TABLE (name text, category text, super_types text[], service_type text, description text,
               type_version text, version bigint, guid uuid, definition jsonb)
LANGUAGE c STABLE ROWS 250 AS 'MODULE_PATHNAME', 'metagraph_list_types';
COMMENT ON FUNCTION list_types IS 'The view types, for any tenant.';

CREATE VIEW types AS SELECT * FROM list_types();
COMMENT ON VIEW types IS 'The types of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON types TO PUBLIC;
