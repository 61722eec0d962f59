-- The container's server runs this once, when its volume is new.
CREATE EXTENSION metagraph;
SELECT metagraph.create_tenant('default');

\getenv password STEWARD_PASSWORD
\if :{?password}
  CREATE ROLE steward LOGIN PASSWORD :'password';
  SELECT metagraph.grant_tenant('default', 'steward', 'admin');
\endif
