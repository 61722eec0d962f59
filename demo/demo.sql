-- The database of a small shop catalogs itself.

\set QUIET on
CREATE DATABASE shop;
\connect shop
\set ECHO queries
CREATE EXTENSION metagraph;
SELECT metagraph.create_tenant('default');
CREATE SCHEMA app; CREATE SCHEMA staging; CREATE SCHEMA marts;
SELECT count(metagraph.track_schema(name)) AS tracked FROM unnest('{app,staging,marts}'::text[]) name;

\set ECHO none
\echo '-- From here on, each command updates the catalog in its own transaction. We load a schema,'
\echo '-- the lineage that other tools report, and a glossary.'
\o /dev/null
\ir schema.sql
\ir pipelines.sql
\ir governance.sql
\ir operations.sql
\o
\set ECHO queries

\echo
\echo '-- A tag on one column reaches the columns that are computed from it, whatever their names.'
SELECT metagraph.tag(metagraph.ref('app.customers'::regclass, 'email'), 'PII', '{"kind": "contact"}') AS tagged;
ALTER VIEW marts.newsletter_audience RENAME recipient TO address;
SELECT relation, column_name, is_direct
FROM metagraph.tags JOIN metagraph.tracked_objects USING (guid)
WHERE metagraph.ref('app.customers'::regclass, 'email') = ANY (source_guids) ORDER BY 3 DESC, 1;

\echo '-- Search and lineage answer in rows.'
SELECT type_name, qualified_name FROM metagraph.search('lifetime val', max_rows => 3);
SELECT depth, type_name, qualified_name AS needs_products
FROM metagraph.downstream(metagraph.ref('app.products'::regclass)) WHERE NOT is_process ORDER BY 1, 3;

\pset tuples_only
\pset format unaligned
SELECT metagraph.render(metagraph.ref('marts.newsletter_audience'::regclass, 'address'), 'text', 'upstream');
