-- Labels, custom attributes and business metadata.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('labels', 2, '{base}');
SET metagraph.tenant = 'labels';
CREATE FUNCTION pg_temp.attribute(name text, type text, options jsonb DEFAULT '{}', optional boolean DEFAULT true)
RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_object('name', $1, 'typeName', $2, 'isOptional', $4,
           'options', '{"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "5"}' || $3)
$$;
CREATE FUNCTION pg_temp.metadata(name text, VARIADIC attributes jsonb[]) RETURNS jsonb LANGUAGE sql AS $$
  SELECT jsonb_build_object('businessMetadataDefs', jsonb_build_array(jsonb_build_object('name', $1, 'attributeDefs', $2)))
$$;
SELECT count(*) FROM create_types(pg_temp.metadata('Ops', pg_temp.attribute('team', 'string', optional => false),
  pg_temp.attribute('tier', 'int'), pg_temp.attribute('note', 'string'),
  pg_temp.attribute('zones', 'array<string>') || '{"cardinality": "SET"}'));
SELECT count(*) FROM create_types(pg_temp.metadata('Codes', VARIADIC (
  SELECT array_agg(pg_temp.attribute(name, type, '{"validPattern": "[a-z]+|\\d+"}'))
  FROM (VALUES ('one', 'string'), ('list', 'array<string>'), ('map', 'map<string,string>'),
               ('deep', 'map<string,array<string>>')) v (name, type))));
SELECT pg_temp.flow('a', 'p', 'b');
SELECT pg_temp.id('a') AS a, pg_temp.id('b') AS b \gset
SELECT labels, custom_attributes, business_attributes FROM entities WHERE guid = :'a';

-- Labels are a set.
SELECT set_labels(:'a', '{raw,gold,raw}');
SELECT add_labels(:'a', '{gold,数据,A-1_}');
SELECT remove_labels(:'a', '{raw,absent}');
SELECT set_labels(:'a', '{gold,new}');
-- Custom attributes are replaced whole, and are strings.
SELECT set_custom_attributes(:'a', '{"gone": "soon"}');
SELECT set_custom_attributes(:'a', '{"rows": 12, "source": "crm", "none": null}');
-- Business attributes merge. A stored value counts as a mandatory one, and a null resets.
SELECT set_business_attributes(:'a', '{"Ops": {"team": "etl", "tier": 1, "note": "n", "zones": ["x", "y"]}}');
SELECT set_business_attributes(:'a', '{"Ops": {"tier": 2, "teir": 3}, "Codes": {"one": "abc"}}');
SELECT set_business_attributes(:'a', '{"Ops": {"tier": null, "note": null}, "Codes": {"list": null}}');
SELECT labels, custom_attributes, business_attributes FROM entities WHERE guid = :'a';
SELECT e->'labels', e->'customAttributes', e->'businessAttributes' FROM (SELECT get(:'a')->'entity') s (e);

-- What changes nothing writes nothing.
BEGIN;
SELECT set_labels(:'a', '{new,gold}'), add_labels(:'a', '{gold}'), remove_labels(:'a', '{absent}'),
       set_custom_attributes(:'a', '{"rows": "12", "source": "crm"}');
SELECT set_business_attributes(:'a', '{"Ops": {"zones": ["y", "x"], "tier": null, "note": null}}') = business_attributes,
       set_business_attributes(:'a', business_attributes, overwrite => true) = business_attributes,
       remove_business_attributes(:'a', '{"Ops": {"note": null}}') = business_attributes
FROM entities WHERE guid = :'a';
SELECT set_labels(:'b', '{}'), set_custom_attributes(:'b', '{}'), remove_business_attributes(:'b', '{"Ops": {}}');
SELECT pg_current_xact_id_if_assigned() IS NULL;
COMMIT;

SELECT maintain() IS NOT NULL;
SELECT clock_timestamp() AS earlier \gset
SELECT remove_business_attributes(:'a', '{"Ops": {"zones": "any", "zoens": null}}');
SELECT set_business_attributes(:'a', '{"Ops": {"team": "bi", "tier": null}}', overwrite => true);
SELECT remove_business_attributes(:'a', '{"Ops": {}}'), set_labels(:'a', '{}'), set_custom_attributes(:'a', '{}');
SELECT maintain() IS NOT NULL;
SELECT action, old_values, new_values FROM history(:'a') WHERE action NOT LIKE 'ENTITY%';
SELECT e->'labels', e->'customAttributes', e->'businessAttributes' FROM (SELECT get(:'a', as_of => :'earlier')->'entity') s (e);

-- Each call stamps the entity, and works on a deleted one.
SELECT pg_temp.changes(delete(:'b'));
CREATE FUNCTION pg_temp.stamps(call text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  before timestamptz := (SELECT updated_at FROM entities WHERE qualified_name = 'b');
BEGIN
  PERFORM pg_sleep(0.002);
  EXECUTE format('SELECT ' || call, pg_temp.id('b'));
  RETURN (SELECT updated_at > before FROM entities WHERE qualified_name = 'b');
END $$;
SELECT pg_temp.stamps($$add_labels(%L, '{old}')$$);
SELECT pg_temp.stamps($$set_custom_attributes(%L, '{"k": "v"}')$$);
SELECT pg_temp.stamps($$set_business_attributes(%L, '{"Codes": {"one": "b"}}')$$);
SELECT status, labels, custom_attributes, business_attributes FROM entities WHERE guid = :'b';

-- Refusals.
SELECT pg_temp.refusal('SELECT ' || format(call, :'a')) FROM unnest(ARRAY[
  $$add_labels(gen_random_uuid(), '{x}')$$, $$add_labels(NULL, '{x}')$$, $$set_labels(%L, NULL)$$,
  $$add_labels(%L, '{}')$$, $$remove_labels(%L, '{}')$$, $$add_labels(%L, '{x,NULL}')$$,
  $$add_labels(%L, '{""}')$$, $$add_labels(%L, '{ok,"a b"}')$$, $$add_labels(%L, ARRAY[repeat('x', 51)])$$,
  $$set_custom_attributes(%L, '[]')$$, $$set_custom_attributes(%L, '{"a b": "v"}')$$,
  $$set_custom_attributes(%L, jsonb_build_object(repeat('k', 51), 'v'))$$,
  $$set_custom_attributes(%L, jsonb_build_object('k', repeat('v', 501)))$$,
  $$set_business_attributes(%L, '{}')$$, $$remove_business_attributes(%L, '{}')$$,
  $$set_business_attributes(%L, '"Ops"')$$, $$set_business_attributes(%L, '{"Ops": 1}')$$,
  $$remove_business_attributes(%L, '{"Ops": ["team"]}')$$,
  $$set_business_attributes(%L, '{"Opps": {}}')$$, $$remove_business_attributes(%L, '{"DataSet": {}}')$$,
  $$set_business_attributes(pg_temp.id('p'), '{"Ops": {"team": "etl"}}')$$,
  $$set_business_attributes(%L, '{"Ops": {"tier": 1}}')$$,
  $$set_business_attributes(%L, '{"Ops": {"team": "etl", "tier": "high"}}')$$,
  $$set_business_attributes(%1$L, '{"Ops": {"team": "etl"}}'), set_business_attributes(%1$L, '{"Ops": {"team": null}}')$$,
  $$set_business_attributes(%1$L, '{"Ops": {"team": "etl"}}'), set_business_attributes(%1$L, '{"Ops": {"tier": 1}}', true)$$]) call;
SELECT labels, custom_attributes, business_attributes FROM entities WHERE guid = :'a';

-- Lengths and patterns hold for every string of a value, in upsert too, but not in an import.
CREATE TEMP TABLE documents AS
SELECT n, pg_temp.entity('DataSet', 'new' || n) || jsonb_build_object('guid', gen_random_uuid(), 'businessAttributes', sent) AS document
FROM unnest(ARRAY['{"one": "abc1"}', '{"one": "abc\n"}', '{"list": ["a", "B"]}', '{"map": {"K": "a", "L": ""}}',
                  '{"deep": {"K": ["a", "?"]}}', '{"one": -1}', '{"one": "abcdef"}', '{"one": 123456}', '{"list": ["abcdef"]}',
                  '{"map": {"K": "abcdef"}}', '{"deep": {"K": ["abcdef"]}}']::jsonb[]) WITH ORDINALITY v (codes, n),
     jsonb_build_object('Codes', codes) sent;
SELECT direct, replace(direct, '"a":', format('"new%s":', n)) = pg_temp.refusal(format('SELECT upsert(%L)', document - 'guid'))
FROM documents, pg_temp.refusal(format('SELECT set_business_attributes(%L, %L)', :'a', document->'businessAttributes')) direct;
INSERT INTO documents SELECT 0, pg_temp.entity('DataSet', 'lax') || jsonb_build_object('guid', gen_random_uuid(),
  'businessAttributes', '{"Ops": {"tier": 1}}'::jsonb, 'customAttributes', jsonb_build_object('k', repeat('v', 501)));
SELECT load('SELECT document FROM documents', keep_guids => true)->'created';
-- An imported value may be sent again.
SELECT set_business_attributes(pg_temp.id('new1'), '{"Codes": {"one": "abc1", "map": {"Long key": "12345"}}}');

-- A shell keeps what it was given when the entity itself arrives.
SELECT pg_temp.changes(upsert(pg_temp.entity('Process', 'q', '{"inputs": ["@DataSet:shell"]}'), create_shells => true));
SELECT add_labels(pg_temp.id('shell'), '{early}'), set_business_attributes(pg_temp.id('shell'), '{"Ops": {"team": "etl"}}');
SELECT pg_temp.changes(upsert(pg_temp.entity('DataSet', 'shell') || '{"labels": ["late"], "businessAttributes": {"Codes": {"one": "x"}}}'));
SELECT is_incomplete, labels, business_attributes FROM entities WHERE qualified_name = 'shell';

-- Patterns are Java's. Each row shows the strings that match, or why the pattern cannot be used.
CREATE FUNCTION pg_temp.matching(pattern text, VARIADIC strings text[]) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  name text := 'P' || md5(pattern);
BEGIN
  PERFORM create_types(pg_temp.metadata(name, pg_temp.attribute('v', 'string', jsonb_build_object('validPattern', pattern, 'maxStrLength', '1000'))));
  RETURN (SELECT string_agg(CASE outcome WHEN 'accepted' THEN to_json(string)::text ELSE replace(outcome, name, 'P') END, ' ')
          FROM unnest(strings) string,
               pg_temp.refusal(format('SELECT set_business_attributes(%L, %L)', pg_temp.id('a'),
                                      jsonb_build_object(name, jsonb_build_object('v', string)))) outcome
          WHERE outcome NOT LIKE '%does not match%');
END $$;
SELECT pg_temp.matching('\d{3}-\D', '123-a', '123-4', '١٢٣-a', 'x123-a');
SELECT pg_temp.matching('^[\w-.]+@\w+\s?\S$', 'a-b.c@d e', 'é@de', 'a@b');
SELECT pg_temp.matching('(?i)yes|no', 'YES', 'No', 'yes!', 'ohno');
SELECT pg_temp.matching('.*\bid\b.*', 'the id', 'idle', E'id\nx');
SELECT pg_temp.matching('(?s)a\B.*\z', E'ab\nc', 'a b');
SELECT pg_temp.matching('\p{Lu}[\p{L} ]*\P{L}', 'Émile Zoë1', 'émile1', 'Ab');
SELECT pg_temp.matching('\p{Alpha}\p{Punct}\x41B', 'a[AB', 'é.AB', 'aaAB');
SELECT pg_temp.matching('\Qa.(b)\E[].)]+?', 'a.(b)].)', 'ax(b)]', 'a.(b)x');
SELECT pg_temp.matching('(?!tmp)(\w)\1.*', 'aab', 'abb');
SELECT pg_temp.matching(pattern, 'a')
FROM unnest(ARRAY['(a', 'a)|(b', '[a', 'a\', '[a-z&&[^b]]', '\p{IsGreek}', 'a++', '(?<name>a)', '(?m)a', 'a(?i)b', 'a{1,256}']) pattern;

-- A pattern that would take for ever can be cancelled.
SELECT pg_temp.matching('(a*)(a*)(a*)(a*)(a*)(a*)\1\2\3\4\5\6b', 'b');
SET statement_timeout = '200ms';
SELECT set_business_attributes(:'a', jsonb_build_object('P' || md5('(a*)(a*)(a*)(a*)(a*)(a*)\1\2\3\4\5\6b'),
                                                        jsonb_build_object('v', repeat('a', 901) || 'b')));
RESET statement_timeout;

-- There is no limit on the number of labels.
SELECT cardinality(set_labels(:'b', ARRAY(SELECT 'l' || n FROM generate_series(1, 200000) n))), cardinality(add_labels(:'b', '{more}'));

SELECT count(*) FROM verify();
SELECT drop_tenant('labels');
