\ir warehouse.sql
SELECT metagraph.create_types('{"classificationDefs": [{"name": "Audited"}]}');
SELECT metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
         jsonb_build_object('qualifiedName', name, 'name', name)))
FROM unnest('{orders,revenue,report}'::text[]) name;
