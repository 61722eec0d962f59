-- Creating, updating, reading and finding entities.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('entities', models => '{hive}');
SET metagraph.tenant = 'entities';

-- The response has a header for each change, and the guids that temporary ones became.
SELECT pg_temp.named(upsert('{"entity": {"typeName": "DataSet", "guid": "-1",
  "attributes": {"qualifiedName": "orders", "name": "Orders", "owner": "ann"}}}'));
SELECT pg_temp.named((get(ref('DataSet', 'orders'))->'entity') - '{createTime,updateTime,createdBy,updatedBy}'::text[]);

-- The same again writes nothing, and still tells the guid.
SELECT max(id) AS logged FROM metagraph_entities.tx_log \gset
SELECT pg_temp.named(upsert('{"typeName": "DataSet", "guid": "-7",
  "attributes": {"qualifiedName": "orders", "name": "Orders"}}'));
SELECT upsert(get(ref('DataSet', 'orders')));
SELECT max(id) - :logged FROM metagraph_entities.tx_log;

-- Full and partial updates both keep what they omit.
SELECT pg_temp.put('DataSet', 'orders', '{"description": "d"}');
SELECT response ? 'partialUpdatedEntities', pg_temp.changes(response)
FROM patch(ref('DataSet', 'orders'), '{"displayName": "O"}') response;
SELECT jsonb_strip_nulls(attributes), updated_at >= created_at FROM entities;

-- An entity that is named by guid can be renamed, but not onto a name that its type has.
SELECT pg_temp.put('DataSet', 'taken');
SELECT pg_temp.edit('orders', '{"qualifiedName": "sales"}');
SELECT find('DataSet', '{"qualifiedName": "orders"}') IS NULL, ref('DataSet', 'sales') = pg_temp.id('sales');
SELECT pg_temp.refusal($$SELECT pg_temp.edit('sales', '{"qualifiedName": "taken"}')$$);

-- Two entities of one call with one name are the same entity.
SELECT pg_temp.changes(response), pg_temp.named(response->'guidAssignments') FROM upsert('[
  {"typeName": "DataSet", "guid": "-1", "attributes": {"qualifiedName": "twice", "name": "1", "owner": "ann"}},
  {"typeName": "DataSet", "guid": "-2", "attributes": {"qualifiedName": "twice", "name": "2"}}]') response;
SELECT name, attributes->>'owner' FROM entities WHERE qualified_name = 'twice';

-- Names are unique per concrete type. A lookup tries the type, then its subtypes.
SELECT pg_temp.put('hive_table', 'shared');
SELECT pg_temp.put('DataSet', 'shared', '{"owner": "bob"}');
SELECT pg_temp.put('Process', 'shared');
SELECT type_name, attributes->>'owner' FROM entities WHERE qualified_name = 'shared' ORDER BY 1;
SELECT ref('Asset', 'shared');
SELECT ref('hive_db', 'shared');
SELECT ref('hive_tabel', 'shared');

-- find() takes unique, indexed and other attributes, and null for one that is not set.
SELECT find('DataSet', '{"qualifiedName": "sales"}') = pg_temp.id('sales'),
       find('Asset', '{"owner": "bob"}') = ref('hive_table', 'shared'),
       find('Asset', '{"description": "d"}') = pg_temp.id('sales'),
       find('DataSet', '{"qualifiedName": "sales", "owner": "bob"}') IS NULL;
SELECT type_name, qualified_name FROM find_all('Asset', '{"owner": null}') ORDER BY 1, 2;
SELECT find('DataSet', '{"owner": "ann"}');
SELECT find('DataSet', '{"onwer": "ann"}');
SELECT find('DataSet', '{}');

-- Long names that differ only at their ends are told apart.
SELECT count(upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
         jsonb_build_object('qualifiedName', repeat('n', 100000) || i, 'name', 'long' || i))))
FROM generate_series(1, 2) i;
SELECT name, length(qualified_name) FROM entities WHERE guid = ref('DataSet', repeat('n', 100000) || 2);

-- A wrong document changes nothing, not even its good entities.
SELECT upsert('[{"typeName": "DataSet", "attributes": {"qualifiedName": "good", "name": "g"}},
                {"typeName": "DataSet", "attributes": {"qualifiedName": "bad"}}]');
SELECT find('DataSet', '{"qualifiedName": "good"}') IS NULL;
SELECT pg_temp.refusal(format('SELECT upsert(%L)', document)) FROM unnest(ARRAY[
  '{"entities": []}', '{"entities": [5]}', '{"entity": {"attributes": {"name": "n"}}}',
  '{"typeName": "DataSet", "attributes": []}', '{"typeName": "hive_order"}',
  -- Only an import chooses guids, and a guid cannot change an entity's type.
  '{"typeName": "DataSet", "guid": "mine", "attributes": {"qualifiedName": "x", "name": "x"}}',
  (pg_temp.entity('DataSet', 'x') || jsonb_build_object('guid', gen_random_uuid()))::text,
  (pg_temp.entity('Process', 'x') || jsonb_build_object('guid', pg_temp.id('sales')))::text]) document;
SELECT pg_temp.refusal($$SELECT get(gen_random_uuid())$$);
SELECT pg_temp.refusal($$SELECT patch(gen_random_uuid(), '{"owner": "x"}')$$);

-- Labels and business attributes count on create only. Custom attributes are replaced if sent.
SELECT count(*) FROM create_types('{"businessMetadataDefs": [{"name": "steward", "attributeDefs": [
  {"name": "team", "typeName": "string", "isOptional": true,
   "options": {"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "5"}}]}]}');
CREATE FUNCTION pg_temp.extras(name text, extras jsonb) RETURNS text LANGUAGE sql AS $$
  SELECT upsert(pg_temp.entity('DataSet', name) || extras);
  SELECT concat_ws(' ', e->'labels', e->'customAttributes', e->'businessAttributes', e->'version', e->'status')
  FROM jsonb_extract_path(get(ref('DataSet', name)), 'entity') e
$$;
SELECT pg_temp.extras('x', '{"labels": ["b", "a", "b"], "customAttributes": {"k": "v"}, "version": 4,
                             "businessAttributes": {"steward": {"team": "data"}}, "status": "DELETED"}');
SELECT pg_temp.extras('x', '{"labels": ["c"], "businessAttributes": {"steward": {"team": "ops"}}, "version": 5}');
SELECT pg_temp.extras('x', '{"customAttributes": {"other": "w"}}');

-- vertex() shows the properties under Atlas's names.
SELECT pg_temp.named((vertex(pg_temp.id('x'))->'properties')
                     - '{__timestamp,__modificationTimestamp,__createdBy,__modifiedBy}'::text[]);
SELECT pg_temp.extras('x', '{"customAttributes": {}}');
SELECT pg_temp.refusal(format($$SELECT pg_temp.extras('y', %L)$$, extras)) FROM unnest(ARRAY[
  '{"labels": ["a b"]}', '{"labels": [""]}', format('{"labels": ["%s"]}', repeat('l', 51)),
  '{"customAttributes": {"a.b": "v"}}', format('{"customAttributes": {"k": "%s"}}', repeat('v', 501)),
  '{"businessAttributes": {"steward": {"team": "too long"}}}', '{"businessAttributes": {"nobody": {}}}']) extras;
SELECT pg_temp.refusal($$SELECT upsert(pg_temp.entity('Process', 'y') || '{"businessAttributes": {"steward": {}}}')$$);
SELECT pg_temp.refusal($$SELECT upsert(pg_temp.entity('DataSet', 'z') || '{"classifications": [{"typeName": "PII"}]}')$$);

-- A table comes with what it owns: in full, or with min_ext_info just the main attributes.
SELECT pg_temp.put('hive_column', 'shared.id', '{"type": "int", "table": "@hive_table:shared"}');
SELECT min_ext_info, ignore_relationships, document->'entity' ? 'relationshipAttributes',
       document#>'{entity,attributes}' ? 'columns',
       (SELECT string_agg(key, ' ' ORDER BY key)
        FROM jsonb_each(document->'referredEntities') AS r(guid, owned), jsonb_object_keys(owned->'attributes') key)
FROM (VALUES (false, false), (true, false), (false, true)) o(min_ext_info, ignore_relationships),
     get(ref('hive_table', 'shared'), min_ext_info, ignore_relationships) document;
SELECT jsonb_array_length(document->'entities'), document->'referredEntities'
FROM get_many(ARRAY[ref('hive_table', 'shared'), pg_temp.id('shared.id')]) document;

SELECT drop_tenant('entities');
