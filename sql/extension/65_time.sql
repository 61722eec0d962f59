
-- History and the feed

CREATE FUNCTION history(guid uuid, max_rows integer DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS TABLE ("position" bigint, change_id bigint, changed_at timestamptz, actor text, action text,
               guid uuid, type_name text, qualified_name text, status text, actor_label text,
               tag text, old_values jsonb, new_values jsonb, has_more boolean)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_history';
COMMENT ON FUNCTION history IS
  'What happened to an entity, newest first, with Atlas''s audit actions. It outlives a purge.';

CREATE FUNCTION changes(since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL,
                        tenant text DEFAULT NULL)
RETURNS TABLE ("position" bigint, change_id bigint, changed_at timestamptz, actor text, action text,
               guid uuid, type_name text, qualified_name text, status text, actor_label text,
               tag text, old_values jsonb, new_values jsonb)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_changes';
COMMENT ON FUNCTION changes IS
  'The events with since <= changed_at < until, oldest first, with their old and new values.';

CREATE TYPE feed_event AS ("position" bigint, change_id bigint, changed_at timestamptz, actor text,
                           action text, guid uuid, type_name text, qualified_name text, status text,
                           actor_label text, tag text, has_more boolean);
COMMENT ON TYPE feed_event IS 'A row of feed, peek and consume.';

CREATE FUNCTION feed(after bigint DEFAULT 0, max_rows integer DEFAULT 1000,
                     tenant text DEFAULT NULL)
RETURNS SETOF feed_event LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_feed';
COMMENT ON FUNCTION feed IS
  'The committed events after a position, in one gapless order. LISTEN metagraph tells of more.';

CREATE FUNCTION subscribe(name text, types text[] DEFAULT NULL, actions text[] DEFAULT NULL,
                          after bigint DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_subscribe';
COMMENT ON FUNCTION subscribe IS
  'Names a reader of the feed, by default from now on, and returns its position. Needs the read '
  'level.';

CREATE FUNCTION unsubscribe(name text, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_unsubscribe';
COMMENT ON FUNCTION unsubscribe IS 'Drops a subscription. Needs the read level.';

CREATE FUNCTION consume(name text, max_rows integer DEFAULT 1000, tenant text DEFAULT NULL)
RETURNS SETOF feed_event LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_consume';
COMMENT ON FUNCTION consume IS
  'The next events of a subscription. They are acknowledged if your transaction commits. Needs the '
  'read level.';

CREATE FUNCTION peek(name text, max_rows integer DEFAULT 1000, tenant text DEFAULT NULL)
RETURNS SETOF feed_event LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_peek';
COMMENT ON FUNCTION peek IS 'The next events of a subscription, without acknowledging them.';

CREATE FUNCTION acknowledge(name text, "position" bigint, tenant text DEFAULT NULL)
RETURNS bigint LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_acknowledge';
COMMENT ON FUNCTION acknowledge IS
  'Moves a subscription forward to a position, in your transaction, and returns where it is. Needs '
  'the read level.';

CREATE FUNCTION list_subscriptions(tenant text DEFAULT NULL)
RETURNS TABLE (name text, owner text, types text[], actions text[], "position" bigint,
               backlog bigint)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_list_subscriptions';
COMMENT ON FUNCTION list_subscriptions IS 'The view subscriptions, for any tenant.';

CREATE VIEW subscriptions AS SELECT * FROM list_subscriptions();
COMMENT ON VIEW subscriptions IS
  'The subscriptions of the tenant that the setting metagraph.tenant names.';
GRANT SELECT ON subscriptions TO PUBLIC;
