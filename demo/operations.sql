-- What an administrator sees: shards, policies, a dead letter, and a second tenant.

SELECT metagraph.reshard(4);
CREATE ROLE analyst;
SELECT metagraph.create_policy('analysts-see-no-pii', 'deny', '{entity-read}', '{analyst}', tags => '{PII}',
                               description => 'Analysts do not find what is personal.');
SELECT metagraph.create_policy('analysts-describe-marts', 'grant', '{entity-update}', '{analyst}',
                               names => ARRAY['shop\.marts\..*'],
                               description => 'They may document what they use.');
SET client_min_messages = error;
SELECT metagraph.receive_hooks(ARRAY['{"version": {"version": "1.0.0"}, "message": {
  "type": "ENTITY_CREATE_V2", "user": "etl", "entities": {"entities": [
    {"typeName": "Dashboard", "attributes": {"qualifiedName": "bi/Returns", "name": "Returns"}}]}}}'],
  'ATLAS_HOOK');
RESET client_min_messages;

SELECT metagraph.create_tenant('server');
SELECT metagraph.track_schema('pg_catalog', tenant => 'server');
