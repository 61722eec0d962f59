-- The tenant and the role of the example on poolers.
CREATE ROLE analyst;
SELECT metagraph.create_tenant('sales');
SELECT metagraph.grant_tenant('sales', 'analyst', 'read');
SET metagraph.tenant = 'sales';
\ir orders.sql
