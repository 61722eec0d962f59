-- How the engineer would read a table with its columns, in the shape of metagraph.get. It builds
-- json, which is quicker to make and to send than jsonb.
CREATE FUNCTION get(wanted uuid) RETURNS json
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN (
    SELECT json_build_object(
      'entity', json_build_object(
        'guid', t.guid, 'typeName', t.type_name, 'status', t.status, 'attributes', t.attributes,
        'relationshipAttributes', json_build_object('columns', owned.headers, 'db', (
          SELECT json_build_object('guid', d.guid, 'typeName', d.type_name, 'displayText', d.name)
          FROM edge JOIN entity d ON d.id = target WHERE source = t.id AND label = 'db'))),
      'referredEntities', owned.entities)
    FROM entity t, LATERAL (
      SELECT json_agg(json_build_object(
               'guid', c.guid, 'typeName', c.type_name, 'displayText', c.name)) AS headers,
             json_object_agg(c.guid, json_build_object(
               'guid', c.guid, 'typeName', c.type_name, 'status', c.status,
               'attributes', c.attributes,
               'relationshipAttributes', json_build_object('table', json_build_object(
                 'guid', t.guid, 'typeName', t.type_name, 'displayText', t.name)))) AS entities
      FROM edge JOIN entity c ON c.id = source WHERE target = t.id AND label = 'table') AS owned
    WHERE t.guid = wanted);
END
$$;
