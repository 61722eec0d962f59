\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
CREATE ROLE regress_reader;
CREATE ROLE regress_writer;
CREATE ROLE regress_admin;
CREATE ROLE regress_member IN ROLE regress_writer;
CREATE ROLE regress_other;
CREATE FUNCTION pg_temp.put(name text, tenant text DEFAULT NULL) RETURNS text LANGUAGE sql AS $$
  SELECT metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
           jsonb_build_object('qualifiedName', name, 'name', name)), tenant)
         #>> '{mutatedEntities,CREATE,0,attributes,qualifiedName}' $$;

-- Before any tenant exists, the error gives the line that creates it.
SELECT count(*) FROM metagraph.tenants;
SELECT count(*) FROM metagraph.types;
SELECT pg_temp.put('a', 'it''s');

-- A tenant has all the models, the named ones with those that they require, or none.
SELECT metagraph.create_tenant('default');
SELECT metagraph.create_tenant('sales', shards => 2, models => '{hdfs}');
SELECT metagraph.create_tenant('bare', models => '{}');
SELECT t.name, level, shards, data_source, schema_name,
       (SELECT count(*) FROM metagraph.list_types(t.name))
FROM metagraph.tenants t ORDER BY 1;
SELECT store, shard, table_name, bytes > 0 FROM metagraph.shards WHERE tenant = 'sales' ORDER BY 1, 2;
SELECT metagraph.create_tenant('sales');
SELECT metagraph.create_tenant('x', models => '{hvie}');
SELECT metagraph.create_tenant('x', shards => 0);
SELECT metagraph.create_tenant('x', shards => 257);
SELECT metagraph.create_tenant('');
SELECT metagraph.create_tenant(repeat('x', 54));
SELECT metagraph.create_tenant(NULL);

-- Any name of 1 to 53 bytes works, and case counts.
CREATE TEMP TABLE odd AS
SELECT unnest(ARRAY['Sales', 'it''s "x"', '{}', 'a.b; %s $1 \', 'größe', repeat('x', 53)]) AS name;
SELECT metagraph.create_tenant(name, models => '{base}') FROM odd;
SELECT pg_temp.put('in ' || name, name) FROM odd;
SELECT bool_and(qualified_name = 'in ' || odd.name), count(*) FROM odd, metagraph.list_entities(odd.name);
SELECT count(table_name::regclass) FROM odd JOIN metagraph.shards ON tenant = name;
SELECT count(metagraph.grant_tenant(name, 'regress_other', 'read')) FROM odd;
SELECT count(metagraph.drop_tenant(name)) FROM odd;

-- The argument overrides the setting.
SET metagraph.tenant = 'sales';
SELECT pg_temp.put('orders'), pg_temp.put('secret', 'default');
SELECT qualified_name FROM metagraph.entities;

-- Each level includes those below it.
SELECT metagraph.grant_tenant('sales', 'regress_reader', 'read'),
       metagraph.grant_tenant('sales', 'regress_writer', 'write'),
       metagraph.grant_tenant('sales', 'regress_admin', 'admin');
SELECT metagraph.grant_tenant('sales', 'regress_reader', 'owner');
SELECT metagraph.grant_tenant('sales', 'regress_nobody', 'read');
SELECT metagraph.grant_tenant('sales', '', 'read');
SET ROLE regress_reader;
SELECT name, level FROM metagraph.tenants;
SELECT qualified_name FROM metagraph.entities;
SELECT count(*) FROM metagraph.validate_types('{"entityDefs": [{"name": "t"}]}');
SELECT pg_temp.put('refused');
SELECT metagraph.load('SELECT 1 / 0');
SET ROLE regress_writer;
SELECT name, level FROM metagraph.tenants;
SELECT pg_temp.put('written');
SELECT created_by FROM metagraph.entities WHERE name = 'written';
SELECT metagraph.create_types('{"entityDefs": [{"name": "t"}]}');
SELECT metagraph.purge(metagraph.ref('DataSet', 'written'));
SELECT metagraph.grant_tenant('sales', 'regress_writer', 'admin');
SELECT metagraph.drop_tenant('sales');
SET ROLE regress_admin;
SELECT name, level FROM metagraph.tenants;
SELECT metagraph.create_types('{"entityDefs": [{"name": "t"}]}') #>> '{entityDefs,0,createdBy}';

-- A level gives nothing of another tenant, and no way around the functions.
SELECT DISTINCT tenant FROM metagraph.shards;
SELECT * FROM metagraph.list_entities('default');
SELECT metagraph.get_type('DataSet', 'default');
SELECT metagraph.drop_tenant('default');
SELECT * FROM metagraph.tenant_map;
SELECT * FROM metagraph_sales.edgestore_0;
SELECT metagraph.create_tenant('mine');
SELECT metagraph.attach_tenant('mine');

-- Members have their role's level. A grant replaces the role's level, so it can lower it.
SET ROLE regress_member;
SELECT pg_temp.put('by a member');
SET ROLE regress_admin;
SELECT metagraph.grant_tenant('sales', 'regress_writer', 'read');
SET ROLE regress_member;
SELECT name, level FROM metagraph.tenants;
SET ROLE regress_admin;
SELECT metagraph.revoke_tenant('sales', 'regress_writer');
SET ROLE regress_member;
SELECT count(*) FROM metagraph.entities;

-- PUBLIC is everyone, unless a role has exactly the name that was given.
RESET ROLE;
SELECT metagraph.grant_tenant('sales', 'PUBLIC', 'read');
SET ROLE regress_other;
SELECT count(*) FROM metagraph.entities;
RESET ROLE;
SELECT metagraph.revoke_tenant('sales', 'public');
BEGIN;
CREATE ROLE "Public";
SELECT metagraph.grant_tenant('sales', 'Public', 'read');
SET ROLE regress_other;
SELECT count(*) FROM metagraph.tenants;
SET ROLE "Public";
SELECT count(*) FROM metagraph.tenants;
ROLLBACK;

-- A role with a level cannot be dropped, as with any privilege.
DROP ROLE regress_reader;

-- A role that may create tenants administers them, but does not own their tables.
GRANT EXECUTE ON FUNCTION metagraph.create_tenant TO regress_other;
SET ROLE regress_other;
SELECT metagraph.create_tenant('mine', models => '{base}');
SELECT name, level, pg_temp.put('a', name) FROM metagraph.tenants;
SELECT * FROM metagraph_mine.directory;
SELECT metagraph.drop_tenant('mine');
RESET ROLE;
REVOKE EXECUTE ON FUNCTION metagraph.create_tenant FROM regress_other;

-- Default privileges do not reach a new tenant.
BEGIN;
ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO regress_other, PUBLIC;
ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO regress_other;
ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO regress_other;
SELECT metagraph.create_tenant('closed', models => '{}');
SELECT has_schema_privilege('regress_other', 'metagraph_closed', 'USAGE, CREATE'), count(*)
FROM pg_class, aclexplode(relacl)
WHERE relnamespace = 'metagraph_closed'::regnamespace AND grantee <> relowner;
SET ROLE regress_other;
SELECT count(*) FROM metagraph.tenants;
ROLLBACK;

-- The caller's search path has no effect on a call, and is the same after it.
BEGIN;
CREATE SCHEMA shadow;
CREATE FUNCTION shadow.never(bytea, bytea) RETURNS boolean LANGUAGE sql RETURN false;
CREATE OPERATOR shadow.= (FUNCTION = shadow.never, LEFTARG = bytea, RIGHTARG = bytea);
CREATE TABLE shadow.pg_namespace ();
SET LOCAL search_path = shadow, pg_catalog;
SELECT metagraph.create_tenant('pathless', models => '{base}');
SELECT pg_temp.put('a', 'pathless');
SELECT qualified_name FROM metagraph.list_entities('pathless');
SELECT metagraph.drop_tenant('pathless');
SHOW search_path;
ROLLBACK;

-- Creating and dropping roll back, and a name that is used again starts afresh.
BEGIN;
SELECT metagraph.create_tenant('brief', models => '{base}');
SELECT pg_temp.put('a', 'brief');
ROLLBACK;
SELECT pg_temp.put('a', 'brief');
BEGIN;
SELECT metagraph.drop_tenant('sales');
SELECT metagraph.create_tenant('sales', shards => 3, models => '{}');
SELECT (SELECT count(*) FROM metagraph.types), (SELECT count(*) FROM metagraph.entities);
ROLLBACK;
SELECT qualified_name FROM metagraph.entities ORDER BY 1;

-- A read-only transaction reads, and refuses every change.
SET default_transaction_read_only = on;
SELECT count(*) FROM metagraph.entities;
SELECT pg_temp.put('a');
SELECT metagraph.delete_types('["t"]');
SELECT metagraph.create_tenant('x');
SELECT metagraph.grant_tenant('sales', 'regress_other', 'read');
SELECT metagraph.drop_tenant('sales');
RESET default_transaction_read_only;

-- A schema that is not listed can be attached, under any name, with its entities and levels.
ALTER SCHEMA metagraph_sales RENAME TO metagraph_moved;
SELECT metagraph.drop_tenant('sales');
SELECT metagraph.create_tenant('moved');
SELECT metagraph.attach_tenant('moved');
SELECT metagraph.attach_tenant('moved');
SET ROLE regress_admin;
SELECT name, level, shards, pg_temp.put('after', name) FROM metagraph.tenants;
SELECT count(*) FROM metagraph.list_entities('moved');
RESET ROLE;
SELECT metagraph.attach_tenant('absent');
CREATE SCHEMA metagraph_empty;
SELECT metagraph.attach_tenant('empty');
DROP SCHEMA metagraph_empty;

-- Dropping a tenant never takes someone's view with it.
CREATE VIEW peek AS SELECT name FROM metagraph_moved.directory;
SELECT metagraph.drop_tenant('moved');
DROP VIEW peek;
SELECT count(metagraph.drop_tenant(name)) FROM unnest('{moved,default,bare}'::text[]) AS name;
SELECT metagraph.drop_tenant('moved');
SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'metagraph\_%';

-- Every function and view has a comment: this lists those without one.
SELECT oid::regprocedure::text FROM pg_proc
WHERE pronamespace = 'metagraph'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL
UNION ALL
SELECT oid::regclass::text FROM pg_class
WHERE relnamespace = 'metagraph'::regnamespace AND relkind IN ('r', 'v', 'f')
  AND obj_description(oid, 'pg_class') IS NULL;

DROP ROLE regress_reader, regress_writer, regress_admin, regress_member, regress_other;
