-- The host database catalogs itself.
\set ECHO none
\i sql/include/tracking_helpers.sql
\set ECHO all
SELECT create_tenant('tracking', 2, '{base}');
SET metagraph.tenant = 'tracking';
CREATE FUNCTION pg_temp.list(pattern text DEFAULT '%') RETURNS SETOF text LANGUAGE sql AS $$
  SELECT concat_ws(' ', type_name, pg_temp.short(qualified_name), nullif(status, 'ACTIVE'))
  FROM entities WHERE pg_temp.short(qualified_name) LIKE $1 AND type_name NOT IN ('pg_database', 'rdbms_instance')
  ORDER BY qualified_name COLLATE "C", status
$$;
-- Only before PostgreSQL 16 does a view of one table name it with each column.
CREATE FUNCTION pg_temp.show(name text) RETURNS text LANGUAGE sql AS $$
  SELECT regexp_replace(pg_temp.short((jsonb_strip_nulls(attributes) - '{qualifiedName,owner,role}'::text[])::text),
                        '\((customer|client)\.', '(')
  FROM entities WHERE pg_temp.short(qualified_name) = $1 AND status = 'ACTIVE'
$$;
CREATE FUNCTION pg_temp.links(name text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT pg_temp.short(concat_ws(' ', type_name, from_qualified_name, to_qualified_name)) COLLATE "C"
  FROM relationships WHERE status = 'ACTIVE'
    AND $1 IN (pg_temp.short(from_qualified_name), pg_temp.short(to_qualified_name)) ORDER BY 1
$$;

CREATE SCHEMA shop;
CREATE SCHEMA other;
CREATE TABLE shop.customer (id int PRIMARY KEY, email varchar(80) NOT NULL DEFAULT 'none');
CREATE TABLE shop."Order Lines" ("Who" int REFERENCES shop.customer, "a.b""c" date, "user" text)
  PARTITION BY RANGE ("a.b""c");
CREATE TABLE shop.recent PARTITION OF shop."Order Lines" FOR VALUES FROM ('2020-01-01') TO (MAXVALUE);
CREATE VIEW shop.contacts AS SELECT lower(email) AS address FROM shop.customer;
CREATE FOREIGN DATA WRAPPER tracking_wrapper;
CREATE SERVER far_away FOREIGN DATA WRAPPER tracking_wrapper;
CREATE FOREIGN TABLE shop.remote (n int) SERVER far_away;
CREATE SEQUENCE shop.numbers;
COMMENT ON TABLE shop.customer IS 'People who buy';
COMMENT ON COLUMN shop.customer.email IS 'Where to write';
CREATE TABLE other.unseen (n int);

SELECT track_schema('shop');
SELECT schema_name, backlog FROM tracked_schemas;
SELECT pg_temp.list();
SELECT pg_temp.show(name) FROM unnest(ARRAY['shop', 'shop.customer', 'shop.customer.id', 'shop.customer.email',
  'shop.customer.customer_pkey', 'shop."Order Lines"', 'shop."Order Lines"."Order Lines_Who_fkey"',
  'shop.recent', 'shop.remote', 'shop.contacts']) name;
SELECT pg_temp.links('shop."Order Lines"."Order Lines_Who_fkey"');
SELECT pg_temp.links('shop.recent');
SELECT name FROM search('people buy', 'rdbms_table');

-- From relations to guids, and back.
SELECT ref('shop.customer'::regclass) AS customer, ref('shop.customer'::regclass, 'email') AS email \gset
SELECT :'customer' = ref('pg_table', current_database() || '.shop.customer'), :'customer' = ref('shop.customer');
SELECT relation, column_name FROM tracked_objects WHERE guid IN (:'customer', :'email') ORDER BY 2;
SELECT relation, column_name FROM tracked_objects WHERE guid = ref('shop."Order Lines"'::regclass, 'a.b"c');
SELECT pg_temp.short(pg_temp.refusals($$ref('other.unseen'::regclass)$$, $$ref('shop.numbers'::regclass)$$,
  $$ref('shop.customer'::regclass, 'absent')$$, $$ref('shop.customer_pkey'::regclass, 'id')$$,
  $$track_schema('absent')$$, $$track_schema('metagraph')$$,
  $$track_schema('metagraph_tracking')$$, $$track_schema('pg_toast')$$, $$untrack_schema('other')$$));

-- The catalog changes in the transaction of the DDL.
BEGIN;
CREATE TABLE shop.brief (n int);
SELECT pg_temp.list('shop.brief%');
SAVEPOINT before;
ALTER TABLE shop.brief ADD m int;
ROLLBACK TO before;
SELECT pg_temp.list('shop.brief%');
ROLLBACK;
SELECT pg_temp.list('shop.brief%');

-- A rename keeps guids, tags and lineage. Tags also reach partitions.
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}]}');
SELECT tag(ARRAY[:'email', ref('shop."Order Lines"'::regclass, 'user')], 'PII');
ALTER TABLE shop.customer RENAME TO client;
ALTER TABLE shop.client RENAME email TO mail;
ALTER VIEW shop.contacts RENAME address TO "To";
ALTER TABLE shop."Order Lines" RENAME "user" TO buyer;
ALTER SCHEMA shop RENAME TO store;
SELECT schema_name FROM tracked_schemas;
SELECT ref('store.client'::regclass) = :'customer', ref('store.client'::regclass, 'mail') = :'email';
SELECT pg_temp.short(pg_temp.holders());
SELECT pg_temp.show('store.contacts');
SELECT count(*) FROM entities WHERE status = 'DELETED';

-- What people wrote stays, and an owner follows the role until somebody sets it.
CREATE ROLE regress_tracking_owner;
SELECT pg_temp.short(pg_temp.changes(patch(:'customer', '{"description": "Ours", "owner": "sales team"}')));
ALTER TABLE store.client OWNER TO regress_tracking_owner;
ALTER VIEW store.contacts OWNER TO regress_tracking_owner;
COMMENT ON TABLE store.client IS NULL;
SELECT name, attributes ->> 'owner', attributes ->> 'role', attributes ->> 'description', attributes ->> 'comment'
FROM entities WHERE guid IN (:'customer', ref('store.contacts'::regclass)) ORDER BY 1;

-- A drop is a soft delete, and a new table of that name is another entity.
ALTER TABLE store.client DROP mail CASCADE;
SELECT pg_temp.list('store.c%');
DROP TABLE store.client CASCADE;
CREATE TABLE store.client (id int);
SELECT ref('store.client'::regclass) = :'customer';
SELECT pg_temp.list('store.client%');
SELECT pg_temp.list('%fkey%');

-- Into and out of tracked schemas.
ALTER TABLE other.unseen SET SCHEMA store;
SELECT ref('store.unseen'::regclass) AS unseen \gset
SELECT track_schema('other');
ALTER TABLE store.unseen SET SCHEMA other;
SELECT ref('other.unseen'::regclass) = :'unseen';
SELECT pg_temp.links('other.unseen');
ALTER TABLE other.unseen SET SCHEMA public;
SELECT pg_temp.list('%unseen%');
DROP TABLE public.unseen;

-- Untracked, the entities stay. Tracked again, they catch up.
SELECT untrack_schema('store');
DROP TABLE store.client;
CREATE VIEW store.client AS SELECT 1 AS one;
DROP FOREIGN TABLE store.remote;
SELECT pg_temp.list('store.remote');
SELECT track_schema('store');
SELECT pg_temp.list('store.remote'), pg_temp.list('store.client');

-- A schema that is dropped and made again is still tracked.
SET client_min_messages = warning;
DROP SCHEMA store CASCADE;
SELECT type_name, name FROM entities WHERE status = 'ACTIVE' AND type_name NOT IN ('pg_database', 'rdbms_instance');
CREATE SCHEMA store CREATE TABLE t (n int) CREATE VIEW v AS TABLE t;
SELECT pg_temp.lineage_of('store.v');

-- The triggers go with the last tracked schema.
SELECT * FROM verify();
SELECT evtname FROM pg_event_trigger WHERE evtname !~ '^citus' ORDER BY 1;
SELECT drop_tenant('tracking');
SELECT count(*) FROM pg_event_trigger WHERE evtname !~ '^citus';

-- The statement that makes a tenant can have it track a schema.
SELECT track_schema('store', create_tenant('tracking_at_once', 1, '{base}'));
SELECT drop_tenant('tracking_at_once');
DROP SCHEMA store, other CASCADE;
DROP FOREIGN DATA WRAPPER tracking_wrapper CASCADE;
DROP ROLE regress_tracking_owner;
