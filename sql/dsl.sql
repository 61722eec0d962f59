-- Atlas's query language.
\set ECHO none
\i sql/include/tag_helpers.sql
\set ECHO all
SELECT create_tenant('dsl', 2, '{base,glossary,hive}');
SET metagraph.tenant = 'dsl';
SELECT count(*) FROM create_types('{
  "classificationDefs": [
    {"name": "PII", "attributeDefs": [{"name": "level", "typeName": "int", "isOptional": true}]},
    {"name": "Secret", "superTypes": ["PII"]},
    {"name": "Log Data", "attributeDefs": [{"name": "kind", "typeName": "string", "isOptional": true}]}],
  "businessMetadataDefs": [{"name": "Ops", "attributeDefs": [{"name": "team", "typeName": "string",
    "isOptional": true, "options": {"applicableEntityTypes": "[\"DataSet\"]", "maxStrLength": "20"}},
    {"name": "tier", "typeName": "int", "isOptional": true, "options": {"applicableEntityTypes": "[\"DataSet\"]"}}]}]}');
SELECT count(pg_temp.put(type, name, attributes::jsonb)) FROM (VALUES
  ('hive_db', 'sales', '{"clusterName": "a", "owner": "ann", "ownerType": "USER"}'),
  ('hive_db', 'logs', '{"clusterName": "b", "owner": "bob"}'),
  ('hive_table', 'orders', '{"db": "@sales", "owner": "ann", "retention": 30, "temporary": true,
    "createTime": "2020-01-01T12:00:00.000Z", "comment": "All Orders placed", "aliases": ["o", "ord"]}'),
  ('hive_table', 'table1', '{"db": "@sales", "owner": "bob", "retention": 7,
    "createTime": "2021-06-01T00:00:00.000Z", "comment": "it''s \"x\" \\ ''); DROP TABLE t; --"}'),
  ('hive_table', 'table7', '{"db": "@logs", "owner": "ann", "retention": 1, "comment": "a[1].b"}'),
  ('hive_table', 'old', '{"db": "@logs"}'),
  ('hive_column', 'orders.id', '{"table": "@orders", "name": "id", "type": "int"}'),
  ('hive_column', 'orders.email', '{"table": "@orders", "name": "email", "type": "string"}'),
  ('hive_column', 'table1.id', '{"table": "@table1", "name": "id", "type": "int"}')
) v (type, name, attributes);
SELECT count(*) FROM (SELECT tag(pg_temp.id('orders.email'), 'PII', '{"level": 3}'),
  tag(pg_temp.id('orders'), 'PII', '{"level": 1}', propagate => false), tag(pg_temp.id('table1.id'), 'Secret'),
  tag(pg_temp.id('table7'), 'Log Data', '{"kind": "web"}'), add_labels(pg_temp.id('orders'), '{gold}'),
  set_business_attributes(pg_temp.id('table1'), '{"Ops": {"team": "bi", "tier": 2}}'), delete(pg_temp.ids('old')),
  define_glossary('shop'), define_term('shop', 'Order'), assign_term('shop', 'Order', pg_temp.id('orders'))) done;

-- The answer on one line: in its own order if the query gives one. An error comes with its hint.
CREATE FUNCTION pg_temp.ask(VARIADIC queries text[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  query text;
  hint text;
BEGIN
  FOREACH query IN ARRAY queries LOOP
    BEGIN
      RETURN NEXT query || '  =>  ' || (
        SELECT concat(coalesce(string_agg(shown, ' ' ORDER BY CASE WHEN query ~* 'orderby' THEN ordinality END,
                                                              shown COLLATE "C"), 'nothing'),
                      CASE WHEN bool_or(has_more) THEN ' and more' END)
        FROM dsl(query) WITH ORDINALITY, concat(qualified_name, selected) shown);
    EXCEPTION WHEN OTHERS THEN
      GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
      RETURN NEXT concat(left(query, 100), E'\n    ', SQLSTATE, ' ', SQLERRM, E'\n    ' || nullif(hint, ''));
    END;
  END LOOP;
END $$;

-- Sources.
SELECT pg_temp.ask('hive_db', 'FROM hive_table', 'DataSet where name = id', 'PII', '`Log Data`', '_CLASSIFIED',
  'hive_table _NOT_CLASSIFIED', '_ALL_ENTITY_TYPES where __typeName = hive_db', 'PII, hive_column',
  'hive_db as d hive_table where (d.name = "sales")', 'hive_db where name = sales, tables, columns',
  'hive_column table.db', 'hive_table.columns where name = email',
  'hive_table as t, columns as c where t.owner = bob and c.name = id',
  'hive_table columns where columns.type = string', 'AtlasGlossaryTerm assignedEntities');

-- Comparisons.
SELECT pg_temp.ask('hive_table where owner = "ann"', 'hive_table owner = ''Ann''', 'hive_table owner != ann',
  'hive_table retention gte 7', 'hive_table retention < 7.5e0', 'hive_table temporary = TRUE',
  'hive_table createTime > "2020-01-01"', 'hive_table createTime > "2020-01-01T12:0:0.0Z"',
  'hive_table createTime != "2021-06-01"', 'hive_db ownerType = USER', 'hive_table aliases = ord',
  'hive_table name = ["orders", "old"]', 'hive_table name != ["orders", "old"]', 'hive_table retention = [1, 30]',
  'hive_table where __state = "ACTIVE"', 'hive_table __labels = gold', 'hive_table Ops.team = bi',
  'hive_table Ops.team != bi', 'hive_table Ops.tier != 1',
  'hive_table name = old or name = orders and owner = ann', 'hive_table name = old or (name = orders and owner = ann)',
  'hive_table as t where t.owner = ann and hive_table.retention > 1 and Asset.name = orders',
  'hive_table db.name = sales and columns.name = email', 'hive_column where table.db.owner = ann',
  'hive_table where hive_db.name = logs', 'hive_table.name = orders');

-- Patterns. "name" is indexed whole, and "comment" by words.
SELECT pg_temp.ask('hive_table name like "t*"', 'hive_table name like "o?d*"', 'hive_table name like "ORDERS"',
  'hive_table name like "table[0-2]"', 'hive_table name like "table[^0-2]"', 'hive_table name like ["old", "*7"]',
  'hive_table comment like "order*"', 'hive_table comment like "Orders p*"', 'hive_table comment like "All O*"',
  'hive_table comment like "a[[]1].b"', 'hive_table comment like "a[*"', 'hive_table name like "ol."');

-- Quotes, backslashes and SQL stay text.
SELECT pg_temp.ask($$hive_table comment = `it's "x" \ '); DROP TABLE t; --`$$,
  $$hive_table comment = 'it''s "x" \ ''); DROP TABLE t; --'$$, $$hive_table comment like "*\*"$$,
  $$hive_table name = "x' OR '1' = '1"$$, $$hive_table name like "%"$$, $$hive_table hasTerm "'; --"$$);

-- Tags, terms and "has".
SELECT pg_temp.ask('hive_column isa PII', 'from hive_column is Secret', 'hive_table where hive_table isA `Log Data`',
  'hive_table where columns isa Secret', 'hive_column isa _NOT_CLASSIFIED', 'PII where PII.level > 1',
  'PII as p where p.level = 1', 'hive_table PII columns where PII.level = 3',
  'hive_table `Log Data`.kind = web', 'hive_table columns.PII.level = 3',
  'hive_table has comment', 'hive_table as t where t has createTime and t isa PII', 'hive_table hasTerm Order',
  'hive_table hasTerm "Order@shop" where name = orders', 'hive_table hasTerm "Order@other"',
  'hive_table hasTerm "Order@shop" or hive_table isa `Log Data` and (db.name like "l*")');

-- Selecting, grouping and ordering.
SELECT pg_temp.ask('hive_db as d select d', 'hive_table where name = orders select columns',
  'hive_table select db.name orderby db.name desc', 'hive_column select name',
  'hive_table name = orders select owner as Owner, hive_table.createTime, aliases, description, __classificationNames',
  'hive_table name = orders select __classificationNames limit 1',
  'hive_table select count(), min(name), max(''retention''), sum(retention) as ''sum'', min(createTime) limit 1',
  'hive_table name = none select count(), max(name), sum(retention)', 'hive_db select name, count()',
  'hive_table groupby(owner) select owner, count()', 'hive_db groupby(owner) select count()',
  'hive_table groupby(owner) select owner, name, max(retention) orderby retention',
  'hive_table groupby(owner) select owner, count() as n orderby n desc limit 1',
  'hive_table groupby(owner) select owner orderby sum(retention)',
  'hive_table groupby(owner) orderby retention desc limit 2 offset 1',
  'Asset groupby(__typeName) select __typeName, count()',
  'hive_table orderby name desc', 'hive_table orderby (owner) desc limit 1', 'hive_table orderby comment',
  'hive_table select retention as r orderby r LIMIT 2 OFFSET 2', 'hive_table limit 0',
  'hive_table groupby(owner) limit 9223372036854775807 offset 9223372036854775807',
  'hive_table orderby name limit 9223372036854775807 offset 3');
SELECT guid IS NULL, type_name, name, has_more FROM dsl('hive_db select count()');
SELECT d.type_name, d.name, e.status FROM dsl('hive_table db.name = logs') d JOIN entities e USING (guid) ORDER BY 2;

-- Mistakes.
SELECT pg_temp.ask('', 'hive_table where', E'hive_table\n  where name = "a" )', 'hive_table where retention = 1 + 2',
  'hive_table select name groupby(owner)', 'hive_tabel', 'hive_order', 'hive_table selct name', 'hive_table colums',
  'name = orders', 'hive_table where nmae = x', 'hive_table where db.onwer = x', 'hive_table where colums.name = x',
  'hive_table isa PIII', 'hive_table isa hive_db', 'hive_table where owner is null', 'hive_table PII.levle = 1',
  'PII where level = 1', 'hive_table has db', 'hive_table db = sales', 'hive_table name isa PII',
  'hive_table retention = many', 'hive_table createTime >= "2014-12"', 'hive_table retention like "1*"',
  'DataSet where hive_table.retention = 1', 'hive_table as t, db as t', 'hive_table db.name',
  'hive_table as t, db where t.name = old or name = sales', 'hive_table as t, db select t.name',
  'hive_table groupby(db.name)', 'hive_table orderby aliases', 'hive_table orderby count()',
  'hive_table select db, columns', 'hive_table select owner, db.name', 'hive_table select min(db.name)',
  'hive_table select sum(name)', 'hive_table select name as a, owner as a', 'PII select PII.level',
  'hive_table ' || repeat('(', 5000), 'hive_table ' || repeat('db.tables.', 6) || 'name = x',
  repeat('hive_db ', 101), 'hive_db select name' || repeat(',name', 1000), repeat('x', 100001));
SELECT pg_temp.refusals('dsl(NULL)', $$dsl('hive_db,')$$, $$dsl('hive_db', 'nobody')$$);
SELECT count(*) FROM dsl('hive_table name = old' || repeat(' or db.name = x', 2000));

-- Atlas's result.
SELECT jsonb_pretty(pg_temp.named(dsl_search('{"query": "hive_column isa PII and name = email"}'))::jsonb);
SELECT parameters || '  =>  ' || pg_temp.named(result - 'entities' - 'approximateCount')
       || jsonb_path_query_array(result, '$.entities.displayText')
FROM unnest(ARRAY['{"typeName": "hive_table", "query": "orderby name", "limit": 2, "offset": 1}',
  '{"typeName": "hive_table", "query": "orderby name LIMIT 1", "limit": 3, "offset": 2}',
  '{"typeName": "hive_db", "query": "from hive_db orderby name", "limit": "-1", "offset": -1}',
  '{"typeName": "hive_table", "classification": "Log Data"}', '{"classification": "Secret"}',
  '{"typeName": "hive_table", "classification": "PII", "query": "owner = ann"}',
  '{"query": "hive_table where name = limit_"}', '{"query": "hive_table name = x select name"}',
  '{"query": "hive_table name = x select count()"}', '{"query": "hive_table name = old select name, owner"}',
  '{"query": "hive_table select owner orderby retention desc"}',
  '{"query": "hive_column select name orderby name desc", "limit": 1, "offset": 1}',
  '{"query": "hive_column name = id select type", "limit": 1}']) parameters, dsl_search(parameters::jsonb) result;
SELECT pg_temp.refusals($$dsl_search('{}')$$, $$dsl_search('[]')$$, $$dsl_search('{"query": "hive_db", "limit": "x"}')$$,
  $$dsl_search('{"typeName": "hive_db` limit 1"}')$$, $$dsl_search('{"typeName": "hive_db", "classification": "X"}')$$);

-- It sees its transaction's writes.
BEGIN;
SELECT pg_temp.put('hive_db', 'new', '{"clusterName": "c"}');
SELECT pg_temp.ask('hive_db clusterName = c');
ROLLBACK;
SELECT pg_temp.ask('hive_db clusterName = c');
SELECT drop_tenant('dsl');
