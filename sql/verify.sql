-- Each kind of damage is done in a transaction of its own, and undone.
SET search_path = metagraph;
SET metagraph.tenant = 'checked';
SELECT create_tenant('checked', 2, '{base}');
SELECT count(upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
                                       jsonb_build_object('qualifiedName', n, 'name', n))))
FROM unnest('{a,b,c}'::text[]) n;
SELECT ref('DataSet', 'a') AS a, ref('DataSet', 'b') AS b, ref('DataSet', 'c') AS c \gset
SELECT link('p', ARRAY[:'a'::uuid], ARRAY[:'b'::uuid]) AS p \gset
SELECT link('p', ARRAY[:'a'::uuid, :'c']) = :'p' AS same;
SELECT changes_numbered FROM maintain();
SELECT patch(:'b', '{"owner": "pending"}') IS NOT NULL AS patched;

CREATE TEMP VIEW faults AS SELECT part, problem, n.name, store FROM verify() v
  LEFT JOIN (VALUES (:'a'::uuid, 'a'), (:'b', 'b'), (:'c', 'c'), (:'p', 'p')) n (guid, name) USING (guid)
  ORDER BY 1, 2, 3;
CREATE TEMP VIEW cells AS
  SELECT s AS store, k.* FROM unnest('{edgestore,graphindex,tx_log}'::text[]) s, kcv_keys(s) k;
CREATE FUNCTION pg_temp.erase(c cells) RETURNS boolean
  RETURN kcv_mutate(c.store, c.g_key, deleted_columns => ARRAY[c.g_column]) > 0;
CREATE FUNCTION pg_temp.put(c cells, value bytea) RETURNS boolean
  RETURN kcv_mutate(c.store, c.g_key, ARRAY[c.g_column], ARRAY[value]) > 0;
\pset footer off
SELECT count(*) FROM faults;

-- One end of an edge is missing, and then different.
BEGIN;
SELECT pg_temp.erase(c) FROM cells c WHERE g_key = uuid_send(:'a') AND g_column > '\x02';
TABLE faults;
ROLLBACK;
BEGIN;
SELECT pg_temp.put(c, set_byte(g_value, 1, get_byte(g_value, 1) # 3))
FROM cells c WHERE g_key = uuid_send(:'a') AND g_column > '\x02';
TABLE faults;
ROLLBACK;

-- A record is missing, and then cut short.
BEGIN;
SELECT pg_temp.erase(c) FROM cells c WHERE g_key = uuid_send(:'a') AND g_column = '\x01';
TABLE faults;
ROLLBACK;
BEGIN;
SELECT pg_temp.put(c, substr(g_value, 1, length(g_value) - 1))
FROM cells c WHERE g_key = uuid_send(:'a') AND g_column = '\x01';
TABLE faults;
ROLLBACK;

-- A unique value leads nowhere, and then to another entity.
BEGIN;
SELECT pg_temp.erase(c) FROM cells c WHERE store = 'graphindex' AND g_value = uuid_send(:'a');
TABLE faults;
ROLLBACK;
BEGIN;
SELECT pg_temp.put(c, uuid_send(:'b')) FROM cells c WHERE store = 'graphindex' AND g_value = uuid_send(:'a');
TABLE faults;
ROLLBACK;

-- A relationship has no index entry, and an entry has no relationship.
BEGIN;
SELECT kcv_mutate(store, '\x0072'::bytea || uuid_send(:'b'), ARRAY[g_column], ARRAY[g_value], NULL) > 0
       AND pg_temp.erase(c) AS moved
FROM cells c WHERE store = 'graphindex' AND substr(g_key, 1, 2) = '\x0072';
TABLE faults;
ROLLBACK;

-- An alias leads to an entity that has another guid; a cell is nobody's.
BEGIN;
SELECT kcv_mutate('edgestore', uuid_send(gen_random_uuid()), '{\\x01}', ARRAY['\x00' || uuid_send(:'a')]) > 0 AS alias,
       kcv_mutate('edgestore', 'stray', '{column}', '{value}') > 0 AS stray;
TABLE faults;
ROLLBACK;

-- A type has lost its definition, and then its place in the list.
SELECT (get_type('Infrastructure')->>'guid')::uuid AS infrastructure \gset
BEGIN;
SELECT pg_temp.erase(c) FROM cells c WHERE g_key = '\x0074'::bytea || uuid_send(:'infrastructure');
TABLE faults;
ROLLBACK;
BEGIN;
SELECT pg_temp.erase(c) FROM cells c WHERE g_key = '\x0074' AND g_column = uuid_send(:'infrastructure');
TABLE faults;
ROLLBACK;

-- The directory lacks a row, has a wrong one, and has one too many.
BEGIN;
UPDATE metagraph_checked.directory SET vertex = md5('no such vertex')::uuid WHERE name = 'a';
UPDATE metagraph_checked.directory SET qualified_name = NULL WHERE name = 'b';
TABLE faults;
ROLLBACK;

-- A cell is in the wrong shard as well as in the right one.
BEGIN;
INSERT INTO metagraph_checked.edgestore_1 SELECT * FROM metagraph_checked.edgestore_0 LIMIT 1;
TABLE faults;
ROLLBACK;

-- The log has lost a numbered change, a pending one, a page of the feed, and a pending mark.
BEGIN;
DELETE FROM metagraph_checked.tx_log WHERE id IN (2, 7) AND g_key > 'c' AND g_key < 'd';
TABLE faults;
ROLLBACK;
BEGIN;
DELETE FROM metagraph_checked.tx_log WHERE g_key = 'n';
TABLE faults;
ROLLBACK;
BEGIN;
DELETE FROM metagraph_checked.tx_log WHERE g_key = 'p';
TABLE faults;
ROLLBACK;

-- Tables, keys and grants.
BEGIN;
DROP TABLE metagraph_checked.graphindex_1;
TABLE faults;
ROLLBACK;
BEGIN;
ALTER TABLE metagraph_checked.edgestore_0 DROP CONSTRAINT edgestore_0_pkey;
TABLE faults;
ROLLBACK;
BEGIN;
SELECT grant_tenant('checked', 'public', 'read');
GRANT USAGE ON SCHEMA metagraph_checked TO PUBLIC;
GRANT SELECT (name) ON metagraph_checked.directory TO pg_monitor;
TABLE faults;
SET ROLE pg_monitor;
SELECT * FROM verify();
ROLLBACK;

SELECT count(*) FROM faults;
SELECT drop_tenant('checked');
