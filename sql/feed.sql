-- The feed and its subscriptions.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('feed', models => '{base}');
SET metagraph.tenant = 'feed';
CREATE FUNCTION pg_temp.line(e feed_event) RETURNS text
  RETURN concat_ws(' ', e.position, e.action, coalesce(e.qualified_name, e.type_name),
                   CASE WHEN e.has_more THEN '...' END);

-- Only what was committed is numbered, and without gaps.
SELECT create_types('{"entityDefs": [{"name": "sheet", "superTypes": ["DataSet"]}]}') IS NOT NULL;
SELECT pg_temp.put('DataSet', 'a');
BEGIN;
SELECT pg_temp.put('DataSet', 'rolled back');
ROLLBACK;
BEGIN;
SELECT pg_temp.put('sheet', 'b');
SAVEPOINT s;
SELECT pg_temp.put('sheet', 'undone');
ROLLBACK TO s;
SELECT pg_temp.put('Process', 'p');
-- It leaves this transaction's own changes pending.
SELECT changes_numbered FROM maintain();
COMMIT;
SELECT backlog, oldest_pending_at < now(), last_position FROM maintenance WHERE tenant = 'feed';
BEGIN;
SELECT changes_numbered FROM maintain();
ROLLBACK;
SELECT pg_temp.line(e) FROM feed() e;
SELECT pg_temp.edit('a', '{"owner": "ann"}'), pg_temp.changes(delete(pg_temp.id('b')));
SELECT kcv_mutate('system_properties', 'mine', '{k}', '{v}') > 0;
SELECT * FROM maintain();
SELECT * FROM maintain();
SELECT pg_temp.line(e), change_id, type_name, status, guid = pg_temp.id(qualified_name) FROM feed() e;

-- Paging
SELECT pg_temp.line(e) FROM feed(2, 2) e;
SELECT pg_temp.line(e) FROM feed(5, 2) e;
SELECT (SELECT count(*) FROM feed(7)), (SELECT count(*) FROM feed(NULL, NULL));
SELECT pg_temp.refusals('feed(-1)', 'feed(8)', 'feed(9223372036854775807)', 'feed(0, 0)', 'feed(tenant => ''absent'')');

-- Subscriptions start after the last position unless told otherwise.
SELECT subscribe('new'), subscribe('all', after => 0), subscribe('data', '{DataSet}', after => 0),
       subscribe('births', actions => '{entity_create,TYPE_DEF_CREATE,ENTITY_CREATE}', after => 0),
       subscribe('both', '{sheet,Process}', '{ENTITY_DELETE}', 0);
SELECT name, string_agg(e.position::text, ' ') FROM subscriptions, peek(name) e GROUP BY 1 ORDER BY 1;
SELECT pg_temp.line(e) FROM consume('data', 2) e;
BEGIN;
SELECT pg_temp.line(e) FROM consume('data') e;
SELECT count(*) FROM consume('data');
SELECT acknowledge('all', 7), unsubscribe('new');
ROLLBACK;
SELECT pg_temp.line(e) FROM consume('data', 1) e;
SELECT pg_temp.line(e) FROM consume('both') e;
-- A position never goes back, not even by subscribing again.
SELECT acknowledge('all', 4), acknowledge('all', 2), acknowledge('all', NULL), subscribe('all', after => 0);
SELECT pg_temp.line(e) FROM peek('all', 1) e;
SELECT name, types, actions, position, backlog FROM subscriptions;
SELECT pg_temp.refusals(
  $$subscribe('all', '{DataSet}')$$, $$subscribe('')$$, $$subscribe(NULL)$$,
  $$subscribe('x', '{Sheet}')$$, $$subscribe('x', '{}')$$, $$subscribe('x', '{NULL}')$$,
  $$subscribe('x', actions => '{ENTITY_CREATED}')$$, $$subscribe('x', after => 8)$$,
  $$subscribe('x', after => -1)$$, $$acknowledge('all', 8)$$, $$acknowledge('all', -1)$$,
  $$acknowledge('x', 1)$$, $$peek('x')$$, $$consume('x')$$, $$unsubscribe('x')$$,
  $$peek(NULL)$$, $$consume('all', 0)$$, $$peek('')$$);
SELECT left(pg_temp.refusals($$subscribe(repeat('x', 100000))$$, $$peek(repeat('x', 100000))$$), 5);
BEGIN READ ONLY;
SELECT pg_temp.refusals($$peek('all')$$, $$consume('all')$$, $$maintain()$$);
ROLLBACK;

-- Polling an idle feed writes nothing.
BEGIN;
SELECT count(*) FROM consume('new');
SELECT pg_current_xact_id_if_assigned() IS NULL;
COMMIT;

-- A subscription is for its owner, that role's members and administrators.
CREATE ROLE regress_owner;
CREATE ROLE regress_member IN ROLE regress_owner;
CREATE ROLE regress_writer;
CREATE ROLE regress_admin;
CREATE ROLE regress_stranger;
SELECT grant_tenant('feed', 'regress_owner', 'read'), grant_tenant('feed', 'regress_writer', 'write'),
       grant_tenant('feed', 'regress_admin', 'admin');
SET ROLE regress_owner;
SELECT subscribe('owned', after => 0);
SELECT position FROM consume('owned', 1);
SET ROLE regress_member;
SELECT position FROM consume('owned', 1);
SET ROLE regress_writer;
SELECT owner, position FROM subscriptions WHERE name = 'owned';
SELECT pg_temp.refusals($$peek('owned')$$, $$consume('owned')$$, $$acknowledge('owned', 3)$$,
                        $$unsubscribe('owned')$$, $$subscribe('owned')$$, $$maintain()$$);
SET ROLE regress_stranger;
SELECT DISTINCT pg_temp.refusals($$feed()$$, $$subscribe('x')$$, $$peek('owned')$$, $$consume('absent')$$,
                                 $$* FROM subscriptions$$, $$tenant_status()$$);
SELECT count(*) FROM maintenance WHERE tenant = 'feed';
SET ROLE regress_admin;
SELECT position FROM consume('owned', 1);
SELECT unsubscribe('owned');
RESET ROLE;

-- Pages of any size join up, across changes of many events and batches of many changes.
SELECT load($$ SELECT pg_temp.entity('sheet', 'bulk' || i) FROM generate_series(1, 700) i $$)->'created';
SELECT count(upsert(pg_temp.entity('sheet', 'single' || i))) FROM generate_series(1, 400) i;
SELECT changes_numbered > 400 FROM maintain();
SELECT count(*), bool_and(has_more) FROM feed();
WITH RECURSIVE pages (last, positions) AS (
  SELECT 0::bigint, '{}'::bigint[]
  UNION ALL
  SELECT page.* FROM pages,
    LATERAL (SELECT max(position), array_agg(position) FROM feed(last, 97)) page WHERE max IS NOT NULL)
SELECT count(*), array_agg(p) = ARRAY(SELECT generate_series(1, 1107::bigint)) FROM pages, unnest(positions) p;
SELECT count(DISTINCT guid), count(*) FILTER (WHERE NOT has_more) FROM consume('new', NULL);

-- Retention does not wait for a subscription.
SELECT set_retention('0');
SELECT changes_dropped > 400 FROM maintain();
SELECT set_retention(NULL), pg_temp.put('sheet', 'late');
SELECT changes_numbered FROM maintain();
SELECT pg_temp.refusals($$feed(1106)$$, $$peek('all')$$, $$consume('all')$$, $$subscribe('x', after => 0)$$);
SELECT acknowledge('all', dropped_position) FROM maintenance WHERE tenant = 'feed';
SELECT pg_temp.line(e) FROM consume('all') e;
SELECT * FROM verify();

SELECT drop_tenant('feed');
DROP ROLE regress_owner, regress_member, regress_writer, regress_admin, regress_stranger;
