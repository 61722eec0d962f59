-- What lies outside the database: jobs that report by OpenLineage, and dashboards of our own type.

CREATE FUNCTION pg_temp.shop(name text) RETURNS jsonb
RETURN jsonb_build_object('namespace', 'postgres://warehouse:5432', 'name', 'shop.' || name);

CREATE FUNCTION pg_temp.dataset(namespace text, name text, about text, fields text[]) RETURNS jsonb
RETURN jsonb_build_object('namespace', namespace, 'name', name, 'facets', jsonb_build_object(
  'documentation', jsonb_build_object('description', about),
  'schema', jsonb_build_object('fields', ARRAY(
    SELECT jsonb_build_object('name', split_part(field, ' ', 1), 'type', split_part(field, ' ', 2))
    FROM unnest(fields) AS field))));

CREATE FUNCTION pg_temp.report(tool text, job text, input jsonb, output jsonb) RETURNS jsonb
RETURN metagraph.openlineage(jsonb_build_object(
  'eventTime', now(), 'job', jsonb_build_object('namespace', tool, 'name', job),
  'inputs', jsonb_build_array(input), 'outputs', jsonb_build_array(output)));

SELECT pg_temp.report('flink', 'load_page_views',
  pg_temp.dataset('kafka://events', 'clickstream', 'Every click in the web shop.',
                  '{"customer_id long", "url string", "ip string", "at timestamp"}'),
  pg_temp.shop('app.page_views'));
SELECT pg_temp.report('spark', 'churn_features', pg_temp.shop('marts.customer_360'),
  jsonb_set(
    pg_temp.dataset('s3://lake', 'churn/features', 'What the churn model learns from, by customer.',
                    '{"customer_key string", "age int", "spend double"}'),
    '{facets,columnLineage}',
    (SELECT jsonb_build_object('fields', jsonb_object_agg(output, jsonb_build_object('inputFields',
              jsonb_build_array(pg_temp.shop('marts.customer_360') || jsonb_build_object('field', input)))))
     FROM (VALUES ('customer_key', 'email'), ('age', 'age'), ('spend', 'lifetime_value')) f (output, input))));

SELECT metagraph.create_types('{
  "enumDefs": [{"name": "refresh_rate", "description": "How often something is brought up to date.",
                "elementDefs": [{"value": "HOURLY", "ordinal": 1}, {"value": "DAILY", "ordinal": 2}]}],
  "entityDefs": [{"name": "dashboard", "description": "A page of charts in the BI tool.",
                  "superTypes": ["DataSet"], "serviceType": "bi", "attributeDefs": [
    {"name": "refresh", "typeName": "refresh_rate", "isOptional": true, "description": "How often it loads its data."},
    {"name": "viewers", "typeName": "int", "isOptional": true, "description": "People who opened it last month."}]}]}');

CREATE FUNCTION pg_temp.dashboard(name text, owner text, about text, viewers integer, source regclass)
RETURNS void LANGUAGE sql AS $$
  SELECT metagraph.upsert(jsonb_build_object('typeName', 'dashboard', 'attributes', jsonb_build_object(
    'qualifiedName', 'bi/' || name, 'name', name, 'owner', owner, 'description', about,
    'refresh', 'DAILY', 'viewers', viewers)));
  SELECT metagraph.link('load ' || name, ARRAY[metagraph.ref(source)],
                        ARRAY[metagraph.ref('dashboard', 'bi/' || name)]);
$$;

SELECT pg_temp.dashboard('Customer health', 'growth', 'Who buys again, and who drifts away.', 84, 'marts.customer_360');
SELECT pg_temp.dashboard('Margins', 'finance', 'Margin by product.', 31, 'marts.product_margins');
SELECT pg_temp.dashboard('Revenue ' || country, 'finance', 'Daily revenue in one country.', 9, 'marts.daily_revenue')
FROM unnest('{AT,BE,CH,CZ,DE,DK,ES,FI,FR,GB,IE,IT,NL,NO,PL,PT,SE,US}'::text[]) AS country;
