-- What people add: tags, a glossary, business metadata, owners and descriptions.

SET search_path = metagraph;
SELECT create_types('{
  "classificationDefs": [
    {"name": "PII", "description": "Tells something about a person.", "attributeDefs": [
      {"name": "kind", "typeName": "string", "isOptional": true, "description": "Such as contact or identity."}]},
    {"name": "Financial", "description": "Feeds the accounts. Ask finance before you change it."},
    {"name": "Certified", "description": "Its owner vouches for it."},
    {"name": "GDPR", "description": "Must be erased when the customer asks."}],
  "businessMetadataDefs": [{"name": "Service", "description": "What its users can rely on.", "attributeDefs": [
    {"name": "tier", "typeName": "int", "isOptional": true, "options": {"applicableEntityTypes": "[\"DataSet\"]"}},
    {"name": "fresh by", "typeName": "string", "isOptional": true,
     "options": {"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "50"}}]}]}');

SELECT define_glossary('Commerce', 'What the words in our reports mean.');
SELECT define_category('Commerce', name) FROM unnest('{Customers,Money}'::text[]) AS name;
SELECT define_term('Commerce', name, about, abbreviation, categories => ARRAY[category])
FROM (VALUES
  ('Customer', 'Customers', NULL, 'Someone with an account, whether or not they have ordered.'),
  ('Active customer', 'Customers', NULL, 'A customer who has ordered in the last 90 days.'),
  ('Churn', 'Customers', NULL, 'The share of active customers who stop being active in a month.'),
  ('Lifetime value', 'Money', 'LTV', 'The net revenue from one customer since sign-up.'),
  ('Net revenue', 'Money', NULL, 'What customers paid after discounts, without cancelled orders.'),
  ('Gross margin', 'Money', 'GM', 'Net revenue less the cost of the goods sold.')
) AS terms (name, category, abbreviation, about);
SELECT relate_terms('Commerce', 'Active customer', 'isA', 'Customer');
SELECT relate_terms('Commerce', 'Lifetime value', 'seeAlso', 'Net revenue');
SELECT assign_term('Commerce', name, ref(relation::regclass, column_name))
FROM (VALUES ('Customer', 'app.customers', NULL), ('Customer', 'marts.customer_360', NULL),
             ('Lifetime value', 'marts.customer_360', 'lifetime_value'),
             ('Net revenue', 'staging.sales', 'net_amount'), ('Net revenue', 'marts.daily_revenue', 'revenue'),
             ('Gross margin', 'marts.product_margins', 'margin')) AS uses (name, relation, column_name);

SELECT tag(ref('app.customers'::regclass, name), 'PII', '{"kind": "identity"}')
FROM unnest('{first_name,last_name,phone,birth_date}'::text[]) AS name;
SELECT tag(ref('app.page_views'::regclass, 'ip_address'), 'PII');
SELECT tag(ref('app.order_lines'::regclass, 'unit_price'), 'Financial');
SELECT tag(ref('app.customers'::regclass), 'GDPR');
SELECT block_tag(ref('pg_definition', 'shop.marts.daily_revenue:query'), 'GDPR');
SELECT stranded_tags(remove => true);
SELECT tag(ARRAY[ref('marts.customer_360'::regclass), ref('marts.daily_revenue'::regclass)], 'Certified',
           propagate => false);

SELECT patch(guid, jsonb_build_object('owner', CASE WHEN qualified_name LIKE 'shop.app.%' THEN 'web shop' ELSE 'analytics' END))
FROM search(type_name => 'pg_relation');
SELECT ref('marts.customer_360'::regclass) AS customer_360 \gset
SELECT patch(:'customer_360', '{"description": "One row for each customer, with what they have bought. Refreshed every week."}');
SELECT set_labels(:'customer_360', '{core,nightly}');
SELECT set_business_attributes(:'customer_360', '{"Service": {"tier": 1, "fresh by": "06:00 UTC"}}');
SELECT patch(:'customer_360', '{"owner": "growth", "description": "One row for each customer, with what they have bought and when they were last seen. Refreshed every night."}');
RESET search_path;
