-- A Hive database with three tables, of which one has a column that is tagged PII.
SELECT metagraph.create_types('{"classificationDefs": [{"name": "PII",
  "attributeDefs": [{"name": "level", "typeName": "int", "isOptional": true}]}]}');
SELECT metagraph.upsert('[
  {"typeName": "hive_db", "guid": "-1", "attributes": {"qualifiedName": "sales@prod", "name": "sales", "clusterName": "prod"}},
  {"typeName": "hive_table", "guid": "-2", "attributes": {"qualifiedName": "sales.orders@prod", "name": "orders", "owner": "etl", "db": {"guid": "-1"}}},
  {"typeName": "hive_table", "attributes": {"qualifiedName": "sales.returns@prod", "name": "returns", "owner": "etl", "db": {"guid": "-1"}}},
  {"typeName": "hive_table", "attributes": {"qualifiedName": "sales.leads@prod", "name": "leads", "owner": "crm", "db": {"guid": "-1"}}},
  {"typeName": "hive_column", "attributes": {"qualifiedName": "sales.orders.customer_email@prod", "name": "customer_email", "type": "string", "table": {"guid": "-2"}},
   "classifications": [{"typeName": "PII", "attributes": {"level": 3}}]}]');
