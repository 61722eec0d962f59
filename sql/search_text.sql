-- Text search: what is found, and in which order.
\set ECHO none
\i sql/include/entity_helpers.sql
\set ECHO all
SELECT create_tenant('words');
SET metagraph.tenant = 'words';

-- In the order of rank. A "~" marks an answer that allowed a typo.
CREATE FUNCTION pg_temp.finds(VARIADIC queries text[]) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT query || ' -> ' || coalesce((
    SELECT CASE WHEN bool_or(is_near_match) THEN '~ ' ELSE '' END
           || string_agg(name, ', ' ORDER BY rank DESC, name COLLATE "C")
    FROM search(query)), 'nothing')
  FROM unnest(queries) query
$$;
CREATE SEQUENCE pg_temp.numbers;
CREATE FUNCTION pg_temp.add(name text, attributes jsonb DEFAULT '{}', type text DEFAULT 'DataSet')
RETURNS boolean LANGUAGE sql AS $$
  SELECT upsert(jsonb_build_object('typeName', type, 'attributes', jsonb_build_object(
    'qualifiedName', 'q' || nextval('pg_temp.numbers'), 'name', name) || attributes)) ? 'mutatedEntities'
$$;
CREATE FUNCTION pg_temp.called(text) RETURNS uuid LANGUAGE sql AS $$
  SELECT guid FROM entities WHERE name = $1
$$;

SELECT count(pg_temp.add(name)) FROM unnest(ARRAY[
  'customer_email', 'customerEmail', 'CUSTOMER', 'customer_orders_archive', 'email', 'HTTPServerLog',
  'Crème Brûlée', 'Straße', 'ŁÓDŹ', 'Заказы_клиентов', 'ＦＵＬＬ width', '顧客メールアドレス', '北京市订单明细表',
  'ｶﾞｲﾄﾞ', '고객 주문']) name;
SELECT pg_temp.add('contacts', '{"description": "The email of each customer", "owner": "Zoë"}');

-- Words match the starts of words, and an exact name comes first.
SELECT pg_temp.finds('cust email', 'customer', 'email', 'customer_email', 'customerEmail',
                     'CUSTOMEREMAIL', 'server', 'http log', 'zoe');
-- Case and accents, composed or not.
SELECT pg_temp.finds('creme brulee', U&'cre\0300me', 'BRÛLÉE', 'strasse', 'lodz', 'ЗАКАЗ', 'full', '주문');
-- Any part of Chinese and Japanese.
SELECT pg_temp.finds('顧客', 'メール', 'ルアド', 'ス', '订单', '京市订单明', '表', '订明', 'ガイド', '顧客　アドレス');
-- Phrases, operators and wildcards.
SELECT pg_temp.finds('"customer email"', '"email customer"', '"of each"', '"cust"', 'customer AND orders',
                     'strasse OR lodz', 'customer NOT email', 'customer -email -orders',
                     '(lodz OR customer) NOT (email OR archive)', 'lodz OR customer orders',
                     '*mail', 'cust*archive', 'c?stomer_o*', '*stome*ord*', 'em?il*', '"c*r"');
SELECT (SELECT count(*) FROM search('*')), (SELECT count(*) FROM search('NOT customer'));
-- Numbers, and what word processors make of quotes and spaces.
SELECT pg_temp.add('invoices2024');
SELECT pg_temp.finds('2024', 'invoices 2024', 'invoices_2024', 'invoices20', '“customer email”', '「of each」',
                     'customer -„customer email“', U&'email\00A0cust', U&'lodz\202FOR\00A0strasse');
SELECT name, rank > 22 FROM search(U&'\FEFFemail\00A0', max_rows => 1);
-- What cannot be an operator is a word.
SELECT pg_temp.finds('OR', 'lodz AND', '(lodz', 'lodz)', '"customer orders', 'NOT', '()');
SELECT count(*) FROM search(NULL) UNION ALL SELECT count(*) FROM search('  ');

-- One letter wrong, missing, extra or swapped, but only if nothing matches.
SELECT pg_temp.finds('contakts', 'xontacts', 'ontacts', 'conntacts', 'cnotacts', 'emial',
                     'customer_ordres', 'customerEmial', 'customerorders', 'закозы', 'kontakts',
                     'customer arhive', 'qz');
SELECT count(*) FROM search(repeat('zq_', 1300)) UNION ALL SELECT count(*) FROM search(repeat('ﷺ', 4000));

-- Quotes, backslashes and SQL stay text.
SELECT count(pg_temp.add(name, jsonb_build_object('owner', name))) FROM unnest(ARRAY[
  $$O'Brien's "data"$$, $$C:\temp\new\$$, $$x'); DROP TABLE t; --$$, '100%', '%%%', 'NOT NULL',
  $$a:* & !b | 'c'$$]) name;
SELECT name, (SELECT s.name FROM search(e.name) s LIMIT 1) = name AS first,
       (SELECT count(*) FROM search(filters => jsonb_build_object('owner', name)))
FROM entities e WHERE attributes->>'owner' = name ORDER BY name COLLATE "C";
SELECT DISTINCT rank FROM search('*');
SELECT pg_temp.finds('brien', $$temp\new$$, 'drop table', '%', $$\$$, $$'$$);

-- Weights: name 10, description 9, an attribute's own, others 3, the type's name 1.
SELECT create_types('{
  "structDefs": [{"name": "part", "attributeDefs": [{"name": "label", "typeName": "string"}]}],
  "entityDefs": [{"name": "walrus", "superTypes": ["DataSet"], "attributeDefs": [
    {"name": "seven", "typeName": "string", "isOptional": true, "searchWeight": 7},
    {"name": "six", "typeName": "string", "isOptional": true, "searchWeight": 6},
    {"name": "plain", "typeName": "string", "isOptional": true},
    {"name": "parts", "typeName": "array<part>", "isOptional": true},
    {"name": "settings", "typeName": "map<string,string>", "isOptional": true}]}],
  "classificationDefs": [{"name": "SecretStuff"}],
  "businessMetadataDefs": [{"name": "Ops", "attributeDefs": [{"name": "team", "typeName": "string",
    "isOptional": true, "options": {"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "50"}}]}]
}') IS NOT NULL;
SELECT count(pg_temp.add('in_' || key, jsonb_build_object(key, 'a walrus'), 'walrus'))
FROM unnest(ARRAY['plain', 'six', 'description', 'seven']) key;
SELECT pg_temp.add('typed', '{"parts": [{"label": "flipper"}], "settings": {"tusk": "ivory"}}', 'walrus'),
       pg_temp.add('walrus_count'), pg_temp.add('Walrus'), pg_temp.add('walrus'), pg_temp.add('walruses');
SELECT name, round(rank::numeric, 2) FROM search('walrus');
SELECT pg_temp.finds('flipper', 'tusk', 'ivory');
-- A new weight applies to what is stored.
SELECT update_types(jsonb_set(get_type('walrus'), '{attributeDefs,2,searchWeight}', '8')) IS NOT NULL;
SELECT name, rank FROM search('walrus') WHERE name LIKE 'in\_%';

-- Labels, custom and business attributes, tags with their copies, and terms.
SELECT add_labels(pg_temp.called('typed'), '{gold_tier}'),
       set_custom_attributes(pg_temp.called('typed'), '{"ticket": "JIRA-77"}'),
       set_business_attributes(pg_temp.called('typed'), '{"Ops": {"team": "platform"}}');
SELECT link('copy', ARRAY[pg_temp.called('contacts')], ARRAY[pg_temp.called('email')]) IS NOT NULL;
SELECT tag(pg_temp.called('contacts'), 'SecretStuff');
SELECT define_glossary('Finance') IS NOT NULL, define_term('Finance', 'Net Revenue') IS NOT NULL;
SELECT assign_term('Finance', 'Net Revenue', pg_temp.called('CUSTOMER'));
SELECT pg_temp.finds('gold', 'jira-77', 'platform', 'secret', 'secret zoe', 'email NOT secret',
                     '"net revenue"', 'revenue cust', 'revenue OR stuff');
SELECT name FROM search('revenue', 'AtlasGlossaryTerm');
SELECT name FROM search('email', tag => 'SecretStuff');
SELECT name FROM search(term => 'Net Revenue');
SELECT untag(pg_temp.called('contacts'), 'SecretStuff'), pg_temp.changes(delete(pg_temp.called('typed'))) <> '';
SELECT pg_temp.finds('secret', 'gold');
SELECT name FROM search('gold', include_deleted => true);

-- Pages.
SELECT name, has_more FROM search('walrus', max_rows => 2);
SELECT name, has_more FROM search('in', 'walrus', sort_by => 'name', descending => true, max_rows => 4);

-- An entity with more words than a row holds is found by each of them.
SELECT pg_temp.add('huge', jsonb_build_object('description',
  (SELECT string_agg('w' || md5(i::text), ' ') || ' needle' FROM generate_series(1, 40000) i)));
SELECT pg_temp.add('long', jsonb_build_object('description', repeat('y', 5000)));
SELECT pg_temp.finds('needle', 'w' || md5('39999'), 'huge NOT needle', 'yyy');
SELECT name FROM search(repeat('y', 3000));

-- Suggestions.
SELECT * FROM suggest('cus');
SELECT * FROM suggest('Customer_O');
SELECT * FROM suggest('cre') UNION ALL SELECT * FROM suggest('顧') UNION ALL SELECT * FROM suggest('');
SELECT * FROM suggest('wal', max_rows => 2);
SELECT * FROM suggest('z', 'Asset.__s_owner') UNION ALL SELECT * FROM suggest('e', 'description');

SELECT pg_temp.refusals(
  $$search(repeat('a', 4097))$$, $$search(repeat('a ', 300))$$, $$search(repeat('(', 200) || 'a')$$,
  $$search('a', 'DataSett')$$, $$search('a', tag => 'Nope')$$, $$search('a', term => 'Nope')$$,
  $$search('a', max_rows => 0)$$, $$search('a', sort_by => 'nope')$$,
  $$search('a', filters => '{"retention": 1}')$$, $$suggest('a', 'nope')$$);
SELECT * FROM verify();
SELECT drop_tenant('words');
