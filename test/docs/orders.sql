-- The catalog that the README builds, with its changes numbered.
SELECT metagraph.upsert(jsonb_build_object('typeName', 'DataSet', 'attributes',
         jsonb_build_object('qualifiedName', name || '@prod', 'name', name)))
FROM unnest('{orders,revenue}'::text[]) name;
SELECT metagraph.link('build_revenue', ARRAY[metagraph.ref('DataSet', 'orders@prod')],
                                       ARRAY[metagraph.ref('DataSet', 'revenue@prod')]);
SELECT metagraph.maintain();
