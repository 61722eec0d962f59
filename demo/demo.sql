-- The database catalogs itself: first a small shop, then the server's own pg_catalog.

\set QUIET on
\set ECHO queries
CREATE EXTENSION metagraph;
SELECT metagraph.create_tenant('default');
SELECT metagraph.track_schema('public') AS relations;

\echo '-- From here on, each command updates the catalog in its own transaction.'
CREATE TABLE customer (id int PRIMARY KEY, email text, country text);
CREATE TABLE sale (customer int REFERENCES customer, amount numeric);
CREATE VIEW best_customers AS
SELECT lower(email) AS contact, sum(amount) AS spent
FROM customer JOIN sale ON customer = id WHERE country = 'NZ' GROUP BY 1;
CREATE MATERIALIZED VIEW mailing AS SELECT 'mailto:' || contact AS link FROM best_customers;

\echo
\echo '-- A tag on one column reaches the columns that are computed from it, whatever their names.'
SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII"}]}') IS NOT NULL AS created;
SELECT metagraph.tag(metagraph.ref('customer'::regclass, 'email'), 'PII') AS tagged;
ALTER VIEW best_customers RENAME contact TO address;
SELECT relation, column_name, tag, is_direct
FROM metagraph.tags JOIN metagraph.tracked_objects USING (guid) ORDER BY relation;

\echo '-- A schema that is already there is catalogued at once.'
SELECT metagraph.track_schema('pg_catalog') AS relations;
SELECT type_name, qualified_name FROM metagraph.search('dead tup', 'pg_column', max_rows => 3);

SELECT depth, qualified_name AS made_from_rolname
FROM metagraph.downstream(metagraph.ref('pg_authid'::regclass, 'rolname'))
WHERE NOT is_process ORDER BY 1, 2;

\pset tuples_only
\pset format unaligned
SELECT metagraph.render(metagraph.ref('mailing'::regclass, 'link'), 'text');
