-- Catalogs this server's own pg_catalog and information_schema, and asks what depends on pg_class.

\set QUIET on
CREATE EXTENSION metagraph;
SELECT metagraph.create_tenant('default', models => '{rdbms}') \gset

CREATE FUNCTION reference(type_name text, qualified_name text) RETURNS jsonb
RETURN jsonb_build_object('typeName', type_name,
                          'uniqueAttributes', jsonb_build_object('qualifiedName', qualified_name));

CREATE VIEW system_relations AS
SELECT c.oid, relname, relkind, nspname, nspname || '.' || relname AS qualified_name
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE nspname IN ('pg_catalog', 'information_schema') AND relkind IN ('r', 'v');

-- A document a row. The order does not matter: here each refers to one that comes later.
CREATE VIEW system_documents (document) AS
-- A view's query is a process, from the relations that it reads to the view.
SELECT jsonb_build_object(
  'typeName', 'Process',
  'attributes', jsonb_build_object(
    'qualifiedName', 'query of ' || v.qualified_name, 'name', 'query of ' || v.relname,
    'inputs', jsonb_agg(DISTINCT reference('rdbms_table', source.qualified_name)),
    'outputs', jsonb_build_array(reference('rdbms_table', v.qualified_name))))
FROM system_relations v
JOIN pg_rewrite rule ON rule.ev_class = v.oid AND rule.ev_type = '1'
-- pg_depend leaves out the built-in tables, so read the range tables of the parsed query.
CROSS JOIN regexp_matches(rule.ev_action, ':relid (\d+)', 'g') AS relid
JOIN system_relations source ON source.oid = relid[1]::oid AND source.oid <> v.oid
GROUP BY v.qualified_name, v.relname
UNION ALL
SELECT jsonb_build_object(
  'typeName', 'rdbms_column',
  'attributes', jsonb_build_object(
    'qualifiedName', qualified_name || '.' || attname, 'name', attname,
    'data_type', format_type(atttypid, atttypmod), 'isNullable', NOT attnotnull,
    'table', reference('rdbms_table', qualified_name)))
FROM system_relations r JOIN pg_attribute ON attrelid = r.oid AND attnum > 0
UNION ALL
SELECT jsonb_build_object(
  'typeName', 'rdbms_table',
  'attributes', jsonb_build_object(
    'qualifiedName', qualified_name, 'name', relname,
    'type', CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END,
    'db', reference('rdbms_db', nspname)))
FROM system_relations
UNION ALL
SELECT DISTINCT jsonb_build_object(
  'typeName', 'rdbms_db',
  'attributes', jsonb_build_object(
    'qualifiedName', nspname, 'name', nspname, 'instance', reference('rdbms_instance', 'demo')))
FROM system_relations
UNION ALL
SELECT '{"typeName": "rdbms_instance",
         "attributes": {"qualifiedName": "demo", "name": "demo", "rdbms_type": "PostgreSQL"}}';

\set ECHO queries
\echo
SELECT metagraph.load('SELECT document FROM system_documents') -> 'created' AS entities;

SELECT type_name, count(*) FROM metagraph.entities GROUP BY 1 ORDER BY 2 DESC;

SELECT type_name, qualified_name FROM metagraph.search('dead tup', max_rows => 3);

SELECT depth, qualified_name AS depends_on_pg_class
FROM metagraph.downstream(metagraph.ref('rdbms_table', 'pg_catalog.pg_class'))
WHERE NOT is_process ORDER BY 1, 2;

\pset tuples_only
\pset format unaligned
SELECT metagraph.render(metagraph.ref('rdbms_table', 'pg_catalog.pg_stat_user_tables'), 'text');
