\ir warehouse.sql
CREATE ROLE steward;
CREATE ROLE analyst;
SELECT metagraph.grant_tenant('default', 'analyst', 'read');
CREATE TABLE people (name text, ssn text);
GRANT SELECT ON people TO analyst;
SELECT metagraph.track_schema('public');
