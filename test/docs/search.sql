\ir warehouse.sql
SELECT metagraph.tag(metagraph.ref('hive_table', 'sales.orders@prod'), 'PII');
