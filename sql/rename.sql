-- rename(), and the owned entities that it carries along.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('rename', 2, '{hive,rdbms}');
SET metagraph.tenant = 'rename';
CREATE FUNCTION pg_temp.names() RETURNS SETOF text LANGUAGE sql AS $$
  SELECT format('%s (%s)', qualified_name, name) FROM entities
  WHERE status = 'ACTIVE' AND type_name <> 'hive_db' ORDER BY qualified_name COLLATE "C"
$$;
SELECT pg_temp.put('hive_db', 'sales@prod', '{"name": "sales", "clusterName": "prod"}');
SELECT pg_temp.put('hive_table', 'sales.orders@prod', '{"name": "orders", "db": "@sales@prod"}');
SELECT pg_temp.put('hive_column', name, jsonb_build_object('name', plain, 'type', 'int', 'table', '@sales.orders@prod'))
FROM (VALUES ('sales.orders.id@prod', 'id'), ('sales.orders2.odd@prod', 'odd')) v (name, plain);
SELECT pg_temp.changes(upsert(pg_temp.entity('hive_storagedesc', 'sales.orders@prod_storage',
  '{"compressed": false, "table": "@sales.orders@prod"}') #- '{attributes,name}'));
SELECT pg_temp.flow('sales.orders@prod', 'job', 'revenue');
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}]}');
SELECT tag(pg_temp.ids('sales.orders@prod sales.orders.id@prod'), 'PII');
SELECT pg_temp.id('sales.orders@prod') AS orders, pg_temp.id('sales.orders.id@prod') AS id \gset

-- A child whose name does not continue its owner's keeps it. Guids, tags and lineage stay.
SELECT rename(:'orders', 'sales.bookings@eu');
SELECT pg_temp.names();
SELECT ref('hive_table', 'sales.bookings@eu') = :'orders', ref('hive_column', 'sales.bookings.id@eu') = :'id';
SELECT find('hive_table', '{"qualifiedName": "sales.orders@prod"}') IS NULL;
SELECT pg_temp.holders();
SELECT qualified_name FROM upstream(pg_temp.id('revenue')) ORDER BY depth, is_process DESC;
SELECT qualified_name FROM search('bookings', 'hive_table');
SELECT rename(:'orders', 'sales.bookings@eu');

-- A plain name follows only if it was the qualified name, or its last part.
SELECT rename(pg_temp.id('revenue'), 'finance.revenue');
SELECT pg_temp.edit('sales.bookings@eu', '{"name": "All bookings"}');
SELECT rename(:'orders', 'sales.b@eu');
SELECT pg_temp.names();

-- A name that is taken, also a child's, undoes all of it.
SELECT pg_temp.put('hive_column', 'sales.c.id@eu', '{"type": "int", "table": "@sales.b@eu"}');
SELECT pg_temp.put('DataSet', 'gone');
SELECT pg_temp.changes(delete(pg_temp.ids('gone')));
SELECT pg_temp.refusals(format($$rename(%L, 'sales.c@eu')$$, :'orders'), format($$rename(%L, ' ')$$, :'orders'),
  format($$rename(%L, NULL)$$, :'orders'), $$rename(pg_temp.id('gone'), 'back')$$,
  $$rename(gen_random_uuid(), 'x')$$);
SELECT qualified_name FROM entities WHERE guid IN (:'orders', :'id') ORDER BY 1;

-- It can name the version that it expects.
SELECT pg_temp.refusals(format($$rename(%L, 'sales.d@eu', expected_version => 0)$$, :'orders'));
SELECT rename(:'orders', 'sales.d@eu', (get(:'orders') #>> '{entity,version}')::bigint);
SELECT revert(change_id) -> 'updated' FROM history(:'orders', 1);
SELECT qualified_name FROM entities WHERE guid IN (:'orders', :'id') ORDER BY 1;

SELECT * FROM verify();
SELECT drop_tenant('rename');
