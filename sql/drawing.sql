SELECT metagraph.create_tenant('drawing', models => '{base}');
SET metagraph.tenant = drawing;
SET search_path = metagraph;
\pset format unaligned
\pset footer off
\pset null -

CREATE FUNCTION pg_temp.id(text) RETURNS uuid
  RETURN (SELECT guid FROM entities WHERE qualified_name = $1);
CREATE FUNCTION pg_temp.names(uuid[]) RETURNS text[]
  RETURN ARRAY(SELECT qualified_name FROM entities WHERE guid = ANY ($1) ORDER BY 1);
CREATE FUNCTION pg_temp.put(type_name text, name text, related jsonb DEFAULT '{}') RETURNS boolean
  RETURN upsert(jsonb_build_object('typeName', type_name, 'relationshipAttributes', related,
                'attributes', jsonb_build_object('qualifiedName', name, 'name', name))) IS NOT NULL;
CREATE FUNCTION pg_temp.job(name text, inputs text[], outputs text[]) RETURNS boolean
  RETURN link(name, ARRAY(SELECT pg_temp.id(n) FROM unnest(inputs) n),
                    ARRAY(SELECT pg_temp.id(n) FROM unnest(outputs) n)) IS NOT NULL;

-- A hub whose jobs were made against the order of their names, a diamond, and a cycle.
SELECT bool_and(pg_temp.put('DataSet', n)) FROM unnest('{hub,a,b,c,sum}'::text[]) n;
SELECT pg_temp.job('to c', '{hub}', '{c}'), pg_temp.job('to b', '{hub}', '{b}'),
       pg_temp.job('to a', '{hub}', '{a}'), pg_temp.job('add', '{a,b}', '{sum}'),
       pg_temp.job('back', '{sum}', '{hub}');
SELECT create_types('{"classificationDefs": [{"name": "PII"}, {"name": "Gold"}]}') IS NOT NULL;
SELECT tag(pg_temp.id('a'), 'Gold', propagate => false), tag(pg_temp.id('c'), 'PII');

PREPARE down (integer, integer, integer) AS
SELECT name, depth, is_process, pg_temp.names(next) AS next, left_out, has_more, tags
FROM downstream_graph(pg_temp.id('hub'), $1, $2, $3);
EXECUTE down(NULL, NULL, NULL);
-- Each limit says where it cut.
EXECUTE down(1, NULL, NULL);
EXECUTE down(NULL, 1, NULL);
EXECUTE down(NULL, NULL, 3);
EXECUTE down(NULL, NULL, 1);
SELECT name, pg_temp.names(next) AS next, has_more FROM upstream_graph(pg_temp.id('add'), 1);

EXECUTE down(1, 0, 1);
SELECT count(*) FROM downstream_graph(NULL);
SELECT count(*) FROM upstream_graph('00000000-0000-0000-0000-000000000404');

-- The past has its own edges and tags.
SELECT changes_numbered > 0 AS numbered FROM maintain();
SELECT clock_timestamp() AS before \gset
SELECT delete(pg_temp.id('to b')) IS NOT NULL, untag(pg_temp.id('c'), 'PII');
SELECT 'then' AS time, string_agg(name || tags::text, ' ') AS rows
FROM downstream_graph(pg_temp.id('hub'), 1, as_of => :'before')
UNION ALL
SELECT 'now', string_agg(name || tags::text, ' ') FROM downstream_graph(pg_temp.id('hub'), 1);

-- An item may lie on a shelf and in many lists, a sheet in a tray too, and a page in a clip and a book.
SELECT create_types(jsonb_build_object(
  'entityDefs', '[{"name": "item", "superTypes": ["DataSet"]}, {"name": "sheet", "superTypes": ["item"]},
                  {"name": "page", "superTypes": ["sheet"]}]'::jsonb,
  'relationshipDefs', (
    SELECT jsonb_agg(jsonb_build_object(
      'name', 'in_' || place, 'relationshipCategory', category,
      'endDef1', jsonb_build_object('type', 'item', 'name', place || '_has', 'cardinality', 'SET', 'isContainer', true),
      'endDef2', jsonb_build_object('type', inner_type, 'name', place, 'cardinality', cardinality)))
    FROM (VALUES ('shelf', 'AGGREGATION', 'item', 'SINGLE'), ('lists', 'AGGREGATION', 'item', 'SET'),
                 ('tray', 'AGGREGATION', 'sheet', 'SINGLE'),
                 ('a_clip', 'AGGREGATION', 'page', 'SINGLE'), ('book', 'COMPOSITION', 'page', 'SINGLE'))
      AS kinds (place, category, inner_type, cardinality)))) IS NOT NULL;
CREATE FUNCTION pg_temp.at(text) RETURNS jsonb RETURN jsonb_build_object('guid', pg_temp.id($1));
SELECT bool_and(pg_temp.put('item', n)) FROM unnest('{top,pile,list}'::text[]) n;
SELECT pg_temp.put('item', 'novel', jsonb_build_object('shelf', pg_temp.at('top')));
SELECT pg_temp.put('page', 'bound', jsonb_build_object(
         'shelf', pg_temp.at('top'), 'a_clip', pg_temp.at('pile'), 'book', pg_temp.at('novel'))),
       pg_temp.put('sheet', 'loose', jsonb_build_object('shelf', pg_temp.at('top'), 'tray', pg_temp.at('pile'))),
       pg_temp.put('item', 'listed', jsonb_build_object('lists', jsonb_build_array(pg_temp.at('list'))));
SELECT page, ARRAY(SELECT name FROM containers(pg_temp.id(page)) ORDER BY depth) AS containers
FROM unnest('{bound,loose,listed,hub}'::text[]) page;
SELECT pg_temp.job('copy', '{bound}', '{listed,loose}');
SELECT name, container_type_name, container_qualified_name, container_name,
       container_guid = pg_temp.id(container_name) AS has_its_guid
FROM downstream_graph(pg_temp.id('bound'));

-- Containers in a circle are listed once.
SELECT pg_temp.put('item', 'top', jsonb_build_object('shelf', pg_temp.at('novel')));
SELECT name, depth FROM containers(pg_temp.id('bound'));
SELECT count(*) FROM containers(NULL);

SELECT drop_tenant('drawing');
