
-- Atlas's messages, in and out

CREATE FUNCTION apply_hook(message jsonb, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_apply_hook';
COMMENT ON FUNCTION apply_hook IS
  'Applies a message of an Atlas hook, bare or in its envelope, and returns what changed.';

CREATE FUNCTION notifications(after bigint DEFAULT 0, max_rows integer DEFAULT 1000,
                              tenant text DEFAULT NULL)
RETURNS TABLE ("position" bigint, guid uuid, message jsonb)
LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'metagraph_notifications';
COMMENT ON FUNCTION notifications IS
  'The feed after a position as Atlas''s entity notifications. A position with none has nulls.';
