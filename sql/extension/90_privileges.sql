
-- Undo whatever ALTER DEFAULT PRIVILEGES has granted on the extension's own tables.
DO $$
DECLARE
  revocation text;
BEGIN
  FOR revocation IN
    SELECT DISTINCT pg_catalog.format('REVOKE ALL ON %s FROM %s', oid::regclass,
                      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM pg_catalog.pg_class, pg_catalog.aclexplode(relacl)
    WHERE relnamespace = 'metagraph'::regnamespace AND grantee <> relowner
      AND relname IN ('tenant_map', 'data_source_map', 'tracking_map', 'tracking_backlog',
                      'tracking_backlog_id_seq')
  LOOP
    EXECUTE revocation;
  END LOOP;
END
$$;
