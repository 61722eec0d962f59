
-- Dead letters

CREATE FUNCTION list_dead_letters(tenant text DEFAULT NULL)
RETURNS TABLE (id bigint, failed_at timestamptz, topic text, partition integer,
               record_offset bigint, error_code text, reason text, message jsonb, record bytea)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_list_dead_letters';
COMMENT ON FUNCTION list_dead_letters IS 'The view dead_letters, for any tenant.';

CREATE VIEW dead_letters AS SELECT * FROM list_dead_letters();
COMMENT ON VIEW dead_letters IS
  'The hook messages that could not be applied, with the reasons. What was no JSON is in record.';
GRANT SELECT ON dead_letters TO PUBLIC;

CREATE FUNCTION discard_dead_letter(id bigint, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_discard_dead_letter';
COMMENT ON FUNCTION discard_dead_letter IS 'Drops a dead letter, and returns its message.';

CREATE FUNCTION retry_dead_letter(id bigint, message jsonb DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS jsonb LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  kept jsonb := metagraph.discard_dead_letter(id, tenant);
BEGIN
  IF coalesce(message, kept) IS NULL THEN
    RAISE EXCEPTION 'dead letter % holds no JSON', id
      USING ERRCODE = 'invalid_parameter_value', HINT = 'Pass a corrected message, or discard it.';
  END IF;
  RETURN metagraph.apply_hook(coalesce(message, kept), tenant);
END
$$;
COMMENT ON FUNCTION retry_dead_letter IS
  'Applies a dead letter, or a corrected message in its place, and drops it. If that fails it stays.';

CREATE FUNCTION add_dead_letter(topic text, partition integer, record_offset bigint, reason text,
                                error_code text DEFAULT '22000', message jsonb DEFAULT NULL,
                                record bytea DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_add_dead_letter';
COMMENT ON FUNCTION add_dead_letter IS
  'Keeps a message, or else a record that holds none, as a dead letter, and warns of it.';

CREATE FUNCTION receive_hooks(messages text[], topic text, partition integer DEFAULT NULL,
                              offsets bigint[] DEFAULT NULL, tenant text DEFAULT NULL)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  final CONSTANT integer := array_upper(messages, 1);
  -- A run of messages shares one subtransaction.
  run_start integer := array_lower(messages, 1);
  run_end integer := final;
  applied integer := 0;
  latest integer;
  message jsonb;
  detail text;
BEGIN
  PERFORM metagraph.require_level('write', tenant);
  WHILE run_start <= final LOOP
    BEGIN
      FOR i IN run_start .. run_end LOOP
        latest := i;
        message := NULL;
        message := messages[i]::jsonb;
        PERFORM metagraph.apply_hook(message, tenant);
      END LOOP;
      applied := applied + run_end - run_start + 1;
      run_start := run_end + 1;
      run_end := final;
    EXCEPTION WHEN OTHERS THEN
      GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
      -- Only what would happen to this message every time: bad data, a limit, a refusal of the
      -- catalog's, and a fault in the catalog's own code.
      IF NOT (SQLSTATE ~ '^(22|54)' OR detail ~ '^ATLAS-4'
              OR (SQLSTATE ~ '^XX' AND detail ~ '^ATLAS-')) THEN
        RAISE;
      END IF;
      IF latest > run_start THEN
        run_end := latest - 1;  -- Those were good. It comes first in the run after theirs.
      ELSE
        PERFORM metagraph.add_dead_letter(
          topic, partition, offsets[latest],
          concat_ws(': ', SQLERRM, CASE WHEN detail !~ '^(ATLAS-|$)' THEN detail END), SQLSTATE,
          message, convert_to(coalesce(messages[latest], ''), 'UTF8'), tenant);
        run_start := run_start + 1;
        run_end := final;
      END IF;
    END;
  END LOOP;
  RETURN applied;
END
$$;
COMMENT ON FUNCTION receive_hooks IS
  'Applies hook messages in order, and returns how many. Those at fault become dead letters.';

-- What metagraph kafka keeps between transactions

CREATE FUNCTION list_hook_offsets(tenant text DEFAULT NULL)
RETURNS TABLE (topic text, partition integer, last_offset bigint, record_time bigint,
               checksum bigint, updated_at timestamptz)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_list_hook_offsets';
COMMENT ON FUNCTION list_hook_offsets IS 'The view hook_offsets, for any tenant.';

CREATE VIEW hook_offsets AS SELECT * FROM list_hook_offsets();
COMMENT ON VIEW hook_offsets IS 'The last record that was taken from each of Kafka''s partitions.';
GRANT SELECT ON hook_offsets TO PUBLIC;

CREATE FUNCTION move_hook_offset(topic text, partition integer, from_offset bigint,
                                 to_offset bigint, record_time bigint, checksum bigint,
                                 tenant text DEFAULT NULL)
RETURNS boolean LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_move_hook_offset';
COMMENT ON FUNCTION move_hook_offset IS
  'Stores to_offset if the stored offset is from_offset, where null is none, and tells whether it '
  'did. Another caller waits for your commit.';

CREATE FUNCTION forget_hook_offsets(topic text, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_forget_hook_offsets';
COMMENT ON FUNCTION forget_hook_offsets IS
  'Has the next bridge start a topic from its consumer group''s offsets. Needs the admin level.';

CREATE FUNCTION keep_hook_piece(topic text, partition integer, record_offset bigint,
                                message_id text, piece integer, record text,
                                tenant text DEFAULT NULL)
RETURNS TABLE (pieces bigint, bytes bigint)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'metagraph_keep_hook_piece';
COMMENT ON FUNCTION keep_hook_piece IS
  'Keeps a piece of a split message, and returns how much of that message is kept.';

CREATE FUNCTION hook_pieces(topic text, message_id text, tenant text DEFAULT NULL)
RETURNS TABLE (piece integer, record text)
LANGUAGE c STABLE ROWS 10 AS 'MODULE_PATHNAME', 'metagraph_hook_pieces';
COMMENT ON FUNCTION hook_pieces IS 'The pieces that are kept of a split message, in order.';

CREATE FUNCTION drop_hook_pieces(topic text, message_id text, reason text DEFAULT NULL,
                                 tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_drop_hook_pieces';
COMMENT ON FUNCTION drop_hook_pieces IS
  'Drops the pieces of a split message. With a reason, they become a dead letter.';

CREATE FUNCTION expire_hook_pieces(topic text, timeout interval, tenant text DEFAULT NULL)
RETURNS void LANGUAGE c AS 'MODULE_PATHNAME', 'metagraph_expire_hook_pieces';
COMMENT ON FUNCTION expire_hook_pieces IS
  'Makes a dead letter of each split message whose last piece came longer ago than the timeout.';
