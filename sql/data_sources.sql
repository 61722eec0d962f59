-- The meta table of tenants on other databases, and the steps of a move. No other server is used.
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
SET search_path = metagraph, public;
CREATE ROLE regress_far_reader;

-- Adding, listing and removing.
SELECT add_data_source('east', 'postgresql://db2.example.com/catalog?sslmode=verify-full');
SELECT add_data_source('west', $$host=db3.example.com dbname='the catalog'$$);
SELECT add_data_source('east', 'postgresql://db2.example.com/catalog?sslmode=verify-full');
SELECT add_data_source('east', 'host=db4.example.com');
SELECT add_data_source('east', 'host=db4.example.com', replace => true);
SELECT set_standbys('east', '{host=db5.example.com}'), set_standbys('local', '{host=db6.example.com}');
SELECT * FROM data_sources ORDER BY name;
SELECT set_standbys('local', NULL), remove_data_source('west');
SELECT * FROM data_sources ORDER BY name;
SELECT remove_data_source('west');
SELECT set_standbys('west', '{}');
SELECT remove_data_source('local');
SELECT add_data_source('', 'host=db');

-- An address holds no password, in any spelling, and the refusal does not repeat it.
\set VERBOSITY terse
SELECT add_data_source('x', 'host=db password=hunter2');
SELECT add_data_source('x', 'host=db sslpassword = hunter2');
SELECT add_data_source('x', 'postgresql://me:hunter2@db/catalog');
SELECT add_data_source('x', 'postgresql://db/catalog?password=hunter2');
SELECT add_data_source('x', 'postgresql://db/catalog?p%61ssword=hunter2');
SELECT set_standbys('east', '{host=db,"host=db password=hunter2"}');
SELECT add_data_source('x', 'db.example.com');
SELECT add_data_source('x', 'host=' || repeat('x', 1000));
\set VERBOSITY default

-- A call on the wrong server names the right one.
SELECT place_tenant('far', 'east');
SELECT * FROM remote_tenants;
SELECT name, level, data_source, schema_name FROM tenants;
SELECT count(*) FROM shards;
SELECT * FROM search('orders', tenant => 'far');
\echo :LAST_ERROR_SQLSTATE
SET metagraph.tenant = 'far';
SELECT count(*) FROM entities;
SELECT drop_tenant('far');
SELECT create_tenant('far');
SELECT remove_data_source('east');
SELECT place_tenant('far', 'north');

-- Any role can look a tenant up, and none can change the map.
SET ROLE regress_far_reader;
SELECT name, address FROM remote_tenants;
SELECT count(*) FROM tenants;
SELECT place_tenant('far', NULL);
RESET ROLE;

-- A frozen tenant is read, but not changed in any way.
SELECT create_tenant('near', models => '{base}');
SET metagraph.tenant = 'near';
SELECT link('before') IS NOT NULL;
SELECT place_tenant('near', 'east');
SELECT place_tenant('near', NULL);
SELECT record_move('near', 'east'), freeze_tenant('near'), freeze_tenant('near');
SELECT record_move('near', 'local');
SELECT name, is_frozen, moving_to FROM tenants WHERE name = 'near';
SELECT name FROM entities;
SELECT link('during');
\echo :LAST_ERROR_SQLSTATE
\set VERBOSITY terse
SELECT create_types('{"entityDefs": [{"name": "during"}]}');
SELECT subscribe('during');
SELECT grant_tenant('near', 'regress_far_reader', 'read');
SELECT reshard(2);
SELECT maintain();
SELECT drop_tenant('near');
SELECT discard_tenant('near'), thaw_tenant('near'), link('after') IS NOT NULL;

-- Once it has left, it cannot be thawed here, and its tables can go.
SELECT freeze_tenant('near'), place_tenant('near', 'east');
SELECT thaw_tenant('near');
SELECT name FROM entities;
SELECT discard_tenant('near'), record_move('near', NULL);
SELECT to_regnamespace('metagraph_near') IS NULL;

-- What arrives must be a tenant.
SELECT receive_tenant('odd', '{"format": 99}');
SELECT receive_tenant('odd', '{"format": 1, "shards": 1, "tables": {}}');
BEGIN;
SELECT receive_tenant('odd', '{"format": 1, "shards": 1, "created_at": "now", "tables": {"edgestore_0": 0}}');
SELECT admit_tenant('odd');
ROLLBACK;

SELECT place_tenant(name, NULL) FROM remote_tenants;
SELECT remove_data_source('east');
DROP ROLE regress_far_reader;
