-- A load that renames entities ends as if its rows were applied in order.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('load_renames', models => '{base}');
SET metagraph.tenant = 'load_renames';

-- With `reuse`, a new entity takes the name that was given up.
CREATE FUNCTION pg_temp.run(fillers int, reuse boolean, on_error text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
BEGIN
  PERFORM pg_temp.put('DataSet', 'old');
  CREATE TEMP TABLE sent (n, document) AS VALUES
    (1, pg_temp.entity('Process', 'p', '{"outputs": ["@old"], "inputs": ["@DataSet:last"]}')),
    (2, pg_temp.entity('DataSet', 'old', '{"owner": "first"}')),
    (4, pg_temp.entity('DataSet', 'interim') || jsonb_build_object('guid', pg_temp.id('old'))),
    (5, pg_temp.entity('DataSet', 'new') || jsonb_build_object('guid', pg_temp.id('old'))),
    (7, pg_temp.entity('DataSet', 'last'));
  INSERT INTO sent SELECT 3, pg_temp.entity('Infrastructure', 'filler') FROM generate_series(1, fillers);
  INSERT INTO sent SELECT 6, pg_temp.entity('DataSet', name) FROM unnest('{old,interim}'::text[]) name WHERE reuse;
  result := load('SELECT document FROM sent ORDER BY n', on_error => on_error)->>'rejected';
  RAISE '% rejected; %; %; %', result, pg_temp.targets('p', 'inputs'), pg_temp.targets('p', 'outputs'),
    (SELECT string_agg(concat_ws('/', qualified_name, attributes->>'owner'), ' ' ORDER BY qualified_name)
     FROM entities WHERE type_name = 'DataSet');
EXCEPTION WHEN raise_exception THEN
  RETURN SQLERRM;
END $$;
SELECT fillers, reuse, on_error, pg_temp.run(fillers, reuse, on_error)
FROM unnest('{0,1500}'::int[]) fillers, unnest('{f,t}'::boolean[]) reuse, unnest('{stop,report}'::text[]) on_error
ORDER BY 1, 2, 3;

-- A name that an earlier row gave up is gone, within one batch too.
SELECT pg_temp.put('DataSet', 'old');
SELECT load($$ VALUES (pg_temp.entity('DataSet', 'new') || jsonb_build_object('guid', pg_temp.id('old'))),
                      (pg_temp.entity('Process', 'p', '{"inputs": ["@DataSet:old"]}')) $$, on_error => 'report')
       #>> '{errors,0,errorMessage}';

SELECT drop_tenant('load_renames');
