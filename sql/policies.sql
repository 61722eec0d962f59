-- Policies on metadata. test_policy_paths.py tries every function against what is hidden.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('policies', 2, '{hive}');
SET metagraph.tenant = 'policies';
CREATE ROLE regress_steward;
CREATE ROLE regress_etl;
CREATE ROLE regress_intern IN ROLE regress_etl;
CREATE ROLE regress_viewer;
CREATE ROLE regress_chief;
SELECT count(grant_tenant('policies', 'regress_' || role, level))
FROM (VALUES ('steward', 'write'), ('etl', 'write'), ('viewer', 'read'), ('chief', 'admin')) AS l (role, level);
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}, {"name": "Card", "superTypes": ["PII"]}, {"name": "Gold"}],
  "businessMetadataDefs": [{"name": "Ops", "attributeDefs": [{"name": "team", "typeName": "string", "isOptional": true,
    "options": {"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "9"}}]}]}');
SELECT pg_temp.flow('cards', 'mask', 'masked'), pg_temp.flow('sales.raw', 'sum', 'sales.total');
SELECT tag(pg_temp.id('cards'), 'Card');

-- Runs calls as a role, and undoes each.
CREATE FUNCTION pg_temp.try(role text, VARIADIC calls text[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  call text;
  outcome text;
BEGIN
  FOREACH call IN ARRAY calls LOOP
    BEGIN
      PERFORM set_config('role', 'regress_' || role, true);
      outcome := pg_temp.refusal('SELECT ' || call);
      RAISE SQLSTATE 'MG000';
    EXCEPTION WHEN SQLSTATE 'MG000' THEN
      RETURN NEXT replace(outcome, '42501 ATLAS-403-00-001: permission denied', 'denied');
    END;
  END LOOP;
END $$;
CREATE FUNCTION pg_temp.seen(role text) RETURNS text LANGUAGE plpgsql SET role = none AS $$
BEGIN
  PERFORM set_config('role', 'regress_' || $1, true);
  RETURN $1 || ': ' || coalesce((SELECT string_agg(name, ' ' ORDER BY name) FROM entities), 'nothing');
END $$;
CREATE FUNCTION pg_temp.drop_all() RETURNS bigint LANGUAGE sql AS 'SELECT count(drop_policy(name)) FROM policies';

-- A tag hides what has it: by a subtype and as a copy too. Administrators are exempt.
SELECT create_policy('pii', 'deny', '{entity-read}', except_roles => '{regress_steward}', tags => '{PII}');
SELECT pg_temp.seen(role) FROM unnest('{steward,etl,intern,viewer,chief}'::text[]) role;
SELECT pg_temp.try(role, format($$untag(%L::uuid, 'Card')$$, pg_temp.id('cards'))) FROM unnest('{etl,steward}'::text[]) role;
SELECT pg_temp.try('etl', $$pg_temp.put('DataSet', 'cards')$$);
BEGIN;
SELECT block_tag(pg_temp.id('mask'), 'Card');
SELECT pg_temp.seen('viewer');
ROLLBACK;
SELECT privilege, allowed, policy, reason FROM explain_access('regress_intern', pg_temp.id('masked')) LIMIT 2;
SELECT * FROM explain_access('regress_intern', privilege => 'entity-read');
SELECT * FROM explain_access('regress_viewer', pg_temp.id('sales.raw')) LIMIT 2;
SELECT pg_temp.try('viewer', $$explain_access('regress_etl')$$, format('explain_access(guid => %L)', pg_temp.id('cards')),
  $$count(*) FROM policies$$, $$drop_policy('pii')$$);

-- The same again changes nothing, and something else needs replace.
SELECT set_at AS first_set FROM policies \gset
SELECT create_policy('pii', 'DENY', '{Entity-Read}', except_roles => '{regress_steward}', tags => '{PII}');
SELECT set_at = :'first_set' FROM policies;
SELECT pg_temp.refusals($$create_policy('pii', 'deny', '{entity-read}')$$);

-- A tag that all see, but only stewards remove, also by cutting its route.
SELECT create_policy('pii', 'deny', '{entity-remove-classification}', except_roles => '{regress_steward}',
                     subjects => '{PII}', description => 'Ask a steward.', replace => true);
SELECT name, effect, privileges, roles, except_roles, subjects, description, problem FROM policies;
SELECT pg_temp.try(role, $$untag(pg_temp.id('cards'), 'Card')$$, $$block_tag(pg_temp.id('mask'), 'Card')$$,
  $$tag(pg_temp.id('cards'), 'Card', propagate => false)$$, $$tag(pg_temp.id('sales.raw'), 'Card')$$)
FROM unnest('{etl,steward}'::text[]) role;

-- A hidden tag on an entity that is shown.
SELECT create_policy('pii', 'deny', '{entity-read-classification}', '{regress_etl}', subjects => '{PII}', replace => true);
SELECT create_policy('frozen', 'deny', '{entity-update}', tags => '{PII}');
SELECT tag(pg_temp.id('cards'), 'Gold', propagate => false);
SET ROLE regress_etl;
SELECT qualified_name, tag FROM tags;
SELECT jsonb_path_query_array(get(pg_temp.id('cards')), '$.entity.classifications.typeName');
SELECT count(*) FROM search(tag => 'PII');
SELECT DISTINCT tag FROM changes() WHERE tag IS NOT NULL;
RESET ROLE;
SELECT pg_temp.try('etl', $$untag(pg_temp.id('cards'), 'Card')$$, $$untag(pg_temp.id('sales.raw'), 'Card')$$,
  $$patch(pg_temp.id('cards'), '{"owner": "x"}')$$);
SELECT pg_temp.drop_all();

-- Each write needs its own privilege and no other.
SELECT add_labels(pg_temp.id('sales.raw'), '{old}'), tag(pg_temp.id('sales.total'), 'Gold');
CREATE TEMP TABLE needs (privilege text, call text);
INSERT INTO needs VALUES
  ('entity-create', $$pg_temp.put('DataSet', 'new')$$),
  ('entity-update', $$patch(pg_temp.id('sales.raw'), '{"owner": "x"}')$$),
  ('entity-delete', $$delete(pg_temp.id('sales.raw'))$$),
  ('entity-add-classification', $$tag(pg_temp.id('sales.raw'), 'PII')$$),
  ('entity-update-classification', $$tag(pg_temp.id('sales.total'), 'Gold', propagate => false)$$),
  ('entity-remove-classification', $$untag(pg_temp.id('sales.total'), 'Gold')$$),
  ('entity-add-label', $$add_labels(pg_temp.id('sales.raw'), '{new}')$$),
  ('entity-remove-label', $$remove_labels(pg_temp.id('sales.raw'), '{old}')$$),
  ('entity-update-business-metadata', $$set_business_attributes(pg_temp.id('sales.raw'), '{"Ops": {"team": "x"}}')$$),
  ('add-relationship', $$create_relationship(jsonb_build_object('typeName', 'dataset_process_inputs',
     'end1', pg_temp.to('mask'), 'end2', pg_temp.to('sales.raw')))$$),
  ('update-relationship', $$update_relationship(jsonb_build_object('guid', pg_temp.edge('sum', 'sales.raw'), 'propagateTags', 'NONE'))$$),
  ('remove-relationship', $$delete_relationship(pg_temp.edge('sum', 'sales.raw'))$$),
  ('type-create', $$create_types('{"classificationDefs": [{"name": "New"}]}')$$),
  ('type-update', $$update_types('{"classificationDefs": [{"name": "Gold", "description": "new"}]}')$$),
  ('type-delete', $$delete_types('"spare"')$$),
  ('admin-purge', $$purge(pg_temp.id('gone'))$$),
  ('admin-audits', $$admin_audit()$$);
SELECT pg_temp.put('DataSet', 'gone');
SELECT count(*) FROM delete(pg_temp.id('gone')), create_types('{"entityDefs": [{"name": "spare"}]}');
CREATE FUNCTION pg_temp.opened_by(privilege text) RETURNS text LANGUAGE sql AS $$
  SELECT create_policy('one', 'grant', ARRAY[$1], '{regress_viewer}', replace => true);
  SELECT string_agg(privilege, ' ') FROM needs, pg_temp.try('viewer', call) outcome WHERE outcome !~ '^denied';
$$;
SELECT privilege, pg_temp.opened_by(privilege) FROM needs;
SELECT pg_temp.try('viewer', call) FROM needs WHERE privilege ~ 'create';
SELECT create_policy('one', 'deny', array_agg(privilege), replace => true) FROM needs;
SELECT pg_temp.try('etl', call) FROM needs WHERE privilege !~ 'type|admin';
SELECT create_policy('one', 'deny', '{admin-export,admin-import,service-notification-post,type-read}', replace => true);
SELECT pg_temp.try('etl', 'export()', $$load('SELECT NULL::jsonb WHERE false', keep_guids => true)$$,
  $$load('SELECT NULL::jsonb WHERE false')$$, $$openlineage('[]')$$, $$apply_hook('{"type": "ENTITY_DELETE_V2", "entities": []}')$$,
  $$get_type('PII')$$, $$1 / count(*) FROM types$$);
SELECT pg_temp.drop_all();

-- A grant gives back what a revocation took, but not what is denied. A rename needs both names.
SELECT create_policy('closed', 'revoke', '{entity-read,entity-update}', '{public}');
SELECT create_policy('sales', 'grant', '{entity-read,entity-update}', '{regress_etl}', types => '{asset}', names => ARRAY['sales\..*', 'SUM']);
SELECT create_policy('interns', 'deny', '{entity-read}', '{regress_intern}', types => '{Process}');
SELECT pg_temp.seen(role) FROM unnest('{steward,etl,intern}'::text[]) role;
SELECT pg_temp.try('etl', $$rename(pg_temp.id('sales.raw'), 'sales.new')$$, $$rename(pg_temp.id('sales.raw'), 'hr.raw')$$);
SELECT role, reason FROM unnest('{steward,etl,intern,chief}'::text[]) role,
  explain_access('regress_' || role, pg_temp.id('sum'), 'entity-read');

-- A load that reports its errors still ends at a denial.
SELECT create_policy('no-new', 'deny', '{entity-create}', names => '{b}');
SELECT pg_temp.try('etl', $$load($q$ SELECT pg_temp.entity('DataSet', n) FROM unnest('{a,b}'::text[]) n $q$, on_error => 'report')$$);
SELECT pg_temp.drop_all();

-- Mistakes
SELECT pg_temp.refusals(
  $$create_policy('', 'deny', '{entity-read}')$$,
  $$create_policy('p', 'forbid', '{entity-read}')$$,
  $$create_policy('p', 'deny', '{}')$$,
  $$create_policy('p', 'deny', '{entity-raed}')$$,
  $$create_policy('p', 'deny', '{entity-read}', '{regress_nobody}')$$,
  $$create_policy('p', 'deny', '{entity-read}', '{}')$$,
  $$create_policy('p', 'deny', '{entity-read}', tags => '{PIII}')$$,
  $$create_policy('p', 'deny', '{entity-read}', types => '{PII}')$$,
  $$create_policy('p', 'deny', '{entity-read}', names => '{*}')$$,
  $$create_policy('p', 'deny', '{entity-read}', subjects => '{PII}')$$,
  $$create_policy('p', 'deny', '{entity-read,admin-export}', tags => '{PII}')$$,
  $$create_policy('p', 'deny', '{data-read}', tags => '{PII}')$$,
  $$drop_policy('p')$$);
CREATE ROLE regress_gone;
SELECT create_policy('odd', 'deny', '{entity-read}', '{regress_gone}', names => '{sales%}', tags => '{Top.*}');
DROP ROLE regress_gone;
SELECT * FROM unenforced_policies;
SELECT drop_policy('odd');

-- Atlas's file. Several permissions may cover an entity's tags between them.
SELECT import_policies('{"roles": {
  "ADMIN": {"adminPermissions": [{"privileges": [".*"]}],
            "typePermissions": [{"privileges": ["type-create"], "typeCategories": ["CLASSIFICATION"], "typeNames": ["Team.*"]}]},
  "READER": {"entityPermissions": [
    {"privileges": ["entity-read"], "entityTypes": ["DataSet"], "entityIds": [".*"], "entityClassifications": ["PII"]},
    {"privileges": ["entity-read"], "entityIds": [".*"], "entityClassifications": [".*"], "entityType": [".*"]}]},
  "GOLD": {"entityPermissions": [
    {"privileges": ["entity-(read|add-.*)"], "entityTypes": [".*"], "entityIds": [".*"], "entityClassifications": ["Gold"],
     "classifications": ["Gold"]}],
    "relationshipPermissions": [{"privileges": [".*"], "relationshipTypes": [".*"],
      "end1EntityType": [".*"], "end1EntityId": ["sum"], "end1EntityClassification": [".*"],
      "end2EntityType": [".*"], "end2EntityId": ["sales.r.*"], "end2EntityClassification": [".*"]}]},
  "UNUSED": {}},
  "userRoles": {"regress_viewer": ["READER"], "regress_intern": ["READER", "TYPO"], "regress_steward": ["ADMIN"]},
  "groupRoles": {"regress_etl": ["GOLD"], "regress_later": ["GOLD"]}}');
SELECT name, effect, cardinality(privileges), roles, types, names, subjects, covered_tags, type_categories, relationship_end FROM policies;
SELECT pg_temp.seen(role) FROM unnest('{steward,viewer,etl,intern}'::text[]) role;
SELECT pg_temp.try('etl', $$tag(pg_temp.id('sales.raw'), 'Gold')$$, $$tag(pg_temp.id('sales.raw'), 'PII')$$,
  $$add_labels(pg_temp.id('sales.raw'), '{new}')$$, $$delete_relationship(pg_temp.edge('sum', 'sales.raw'))$$,
  $$delete_relationship(pg_temp.edge('sum', 'sales.total'))$$);
SELECT pg_temp.try('steward', $$create_types('{"classificationDefs": [{"name": "TeamA"}]}')$$,
  $$create_types('{"classificationDefs": [{"name": "Other"}]}')$$, $$create_types('{"entityDefs": [{"name": "TeamB"}]}')$$,
  'admin_audit()', $$grant_tenant('policies', 'regress_steward', 'admin')$$);
SELECT reason FROM explain_access('regress_viewer', pg_temp.id('cards'), 'entity-read');
SELECT pg_temp.refusals($$import_policies('[]')$$, $$import_policies('{"roles": []}')$$,
  $$import_policies('{"roles": {"r": {"typePermissions": [{"privileges": "all"}]}}, "userRoles": {"u": ["r"]}}')$$,
  $$import_policies('{"roles": {"r": {"typePermissions": [{"privileges": ["*"]}]}}, "userRoles": {"u": ["r"]}}')$$);

-- Another import replaces those policies, and no others.
SELECT create_policy('own', 'deny', '{entity-delete}');
SELECT import_policies('{"roles": {}}');
SELECT name FROM policies;

SELECT count(*) FROM verify();
SELECT drop_tenant('policies');
DROP ROLE regress_steward, regress_etl, regress_intern, regress_viewer, regress_chief;
